"""Calls quasi_newton_probe. Its recipes are those of recipe.hpp."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.papers.lab import Lab
from bench.papers.runs import Keys

Floats = NDArray[np.float64]
PRINTED = "history=5"
NEWTON = "matrix=projected,history=0"


@dataclass(frozen=True)
class Trace:
    """Arrays by sampled step, then by count of iterations."""

    error: Floats
    seconds: Floats
    lbfgs_seconds: Floats
    trials: Floats

    @property
    def typical_error(self) -> Floats:
        """The geometric mean over the steps. The reference resolves no error below the floor."""
        return np.array(np.exp(np.log(np.maximum(self.error, 1e-11)).mean(axis=0)))


@dataclass(frozen=True)
class Comparison:
    vertices: int
    elements: int
    steps: dict[str, Floats]  # The engine's seconds, iterations, trials and contacts.
    error: Floats  # The engine's, at the sampled steps.
    traces: dict[str, Trace]


def scene_file(lab: Lab, name: str, scene: Keys) -> Path:
    steps = lab.steps(round(scene["duration"] / scene["time_step"]))
    return lab.write_scene(name, scene | {"duration": steps * scene["time_step"]})


def compare(
    lab: Lab,
    name: str,
    scene: Keys,
    samples: int,
    counts: Sequence[int],
    recipes: Mapping[str, str],
) -> Comparison:
    arguments = [scene_file(lab, name, scene), samples, ",".join(map(str, counts))]
    found = lab.probe(
        f"{name}_compared", "quasi_newton_probe", "compare", *arguments, *recipes.values()
    )
    residual = max(sample["reference_residual"] for sample in found["samples"])
    if not residual < 1e-4:
        lab.say(f"The reference solution of {name} stopped at a residual of {residual:.2g}.")
    traces = np.array([sample["traces"] for sample in found["samples"]]).transpose(1, 3, 0, 2)
    return Comparison(
        found["vertices"],
        found["elements"],
        {key: np.array([step[key] for step in found["steps"]]) for key in found["steps"][0]},
        np.array([sample["error"] for sample in found["samples"]]),
        {label: Trace(*trace) for label, trace in zip(recipes, traces)},
    )


def follow(lab: Lab, name: str, scene: Keys, *recipe: str, seed: int = 0, every: int = 999) -> Any:
    file = scene_file(lab, name, scene)
    return lab.probe(name, "quasi_newton_probe", "follow", file, seed, every, *recipe)
