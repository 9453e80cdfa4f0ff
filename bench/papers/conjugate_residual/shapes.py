"""The bodies' shapes. The paper's meshes are not published, so each is a stand-in."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import stiction
from bench.meshes import box_mesh
from bench.papers.runs import Keys
from bench.rings import ring_mesh

FRAME_CELLS = 7


def ring(scale: float = 1) -> Keys:
    """0.25 m across, times `scale`."""
    mesh = ring_mesh()
    solid = stiction.Mesh(scale * np.array(mesh["vertices"]), tetra=np.array(mesh["cells"]))
    return {"mesh": {"file": solid}}


def frame(side: float) -> Keys:
    """The twelve edges of a cube: 408 tetrahedra and 528 faces, for the paper's 432 and 528."""
    cube = box_mesh([side] * 3, [FRAME_CELLS] * 3)
    vertices, cells = np.array(cube["vertices"]), np.array(cube["cells"])
    outermost = abs(vertices[cells].mean(axis=1)) > side * (0.5 - 1 / FRAME_CELLS)
    used, corners = np.unique(cells[outermost.sum(axis=1) >= 2], return_inverse=True)
    return {"mesh": {"file": stiction.Mesh(vertices[used], tetra=corners.reshape(-1, 4))}}


def limb(start: Sequence[float], end: Sequence[float], radius: float) -> Keys:
    """A part of a compound: a capsule between two points."""
    along = np.subtract(end, start)
    length = float(np.linalg.norm(along))
    axis = [-along[1], along[0], 0] if along[:2].any() else [1, 0, 0]
    return {
        "shape": {"capsule": {"radius": radius, "length": length}},
        "position": np.add(start, end) / 2,
        "rotation": {"axis": axis, "radians": math.acos(along[2] / length)},
    }


def bunny(file: Path | None) -> Keys:
    """It fits in a ball of 0.3 m about its origin. `file` is IPC's Stanford bunny."""
    if file:
        scan = {"shape": {"mesh": {"file": file, "scale": 0.065}}, "position": [0.02, -0.07, 0]}
        return {"compound": [scan]}
    trunk = limb([-0.04, 0, -0.03], [0.02, 0, -0.02], 0.06)
    head = limb([0.05, 0, 0.03], [0.08, 0, 0.02], 0.04)
    ears = [limb([0.05, y, 0.04], [0.01, 2 * y, 0.1], 0.02) for y in (-0.02, 0.02)]
    return {"compound": [trunk, head, *ears]}


def armadillo(file: Path | None) -> Keys:
    """0.76 m tall, with y up and its feet at -0.27 m. `file` is Stanford's, in its own units."""
    if file:
        return {"mesh": {"file": file, "scale": 0.005}}
    parts = [limb([0, 0.08, 0], [0, 0.22, 0], 0.125), limb([0, 0.38, 0], [0, 0.41, -0.05], 0.07)]
    for side in (-1, 1):
        parts.append(limb([0.07 * side, 0.02, 0], [0.12 * side, -0.21, 0], 0.06))
        parts.append(limb([0.1 * side, 0.26, 0], [0.26 * side, 0.33, -0.04], 0.05))
    return {"compound": parts}
