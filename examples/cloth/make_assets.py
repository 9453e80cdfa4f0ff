"""Writes a dancer, her animation and a skirt beside this script, or into the folder that is given.

They are as a modelling program would export them: quads, in centimetres, with y up.
"""

import math
import struct
import sys
from collections.abc import Callable
from pathlib import Path

Point = tuple[float, float, float]
Profile = list[tuple[float, float]]  # (radius, height), from the top down

FRAME_RATE = 25
FRAMES = 51
SIDES = 12
HIP, KNEE, SHOULDER = 92, 50, 140
TRUNK: Profile = [(3, 172), (9, 166), (9, 157), (4, 149), (5, 146), (16, 141), (15, 125)]
TRUNK += [(12, 110), (13, 104), (16, 96), (16, 90), (11, 84)]
LEG: Profile = [(5, 94), (7.5, 86), (7.5, 76), (7, 66), (5.5, 56), (5, 50), (5.5, 40), (3.5, 4)]
ARM: Profile = [(3, 142), (4.5, 136), (3.5, 112), (2.5, 86)]


def turned(a: float, b: float, angle: float) -> tuple[float, float]:
    return a * math.cos(angle) - b * math.sin(angle), a * math.sin(angle) + b * math.cos(angle)


def rings(profile: Profile, sides: int) -> list[Point]:
    angles = [2 * math.pi * side / sides for side in range(sides)]
    return [(r * math.cos(a), y, r * math.sin(a)) for r, y in profile for a in angles]


def quads(rows: int, sides: int) -> list[list[tuple[int, int]]]:
    """Each corner is a row and a column. The column `sides` is the first one again."""
    cells = [(row, side) for row in range(rows - 1) for side in range(sides)]
    return [[(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)] for i, j in cells]


def limbs(time: float) -> list[tuple[Profile, Callable[[Point], Point]]]:
    """She lifts each knee in turn. The parts overlap, as those of most characters do."""
    beat = math.sin(2 * math.pi * time) * min(1, 2 * time)

    def leg(side: int) -> Callable[[Point], Point]:
        def bend(point: Point) -> Point:
            x, y, z = point
            lift = 0.9 * max(0, side * beat) ** 2
            y, z = turned(y - KNEE, z, lift * min(1, max(0, (KNEE + 6 - y) / 12)))
            y, z = turned(y + KNEE - HIP, z, -lift)
            return x + 7.6 * side, y + HIP, z

        return bend

    def arm(side: int) -> Callable[[Point], Point]:
        def raise_it(point: Point) -> Point:
            x, y = turned(point[0], point[1] - SHOULDER, side * (0.9 - 0.3 * side * beat))
            return x + 15 * side, y + SHOULDER, point[2]

        return raise_it

    parts = [(LEG, leg(1)), (LEG, leg(-1)), (ARM, arm(1)), (ARM, arm(-1))]
    return [(TRUNK, lambda point: point), *parts]


def pose(time: float) -> list[Point]:
    twist = 0.4 * (1 - math.cos(math.pi * time))
    points = []
    for profile, bend in limbs(time):
        for x, y, z in map(bend, rings(profile, SIDES)):
            x, z = turned(x, z, twist)
            points.append((x, y, z))
    return points


def vertex_lines(points: list[Point]) -> list[str]:
    return [f"v {x:.4f} {y:.4f} {z:.4f}" for x, y, z in points]


def dancer() -> str:
    lines, first = vertex_lines(pose(0)), 1
    for profile, _ in limbs(0):
        faces = [[i * SIDES + j % SIDES for i, j in quad] for quad in quads(len(profile), SIDES)]
        count = len(profile) * SIDES
        faces += [list(reversed(range(SIDES))), list(range(count - SIDES, count))]
        lines += ["f " + " ".join(str(first + corner) for corner in face) for face in faces]
        first += count
    return "\n".join(lines) + "\n"


def dance() -> bytes:
    frames = [pose(frame / FRAME_RATE) for frame in range(FRAMES)]
    header = struct.pack("<12siiffi", b"POINTCACHE2", 1, len(frames[0]), 0, 1, FRAMES)
    return header + b"".join(struct.pack("<3f", *point) for frame in frames for point in frame)


def skirt(rows: int = 15, sides: int = 40) -> str:
    shares = [row / (rows - 1) for row in range(rows)]
    lines = vertex_lines(rings([(13.2 + 26 * s**0.9, 107 - 48 * s) for s in shares], sides))
    lines += [f"vt {j / sides:.4f} {1 - s:.4f}" for s in shares for j in range(sides + 1)]
    for number, quad in enumerate(quads(rows, sides)):
        if number in (0, sides):
            lines.append("g panel" if number else "g waistband")
        corners = [f"{i * sides + j % sides + 1}/{i * (sides + 1) + j + 1}" for i, j in quad]
        lines.append("f " + " ".join(corners))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    (folder / "dancer.obj").write_text(dancer())
    (folder / "dancer.pc2").write_bytes(dance())
    (folder / "skirt.obj").write_text(skirt())
