"""From forces at points to a pressure over the surface of a body that deforms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stiction.results import Floats, Indices, VertexArrays


class Touches(NamedTuple):
    """One body's contacts, with their directions as they act on it."""

    point: Floats
    normal: Floats
    load: Floats
    friction: Floats
    slip_speed: Floats


@dataclass(eq=False, slots=True)
class PressureMap:
    """Values at the vertices of a body, numbered as in its `VertexArrays`."""

    position: Floats
    triangles: Indices
    """Its surface."""
    pressure: Floats
    """Pa"""
    shear: Floats
    """Pa: the size of friction's traction. A point is about to slip as it nears mu * pressure."""
    slip_speed: Floats
    """m/s; zero where it sticks or touches nothing."""


def vector_areas(corners: Floats) -> Floats:
    return np.asarray(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2)


def locate(points: Floats, mesh: VertexArrays) -> tuple[Indices, Floats]:
    """For points on or just off the surface: the corners of a triangle, and their weights."""
    corners = mesh.position[mesh.triangles]
    centres, areas = corners.mean(axis=1), vector_areas(corners)
    reach = np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1)
    faces, weights = np.zeros(len(points), int), np.zeros((len(points), 3))
    for row, point in enumerate(points):
        distances = np.linalg.norm(centres - point, axis=1)
        near = np.flatnonzero(distances - reach <= distances.min())
        arms = corners[near] - point
        opposite = np.cross(np.roll(arms, -1, axis=1), np.roll(arms, -2, axis=1))
        shares = np.maximum(np.einsum("fcx,fx->fc", opposite, areas[near]), 1e-300)
        shares /= shares.sum(axis=1, keepdims=True)
        best = np.linalg.norm(np.einsum("fc,fcx->fx", shares, arms), axis=1).argmin()
        faces[row], weights[row] = near[best], shares[best]
    # A point stands off the surface by the room between bodies, which smears it by about this.
    weights[weights < 0.01] = 0
    return mesh.triangles[faces], weights / weights.sum(axis=1, keepdims=True)


def bearing_areas(mesh: VertexArrays, push: Floats) -> Floats:
    """A third of each triangle for each corner, seen along its push. A rim counts no side wall."""
    areas = vector_areas(mesh.position[mesh.triangles])
    along = push / np.maximum(np.linalg.norm(push, axis=1, keepdims=True), 1e-300)
    seen = -np.einsum("fcx,fx->fc", along[mesh.triangles], areas)
    if len(mesh.tetrahedra) == 0:
        seen = np.abs(seen)  # Cloth has two sides.
    # A sheet that stands on its edge shows no area at all.
    seen = np.maximum(seen, 1e-3 * np.linalg.norm(areas, axis=1, keepdims=True))
    return np.asarray(seen / 3 * push.any(axis=1)[mesh.triangles])


def ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)


def spread(touches: Touches, mesh: VertexArrays) -> tuple[PressureMap, float]:
    """The map, and the area of contact."""
    corners, weights = locate(touches.point, mesh)
    count = len(mesh.position)

    def summed(vertices: Indices, values: Floats) -> Floats:
        return np.asarray(np.bincount(vertices.ravel(), values.ravel(), count), float)

    shares = weights * touches.load[:, None]
    load = summed(corners, shares)
    push = np.stack([summed(corners, shares * axis[:, None]) for axis in touches.normal.T], axis=1)
    thirds = bearing_areas(mesh, push)
    areas = summed(mesh.triangles, thirds)

    def traction(forces: Floats) -> Floats:
        # Linear elements share a load unevenly from one vertex to the next. A mean over each
        # triangle's loaded corners evens that out, and keeps both the total and the outline.
        rough = ratio(forces, areas)[mesh.triangles]
        means = ratio((thirds * rough).sum(axis=1), thirds.sum(axis=1))
        return ratio(summed(mesh.triangles, thirds * means[:, None]), areas)

    drag = summed(corners, weights * np.linalg.norm(touches.friction, axis=1, keepdims=True))
    slip_speed = ratio(summed(corners, shares * touches.slip_speed[:, None]), load)
    # The outline passes through the area of a vertex that bears far less than its neighbours.
    nearby = np.zeros(count)
    np.maximum.at(
        nearby, mesh.triangles, ratio(load, areas)[mesh.triangles].max(axis=1, keepdims=True)
    )
    area = float(np.minimum(ratio(4 * load, nearby), areas).sum())
    return PressureMap(
        mesh.position, mesh.triangles, traction(load), traction(drag), slip_speed
    ), area
