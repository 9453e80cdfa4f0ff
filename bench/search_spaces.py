"""What the search tries: the peers' settings, and the smaller scenes that it begins on."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bench.peers import Settings
from bench.world import Obstacle, World

Choices = dict[str, Sequence[float | str]]


@dataclass(frozen=True)
class Space:
    variants: list[Settings]
    substeps: Sequence[int]


def combinations(**choices: Sequence[float | str]) -> list[Settings]:
    return [dict(zip(choices, values)) for values in itertools.product(*choices.values())]


def narrowed(world: World, half_width: float) -> World:
    """The middle of a pen, at its full height, since the height decides the overlap."""
    walls = [
        Obstacle(wall.shape, np.r_[np.sign(wall.pose[:3]) * half_width, wall.pose[3:]])
        for wall in world.obstacles
    ]
    inside = np.abs(world.poses[:, :2]).max(axis=1) + world.shape.reach() <= half_width
    return replace(world.keeping(inside), obstacles=walls)


def lowest(world: World, count: int) -> World:
    return world.keeping(np.arange(len(world.poses)) < count)


SMALLER: dict[str, Callable[[World], World]] = {
    "pile": lambda world: narrowed(world, 0.272),
    "crates": lambda world: narrowed(world, 0.378),
    "jacks": lambda world: lowest(world, 108),
}
# Seconds after which a trial is stopped.
CPU_LIMITS = {"pile": 240, "crates": 120, "jacks": 120, "wall": 15, "heavy_top": 10, "hopper": 400}

# Among tumbled boxes, a speculative distance of more than a millimetre or so leaves overlaps that
# Jolt never removes, and so does merging the manifolds of a compound's pieces.
JOLT_TUMBLED: Choices = {
    "slop": [1e-5],
    "baumgarte": [0.8],
    "convex_radius": [1e-4],
    "manifold_tolerance": [1e-4],
    "manifold_reduction": [0],
}
BULLET: Choices = {"erp": [0.8], "breaking_threshold": [0.001], "margin": [1e-4]}
# The margin lets MuJoCo see contacts between boxes that start exactly touching.
MUJOCO: Choices = {"impedance": [0.9999], "margin": [1e-7], "cone": ["pyramidal", "elliptic"]}
CHRONO: Choices = {"envelope": [0.002], "margin": [0.001]}
FEW = [1, 2, 3, 4, 6, 8, 12, 16]

SPACES = {
    ("pile", "LIGGGHTS"): Space(
        combinations(model=["hooke", "hertz"], young=[1e9, 1.5e9, 2e9], skin=[0.006]),
        [63, 80, 100, 125, 160, 200, 250],
    ),
    # Fast grains at the outlet rebuild the neighbour lists, so a thick skin pays.
    ("hopper", "LIGGGHTS"): Space(
        combinations(model=["hooke"], young=[4e8, 6e8], skin=[0.018]), [25, 32, 40, 50, 63]
    ),
    ("pile", "Jolt"): Space(
        combinations(slop=[1e-5], baumgarte=[0.8], speculative=[0.001, 0.005], iterations=[10, 6]),
        FEW,
    ),
    ("crates", "Jolt"): Space(
        combinations(**JOLT_TUMBLED, speculative=[2e-4], pair_cache=[1, 0], iterations=[20, 10]),
        FEW,
    ),
    ("crates", "Bullet"): Space(combinations(**BULLET, iterations=[60, 30, 10]), FEW),
    ("jacks", "Jolt"): Space(
        combinations(
            **JOLT_TUMBLED, speculative=[1e-3], linear_cast=[1], cast_threshold=[0.75, 0.25]
        )
        + combinations(**JOLT_TUMBLED, speculative=[1e-3, 2e-4], pair_cache=[1, 0]),
        FEW[1:],
    ),
    ("jacks", "Bullet"): Space(combinations(**BULLET, iterations=[30, 10]), FEW[1:]),
    ("wall", "Jolt"): Space(combinations(slop=[1e-5], convex_radius=[0.05, 0]), [4, 8, 16]),
    ("wall", "MuJoCo"): Space(combinations(**MUJOCO, solver=["CG"]), [1, 2]),
    ("wall", "Bullet"): Space(
        combinations(**BULLET, warm_start=[0.85, 1], iterations=[50]), [1, 2, 4, 8]
    ),
    ("wall", "Chrono"): Space(
        combinations(**CHRONO, solver=["PSOR", "APGD"], iterations=[50]), [1, 3]
    ),
    ("heavy_top", "MuJoCo"): Space(
        combinations(**MUJOCO, solver=["Newton", "CG", "PGS"]), [1, 2, 3, 4, 5]
    ),
    ("heavy_top", "Jolt"): Space(
        combinations(slop=[0], baumgarte=[0.8], convex_radius=[0], iterations=[10, 40]),
        [25, 50, 100, 200, 400],
    ),
    ("heavy_top", "Chrono"): Space(
        combinations(**CHRONO, solver=["ADMM"], iterations=[20, 200], rho=[0.1, 0.001]), [1, 2]
    ),
}
