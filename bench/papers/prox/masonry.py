"""The structured scenes. The paper gives their counts and masses, and the designs are ours."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

from bench.papers.prox.settings import scene_of
from bench.papers.runs import Keys


def box(size: Sequence[float], x: float, y: float, bottom: float) -> Keys:
    return {"shape": {"box": {"size": list(size)}}, "position": [x, y, bottom + size[2] / 2]}


def hull(points: Iterable[Sequence[float]], turn: float = 0) -> Keys:
    """Turned about the world's z axis."""
    return {
        "shape": {"hull": {"points": [list(point) for point in points]}},
        "rotation": {"axis": [0, 0, 1], "radians": turn},
    }


def tower(courses: int = 6, around: int = 8) -> Keys:
    """A round tower in running bond."""
    height, half = 0.25, 0.99 * math.pi / around
    corners = [
        (radius * math.cos(angle), radius * math.sin(angle), z)
        for radius, angle, z in itertools.product((0.6, 0.9), (-half, half), (0, height))
    ]
    return scene_of(
        [
            hull(corners, 2 * math.pi * (place + course / 2) / around)
            | {"position": [0, 0, course * height]}
            for course, place in itertools.product(range(courses), range(around))
        ]
    )


def wall(courses: int = 8, along: int = 10) -> Keys:
    size, pitch = (0.5, 0.25, 0.25), 0.505
    # The shift is under half a brick, so that the last of a course does not balance on an edge.
    return scene_of(
        [
            box(size, (place + 0.4 * (course % 2)) * pitch, 0, course * size[2])
            for course, place in itertools.product(range(courses), range(along))
        ]
    )


def temple(front: int = 6, side: int = 12, drums: int = 16) -> Keys:
    """Columns of drums carry two courses of beams, and a stepped gable at each end."""
    bay, drum, capital, width, height, joint = 4.3, 0.65, 0.4, 0.7, 0.55, 0.01
    angles = [math.pi * corner / 6 for corner in range(12)]
    prism = hull((0.9 * math.cos(a), 0.9 * math.sin(a), z) for a in angles for z in (0, drum))
    stones = []
    for i, j in itertools.product(range(front), range(side)):
        if i in (0, front - 1) or j in (0, side - 1):
            stones += [prism | {"position": [i * bay, j * bay, k * drum]} for k in range(drums)]
            stones.append(box((2, 2, capital), i * bay, j * bay, drums * drum))
    top, back = drums * drum + capital, (side - 1) * bay
    for course, y in itertools.product(range(front + 1), (0, back)):
        inset = max(0, course - 2)
        stones += [
            box((bay - joint, width, height), (i + 0.5 + inset / 2) * bay, y, top + course * height)
            for i in range(front - 1 - inset)
        ]
    ends = [width / 2, *(j * bay for j in range(1, side - 1)), back - width / 2]
    for course, x in itertools.product(range(2), (0, (front - 1) * bay)):
        stones += [
            box((width, far - near - joint, height), x, (near + far) / 2, top + course * height)
            for near, far in itertools.pairwise(ends)
        ]
    return scene_of(stones, 3)


def arcade_bay(radius: float, slope: float, floor: float) -> Iterator[list[Sequence[float]]]:
    """The corners of a pier's three blocks, five voussoirs and a slab, for a bay that faces +x.

    The bay ends in the planes y = ±slope x. Its pier straddles one of them, and it is 5.35 m tall.
    """
    faces, springing, rise = (radius - 0.65, radius + 0.65), floor + 3, 2.0
    opening, cosine = radius * slope - 0.7, 1 / math.hypot(1, slope)
    for block in range(3):
        yield [
            (x - y * slope * cosine, x * slope + y * cosine, floor + block + z)
            for x, y, z in itertools.product(faces, (-0.7, 0.7), (0, 1))
        ]
    for stone in range(5):
        angles = (math.pi * stone / 5, math.pi * (stone + 1) / 5)
        corners: list[Sequence[float]] = []
        for x, angle in itertools.product(faces, angles):
            across, up = math.cos(angle), math.sin(angle)
            reach = 1 / max(abs(across) / (x * slope), up / rise)
            corners += [(x, r * across, springing + r * up) for r in (opening, reach)]
        if stone in (1, 3):
            corners += [(x, (2 - stone) * x * slope, springing + rise) for x in faces]
        yield corners
    yield [
        (x, sign * x * slope, springing + rise + z)
        for x, sign, z in itertools.product(faces, (-1, 1), (0, 0.35))
    ]


def colosseum(bays: int = 24, overhang: float = 0.8) -> Keys:
    """Three storeys of arches in a ring. The poor design is that each overhangs the one below."""
    slope = math.tan(math.pi / bays)
    return scene_of(
        [
            hull(corners, 2 * math.pi * bay / bays)
            for storey, bay in itertools.product(range(3), range(bays))
            for corners in arcade_bay(1.8 / slope + storey * overhang, slope, storey * 5.35)
        ]
    )
