"""The random piles. The paper gives their counts and three masses, and the shapes are ours."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path

import stiction
from bench.papers.prox.settings import scene_of
from bench.papers.runs import Keys

Lattice = tuple[int, int, int]
Profile = Sequence[tuple[float, float]]  # Pairs of a radius and a height, in m.

JACK = Path(__file__).parents[2] / "scenes" / "jack.obj"
GLASS = [(0, -0.3), (0.2, -0.3), (0.28, 0.3), (0.23, 0.3), (0.16, -0.2), (0, -0.2)]
CHALICE = [
    *[(0, -0.32), (0.18, -0.32), (0.05, -0.24), (0.05, -0.05), (0.2, 0.08), (0.24, 0.32)],
    *[(0.2, 0.32), (0.16, 0.11), (0, 0.03)],
]


def lathe(profile: Profile, sides: int) -> Keys:
    """A surface of revolution, which is closed if the profile starts and ends on the axis."""
    vertices: list[list[float]] = []
    rings = []
    for radius, z in profile:
        angles = [2 * math.pi * side / sides for side in range(sides if radius else 1)]
        rings.append([len(vertices) + side % len(angles) for side in range(sides + 1)])
        vertices += [[radius * math.cos(a), radius * math.sin(a), z] for a in angles]
    triangles = [
        triangle
        for low, high in itertools.pairwise(rings)
        for i in range(sides)
        for triangle in ([low[i], low[i + 1], high[i + 1]], [low[i], high[i + 1], high[i]])
        if len(set(triangle)) == 3
    ]
    return {"mesh": {"file": stiction.Mesh(vertices, triangle=triangles)}}


def dropped(shape: Keys, mass: float, lattice: Lattice, bottom: float, pitch: float) -> Keys:
    """The `pitch` must keep the copies clear of each other at any rotation."""
    corner = [(1 - count) * pitch / 2 for count in lattice[:2]]
    copies = {"lattice": list(lattice), "pitch": pitch, "jitter": 0.01 * pitch, "seed": 1}
    return {
        "name": "part",
        "shape": shape,
        "mass": mass,
        "position": [*corner, bottom + pitch / 2],
        "copies": copies | {"random_rotation": True},
    }


def reach(lattice: Lattice, pitch: float) -> float:
    return math.hypot(*lattice[:2]) * pitch / 2


def in_a_tub(shape: Keys, mass: float, lattice: Lattice, pitch: float, depth: float = 0.6) -> Keys:
    """The tub is a wall that stands on the ground. `depth` is a share of the lattice's height."""
    radius, height = reach(lattice, pitch), depth * lattice[2] * pitch
    tub = {"name": "tub", "type": "fixed", "shape": lathe([(radius, 0), (radius, height)], 24)}
    return scene_of([tub, dropped(shape, mass, lattice, 0.05, pitch)])


def glasses(lattice: Lattice = (6, 6, 10)) -> Keys:
    return in_a_tub(lathe(GLASS, 12), 91, lattice, 0.85)


def jacks(lattice: Lattice = (6, 6, 10)) -> Keys:
    return in_a_tub({"mesh": {"file": JACK, "scale": 7}}, 35, lattice, 0.76)


def spheres(lattice: Lattice = (12, 12, 12)) -> Keys:
    return in_a_tub({"sphere": {"radius": 0.25}}, 68, lattice, 0.53, depth=1)


def chalices(lattice: Lattice = (20, 20, 10)) -> Keys:
    return in_a_tub(lathe(CHALICE, 8), 25, lattice, 0.82)


def funnel(lattice: Lattice = (10, 10, 20), outlet: float = 0.9) -> Keys:
    """Jacks fall into a cone of 45°, whose `outlet` is a radius."""
    pitch, clearance = 0.76, 3.0
    radius = reach(lattice, pitch)
    rim = clearance + radius - outlet
    profile = [(outlet, clearance), (radius, rim), (radius, rim + 0.4 * lattice[2] * pitch)]
    cone = {"name": "funnel", "type": "fixed", "shape": lathe(profile, 24)}
    return scene_of([cone, dropped({"mesh": {"file": JACK, "scale": 7}}, 35, lattice, rim, pitch)])
