"""Figure 8: with a fixed number of sweeps, time is linear in the contacts."""

import numpy as np

from bench.papers.cone import shaker
from bench.papers.cone.traces import trace
from bench.papers.lab import Lab

STEPS = 8
SKIPPED = 2


def scaling(lab: Lab) -> None:
    """CPU time for 40 sweeps on ever wider beds, up to 500,000 contacts (figure 8)."""
    counts = [250, 500, 1000, 1500, 5000, 15000, *lab.pick([], [50000, 156000])]
    rows = []
    for count in counts:
        # The box starts upward, so its floor presses the whole bed together.
        scene = shaker.shaker(count, 1)
        scene["duration"] = STEPS * scene["time_step"]
        printed, ours = (trace(lab, f"{s}_{count}", s, scene, SKIPPED) for s in ("printed", "ours"))
        contacts, solve = printed["potential"].mean(), np.median(printed["solve_seconds"])
        whole = [1e3 * np.median(steps["seconds"]) for steps in (printed, ours)]
        rows.append([count, contacts, 1e3 * solve, 1e9 * solve / contacts / shaker.SWEEPS, *whole])
    lab.run(f"memory_{counts[-1]}", scene)
    lab.table(
        ["spheres", "contacts", "solve, ms", "ns a contact and sweep", "printed step, ms", "ours"],
        rows,
    )
    _, sizes, solves, _, _, our_steps = np.array(rows).T
    with lab.plot("scaling") as axes:
        for name, times in (("the solve", solves), ("our whole step", our_steps)):
            power = np.polyfit(np.log(sizes), np.log(times), 1)[0]
            lab.say(f"The time of {name} grows as the contacts to the power {power:.2f}.")
            axes.loglog(sizes, times, "o-", label=name)
        axes.loglog(sizes, sizes * solves[0] / sizes[0], "--", color="grey", label="linear")
        axes.set(xlabel="contacts", ylabel="CPU ms")
