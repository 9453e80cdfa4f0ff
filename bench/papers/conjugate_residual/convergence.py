"""Figures 6 and 9: the residuals within a step, and iterations against step and stiffness."""

import numpy as np

from bench.papers.conjugate_residual import scenes
from bench.papers.conjugate_residual.comparison import column, compare
from bench.papers.lab import Lab

NORMS = ("residual", "preconditioned residual", "constraint residual (m)")


def histories(lab: Lab) -> None:
    """Figure 6: the residuals through one step of the bearing, with each preconditioner."""
    solver = scenes.PUBLISHED | {"tolerance": 1e-5, "offset": 1e-6}
    scene = scenes.example("bearing") | {"solver": solver, "time_step": 0.001}
    scene["duration"] = lab.pick(0.3, 1.0)
    names = ("diagonal", "full")
    samples = compare(lab, "bearing", scene, 20, names, "histories")["samples"]
    # The step of the median cost, so that the plot flatters neither.
    costs = np.sum([column(samples[name], "iterations") for name in names], axis=0)
    shown = int(np.argsort(costs)[len(costs) // 2])
    rows = []
    with lab.plot("histories", columns=2) as panels:
        for name, axes in zip(names, panels):
            history = np.array(samples[name][shown]["history"])
            for label, values in zip(NORMS, history[:, 1:].T):
                axes.semilogy(values, label=label, linewidth=1)
            solves = np.flatnonzero(history[:, 0] == 1)
            axes.plot(solves, history[solves, 1], "ko", fillstyle="none", label="new round")
            axes.set(title=name, xlabel="iteration")
            mean = column(samples[name], "iterations").mean()
            rows.append([name, len(history), len(solves), history[-1, 1], history[-1, 3], mean])
    header = ("preconditioner", "iterations", "rounds", "last residual", "last constraint residual")
    lab.table((*header, f"mean iterations of {len(costs)} steps"), rows)


def time_step(lab: Lab) -> None:
    """Figure 9: the stiff pyramid's iterations against the time step."""
    levels, duration = lab.pick((2, 0.24), (7, 1.0))
    rows = []
    with lab.plot("time_step") as axes:
        for step in (0.00025, 0.0005, 0.001, 0.002, 0.004):
            run = lab.run(f"step_{step}", scenes.pyramid(levels, 5e6, duration, step))
            iterations = run.recording.steps()["iterations"]
            times = step * np.arange(1, run.steps + 1)
            axes.semilogy(times, iterations, label=f"{1000 * step:g} ms", linewidth=1)
            rows.append([1000 * step, run.iterations_a_step, run.summary["iterations"]])
        axes.set(xlabel="time (s)", ylabel="iterations a step")
    lab.table(("time step (ms)", "iterations a step", "in all"), rows)


def stiffness(lab: Lab) -> None:
    """Section 6.1: the pyramid's iterations as Young's modulus is halved four times."""
    levels, duration = lab.pick((2, 0.24), (7, 1.0))
    for young in 5e6 / 2 ** np.arange(5):
        lab.run(f"young_{young:.0f}", scenes.pyramid(levels, young, duration, 0.001))
