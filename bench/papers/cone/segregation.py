"""Figure 2: large spheres rise through a shaken bed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import stiction
from bench.papers.cone import shaker
from bench.papers.lab import Lab


class Heights(NamedTuple):
    """A row for each frame, and a column for each intruder."""

    time: NDArray[np.float64]
    intruders: NDArray[np.float64]  # Diameters above the bed's centre of mass.
    below: NDArray[np.float64]  # The share of the spheres whose centres are under each one's top.


def heights(recording: stiction.Recording) -> Heights:
    large = recording.trajectories("intruder").center_of_mass[..., 2]
    small = recording.trajectories("sphere").center_of_mass[..., 2]
    below = np.mean(small[:, None, :] < large[:, :, None] + shaker.INTRUDER / 2, axis=2)
    above = large - small.mean(axis=1, keepdims=True)
    return Heights(recording.times, above / shaker.DIAMETER, below)


def arrivals(rise: Heights) -> list[float | None]:
    """s: when each intruder first shows above 95% of the spheres."""
    return [float(rise.time[on.argmax()]) if on.any() else None for on in (rise.below > 0.95).T]


def segregation(lab: Lab) -> None:
    """Three intruders start on the floor of the cranked shaker, and rise (figure 2)."""
    count, cycles = lab.pick(600, shaker.FULL), round(10 * shaker.FREQUENCY)
    rows = []
    with lab.plot("rise", columns=2) as panels:
        for axes, friction in zip(panels, shaker.FRICTIONS):
            run = lab.run(friction, shaker.cranked(shaker.shaker(count, cycles, friction, 3)))
            rise = heights(run.recording)
            axes.plot(rise.time, rise.intruders)
            axes.set(xlabel="s", ylabel="above the bed's centre / d", title=f"{friction} friction")
            times = ", ".join("never" if at is None else f"{at:.1f}" for at in arrivals(rise))
            rows.append([friction, count, times, float(rise.below[-1].min())])
            lab.picture(f"shaker_{friction}", run, colour="body", elevation=35)
    lab.table(["friction", "spheres", "s to the surface", "least share below, at the end"], rows)
