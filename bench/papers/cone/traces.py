"""What the probe measures in each step of a scene."""

import numpy as np
from numpy.typing import NDArray

from bench.papers.lab import Lab
from bench.papers.runs import Keys

Trace = dict[str, NDArray[np.float64]]


def trace(lab: Lab, name: str, scheme: str, scene: Keys, skipped: int = 0) -> Trace:
    """The scheme is `printed` or `ours`. The first steps have no impulses to start from, so up to
    `skipped` are left out, but never over half."""
    step = scene["time_step"]
    steps = lab.steps(round(scene["duration"] / step))
    file = lab.write_scene(name, scene | {"duration": steps * step})
    columns = lab.probe(name, "cone_probe", scheme, file)
    first = min(skipped, steps // 2)
    return {key: np.array(values[first:], dtype=float) for key, values in columns.items()}
