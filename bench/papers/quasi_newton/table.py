"""The rows of the paper's Table 1."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from bench.papers.lab import Lab
from bench.papers.quasi_newton import scenes
from bench.papers.quasi_newton.probing import NEWTON, PRINTED, Comparison, compare
from bench.papers.runs import Keys


@dataclass(frozen=True)
class Published:
    trials: float
    ms: float
    error: float
    newton_ms: float
    newton_error: float


@dataclass(frozen=True)
class Model:
    name: str
    scene: Callable[[int], Keys]
    cells: tuple[int, int]  # Small, and the paper's size.
    paper: Published
    samples: int = 20  # Steps at which errors are measured.
    pictured: int = 45  # The step.


RECIPES = {"printed": PRINTED, "newton": f"{NEWTON},most=1"}
SPHERE_A, SPHERE_B = (functools.partial(scenes.sphere, curve=curve) for curve in "AB")
MODELS = [
    Model("thin_sheet", scenes.thin_sheet, (21, 21), Published(10.8, 4.4, 2.7e-8, 184, 8.8e-4)),
    Model("sphere_a", SPHERE_A, (6, 6), Published(24.5, 21.2, 2.7e-7, 188, 6.9e-4)),
    Model("sphere_b", SPHERE_B, (6, 6), Published(21.8, 19.7, 6.9e-6, 187, 2.5e-4)),
    Model("shaking_bar", scenes.shaking_bar, (30, 30), Published(10.1, 7.2, 1.6e-4, 171, 4.4e-3)),
    Model("ditto", scenes.ditto, (9, 12), Published(11.7, 17.8, 3e-5, 305, 1.6e-3)),
    Model("hippo", scenes.hippo, (12, 17), Published(11.9, 40.6, 2.2e-3, 640, 3.7e-2), 7),
    Model(
        "twisting_bar", scenes.twisting_bar, (20, 35), Published(10.6, 45.6, 9.4e-5, 681, 7.9e-3)
    ),
    Model("cloth", scenes.cloth, (30, 80), Published(10, 42.3, 9.3e-4, 798, 1.2e-2), 7),
    Model("bunny", scenes.bunny, (11, 23), Published(49.2, 623, 9.8e-2, 2700, 2.8e-1), 4, 30),
    Model("squirrel", scenes.squirrel, (12, 23), Published(10.7, 153, 8.3e-8, 2400, 9.1e-6), 7),
    Model(
        "fine_squirrel", scenes.squirrel, (16, 40), Published(10.5, 706, 1.5e-5, 15800, 5.4e-5), 1
    ),
]


def cost_row(model: Model, found: Comparison) -> list[object]:
    ours, printed, newton = found.steps, found.traces["printed"], found.traces["newton"]
    return [
        model.name,
        found.vertices,
        found.elements,
        f"{ours['trials'].mean():.1f}, {printed.trials.mean():.1f} ({model.paper.trials})",
        1000 * printed.lbfgs_seconds.mean(),
        f"{1000 * ours['seconds'].mean():.1f} ({model.paper.ms})",
        f"{1000 * newton.seconds.mean():.0f} ({model.paper.newton_ms})",
    ]


def error_row(model: Model, found: Comparison) -> list[object]:
    printed, newton = (found.traces[name].error[:, 0] for name in ("printed", "newton"))
    errors = [found.error.mean(), printed.mean(), model.paper.error]
    errors += [newton.mean(), model.paper.newton_error]
    wins = f"{sum(found.error < newton)} of {len(newton)}"
    return [model.name, *(f"{error:.1e}" for error in errors), wins]


def table(lab: Lab) -> None:
    """Table 1: ten iterations against one of Newton's method, on eleven models."""
    results = []
    for model in MODELS:
        scene = model.scene(lab.pick(*model.cells))
        results.append(compare(lab, model.name, scene, model.samples, [10], RECIPES))
        run = lab.run(model.name, scene)
        lab.picture(model.name, run, frame=min(model.pictured, run.steps))
    lab.say("The paper's figures are in brackets. Trials are the engine's, then as printed.")
    lab.table(
        ["model", "vertices", "elements", "trials", "L-BFGS ms", "ms a step", "Newton's ms"],
        map(cost_row, MODELS, results),
    )
    lab.table(
        [
            "model",
            "error",
            "as printed",
            "paper's",
            "Newton's",
            "paper's",
            "steps that beat Newton",
        ],
        map(error_row, MODELS, results),
    )


def scaled(scene: Keys, moduli: float, loads: float) -> Keys:
    """The loads are gravity and the swing of any handle."""
    scene["bodies"][0]["mass"] /= moduli  # The same motion, with no warning about units.
    for body in scene["bodies"][1:]:
        swing = body["motion"]["oscillation"]
        swing["amplitude"] = [loads * part for part in swing["amplitude"]]
    return scene | {"gravity": [0, 0, -9.81 * loads]}


def difficulty(lab: Lab) -> None:
    """How the errors of Table 1 follow the moduli and the loads, which the paper leaves out."""
    gentler = [(1, 1), (1, 0.3), (0.1, 0.1), (0.01, 0.01)]
    factors = dict.fromkeys(("thin_sheet", "sphere_a", "squirrel"), gentler)
    factors |= {name: [(0.1, 1), (1, 1), (10, 1)] for name in ("twisting_bar", "cloth")}
    rows = []
    for model in MODELS:
        for moduli, loads in factors.get(model.name, []):
            scene = scaled(model.scene(lab.pick(*model.cells)), moduli, loads)
            found = compare(lab, f"{model.name}_{moduli}_{loads}", scene, 7, [10], RECIPES)
            errors = [found.error.mean(), *(trace.error.mean() for trace in found.traces.values())]
            trials = found.steps["trials"].mean()
            rows.append([model.name, moduli, loads, trials, *(f"{e:.1e}" for e in errors)])
    lab.table(["model", "moduli", "loads", "trials", "error", "as printed", "Newton's"], rows)
