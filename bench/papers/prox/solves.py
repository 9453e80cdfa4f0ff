"""Figures 4, 8 and 9: single solves, by the engine and by the algorithms as printed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bench.papers.lab import Lab
from bench.papers.prox.scenes import sized
from bench.papers.runs import Keys

Solves = dict[str, list[Keys]]  # By variant.

SCENES = ("tower", "wall", "glasses", "jacks", "spheres")
FORMS = ("printed", "engine")
STRATEGIES = ("blocked/gauss_seidel", "global/gauss_seidel", "local/gauss_seidel")
ORDERS = ("local/gauss_seidel", "local/jacobi")
VARIANTS = [f"{form}/{rule}" for form in FORMS for rule in (*STRATEGIES, ORDERS[1])]
ENDS = ("absolute", "relative", "limit")
COLUMNS = ("scene", "variant", "solves", *ENDS, "sweeps", "roll-backs", "change", "residual")


def quartiles(values: Sequence[float]) -> str:
    return " / ".join(f"{value:.3g}" for value in np.percentile(values, (25, 50, 75)))


def summarise(solves: list[Keys]) -> list[object]:
    return [
        len(solves),
        *(sum(solve["end"] == end for solve in solves) for end in ENDS),
        quartiles([len(solve["changes"]) for solve in solves]),
        quartiles([solve["undone"] for solve in solves]),
        quartiles([solve["changes"][-1] for solve in solves]),
        quartiles([solve["residuals"][-1] for solve in solves]),
    ]


def draw_quartiles(axes: Any, solves: list[Keys], key: str, label: str) -> None:
    """A solve that has stopped keeps its last value."""
    sweeps = np.arange(1, 1001) if key == "changes" else np.minimum(2 ** np.arange(11), 1000)
    held = [np.pad(solve[key], (0, len(sweeps) - len(solve[key])), "edge") for solve in solves]
    low, median, high = np.percentile(held, (25, 50, 75), axis=0)
    axes.loglog(sweeps, median, label=label)
    axes.fill_between(sweeps, low, high, alpha=0.2)
    axes.set(xlabel="sweeps", ylabel="largest change, N s" if key == "changes" else "residual")


def plot_quartiles(lab: Lab, name: str, solves: Solves, rules: Sequence[str], key: str) -> None:
    with lab.plot(name, len(FORMS)) as panels:
        panels[1].sharey(panels[0])
        for axes, form in zip(panels, FORMS, strict=True):
            axes.set_title(form)
            for rule in rules:
                draw_quartiles(axes, solves[f"{form}/{rule}"], key, rule)


def plot_roll_backs(lab: Lab, by_scene: dict[str, Solves]) -> None:
    with lab.plot("roll_backs", len(FORMS)) as panels:
        panels[1].sharey(panels[0])
        for axes, form in zip(panels, FORMS, strict=True):
            axes.set(title=form, xlabel="solve", ylabel="roll-backs (Jacobi dashed)")
            for index, (scene, solves) in enumerate(by_scene.items()):
                in_turn, jacobi = ([s["undone"] for s in solves[f"{form}/{r}"]] for r in ORDERS)
                axes.plot(in_turn, f"C{index}-", label=scene)
                axes.plot(jacobi, f"C{index}--")


def convergence(lab: Lab) -> None:
    """Quartiles and roll-backs of the three strategies, and Jacobi against Gauss-Seidel."""
    steps = lab.steps(450)
    every = min(steps, lab.pick(15, 1))
    by_scene: dict[str, Solves] = {}
    for scene in SCENES:
        file = lab.write_scene(scene, sized(lab, scene))
        solves = lab.probe(scene, "prox_probe", file, steps, every, 1, *VARIANTS)
        if solves[VARIANTS[0]]:
            by_scene[scene] = solves
    pooled = {name: [s for solves in by_scene.values() for s in solves[name]] for name in VARIANTS}
    lab.say("Each triple is the quartiles over the solves. Change and residual are the last.")
    lab.table(
        COLUMNS,
        [
            [scene, name, *summarise(solves[name])]
            for scene, solves in (by_scene | {"all": pooled}).items()
            for name in VARIANTS
        ],
    )
    for scene, solves in by_scene.items():
        plot_quartiles(lab, f"{scene}_changes", solves, STRATEGIES, "changes")
        plot_quartiles(lab, f"{scene}_residuals", solves, STRATEGIES, "residuals")
        plot_quartiles(lab, f"{scene}_jacobi", solves, ORDERS, "residuals")
    plot_roll_backs(lab, by_scene)


def redundancy(lab: Lab) -> None:
    """The printed algorithms again, with each contact repeated as a fine mesh would repeat it."""
    steps = lab.steps(200)
    variants = [name for name in VARIANTS if name.startswith("printed")]
    rows = []
    for scene, copies in (("tower", 8), ("wall", 8), ("jacks", 30)):
        file = lab.write_scene(scene, sized(lab, scene))
        for count in (1, copies):
            solves = lab.probe(
                f"{scene}_{count}", "prox_probe", file, steps, min(steps, 20), count, *variants
            )
            rows += [
                [f"{scene} x {count}", name, *summarise(solves[name])]
                for name in variants
                if solves[name]
            ]
    lab.table(COLUMNS, rows)
