"""Writes the meshes of the examples beside this script. Each is an outline turned about z."""

import math
from pathlib import Path

Outline = list[tuple[float, float]]  # (radius, z) in metres


def revolve(outline: Outline, sectors: int) -> str:
    """OBJ text. The side to the right of the outline faces outward."""
    lines = ["# Written by make_meshes.py."]
    for sector in range(sectors):
        angle = 2 * math.pi * sector / sectors
        for radius, z in outline:
            point = (radius * math.cos(angle), radius * math.sin(angle), z)
            lines.append("v " + " ".join(f"{round(x, 7) + 0.0:.8g}" for x in point))
    for sector in range(sectors):
        here = sector * len(outline) + 1
        there = (sector + 1) % sectors * len(outline) + 1
        for i in range(len(outline) - 1):
            lines.append(f"f {here + i} {there + i} {there + i + 1} {here + i + 1}")
    return "\n".join(lines) + "\n"


def ring(radius: float, tube: float, sides: int) -> Outline:
    angles = [2 * math.pi * i / sides for i in range(sides + 1)]
    return [(radius + tube * math.cos(a), tube * math.sin(a)) for a in angles]


MESHES = {
    "funnel.obj": revolve([(0.35, 0), (1.75, 1.4), (1.75, 2.7)], 48),
    "rim.obj": revolve([(2.2, 0), (2.2, 0.3)], 48),
    "ring.obj": revolve(ring(0.05, 0.01, 10), 20),
}

if __name__ == "__main__":
    for name, text in MESHES.items():
        (Path(__file__).parent / name).write_text(text)
