"""Solids that are forced through openings far narrower than they are: Figures 14, 15 and 16."""

import math

import numpy as np

from bench.papers.augmented_lagrangian.stress import creatures, geometry
from bench.papers.augmented_lagrangian.stress.parts import (
    FAR,
    meshed,
    scene_of,
    weightless,
)
from bench.papers.augmented_lagrangian.stress.table import compare
from bench.papers.lab import Lab
from bench.papers.runs import Keys, Run
from stiction import Mesh

ALONG_X = {"axis": [0, 1, 0], "degrees": 90}


def armadillo(lab: Lab) -> Mesh:
    file = lab.find("ipc/tet/Armadillo13K.msh") if lab.paper_size else None
    return creatures.from_file(file) if file else creatures.biped(lab.pick(14, 42))


def share_below(run: Run, body: str, height: float) -> float:
    return float((run.recording.vertices(body).position[:, 2] < height).mean())


def rollers_scene(figure: Mesh, sides: int, duration: float = 1.6) -> Keys:
    """A figure of 1 m falls into a gap of 0.1 m, between rollers whose rims move at 1 m/s."""
    radius, gap = 0.6, 0.1
    drum = geometry.revolved([(0, -0.7), (radius, -0.7), (radius, 0.7), (0, 0.7)], sides)
    _, y, z = figure.vertices.T
    beside = np.clip(radius + gap / 2 - np.abs(y), 0, radius)
    height = float((np.sqrt(radius**2 - beside**2) - z).max()) + 0.01
    bodies = [meshed("figure", "soft", figure, position=[0, 0, height])]
    for n, sign in enumerate((-1, 1)):
        place: Keys = {"position": [0, sign * (radius + gap / 2), 0], "rotation": ALONG_X}
        spin = [sign / radius, 0, 0]
        bodies.append(meshed(f"roller{n}", "kinematic", drum, angular_velocity=spin, **place))
    rubber = {"density": 1e3, "young": 1e7, "poisson": 0.3, "friction": 0.5}
    return scene_of(bodies, rubber, duration, 0.02)


def rollers(lab: Lab) -> None:
    """Friction draws a stiff figure between two rollers (Figure 14)."""
    run = compare(lab, "rollers", rollers_scene(armadillo(lab), lab.pick(48, 128)))
    lab.say(f"{share_below(run, 'figure', 0):.0%} of the vertices have passed the gap.")
    lab.picture("rollers", run, frame=min(30, run.steps), azimuth=-25, elevation=10, zoom=1.4)


def hole_scene(figure: Mesh, widening: float = 1, speed: float = 2.5, stroke: float = 9) -> Keys:
    """A rod of radius 0.18 m drives 25.7 m³ through a hole of 0.24 m, both times `widening`."""
    x, y, z = (figure.vertices * (25.7 / geometry.volume(figure)) ** (1 / 3)).T
    points = np.column_stack([x, z, -y])
    hole, rod = 0.24 * widening, 0.18 * widening
    aside = np.linalg.norm(points[:, :2] - np.median(points[:, :2], axis=0), axis=1)
    near = points[aside < 0.3]
    points -= [*near[near[:, 2].argmax(), :2], points[:, 2].min() - 0.01]
    aside = np.hypot(points[:, 0], points[:, 1])
    tip, start = points[aside == 0, 2].max(), points[aside < 1.5 * rod, 2].max() + 0.01
    nose = [(rod * math.sin(a), rod * (1 - math.cos(a))) for a in np.linspace(0, math.pi / 2, 4)]
    shaft = geometry.revolved(nose + [(rod, z) for z in np.linspace(0, stroke, 13)[1:]], 16)
    down = [0, 0, -speed]
    # With no friction the figure would shoot out sideways, so the vertex under the rod follows it.
    spot = {"min": [-1e-6, -1e-6, tip - 1e-6], "max": [1e-6, 1e-6, FAR], "velocity": down}
    # Pins move the rod, as in the paper, whose rule lets them end a step just short of the target.
    whole = {"min": [-FAR] * 3, "max": [FAR] * 3, "velocity": down}
    bodies = [
        meshed("figure", "soft", Mesh(points, **figure.cells), pins=[spot]),
        meshed("plate", "fixed", geometry.revolved([(hole, 0), (1.5, 0), (5, 0)], 32)),
        meshed("rod", "cloth", shaft, position=[0, 0, start], thickness=1e-4, pins=[whole]),
    ]
    rubber = {"density": 100, "young": 1e7, "poisson": 0.3}
    return weightless(scene_of(bodies, rubber, stroke / speed, 0.02))


def hole(lab: Lab) -> None:
    """A rod drives a stiff figure through a tiny hole (Figure 15)."""
    run = compare(lab, "hole", hole_scene(armadillo(lab), lab.pick(3, 1)))
    lab.say(f"{share_below(run, 'figure', 0):.0%} of the vertices have passed the hole.")
    lab.picture("hole", run, frame=min(130, run.steps), elevation=12)


def nose_down(solid: Mesh) -> Mesh:
    """Its longest axis becomes z, with the nose at the origin. The nose is the stouter end."""
    points = solid.vertices - solid.vertices.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2][::-1].T
    if points[:, 2].max() < -points[:, 2].min():
        points[:, 1:] *= -1
    points -= points[points[:, 2].argmin()]
    return Mesh(points / points[:, 2].max(), **solid.cells)


def funnel_scene(swimmer: Mesh, duration: float, speed: float = 0.5) -> Keys:
    """A swimmer of 1 m is pulled by the nose through a funnel of 1 m, whose tube has a radius of
    2 cm and whose mouth one of 12 cm."""
    mouth = [(0.12 - 0.1 * math.sin(a), 0.1 * (math.cos(a) - 1)) for a in np.linspace(0, 1.57, 5)]
    profile = mouth + [(0.02, z) for z in np.linspace(-0.1, -1, 19)[1:]]
    solid = nose_down(swimmer)
    nose = {"min": [-0.012, -0.012, -FAR], "max": [0.012, 0.012, 0.02], "velocity": [0, 0, -speed]}
    bodies = [
        meshed("dolphin", "soft", solid, pins=[nose]),
        meshed("funnel", "fixed", geometry.revolved(profile, 24), position=[0, 0, 0.03]),
    ]
    flesh = {"density": 1e3, "young": 1e5, "poisson": 0.3}
    return weightless(scene_of(bodies, flesh, duration, 0.02))


def funnel(lab: Lab) -> None:
    """A dolphin is dragged through a long, narrow funnel (Figure 16)."""
    file = lab.find("ipc/tet/dolphin5K.msh") if lab.paper_size else None
    swimmer = creatures.from_file(file) if file else creatures.dolphin(lab.pick(22, 46))
    run = compare(lab, "funnel", funnel_scene(swimmer, *lab.pick((4, 2), (32, 0.5))))
    lab.say(f"{share_below(run, 'dolphin', -0.97):.0%} of the vertices have left the funnel.")
    lab.picture("funnel", run, frame=min(30, run.steps), elevation=10, zoom=1.3)
