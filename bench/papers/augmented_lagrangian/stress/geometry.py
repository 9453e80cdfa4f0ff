"""Meshes that are swept, revolved or extruded: rods, rings, vessels and squishy balls."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from stiction import Mesh
from stiction.results import Floats, Indices

Section = tuple[Floats, Indices]  # Points of a plane, and their triangles.


def circle(count: int) -> Floats:
    angles = math.tau * np.arange(count) / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def disc(rim: int, inner: int = 1) -> Section:
    """The unit disc. `inner` is 0, 1, or a divisor of `rim` from 3 up."""
    if inner == 0:
        return circle(rim), np.array([[0, n, n + 1] for n in range(1, rim - 1)])
    share = rim // inner
    triangles = [[n, (n + 1) % rim, rim + (n + share // 2) // share % inner] for n in range(rim)]
    if inner > 1:
        ring = [(share * (n + 1) - share // 2, n, (n + 1) % inner) for n in range(inner)]
        triangles += [[outer % rim, rim + a, rim + b] for outer, a, b in ring]
        triangles += [[rim, rim + n, rim + n + 1] for n in range(1, inner - 1)]
    return np.vstack([circle(rim), 0.45 * (inner > 1) * circle(inner)]), np.array(triangles)


def prisms(layers: Indices, triangles: Indices) -> Indices:
    """Tetrahedra between successive rows of vertex numbers, which `triangles` index alike."""
    # Sorted corners make neighbouring prisms agree. Every other layer is a mirror image.
    ends = layers[:, np.sort(triangles)]
    near, far = ends[:-1].copy(), ends[1:].copy()
    near[1::2], far[1::2] = ends[2::2], ends[1:-1:2]
    corners = np.concatenate([near, far], axis=2)
    cells: Indices = np.stack([corners[..., first : first + 4] for first in range(3)], axis=2)
    return cells.reshape(-1, 4)


def tube(path: Floats, normal: ArrayLike, radius: float, section: Section, closed: bool) -> Mesh:
    """A solid round a path that lies in a plane with that unit normal."""
    points, triangles = section
    along = np.roll(path, -1, 0) - np.roll(path, 1, 0) if closed else np.gradient(path, axis=0)
    side = np.cross(along, np.asarray(normal))
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    spokes = points[:, :1] * side[:, None] + points[:, 1:] * np.asarray(normal)
    vertices = (path[:, None] + radius * spokes).reshape(-1, 3)
    layers = np.arange(len(vertices)).reshape(len(path), -1)
    return Mesh(vertices, tetra=prisms(np.vstack([layers, layers[: int(closed)]]), triangles))


def joined(solids: Iterable[Mesh]) -> Mesh:
    """One mesh of many pieces."""
    vertices, cells, count = [], [], 0
    for solid in solids:
        vertices.append(solid.vertices)
        cells.append(solid.cells["tetra"] + count)
        count += len(solid.vertices)
    return Mesh(np.vstack(vertices), tetra=np.vstack(cells))


def volume(solid: Mesh) -> float:
    corners = solid.vertices[solid.cells["tetra"]]
    return float(np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])).sum() / 6)


def revolved(profile: Sequence[tuple[float, float]], sides: int) -> Mesh:
    """The surface that (radius, height) pairs sweep about z. A radius of 0 closes an end."""
    rings = [np.column_stack([r * circle(sides), np.full(sides, z)]) for r, z in profile]
    vertices, numbers = np.unique(np.vstack(rings) + 0.0, axis=0, return_inverse=True)
    here = numbers.reshape(len(profile), sides)
    ahead = np.roll(here, -1, axis=1)
    halves = [(here[:-1], ahead[:-1], ahead[1:]), (here[:-1], ahead[1:], here[1:])]
    faces = np.vstack([np.stack(half, axis=2).reshape(-1, 3) for half in halves])
    return Mesh(vertices, triangle=faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)])


def spread_directions(count: int) -> Floats:
    """A Fibonacci spiral over the unit sphere."""
    heights = 1 - (2 * np.arange(count) + 1) / count
    angles = math.pi * (3 - math.sqrt(5)) * np.arange(count)
    widths = np.sqrt(1 - heights**2)
    return np.column_stack([widths * np.cos(angles), widths * np.sin(angles), heights])


def sphere(radius: float, count: int) -> Mesh:
    points = spread_directions(count)
    faces = ConvexHull(points).simplices
    inward = np.linalg.det(points[faces]) < 0
    faces[inward] = faces[inward, ::-1]
    return Mesh(radius * points, triangle=faces)


def squishy_ball(radius: float, points: int, segments: int) -> Mesh:
    """A hollow core of half the radius, with `points` on its outside and about a tenth as many
    hairs. Each hair is the fan of triangles round one point, drawn out in `segments`."""
    core = sphere(radius / 2, points)
    faces = core.cells["triangle"]
    vertices = [core.vertices, 0.85 * core.vertices]
    cells = [prisms(np.arange(2 * points).reshape(2, -1), faces)]
    fans: list[list[int]] = [[] for _ in range(points)]
    for face, corners in enumerate(faces.tolist()):
        for corner in corners:
            fans[corner].append(face)
    taken, count = np.zeros(points, dtype=bool), 2 * points
    for centre, fan in enumerate(fans):
        root, triangles = np.unique(faces[fan], return_inverse=True)
        if taken[root].any():
            continue
        taken[root] = True
        reaches = np.linspace(0, 1, segments + 1)[1:, None, None] * core.vertices[centre]
        vertices.append((core.vertices[root] + reaches).reshape(-1, 3))
        layers = count + np.arange(segments * len(root)).reshape(segments, -1)
        cells.append(prisms(np.vstack([root, layers]), triangles.reshape(-1, 3)))
        count += layers.size
    return Mesh(np.vstack(vertices), tetra=np.vstack(cells))


def closed_chain(
    radius: float, links: int, wire: float, section: Section, steps: int
) -> list[Mesh]:
    """An even number of round links on a circle about z, flat and upright by turns."""
    pitch = 2 * radius * math.sin(math.pi / links)
    loop = 0.74 * pitch * circle(steps)
    up = np.array([0.0, 0.0, 1.0])
    solids = []
    for number, (x, y) in enumerate(circle(links)):
        outward, ahead = np.array([x, y, 0]), np.array([-y, x, 0])
        across, normal = (up, outward) if number % 2 else (outward, up)
        path = radius * outward + loop[:, :1] * ahead + loop[:, 1:] * across
        solids.append(tube(path, normal, wire, section, closed=True))
    return solids
