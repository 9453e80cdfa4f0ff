"""Table 1 and Figure 11: what the preconditioners cost on Rings and Pyramid."""

from collections.abc import Sequence

import numpy as np

from bench.papers.conjugate_residual import scenes
from bench.papers.conjugate_residual.comparison import column, compare
from bench.papers.lab import Lab
from bench.papers.runs import Keys

PRECONDITIONERS = ("full", "published", "diagonal")
HEADER = ("steps", "iterations (median)", "rounds", "unconverged", "contacts", "CPU s a step")


def figures(steps: Sequence[Keys]) -> list[object]:
    iterations = column(steps, "iterations")
    return [
        len(steps),
        f"{iterations.mean():.0f} ({np.median(iterations):.0f})",
        column(steps, "rounds").mean(),
        sum(not step["converged"] for step in steps),
        column(steps, "contacts").mean(),
        column(steps, "seconds").mean(),
    ]


def tabulate(lab: Lab, scene: Keys, papers: dict[str, str]) -> None:
    """`papers` holds Table 1's mean and median of iterations, by preconditioner."""
    every = lab.pick(10, 40)
    result = compare(lab, "scene", scene, every, PRECONDITIONERS)
    steps = result["steps"]
    rows = [
        ["full, every step", *figures(steps), papers.get("full")],
        ["full, the last quarter", *figures(steps[len(steps) * 3 // 4 :]), None],
    ]
    with lab.plot("iterations") as axes:
        for name in PRECONDITIONERS:
            samples = result["samples"][name]
            rows.append([name, *figures(samples), papers.get(name)])
            at = min(every, len(steps)) * np.arange(1, len(samples) + 1)
            axes.semilogy(at, column(samples, "iterations"), label=name)
        axes.set(xlabel="step", ylabel="iterations")
    lab.table(("preconditioner", *HEADER, "the paper's iterations"), rows)
    lab.say(f"Peak memory: {result['megabytes']:.0f} MB.")
    if not lab.paper_size:
        lab.picture("scene", lab.run("verified", scene, verify=True), zoom=0.9)


def rings_of(lab: Lab, young: float) -> Keys:
    lattice, duration = lab.pick(([2, 2, 4], 0.6), ([4, 5, 6], 2.0))
    return scenes.rings(lattice, young, duration)


def pyramid_of(lab: Lab, young: float) -> Keys:
    levels, duration = lab.pick((3, 0.2), (7, 1.0))
    return scenes.pyramid(levels, young, duration)


def rings(lab: Lab) -> None:
    """Table 1, Rings: they fall into a heap, and each preconditioner takes the same steps."""
    tabulate(lab, rings_of(lab, 5e5), {"full": "97 (76)", "diagonal": "451 (340)"})


def stiff_rings(lab: Lab) -> None:
    """Table 1, Rings*: the same, ten times as stiff."""
    tabulate(lab, rings_of(lab, 5e6), {"full": "154 (103)"})


def pyramid(lab: Lab) -> None:
    """Table 1, Pyramid: layers of soft frames land on each other."""
    tabulate(lab, pyramid_of(lab, 5e5), {"full": "69 (59)", "diagonal": "229 (179)"})


def stiff_pyramid(lab: Lab) -> None:
    """The same, ten times as stiff."""
    tabulate(lab, pyramid_of(lab, 5e6), {})


def safety_distance(lab: Lab) -> None:
    """How the rings' iterations depend on the room that contacts have."""
    scene = rings_of(lab, 5e5)
    for offset in (5e-6, 5e-5, 5e-4):
        lab.run(f"offset_{offset:.0e}", scene | {"solver": scenes.PUBLISHED | {"offset": offset}})
