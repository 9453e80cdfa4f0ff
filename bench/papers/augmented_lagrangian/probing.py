"""What probe.cpp sees inside the steps of a scene."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.papers.lab import Lab
from bench.papers.runs import Keys

# What the paper does, and no key of a scene can ask for. Its PCG tolerance of 1e-4 is the one
# that it gives GIPC, which applies it to the squared norm.
PUBLISHED: Keys = {"linear_tolerance": 1e-2, "idle_stiffness": True, "keeps_far_pairs": True}


@dataclass(frozen=True)
class Trace:
    steps: list[dict[str, Any]]

    def joined(self, key: str) -> list[float]:
        """Of every Newton iteration or sweep, through all the steps."""
        return [value for step in self.steps for value in step.get(key, [])]

    @property
    def newton(self) -> list[int]:
        return [len(step.get("linear_iterations", [])) for step in self.steps]

    @property
    def pairs(self) -> list[int]:
        """The largest active set of each step."""
        return [max(step["pairs"]) for step in self.steps]

    @property
    def counts(self) -> list[str]:
        """As Table 2 has them: Newton iterations a step, PCG's a solve, and pairs."""
        linear = self.joined("linear_iterations")
        return [mean_and_peak(self.newton), mean_and_peak(linear), mean_and_peak(self.pairs)]

    @property
    def seconds(self) -> list[float]:
        return [step["seconds"] for step in self.steps]

    @property
    def mean_share(self) -> float:
        """The paper's mean TOI. A step's first sweep is that of its guess, and does not count."""
        return float(np.mean([share for step in self.steps for share in step["shares"][1:]]))

    @property
    def stalled(self) -> bool:
        return bool(self.steps[-1]["stalled"])


def step_count(scene: Keys) -> int:
    duration: float = scene["duration"]
    return round(duration / float(scene["time_step"]))


def follow(
    lab: Lab, name: str, scene: Keys, studies: Sequence[Keys], first: int = 0, steps: int = 0
) -> list[Trace]:
    """Takes `first` steps, and from there `steps` under each study: by default, all the rest."""
    steps = lab.steps(steps or step_count(scene) - first)
    file = lab.write_scene(name, scene)
    words = [json.dumps(study) for study in studies]
    found = lab.probe(f"{name}-probe", "augmented_lagrangian_probe", file, first, steps, *words)
    return [Trace(steps) for steps in found]


def mean_and_peak(values: Sequence[float]) -> str:
    mean = float(np.mean(values))
    return f"{mean:,.{int(mean < 100)}f} ({max(values):,.0f})"
