"""Runs probe.cpp, which takes the same steps with several preconditioners."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.papers.lab import Lab
from bench.papers.runs import Keys


def compare(
    lab: Lab,
    name: str,
    scene: Keys,
    every: int,
    preconditioners: Sequence[str],
    mode: str = "samples",
) -> Any:
    """All the `steps`, the `samples` of each preconditioner, and the peak `megabytes`."""
    steps = lab.steps(round(scene["duration"] / scene["time_step"]))
    file = lab.write_scene(name, scene | {"duration": steps * scene["time_step"]})
    arguments = [mode, file, min(every, steps), *preconditioners]
    return lab.probe(name, "conjugate_residual_probe", *arguments)


def column(steps: Sequence[Keys], key: str) -> NDArray[np.float64]:
    return np.array([step[key] for step in steps], dtype=float)
