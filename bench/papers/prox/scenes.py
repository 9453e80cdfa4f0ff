"""The nine scenes of Table 1."""

from collections.abc import Callable

import numpy as np

from bench.papers.lab import Lab
from bench.papers.prox import masonry, piles
from bench.papers.runs import Keys

SMALL_AND_PAPER: dict[str, tuple[Callable[[], Keys], Callable[[], Keys]]] = {
    "tower": (masonry.tower, masonry.tower),
    "wall": (masonry.wall, masonry.wall),
    "glasses": (lambda: piles.glasses((3, 3, 4)), piles.glasses),
    "jacks": (lambda: piles.jacks((3, 3, 5)), piles.jacks),
    "spheres": (lambda: piles.spheres((5, 5, 8)), piles.spheres),
    "temple": (lambda: masonry.temple(4, 5, 6), masonry.temple),
    "colosseum": (lambda: masonry.colosseum(10), masonry.colosseum),
    "funnel": (lambda: piles.funnel((4, 4, 6)), piles.funnel),
    "chalices": (lambda: piles.chalices((4, 4, 5)), piles.chalices),
}
COLUMNS = (
    *("bodies", "most contacts", "median sweeps", "worst residual", "deepest overlap, mm"),
    *("farthest move, m", "last top speed, m/s"),
)


def sized(lab: Lab, name: str) -> Keys:
    return lab.pick(*SMALL_AND_PAPER[name])()


def show(lab: Lab, name: str, **view: object) -> None:
    run = lab.run(name, sized(lab, name))
    recording = run.recording
    steps, first, last = recording.steps(), recording.bodies(0), recording.bodies()
    row = [
        len(last.names),
        steps["contacts"].max(),
        np.median(steps["iterations"]),
        steps["residual"].max(),
        1e3 * steps["max_penetration"].max(),
        np.linalg.norm(last.center_of_mass - first.center_of_mass, axis=1).max(),
        np.linalg.norm(last.velocity, axis=1).max(),
    ]
    lab.table(COLUMNS, [row])
    lab.picture(name, run, **{"colour": "body"} | view)


def tower(lab: Lab) -> None:
    """A round tower of 48 stones stands."""
    show(lab, "tower")


def wall(lab: Lab) -> None:
    """A wall of 80 boxes stands."""
    show(lab, "wall")


def glasses(lab: Lab) -> None:
    """360 hollow glasses fall into a tub."""
    show(lab, "glasses")


def jacks(lab: Lab) -> None:
    """360 six-armed meshes fall into a tub."""
    show(lab, "jacks")


def spheres(lab: Lab) -> None:
    """1,728 spheres fall into a tub."""
    show(lab, "spheres")


def temple(lab: Lab) -> None:
    """A temple of 638 stones stands."""
    show(lab, "temple")


def colosseum(lab: Lab) -> None:
    """A badly designed ring of arcades, of 648 stones, collapses."""
    show(lab, "colosseum")


def funnel(lab: Lab) -> None:
    """2,000 meshes jam in a funnel."""
    show(lab, "funnel", elevation=12)


def chalices(lab: Lab) -> None:
    """4,000 chalices pack into a tub."""
    show(lab, "chalices")
