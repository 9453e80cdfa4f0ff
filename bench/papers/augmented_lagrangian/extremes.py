"""Figures 11 to 13: an offset wider than the triangles, very stiff bodies, and a very fast one."""

import numpy as np

from bench.papers.augmented_lagrangian.forms import (
    Row,
    base,
    compare,
    ground,
    say_size,
    with_papers_keys,
)
from bench.papers.augmented_lagrangian.probing import PUBLISHED, follow, mean_and_peak
from bench.papers.augmented_lagrangian.stress.creatures import tetrahedra
from bench.papers.lab import Lab
from bench.papers.runs import Keys, Run
from stiction.results import Floats


def shape_error(rest: Floats, now: Floats) -> float:
    """The root-mean-square distance from the best rigid fit of `rest`, over its longest side."""
    a, b = rest - rest.mean(axis=0), now - now.mean(axis=0)
    u, _, v = np.linalg.svd(a.T @ b)
    u[:, -1] *= np.linalg.det(u @ v)
    return float(np.sqrt(((a @ u @ v - b) ** 2).sum(axis=1).mean()) / np.ptp(rest, axis=0).max())


def ball_scene(resolution: int, offset: float, duration: float = 0.3) -> Keys:
    """The ball's cells are 7 mm wide at every resolution."""
    radius = 0.0035 * resolution
    ball = {
        "name": "ball",
        "type": "soft",
        "shape": {"sphere": {"radius": radius}},
        "resolution": resolution,
        "position": [0, 0, radius + offset + 0.002],
        "velocity": [0, 0, -0.5],
    }
    stuff = {"young": 1e4, "poisson": 0.3, "friction": 0}
    return base(0.01, duration, offset, stuff, [ground(), ball])


def contact_radius(lab: Lab) -> None:
    """Figure 11: a finely meshed ball lands, with offsets up to three times its cells."""
    resolution = lab.pick(10, 29)
    row = Row("2.0 (2)", "40.6 (50)", "4,300 (8,200)")
    runs = compare(lab, "ball", ball_scene(resolution, 1e-2), row)
    say_size(lab, runs["defaults"])
    lab.picture("ball", runs["defaults"], frame=min(4, runs["defaults"].steps), colour="strain")
    rows = []
    for offset in lab.pick((1e-3, 3e-3, 1e-2, 2e-2), (1e-3, 1e-2)):
        scene = ball_scene(resolution, offset)
        run = runs["defaults"] if offset == 1e-2 else lab.run(f"ball-{offset}", scene, verify=True)
        (trace,) = follow(lab, f"ball-{offset}", with_papers_keys(scene), [PUBLISHED])
        pushing = mean_and_peak(run.recording.steps()["contacts"].tolist())
        volume = run.summary["bodies"]["ball"]["volume"]
        rows.append([offset, mean_and_peak(trace.pairs), pushing, volume * 1e3])
    header = ["offset, m", "active pairs, as published", "pairs that push, defaults", "litres"]
    lab.table(header, rows)


def crash_scene(side: int, resolution: int, duration: float) -> Keys:
    """A ball is thrown, with no spin, at a pile of side³ cubes."""
    edge, offset = 0.2, 1e-3
    radius, pitch = 0.08 * max(side, 3), edge + offset
    ball = {
        "name": "ball",
        "type": "soft",
        "shape": {"sphere": {"radius": radius}},
        "resolution": resolution,
        "position": [-radius - 0.3, 0.03, radius + offset],
        "velocity": [5, 0, 0],
    }
    cubes = {
        "name": "cube",
        "type": "soft",
        "shape": {"box": {"size": [edge] * 3}},
        "resolution": 1,
        "position": [0, -1.05 * edge * (side - 1) / 2, edge / 2 + offset],
        "copies": {"lattice": [side] * 3, "pitch": [1.05 * edge, 1.05 * edge, pitch]},
    }
    stuff = {"density": 1e4, "young": 1e9, "poisson": 0.3, "friction": 0.1}
    return base(0.02, duration, offset, stuff, [ground(), ball, *([cubes] if side else [])])


def worst_shape_error(run: Run) -> float:
    recording = run.recording
    return max(
        shape_error(recording.vertices(name, 0).position, recording.vertices(name, frame).position)
        for name in recording.bodies(0).names[1:]
        for frame in range(1, len(recording), 5)
    )


def near_rigid(lab: Lab) -> None:
    """Figure 12: a ball of 1 GPa scatters a pile of cubes as stiff, and comes to roll."""
    row = Row("7.1 (27)", "201 (1,168)", "453 (2,700)", 1e-3)
    runs = compare(lab, "crash", crash_scene(lab.pick(3, 5), lab.pick(5, 8), 1.0), row)
    say_size(lab, runs["defaults"])
    alone = crash_scene(0, lab.pick(5, 8), 4.5)
    rows: list[list[object]] = []
    for (form, run), scene in zip(runs.items(), (alone, with_papers_keys(alone, row.smoothing))):
        rolled = lab.run(f"alone-{len(rows)}", scene, verify=True).summary["bodies"]["ball"]
        rise = float(np.diff(run.recording.steps()["energy"]).max())
        rim = rolled["angular_velocity"][1] * (rolled["center_of_mass"][2] - 1e-3)
        rows.append([form, worst_shape_error(run), rise, rim / rolled["velocity"][0]])
    header = ["form", "worst change of shape", "most J gained in a step"]
    lab.table([*header, "a lone ball's rim speed over its own, at the end"], rows)
    lab.picture("crash", runs["defaults"], frame=min(15, runs["defaults"].steps), azimuth=-125)


def pig_shape() -> Keys:
    """A stand-in for the paper's pig, 1 m long."""

    def part(radius: float, length: float, position: list[float], axis: list[float]) -> Keys:
        capsule = {"capsule": {"radius": radius, "length": length}}
        return {"shape": capsule, "position": position, "rotation": {"axis": axis, "degrees": 90}}

    lying, upright = [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]
    legs = [part(0.08, 0.2, [x, y, 0.18], upright) for x in (-0.25, 0.1) for y in (-0.13, 0.13)]
    ears = [part(0.06, 0.08, [0.28, y, 0.6], upright) for y in (-0.11, 0.11)]
    trunk = [(0.24, 0.36, -0.08, 0.38), (0.18, 0.02, 0.26, 0.44), (0.09, 0.1, 0.36, 0.42)]
    return {"compound": [part(r, n, [x, 0, z], lying) for r, n, x, z in trunk] + legs + ears}


def impact_scene(resolution: int, duration: float) -> Keys:
    plate = {
        "name": "plate",
        "type": "fixed",
        "shape": {"grid": {"size": [10, 10], "cells": [1, 1]}},
    }
    pig = {
        "name": "pig",
        "type": "soft",
        "shape": {"mesh": {"file": tetrahedra(pig_shape(), resolution)}},
        "position": [0, 0, 2.5],
        "velocity": [0, 0, -100],
    }
    stuff = {"young": 1e5, "poisson": 0.49, "model": "corotated", "friction": 0.5}
    return base(0.02, duration, 1e-3, stuff, [plate, pig])


def impact(lab: Lab) -> None:
    """Figure 13: a soft pig strikes a plate with no thickness at 100 m/s, and recovers."""
    row = Row("7.6 (195)", "83.7 (280)", "8,900 (31,300)", 1e-3)
    runs = compare(lab, "pig", impact_scene(lab.pick(8, 28), 2.0), row)
    say_size(lab, runs["defaults"])
    rows = []
    for form, run in runs.items():
        recording = run.recording
        points = np.array([recording.vertices("pig", at).position for at in range(len(recording))])
        # Only the surface collides: inner vertices of inverted elements may pass the plate.
        skin = points[:, np.unique(recording.vertices("pig", 0).triangles), 2]
        heights = np.ptp(skin, axis=1)
        rebound = recording.trajectories("pig").velocity[:, 0, 2].max()
        after = [shape_error(points[0], points[-1]), run.summary["bodies"]["pig"]["inverted"]]
        rows.append([form, skin.min(), heights.min() / heights[0], rebound, *after])
        if form == "defaults":
            lab.picture("flat", run, frame=int(heights.argmin()), hide="plate")
            lab.picture("pig", run, hide="plate")
    header = ["form", "lowest m of the surface", "least share of its height", "rebound m/s"]
    lab.table([*header, "change of shape at the end", "inverted"], rows)
