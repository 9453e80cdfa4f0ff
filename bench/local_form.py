"""Reads FCLIB problems and judges reactions, with no code in common with any solver."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from bench.world import Array


@dataclass(frozen=True)
class LocalForm:
    """u = delassus r + free, with three rows for each contact and no equalities."""

    delassus: Array
    free: Array
    friction: Array

    def error(self, reactions: Array) -> float:
        mobility = self.delassus.diagonal().reshape(-1, 3).mean(axis=1, keepdims=True)
        impulse = reactions.reshape(-1, 3) * mobility
        velocity = (self.delassus @ reactions + self.free).reshape(-1, 3)
        velocity[:, 0] += self.friction * np.linalg.norm(velocity[:, 1:], axis=1)
        nearest = project_on_cones(impulse - velocity, self.friction)
        return float(np.linalg.norm(impulse - nearest, axis=1).max())

    def residual(self, reactions: Array) -> float:
        return self.error(reactions) / self.error(np.zeros_like(self.free))


def project_on_cones(points: Array, friction: Array) -> Array:
    along, across = points[:, 0], np.linalg.norm(points[:, 1:], axis=1)
    normal = np.maximum(along, (along + friction * across) / (1 + friction**2)).clip(min=0)
    kept = np.minimum(across, friction * normal) / np.where(across > 0, across, 1)
    return np.column_stack([normal, points[:, 1:] * kept[:, None]])


def read_matrix(group: Any) -> Any:
    starts, indices, values = (group[name][()] for name in ("p", "i", "x"))
    form = group["nz"][0]
    if form >= 0:
        rows, columns = indices[:form], starts[:form]
    else:
        lines = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        others = indices[: len(lines)]
        rows, columns = (others, lines) if form == -1 else (lines, others)
    shape = (group["m"][0], group["n"][0])
    return sparse.coo_matrix((values[: len(rows)], (rows, columns)), shape).tocsc()


def read(file: Path) -> LocalForm:
    with h5py.File(file) as groups:
        if "fclib_local" in groups:
            local = groups["fclib_local"]
            vectors = local["vectors"]
            return LocalForm(read_matrix(local["W"]).toarray(), vectors["q"][()], vectors["mu"][()])
        whole = groups["fclib_global"]
        mass, forces = read_matrix(whole["M"]), read_matrix(whole["H"])
        force, offset, friction = (whole["vectors"][name][()] for name in ("f", "w", "mu"))
    if sparse.tril(mass, -1).nnz == 0:
        mass = (mass + sparse.triu(mass, 1).T).tocsc()
    solve = splu(mass).solve
    return LocalForm(forces.T @ solve(forces.toarray()), forces.T @ solve(force) + offset, friction)
