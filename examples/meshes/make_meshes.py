"""Writes the meshes of the examples beside this script. """

import math
from pathlib import Path

Outline = list[tuple[float, float]]  # (radius, z) in metres


def vertex(*point: float) -> str:
    return "v " + " ".join(f"{round(x, 7) + 0.0:.8g}" for x in point)


def revolve(outline: Outline, sectors: int) -> str:
    """OBJ text of an outline turned about z. The side to its right faces outward."""
    lines = ["# Written by make_meshes.py."]
    for sector in range(sectors):
        angle = 2 * math.pi * sector / sectors
        for radius, z in outline:
            point = (radius * math.cos(angle), radius * math.sin(angle), z)
            lines.append(vertex(*point))
    for sector in range(sectors):
        here = sector * len(outline) + 1
        there = (sector + 1) % sectors * len(outline) + 1
        for i in range(len(outline) - 1):
            lines.append(f"f {here + i} {there + i} {there + i + 1} {here + i + 1}")
    return "\n".join(lines) + "\n"


def ring(radius: float, tube: float, sides: int) -> Outline:
    angles = [2 * math.pi * i / sides for i in range(sides + 1)]
    return [(radius + tube * math.cos(a), tube * math.sin(a)) for a in angles]


def bag(radius: float, depth: float, rings: int) -> str:
    """Half an ellipsoid below z = 0. It is a square grid, each of whose frames becomes a circle."""
    lines = ["# Written by make_meshes.py."]
    steps = range(-rings, rings + 1)
    for i in steps:
        for j in steps:
            polar, azimuth = math.pi / 2 * max(abs(i), abs(j)) / rings, math.atan2(j, i)
            out = radius * math.sin(polar)
            height = -depth * math.cos(polar)
            lines.append(vertex(out * math.cos(azimuth), out * math.sin(azimuth), height))
    for i in range(2 * rings):
        for j in range(2 * rings):
            a, b = i * len(steps) + j + 1, (i + 1) * len(steps) + j + 1
            if (i < rings) == (j < rings):
                lines += [f"f {a} {b} {b + 1}", f"f {a} {b + 1} {a + 1}"]
            else:
                lines += [f"f {a} {b} {a + 1}", f"f {b} {b + 1} {a + 1}"]
    return "\n".join(lines) + "\n"


MESHES = {
    "bag.obj": bag(0.2, 0.3, 10),
    "funnel.obj": revolve([(0.35, 0), (1.75, 1.4), (1.75, 2.7)], 48),
    "rim.obj": revolve([(2.2, 0), (2.2, 0.3)], 48),
    "ring.obj": revolve(ring(0.05, 0.01, 10), 20),
}

if __name__ == "__main__":
    for name, text in MESHES.items():
        (Path(__file__).parent / name).write_text(text)
