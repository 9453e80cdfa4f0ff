"""Grains in bulk: how densely they lie, how they press on a wall and how steep a heap they make."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stiction.arguments import Names, names_of
from stiction.errors import SceneError
from stiction.granular.grains import Grains, box_of, entries_named
from stiction.recording import Recording
from stiction.results import Floats, Indices

LEAST_WALL_SLOPE = 0.1  # Its sine. What is flatter is a floor.
FLANK = (0.2, 0.8)  # The shares of a heap's height between which its side is straight.


@dataclass(frozen=True, eq=False)
class WallLoad:
    """For each band of a wall. Both stresses are zero where no grain touches it."""

    height: Floats
    """m: of the band's middle."""
    pressure: Floats
    """Pa: normal to the wall."""
    shear: Floats
    """Pa: the friction that drags the wall down its slope."""


def bulk_density(
    recording: Recording,
    low: ArrayLike,
    high: ArrayLike,
    frame: int = -1,
    *,
    grains: Names | None = None,
) -> float:
    """kg/m³ of grains in a box. One that a face cuts counts in part, as a sphere would."""
    corners = box_of(low, high)
    bed = Grains(recording, grains).frame(frame)
    depths = (np.clip((corner - bed.position) / bed.radius[:, None], -1, 1) for corner in corners)
    below_low, below_high = (0.5 + 0.75 * depth - 0.25 * depth**3 for depth in depths)
    inside = np.prod(below_high - below_low, axis=1)
    return float(bed.mass @ inside / np.prod(corners[1] - corners[0]))


def convex_outline(points: Floats) -> Indices:
    """The rows that are corners of the hull of points in a plane, anticlockwise."""
    order = np.lexsort(points.T[::-1]).tolist()
    xs, ys = points.T.tolist()
    outline: list[int] = []
    for rows in (order, order[::-1]):
        chain: list[int] = []
        for c in rows:
            while len(chain) > 1:
                a, b = chain[-2:]
                if (xs[b] - xs[a]) * (ys[c] - ys[a]) > (ys[b] - ys[a]) * (xs[c] - xs[a]):
                    break
                chain.pop()
            chain.append(c)
        outline += chain[:-1]
    return np.array(outline, dtype=int)


def wall_length(points: Floats, normals: Floats) -> float:
    """In plan, of a convex wall through the points. It has the sides of their hull that face as the
    wall does at both ends, which leaves out the open sides of a channel."""
    rows = convex_outline(points)
    sides = np.roll(points[rows], -1, axis=0) - points[rows]
    lengths = np.hypot(*sides.T)
    inward = np.stack([-sides[:, 1], sides[:, 0]], axis=1)
    ends = np.array([np.sum(inward * normals[np.roll(rows, -end)], axis=1) for end in (0, 1)])
    # A side across a corner that no grain reaches stands for the wall there, too.
    facing = [(sign * ends.sum(axis=0) > lengths) for sign in (1, -1)]
    return float(max(lengths[flags].sum() for flags in facing))


def wall_contacts(recording: Recording, wall: Names, frame: int) -> Floats:
    """A row for each: the point, the normal from the wall, the normal force, and the friction on
    the wall."""
    bodies, contacts = recording.bodies(frame), recording.contacts(frame)
    is_wall = np.isin(bodies.entry, entries_named(wall, bodies.entry_names))[contacts.bodies]
    sign = np.where(is_wall[:, 1:], 1.0, -1.0)
    columns = [
        contacts.point,
        sign * contacts.normal,
        contacts.normal_force[:, None],
        -sign * contacts.friction_force,
    ]
    return np.asarray(np.hstack(columns)[is_wall[:, 0] != is_wall[:, 1]])


def wall_pressure(
    recording: Recording, wall: Names, heights: ArrayLike, frames: int | Iterable[int] = -1
) -> WallLoad:
    """The mean stresses on an upright or sloping wall, over the frames. Needs `record_contacts`.

    A band's area is taken from the points that grains touch, so it should hold dozens of them, and
    the wall should be flat or convex in plan.

    Args:
        wall: The body, or the bodies that make it up.
        heights: m: the rising edges of the bands.
    """
    edges = np.asarray(heights, dtype=float)
    if (
        edges.ndim != 1
        or len(edges) < 2
        or not np.isfinite(edges).all()
        or min(np.diff(edges)) <= 0
    ):
        raise SceneError("`heights` must be two or more finite numbers that rise.")
    names = names_of(wall)
    chosen = list(frames) if isinstance(frames, Iterable) else [frames]
    if not chosen:
        raise SceneError("`frames` is empty.")
    table = np.vstack([wall_contacts(recording, names, frame) for frame in chosen])
    table = table[np.hypot(table[:, 3], table[:, 4]) >= LEAST_WALL_SLOPE]
    middles = (edges[1:] + edges[:-1]) / 2
    stresses = np.zeros((2, len(middles)))
    for band, (low, middle, high) in enumerate(zip(edges, middles, edges[1:])):
        rows = table[(table[:, 2] >= low) & (table[:, 2] < high)]
        if len(rows) == 0:
            continue
        point, normal, force, friction = np.split(rows, [3, 6, 7], axis=1)
        sine = np.hypot(normal[:, 0], normal[:, 1])
        facing = normal[:, :2] / sine[:, None]
        # Each point moves along the wall to the band's middle.
        plan = point[:, :2] - facing * ((middle - point[:, 2]) * normal[:, 2] / sine)[:, None]
        upright_area = wall_length(plan, facing) * (high - low) * len(chosen)
        down_slope = np.column_stack([facing * normal[:, 2:], -sine])
        loads = np.array([force[:, 0], np.sum(friction * down_slope, axis=1)]) @ sine
        stresses[:, band] = loads / upright_area if upright_area > 0 else np.nan
    return WallLoad(middles, stresses[0], stresses[1])


def heap_angle(recording: Recording, frame: int = -1, *, grains: Names | None = None) -> float:
    """Radians: the slope of a round heap's side, between 20% and 80% of its height.

    Its surface is the top of the highest grain in each square of the plan, and the squares are
    averaged in rings about its axis. Strays beyond the foot do not count.
    """
    heap = Grains(recording, grains).frame(frame)
    if len(heap.id) == 0:
        raise SceneError(f"{recording.file}: frame {frame} has no grains.")
    size = 2 * float(heap.mass @ heap.radius / heap.mass.sum())
    plan = (heap.position[:, :2] - np.median(heap.position[:, :2], axis=0)) / size
    reach = int(np.sqrt(len(plan))) + 2  # Even a single layer of them is narrower.
    near = (np.abs(plan) < reach).all(axis=1)
    # Grains that have fallen off a pedestal do not lower the base.
    core = np.hypot(*plan.T) <= np.median(np.hypot(*plan.T))
    base = np.min((heap.position[:, 2] - heap.radius)[core])
    tops = np.zeros((2 * reach, 2 * reach))
    cells = np.floor(plan[near]).astype(int) + reach
    np.maximum.at(tops, tuple(cells.T), (heap.position[:, 2] + heap.radius - base)[near])
    middles = np.arange(-reach, reach) + 0.5
    radii = np.hypot(*np.meshgrid(middles, middles)).ravel()
    rings = radii.astype(int)
    radius, height = (np.bincount(rings, one) / np.bincount(rings) for one in (radii, tops.ravel()))
    peak = int(height.argmax())
    top, foot = (
        peak + int(np.argmax(height[peak:] < share * height[peak])) for share in FLANK[::-1]
    )
    if foot - top < 2:
        raise SceneError(f"{recording.file}: frame {frame} has no heap with a side to measure.")
    return float(np.arctan(-np.polyfit(radius[top:foot] * size, height[top:foot], 1)[0]))
