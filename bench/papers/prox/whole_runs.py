"""Figures 5 to 7: the cost and the energy of whole runs."""

import numpy as np

from bench.papers.lab import Lab
from bench.papers.prox.scenes import sized
from bench.papers.prox.settings import TIME_STEP, solved_with

SETTINGS = {
    "blocked": {"r_factor": "blocked"},
    "global": {"r_factor": "global"},
    "local": {"r_factor": "local"},
    "jacobi": {"r_factor": "local", "sweep": "jacobi"},
}


def strategies(lab: Lab) -> None:
    """Time and energy of Jacks and Spheres under each strategy, and under Jacobi sweeps."""
    rows = []
    for scene in ("jacks", "spheres"):
        with lab.plot(f"{scene}_energy", 2) as (kinetic, potential):
            for name, options in SETTINGS.items():
                run = lab.run(f"{scene}_{name}", solved_with(sized(lab, scene), **options))
                recording = run.recording
                steps, paths = recording.steps(), recording.trajectories("part")
                weight = 9.81 * recording.bodies().mass[-1]
                times = TIME_STEP * np.arange(1, run.steps + 1)
                height = weight * paths.center_of_mass[:, :, 2].sum(axis=1)
                total = np.interp(paths.time[1:], times, steps["energy"])
                kinetic.plot(paths.time[1:], (total - height[1:]) / 1e3, label=name)
                potential.plot(paths.time, height / 1e3)
                gain = np.diff(steps["energy"], prepend=height[0]).max() / height[0]
                rows.append([scene, name, gain, 1e3 * steps["max_penetration"].max()])
            kinetic.set(xlabel="time, s", ylabel="kinetic energy, kJ")
            potential.set(xlabel="time, s", ylabel="potential energy, kJ")
    lab.table(("scene", "variant", "largest gain of energy in a step", "deepest overlap, mm"), rows)
