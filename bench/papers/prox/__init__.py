"""Erleben, "Rigid body contact problems using proximal operators". See docs/papers/prox.md."""

from bench.papers.lab import Experiment
from bench.papers.prox import scenes
from bench.papers.prox.solves import convergence, redundancy
from bench.papers.prox.whole_runs import strategies

EXPERIMENTS: list[Experiment] = [
    scenes.tower,
    scenes.wall,
    scenes.glasses,
    scenes.jacks,
    scenes.spheres,
    scenes.temple,
    scenes.colosseum,
    scenes.funnel,
    scenes.chalices,
    convergence,
    redundancy,
    strategies,
]
