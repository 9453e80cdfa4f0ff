"""Figure 7: an elastic bar strikes the ground, against the exact motion of its mesh.

The problems are those of Doyen, Ern and Piperno. They are linear, so their speeds, heights and
gravity are scaled here by 0.03, which keeps a bar of three dimensions from buckling.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

import stiction
from bench.papers.augmented_lagrangian.forms import base, ground, run_both
from bench.papers.lab import Lab
from bench.papers.runs import Keys, Run
from stiction.results import Floats

LENGTH, WIDTH, YOUNG, DENSITY = 10.0, 0.2, 900.0, 1.0
HEIGHT, OFFSET = 0.15, 1e-7
CELLS = 10


@dataclass(frozen=True)
class Problem:
    speed: float
    gravity: float
    duration: float


THROWN = Problem(0.3, 0, 1.5)
DROPPED = Problem(0, 0.3, 3)


@dataclass(frozen=True)
class Motion:
    """By frame, and then by layer of vertices from the bottom."""

    heights: Floats
    speeds: Floats


def bar_scene(problem: Problem, step: float) -> Keys:
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * WIDTH
    vertices = [[x, y, z] for z in np.linspace(0, LENGTH, CELLS + 1) for x, y in corners]
    mesh = stiction.Mesh(vertices, hexahedron=4 * np.arange(CELLS)[:, None] + np.arange(8))
    body = {
        "name": "bar",
        "type": "soft",
        "shape": {"mesh": {"file": mesh, "scale": 1}},
        "position": [0, 0, HEIGHT],
        "velocity": [0, 0, -problem.speed],
    }
    stuff = {"density": DENSITY, "young": YOUNG, "poisson": 0, "model": "corotated", "friction": 0}
    scene = base(step, problem.duration, OFFSET, stuff, [ground(), body])
    return scene | {"gravity": [0, 0, -problem.gravity]}


def exact_motion(problem: Problem, times: Floats) -> Motion:
    """Of the chain of lumped masses. The lowest stops dead on landing, and stays while pressed."""
    rest = np.linspace(0, LENGTH, CELLS + 1)
    masses = np.r_[0.5, np.ones(CELLS - 1), 0.5] * DENSITY * LENGTH / CELLS

    def accelerations(state: Floats) -> Floats:
        stresses = YOUNG * np.diff(state[: CELLS + 1]) * CELLS / LENGTH
        return np.asarray(np.diff(np.r_[0, stresses, 0]) / masses - problem.gravity)

    def rates(_: float, state: Floats, landed: bool) -> Floats:
        change: Floats = np.r_[state[CELLS + 1 :], accelerations(state)]
        change[CELLS + 1] *= not landed
        return change

    def switch(_: float, state: Floats, landed: bool) -> float:
        return float(-accelerations(state)[0] if landed else state[0] + 1e-14)

    vars(switch).update(terminal=True, direction=-1)
    state = np.repeat([HEIGHT, -problem.speed], CELLS + 1)
    found, now, landed = np.empty((len(times), len(state))), 0.0, False
    while now < times[-1]:
        part = solve_ivp(
            rates,
            (now, times[-1]),
            state,
            "DOP853",
            dense_output=True,
            events=switch,
            args=(landed,),
            rtol=1e-10,
            atol=1e-13,
            max_step=0.01,
        )
        if (within := (times >= now) & (times <= part.t[-1])).any():
            found[within] = part.sol(times[within]).T
        now, state = part.t[-1], part.y[:, -1].copy()
        state[[0, CELLS + 1]] = 0
        landed = not landed and accelerations(state)[0] < 0
    return Motion(found[:, : CELLS + 1] + rest, found[:, CELLS + 1 :])


def motion_of(run: Run, frames: Any) -> Motion:
    recording = run.recording
    layers = np.argsort(recording.vertices("bar", 0).position[:, 2]).reshape(-1, 4)
    states = [recording.vertices("bar", frame) for frame in frames]
    return Motion(
        np.array([state.position[layers, 2].mean(axis=1) for state in states]),
        np.array([state.velocity[layers, 2].mean(axis=1) for state in states]),
    )


def errors_of(run: Run, problem: Problem) -> tuple[float, float]:
    """The mean errors of height and of speed, over the layers and the time."""
    times = run.recording.times
    frames = np.arange(0, len(times), max(1, len(times) // 300))
    ours, exact = motion_of(run, frames), exact_motion(problem, times[frames])
    return (
        float(np.abs(ours.heights - exact.heights).mean()),
        float(np.abs(ours.speeds - exact.speeds).mean()),
    )


def draw_ends(axes: Any, problem: Problem, runs: dict[float, Run]) -> None:
    """The top is drawn less the bar's length."""
    for index, (step, run) in enumerate(runs.items()):
        times = run.recording.times
        frames = np.arange(0, len(times), max(1, len(times) // 300))
        heights = motion_of(run, frames).heights
        axes.plot(times[frames], heights[:, 0], f"C{index}", label=f"h = {step:g} s")
        axes.plot(times[frames], heights[:, -1] - LENGTH, f"C{index}")
    exact = exact_motion(problem, times[frames]).heights
    axes.plot(times[frames], exact[:, 0], "k:", label="exact")
    axes.plot(times[frames], exact[:, -1] - LENGTH, "k:")
    axes.set(xlabel="s", ylabel="m: the bottom, and the top less 10")


def bar(lab: Lab) -> None:
    """Figure 7: an elastic bar's bounce converges to the exact one, at first order."""
    steps = [0.01 / 2**power for power in range(lab.pick(7, 9))]
    thrown = {h: run_both(lab, f"thrown-{h:g}", bar_scene(THROWN, h)) for h in steps}
    for h, runs in thrown.items():
        scene = bar_scene(THROWN, h)
        scene["solver"]["stop"] = "paper"
        runs["its stop alone"] = lab.run(f"thrown-{h:g}-stop", scene, verify=True)
    shown = steps[:5:2]
    dropped = {h: lab.run(f"dropped-{h:g}", bar_scene(DROPPED, h), verify=True) for h in shown}
    errors = {
        form: np.array([errors_of(thrown[h][form], THROWN) for h in steps])
        for form in thrown[steps[0]]
    }
    with lab.plot("bar-ends", 2) as (left, right):
        draw_ends(left, THROWN, {h: thrown[h]["defaults"] for h in shown})
        draw_ends(right, DROPPED, dropped)
    with lab.plot("bar", 2) as (left, right):
        for h in shown:
            paths = thrown[h]["defaults"].recording.trajectories("bar")
            left.plot(paths.time, paths.contact_force[:, 0, 2], label=f"h = {h:g} s")
        force = np.sqrt(YOUNG * DENSITY) * THROWN.speed * WIDTH**2
        lands, lasts = HEIGHT / THROWN.speed, 2 * LENGTH / np.sqrt(YOUNG / DENSITY)
        left.stairs([force], [lands, lands + lasts], color="k", ls=":", label="a continuous bar")
        left.set(xlabel="s", ylabel="N: the ground's force", ylim=(0, 2 * force))
        for (form, found), mark in zip(errors.items(), "ox+"):
            right.loglog(steps, found[:, 0], f"C0{mark}-", label=f"height, {form}")
            right.loglog(steps, found[:, 1], f"C1{mark}-", label=f"speed, {form}")
        right.loglog(steps, np.outer(steps, errors["defaults"][-1] / steps[-1]), "k:")
        right.set(xlabel="s: the step", ylabel="mean error; dotted at slope 1")
    rows = [
        [form, *found[0], *found[-1], *np.log2(found[-2] / found[-1])]
        for form, found in errors.items()
    ]
    sizes = [f"{unit} at {h:g} s" for h in (steps[0], steps[-1]) for unit in ("m", "m/s")]
    lab.table(["error", *sizes, "last order of height", "of speed"], rows)
    lab.table(
        ["dropped: step", "error, m", "m/s"],
        [[h, *errors_of(run, DROPPED)] for h, run in dropped.items()],
    )
