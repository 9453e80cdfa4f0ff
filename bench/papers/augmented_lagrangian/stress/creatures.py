"""Stand-ins for the paper's armadillo, dolphin and toy animals, and a way to its own meshes."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import stiction
from bench.papers.runs import Keys
from stiction import Mesh

Point = tuple[float, float, float]
Limb = tuple[Point, Point, float]  # The ends of a capsule's axis, and its radius.


def tetrahedra(shape: Keys, resolution: int | None = None) -> Mesh:
    """What the engine makes of a soft body's shape."""
    body = {"name": "solid", "type": "soft", "shape": shape, "material": "any"}
    scene = {
        "duration": 1,
        "materials": {"any": {"young": 1e6}},
        "bodies": [body | {"resolution": resolution}],
    }
    with warnings.catch_warnings(action="ignore", category=stiction.SceneWarning):
        solid = stiction.Simulation(scene, threads=1).vertices("solid")
    return Mesh(solid.position, tetra=solid.tetrahedra)


def unit_sized(solid: Mesh) -> Mesh:
    """Centred, with a longest side of 1."""
    low, high = solid.vertices.min(axis=0), solid.vertices.max(axis=0)
    return Mesh((solid.vertices - (low + high) / 2) / (high - low).max(), **solid.cells)


def from_file(file: Path) -> Mesh:
    """The file's y is up."""
    return unit_sized(tetrahedra({"mesh": {"file": file, "up": "y"}}))


def capsule(start: Point, end: Point, radius: float) -> Keys:
    axis = np.subtract(end, start)
    length = float(np.linalg.norm(axis))
    axis *= 1 if axis[2] >= 0 else -1
    return {
        "shape": {"capsule": {"radius": radius, "length": length}},
        "position": (np.add(start, end) / 2).tolist(),
        "rotation": {"quaternion": [length + axis[2], -axis[1], axis[0], 0]},
    }


def creature(middle: Sequence[Limb], paired: Sequence[Limb], resolution: int) -> Mesh:
    """`paired` limbs are mirrored in x."""
    mirrored = [((-a[0], a[1], a[2]), (-b[0], b[1], b[2]), radius) for a, b, radius in paired]
    parts = [capsule(*limb) for limb in (*middle, *paired, *mirrored)]
    return unit_sized(tetrahedra({"compound": parts}, resolution))


def biped(resolution: int) -> Mesh:
    """Stands along z, and faces -y."""
    trunk, head = ((0, 0, 0.45), (0, 0, 0.64), 0.16), ((0, 0, 0.88), (0, -0.05, 0.89), 0.1)
    leg, arm = ((0.1, 0, 0.38), (0.2, 0, 0.07), 0.075), ((0.14, 0, 0.68), (0.37, 0, 0.8), 0.06)
    return creature([trunk, head], [leg, arm], resolution)


def dolphin(resolution: int) -> Mesh:
    """Swims towards +y."""
    spine: list[Limb] = [
        ((0, 0.46, 0), (0, 0.3, 0), 0.04),
        ((0, 0.25, 0), (0, -0.02, 0), 0.1),
        ((0, -0.05, 0), (0, -0.2, 0), 0.07),
        ((0, -0.2, 0), (0, -0.42, 0), 0.045),
        ((0, 0.08, 0.08), (0, -0.03, 0.18), 0.03),
    ]
    fin, fluke = (
        ((0.06, 0.2, -0.03), (0.19, 0.1, -0.07), 0.03),
        ((0, -0.4, 0), (0.13, -0.47, 0), 0.03),
    )
    return creature(spine, [fin, fluke], resolution)


def quadruped(resolution: int) -> Mesh:
    trunk, head = (
        ((0, -0.25, 0.45), (0, 0.12, 0.45), 0.21),
        ((0, 0.27, 0.68), (0, 0.38, 0.66), 0.16),
    )
    legs: list[Limb] = [((0.13, y, 0.35), (0.19, y, 0.1), 0.1) for y in (-0.28, 0.15)]
    return creature([trunk, head], legs, resolution)
