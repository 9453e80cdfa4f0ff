"""Tetrahedral meshes that the rows of soft bodies make for their scenes."""

import itertools
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.session import SCENES, Session

Mesh = dict[str, list[list[float]]]


def upright(vertices: NDArray[np.float64], corners: NDArray[np.int64]) -> list[float]:
    """The corners of a tetrahedron, in an order that gives it a positive volume."""
    inside_out = np.linalg.det(vertices[corners[1:]] - vertices[corners[0]]) < 0
    return list(corners[[1, 0, 2, 3] if inside_out else [0, 1, 2, 3]].tolist())


def box_mesh(size: Sequence[float], cells: Sequence[int]) -> Mesh:
    """A box about the origin, with six tetrahedra around the diagonal of each cell."""
    shape = np.add(cells, 1)
    vertices = (np.array(list(np.ndindex(*shape))) / cells - 0.5) * size
    strides = [int(shape[1] * shape[2]), int(shape[2]), 1]
    tetrahedra = []
    for cell, order in itertools.product(np.ndindex(*cells), itertools.permutations(strides)):
        corners = np.cumsum([np.dot(cell, strides), *order])
        tetrahedra.append(upright(vertices, corners))
    return {"vertices": vertices.tolist(), "cells": tetrahedra}


def scene_with(session: Session, name: str, mesh: Mesh) -> Path:
    """Copies the scene, and writes its mesh beside it in Gmsh's format."""
    nodes = [f"{n + 1} {x} {y} {z}" for n, (x, y, z) in enumerate(mesh["vertices"])]
    cells = [f"{n + 1} 4 0 " + " ".join(str(c + 1) for c in t) for n, t in enumerate(mesh["cells"])]
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat"]
    for section, entries in (("Nodes", nodes), ("Elements", cells)):
        lines += [f"${section}", str(len(entries)), *entries, f"$End{section}"]
    (session.folder / f"{name}.msh").write_text("\n".join(lines) + "\n")
    return Path(shutil.copy(SCENES / f"{name}.yaml", session.folder))
