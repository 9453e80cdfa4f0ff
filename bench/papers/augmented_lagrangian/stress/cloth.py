"""The twisted sheet of Figure 22 and the stack of Figure 23."""

import math

import numpy as np

from bench.papers.augmented_lagrangian.stress import geometry
from bench.papers.augmented_lagrangian.stress.parts import (
    CHUCKS,
    meshed,
    scene_of,
    twisted,
    weightless,
)
from bench.papers.augmented_lagrangian.stress.table import compare
from bench.papers.lab import Lab
from bench.papers.runs import Keys


def sheet(cells: int, thickness: float, **keys: object) -> Keys:
    shape = {"grid": {"size": [1, 1], "cells": [cells, cells]}}
    return {"name": "sheet", "type": "cloth", "shape": shape, "thickness": thickness, **keys}


def fabric(shear: float, thickness: float) -> Keys:
    """0.2 kg/m², with both Lamé parameters of the membrane at `shear`, in N/m."""
    return {"density": 0.2 / thickness, "young": 8 / 3 * shear / thickness, "poisson": 1 / 3}


def twisted_scene(cells: int, twisting: float, rate: float = math.pi / 3) -> Keys:
    """Two edges turn opposite ways for `twisting` seconds, turn back, and rest for one."""
    thickness = 0.002  # It gives the paper's bending stiffness, 1e-3 N·m.
    stops = [(0, 0), (twisting, rate * twisting), (2 * twisting, 0)]
    bodies = twisted([sheet(cells, thickness)], *stops)
    return weightless(scene_of(bodies, fabric(1e3, thickness), 2 * twisting + 1, 1 / 60))


def twisted_cloth(lab: Lab) -> None:
    """A sheet is wrung and unwrung, and is flat again (Figure 22)."""
    # The two are alike for their first 360 steps.
    both = lab.paper_size and lab.steps(361) > 360
    twists = [("easy", lab.pick(3, 6))] + [("hard", 30)] * both
    for name, twisting in twists:
        run = compare(lab, f"twisted_{name}", twisted_scene(lab.pick(16, 49), twisting))
        first, last = (run.recording.vertices("sheet", frame).position for frame in (0, -1))
        lab.say(f"It ends within {np.linalg.norm(last - first, axis=1).max():.2g} m of its start.")
        lab.picture(
            f"twisted_{name}", run, frame=min(60 * twisting, run.steps), azimuth=-75, hide=CHUCKS
        )


def stacked_scene(layers: int, cells: int, stiff: bool, duration: float = 0.6) -> Keys:
    """Sheets of 1 m, 5 mm apart, fall on a sphere. A limp one is too thin to resist bending."""
    shear, thickness = (300, 0.002) if stiff else (30, 1e-5)
    copies = {"lattice": [1, 1, layers], "pitch": 0.005, "jitter": 0.001, "seed": 1}
    bodies = [
        sheet(cells, thickness, position=[0, 0, 0.254], copies=copies),
        meshed("sphere", "fixed", geometry.sphere(0.25, min(2562, 2 * cells**2))),
    ]
    return scene_of(bodies, fabric(shear, thickness), duration, 0.02)


def stacked_cloth(lab: Lab) -> None:
    """Layers of limp cloth, and then of stiff cloth, fall on a sphere (Figure 23)."""
    for name in ("easy", "hard"):
        scene = stacked_scene(*lab.pick((6, 16), (50, 64)), stiff=name == "hard")
        lab.picture(f"stacked_{name}", compare(lab, f"stacked_{name}", scene))
