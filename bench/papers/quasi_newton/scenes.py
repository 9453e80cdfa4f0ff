"""Stand-ins for the paper's models, with about as many elements as its Table 1 gives.

The paper has no units, and states few parameters. The others are the defaults of its authors'
program: a mass of 10, Lamé parameters of 80 and 20, springs of 80, and bodies about 10 across.
"""

import math
from collections.abc import Sequence

import numpy as np

import stiction
from bench.papers.runs import Keys

UNIT = 1e4  # Multiplies masses and moduli alike. No motion changes, and the values look like SI.
MASS = 10 * UNIT
MU, LAMBDA = 80.0, 20.0
FAR = 99.0
RING_RADIUS, TUBE_RADIUS = 3.4, 1.0


def lame(model: str, mu: float = MU, lam: float = LAMBDA) -> Keys:
    poisson = lam / (2 * (lam + mu))
    return {"model": model, "young": 2 * mu * (1 + poisson) * UNIT, "poisson": poisson}


def quartic(mu: float = MU) -> Keys:
    """The paper's μ(σ − 1)⁴. Our quadratic term outweighs it only below 2% of strain."""
    stiffening = 2500
    return lame("polynomial", mu / stiffening, 0) | {"stiffening": stiffening}


def spline(compression: float = 0, tension: float = 0) -> Keys:
    """The Neo-Hookean stress σ − 1/σ, times 1 + gain · strain² with a gain for each sign."""
    stretches = [0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 2, 3]
    curve = [
        [s, (s - 1 / s) * (1 + (compression if s < 1 else tension) * (s - 1) ** 2)]
        for s in stretches
    ]
    return lame("spline") | {"curve": curve}


SPLINES = {"plain": spline(), "A": spline(compression=25), "B": spline(tension=25)}


def scene(material: Keys, body: Keys, *others: Keys, seconds: float = 2) -> Keys:
    """Every scene has the paper's step, and its ten iterations."""
    return {
        "duration": seconds,
        "time_step": 1 / 30,
        "solver": {"method": "quasi_newton", "iterations": 10},
        "materials": {"stuff": material | {"friction": 0}},
        "bodies": [
            {"name": "body", "type": "soft", "material": "stuff", "mass": MASS} | body,
            *others,
        ],
    }


def solved_by(keys: Keys, **solver: object) -> Keys:
    return keys | {"solver": {"method": "quasi_newton", **solver}}


def slab(axis: int, low: float = -FAR, high: float = FAR, **motion: object) -> Keys:
    """A pin on the vertices between two planes across an axis."""
    least, most = [-FAR] * 3, [FAR] * 3
    least[axis], most[axis] = low, high
    return {"min": least, "max": most, **motion}


def handle(amplitude: Sequence[float], frequency: float) -> Keys:
    return {
        "name": "handle",
        "type": "kinematic",
        "collide": False,
        "shape": {"sphere": {"radius": 0.01}},
        "motion": {"oscillation": {"amplitude": list(amplitude), "frequency": frequency}},
    }


def ball(radius: float, *position: float) -> Keys:
    return {"shape": {"sphere": {"radius": radius}}, "position": list(position)}


def limb(radius: float, start: Sequence[float], end: Sequence[float]) -> Keys:
    along = np.subtract(end, start)
    length = float(np.linalg.norm(along))
    return {
        "shape": {"capsule": {"radius": radius, "length": length}},
        "position": (np.add(start, end) / 2).tolist(),
        "rotation": {"quaternion": [length + along[2], -along[1], along[0], 0]},
    }


def torus() -> stiction.Mesh:
    around, across = 48, 24
    i, j = (index.ravel() for index in np.indices((around, across)))
    u, v = 2 * np.pi * i / around, 2 * np.pi * j / across
    reach = RING_RADIUS + TUBE_RADIUS * np.cos(v)
    points = np.column_stack([reach * np.cos(u), reach * np.sin(u), TUBE_RADIUS * np.sin(v)])
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    quads = [(i + di) % around * across + (j + dj) % across for di, dj in corners]
    return stiction.Mesh(points, quad=np.column_stack(quads))


def thin_sheet(cells: int) -> Keys:
    """One cell thick. It swings down from an edge."""
    shape = {"box": {"size": [10, 7, 10 / cells]}}
    return scene(quartic(), {"shape": shape, "resolution": cells, "pins": [slab(0, high=-4.99)]})


def sphere(cells: int, curve: str) -> Keys:
    """Its caps are pulled apart, and then pushed together, by 40% of its diameter."""
    pins = [slab(2, high=-3.5), slab(2, low=3.5, body="handle")]
    body = {"shape": {"sphere": {"radius": 5}}, "resolution": cells, "pins": pins}
    return scene(SPLINES[curve], body, handle([0, 0, 4], 0.5))


def shaking_bar(cells: int) -> Keys:
    """It is shaken by its middle. With the default moduli it would fold through itself."""
    pins = [slab(0, -0.51, 0.51, body="handle")]
    body = {"shape": {"box": {"size": [10, 1, 1]}}, "resolution": cells, "pins": pins}
    return scene(lame("corotated", 100 * MU, 100 * LAMBDA), body, handle([0, 0, 1], 1.5))


def ditto(cells: int) -> Keys:
    """A blob that is shaken by its two arms."""
    arms = [limb(1.1, [side * 1.5, 0, 1], [side * 3.9, 0, 2.6]) for side in (-1, 1)]
    parts = [ball(2.8, 0, 0, 1), limb(2, [-1.8, 0, -1.2], [1.8, 0, -1.2]), *arms]
    pins = [slab(0, high=-4, body="handle"), slab(0, low=4, body="handle")]
    body = {"shape": {"compound": parts}, "resolution": cells, "pins": pins}
    return scene(lame("neo_hookean"), body, handle([0, 2, 0], 1))


def hippo_body(cells: int) -> Keys:
    legs = [limb(0.75, [x, y, -2.8], [x, y, -1]) for x in (-3.2, 0.4) for y in (-1.2, 1.2)]
    head = [ball(1.5, 2.6, 0, 0.9), limb(1.1, [3.9, -0.4, 0.3], [3.9, 0.4, 0.3])]
    parts = [limb(2.2, [-2.8, 0, 0], [0.2, 0, 0]), *head, *legs]
    return {"shape": {"compound": parts}, "resolution": cells}


def hippo(cells: int) -> Keys:
    """It is shaken by its feet, with no gravity: its legs would buckle."""
    body = hippo_body(cells) | {"pins": [slab(2, high=-2.7, body="handle")]}
    return scene(lame("corotated", 20, 100), body, handle([1, 0, 0], 1)) | {"gravity": [0, 0, 0]}


def floating_hippo(cells: int) -> Keys:
    return scene(lame("corotated", 20, 100), hippo_body(cells), seconds=5) | {"gravity": [0, 0, 0]}


def twisting_bar(cells: int) -> Keys:
    """One end turns by a full circle. With the default moduli, errors soon fall to rounding."""
    pins = [slab(0, high=-4.99), slab(0, low=4.99, angular_velocity=[math.pi, 0, 0])]
    body = {"shape": {"box": {"size": [10, 2, 2]}}, "resolution": cells, "pins": pins}
    return scene(lame("neo_hookean", 10 * MU, 10 * LAMBDA), body)


def cloth(cells: int) -> Keys:
    """It swings down from two corners."""
    thickness = 0.01
    body = {
        "type": "cloth",
        "shape": {"grid": {"size": [10, 10], "cells": [cells, cells]}},
        "thickness": thickness,
        "pins": [{"min": [x - 0.01, 4.99, -1], "max": [x + 0.01, 5.01, 1]} for x in (-5.0, 5.0)],
    }
    return scene({"model": "mass_spring", "young": 80 * UNIT / thickness}, body)


def bunny(cells: int) -> Keys:
    """It falls through a fixed torus whose hole is three quarters as wide as its belly."""
    ears = [limb(0.55, [0.6, side * 0.7, 4.4], [0.2, side * 1.3, 6.3]) for side in (-1, 1)]
    parts = [ball(3.2, 0, 0, 0), ball(1.8, 0.9, 0, 3.3), ball(0.8, -3, 0, 0.8), *ears]
    body = {"shape": {"compound": parts}, "resolution": cells, "position": [0, 0, 3]}
    ring = {"name": "torus", "type": "fixed", "shape": {"mesh": {"file": torus(), "scale": 1}}}
    return scene(lame("corotated", 5, 200), body, ring, seconds=3)


def squirrel(cells: int, material: Keys | None = None, amplitude: float = 1) -> Keys:
    """A head that is shaken by its neck."""
    ears = [limb(0.6, [0, side * 1.6, 2], [0, side * 2.6, 4.9]) for side in (-1, 1)]
    cheeks = [ball(1.6, 1.4, side * 1.8, -0.9) for side in (-1, 1)]
    parts = [ball(3, 0, 0, 0), ball(1.1, 3, 0, 0), limb(1.9, [0, 0, -2.6], [0, 0, -2])]
    body = {
        "shape": {"compound": parts + ears + cheeks},
        "resolution": cells,
        "pins": [slab(2, high=-3, body="handle")],
    }
    return scene(material or quartic(), body, handle([0, amplitude, 0], 1.5))


def jerked_squirrel(cells: int, material: Keys, distance: float) -> Keys:
    """Its neck moves aside in a fifth of a second, and stops."""
    keys: Keys = squirrel(cells, material) | {"gravity": [0, 0, 0]}
    stops = [{"time": 0, "position": [0, 0, 0]}, {"time": 0.2, "position": [0, distance, 0]}]
    keys["bodies"][1]["motion"] = {"keyframes": stops}
    return keys


def dropped_cube(cells: int, fibre: Sequence[float] | None) -> Keys:
    """Section 4.4: μ = 10, λ = 100 and κ = 50."""
    material = lame("corotated", 10, 100)
    if fibre:
        material["fibre"] = {"direction": list(fibre), "young": 50 * UNIT}
    body = {"shape": {"box": {"size": [4, 4, 4]}}, "resolution": cells, "position": [0, 0, 4]}
    return scene(material, body, {"name": "floor", "type": "fixed", "shape": {"plane": {}}})
