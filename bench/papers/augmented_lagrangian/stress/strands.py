"""Long, thin solids: the rods of Figure 6 and the noodles of Figure 5."""

import itertools
import math

import numpy as np

from bench.papers.augmented_lagrangian.stress import geometry
from bench.papers.augmented_lagrangian.stress.parts import (
    CHUCKS,
    meshed,
    moves,
    scene_of,
    twisted,
    weightless,
)
from bench.papers.augmented_lagrangian.stress.table import compare
from bench.papers.lab import Lab
from bench.papers.runs import Keys

NOODLE_RADIUS = 0.03


def rods_scene(section: geometry.Section, layers: int, duration: float) -> Keys:
    """Four rods of 1 m, whose ends turn opposite ways by 180° a second."""
    path = np.linspace((-0.5, 0, 0), (0.5, 0, 0), layers + 1)
    rod = geometry.tube(path, (0, 0, 1), 0.02, section, closed=False)
    axes = itertools.product((-0.1, 0.1), repeat=2)
    bodies = [meshed(f"rod{n}", "soft", rod, position=[0, *at]) for n, at in enumerate(axes)]
    rubber = {"model": "neo_hookean", "density": 1e3, "young": 1e6, "poisson": 0.3}
    turning = twisted(bodies, (0, 0), (duration, math.pi * duration))
    return weightless(scene_of(turning, rubber, duration, 0.02))


def rods(lab: Lab) -> None:
    """Four rods are twisted into a rope (Figure 6)."""
    size = lab.pick((geometry.disc(6), 50, 3), (geometry.disc(16, 4), 127, 30))
    lab.picture("rods", compare(lab, "rods", rods_scene(*size)), azimuth=-75, hide=CHUCKS)


def chopsticks(bowl: float, start: float) -> list[Keys]:
    """They dip into the bowl, close to a noodle's radius, rise, and open, in 2.2 s."""
    radius, lean = 0.04, math.radians(70)
    stick = {"capsule": {"radius": radius, "length": 2 * bowl}}
    tip = np.array([0.3 * bowl, 0, 0.05 * bowl + 2 * radius])
    low = tip + bowl * np.array([-math.sin(lean), 0, math.cos(lean)])
    high = low + np.array([0, 0, bowl])
    wide, shut = np.array([0, 0.25 * bowl, 0]), np.array([0, radius + NOODLE_RADIUS / 2, 0])
    path = [(0, high, 2.4 * wide), (0.4, low, wide), (0.9, low, shut), (1.5, high, shut)]
    path += [(1.9, high, shut), (2.2, high, wide)]
    return [
        {
            "name": f"chopstick{n}",
            "type": "kinematic",
            "shape": stick,
            "rotation": {"axis": [0, -1, 0], "radians": lean},
            "motion": moves(*((start + t, at + sign * apart) for t, at, apart in path)),
        }
        for n, sign in enumerate((-1, 1))
    ]


def noodles_scene(across: int, length: float, layers: int, bowl: float) -> Keys:
    """A square array of noodles hangs over a bowl of that radius, which rests on z = 0."""
    heights = np.linspace(0, length, layers + 1)
    # A slight wave stands for the flaws that make a real noodle buckle.
    path = np.column_stack([0.02 * np.sin(8 * heights), 0 * heights, heights])
    noodle = geometry.tube(path, (0, 1, 0), NOODLE_RADIUS, geometry.disc(6), closed=False)
    pitch = 4 * NOODLE_RADIUS
    corner = -pitch * (across - 1) / 2
    copies = {"lattice": [across, across, 1], "pitch": pitch, "jitter": 0.005, "seed": 1}
    foot = [corner, corner, corner**2 / bowl + 0.03]
    angles = np.linspace(0, math.pi / 2, 13)
    dish = geometry.revolved([(bowl * math.sin(a), bowl * (1 - math.cos(a))) for a in angles], 40)
    fallen = round(math.sqrt(2 * length / 9.81) + 0.4, 1)
    bodies = [meshed("noodle", "soft", noodle, position=foot, copies=copies)]
    bodies += [meshed("bowl", "fixed", dish), *chopsticks(bowl, fallen)]
    dough = {"density": 100, "young": 3.2e4, "poisson": 0.3, "friction": 0.1}
    return scene_of(bodies, dough, fallen + 2.6, 0.02)


def noodles(lab: Lab) -> None:
    """Noodles fall into a bowl, and chopsticks lift some by friction (Figure 5)."""
    run = compare(lab, "noodles", noodles_scene(*lab.pick((2, 2.4, 40, 0.6), (5, 12, 213, 1.5))))
    lab.picture("noodles", run, frame=max(run.steps - 40, min(run.steps, 40)))
