"""Writes the meshes of the examples beside this script."""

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


def as_stl(obj: str) -> str:
    """The quads of OBJ text as the triangles of an STL file."""
    rows = [line.split() for line in obj.splitlines()]
    points = [" ".join(f"{float(x):.3f}" for x in row[1:]) for row in rows if row[0] == "v"]
    lines = ["solid written_by_make_meshes"]
    for a, b, c, d in (row[1:] for row in rows if row[0] == "f"):
        for triangle in ((a, b, c), (a, c, d)):
            corners = [f"vertex {points[int(corner) - 1]}" for corner in triangle]
            lines += ["facet normal 0 0 0", "outer loop", *corners, "endloop", "endfacet"]
    return "\n".join([*lines, "endsolid", ""])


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


def prisms(outlines: dict[str, Outline], depth: float) -> str:
    """An object for each outline of four corners, anticlockwise in x and z, drawn out along y."""
    lines = ["# Written by make_meshes.py."]
    for name, outline in outlines.items():
        lines.append(f"o {name}")
        lines += [vertex(x, y, z) for y in (-depth / 2, depth / 2) for x, z in outline]
        lines += ["f -8 -7 -6 -5", "f -1 -2 -3 -4"]
        lines += [f"f {i - 8} {i - 4} {(i + 1) % 4 - 4} {(i + 1) % 4 - 8}" for i in range(4)]
    return "\n".join(lines) + "\n"


def arch(stones: int, thickness: float) -> str:
    """A semicircle of flat-faced stones, with a mean radius of 1 m, on two bases."""
    inner, outer = 1 - thickness / 2, 1 + thickness / 2
    outlines = {
        f"base_{side}": [(x - 0.2, -0.1), (x + 0.2, -0.1), (x + 0.2, 0), (x - 0.2, 0)]
        for side, x in (("left", -1), ("right", 1))
    }
    for stone in range(stones):
        low, high = (math.pi * (1 - joint / stones) for joint in (stone + 1, stone))
        corners = [(inner, low), (outer, low), (outer, high), (inner, high)]
        outlines[f"stone{stone + 1}"] = [(r * math.cos(a), r * math.sin(a)) for r, a in corners]
    return prisms(outlines, 0.5)


CUP = [(0, 0), (0.03, 0), (0.03, 0.07), (0.027, 0.07), (0.027, 0.004), (0, 0.004)]
MESHES = {
    "arch.obj": arch(18, 0.2),
    "bag.obj": bag(0.2, 0.3, 10),
    "bin.stl": as_stl(revolve([(25, 0), (55, 40), (55, 200)], 24)),  # In millimetres.
    "cup.obj": revolve(CUP, 64),
    "funnel.obj": revolve([(0.35, 0), (1.75, 1.4), (1.75, 2.7)], 48),
    "race.obj": revolve(ring(0.2225, 0.04, 16), 48),
    "rim.obj": revolve([(2.2, 0), (2.2, 0.3)], 48),
    "ring.obj": revolve(ring(0.05, 0.01, 10), 20),
}

if __name__ == "__main__":
    for name, text in MESHES.items():
        (Path(__file__).parent / name).write_text(text)
