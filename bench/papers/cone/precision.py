"""Figures 4 to 7: errors, contacts and times in the shaker, once its transient has passed."""

import math

import numpy as np

from bench.papers.cone import shaker
from bench.papers.cone.shaker import CYCLE, DIAMETER
from bench.papers.cone.traces import Trace, trace
from bench.papers.lab import Lab
from bench.papers.runs import Keys

STEPS = 300
SWEEPS = (10, 20, 40, 80, 160, 320)
VARIANTS = (("printed", "relaxed"), ("ours", "relaxed"), ("ours", "exact"))
BOUND = 0.002  # Diameters: the paper's deepest overlap at 40 sweeps.


def steady(
    lab: Lab, name: str, amplitude: float = shaker.AMPLITUDE, frequency: float = shaker.FREQUENCY
) -> Keys:
    """A scene that goes on from a transient, for a cycle and then the steps that count."""
    count, cycles = lab.pick((400, 10), (1000, 20))
    scene = shaker.shaker(count, cycles, amplitude=amplitude, frequency=frequency)
    return shaker.continued(scene, lab.run(name, scene), CYCLE + STEPS)


def errors(lab: Lab, name: str, scene: Keys, variant: tuple[str, str], sweeps: int) -> Trace:
    scheme, friction = variant
    scene = scene | {"solver": shaker.solver(friction, sweeps)}
    found = trace(lab, f"{name}_{scheme}_{friction}_{sweeps}", scheme, scene, CYCLE)
    return found | {key: found[key] / DIAMETER for key in ("penetration", "violation")}


def penetration(lab: Lab) -> None:
    """The worst overlap and closing speed over 300 steps, against the sweeps (figures 5 and 6)."""
    scene = steady(lab, "transient")
    found = {(v, n): errors(lab, "steps", scene, v, n) for v in VARIANTS for n in SWEEPS}
    lab.table(
        ["step", "friction", "limit", "sweeps a step", "overlap / d", "median", "speed, d/s"],
        (
            [
                *variant,
                sweeps,
                steps["sweeps"].mean(),
                steps["penetration"].max(),
                np.median(steps["penetration"]),
                steps["violation"].max(),
            ]
            for (variant, sweeps), steps in found.items()
        ),
    )
    with lab.plot("penetration", columns=3) as (speed, overlap, worst):
        for sweeps in (10, 40, 160):
            steps = found[VARIANTS[1], sweeps]
            speed.plot(steps["violation"], label=f"{sweeps} sweeps")
            overlap.plot(steps["penetration"], label=f"{sweeps} sweeps")
        for variant in VARIANTS:
            depths = [found[variant, sweeps]["penetration"].max() for sweeps in SWEEPS]
            worst.loglog(SWEEPS, depths, "o-", label=", ".join(variant))
        worst.axhline(BOUND, color="grey", linestyle="--", label="the paper at 40")
        speed.set(xlabel="step", ylabel="speed violation, d/s")
        overlap.set(xlabel="step", ylabel="overlap / d")
        worst.set(xlabel="sweeps", ylabel="deepest overlap / d")


def shaking(lab: Lab) -> None:
    """The worst overlap at 40 sweeps, against the amplitude and the frequency."""
    rows = []
    for millimetres, frequency in ((10, 14), (10, 8), (10, 6), (10, 5), (5, 8), (2, 14), (1, 20)):
        name, amplitude = f"{millimetres}mm_{frequency}Hz", millimetres / 1000
        scene = steady(lab, name, amplitude, frequency)
        peak = amplitude * (2 * math.pi * frequency) ** 2 / 9.81
        depths = [errors(lab, name, scene, v, shaker.SWEEPS)["penetration"].max() for v in VARIANTS]
        rows.append([millimetres, frequency, peak, *depths])
    lab.table(["mm", "Hz", "peak / g", *(", ".join(variant) for variant in VARIANTS)], rows)


def effort(lab: Lab) -> None:
    """Where a step's time goes, and how many contacts carry force (figures 4 and 7)."""
    scene = steady(lab, "transient")
    steps = errors(lab, "steps", scene, VARIANTS[0], shaker.SWEEPS)
    parts = {"solve": steps["solve_seconds"], "collision": steps["collision_seconds"]}
    parts["the rest"] = steps["seconds"] - parts["solve"] - parts["collision"]
    lab.table(
        ["part", "ms a step", "share"],
        ([name, 1e3 * s.mean(), s.sum() / steps["seconds"].sum()] for name, s in parts.items()),
    )
    active, potential = steps["active"], steps["potential"]
    lab.say(
        f"Of {potential.mean():.0f} contacts a step, {active.sum() / potential.sum():.0%} carry "
        f"force, and at most {(active / potential).max():.0%}."
    )
    with lab.plot("effort", columns=2) as (times, contacts):
        times.stackplot(range(len(active)), [1e3 * s for s in parts.values()], labels=parts)
        times.set(xlabel="step", ylabel="CPU ms")
        contacts.plot(potential, label="potential")
        contacts.plot(active, label="active")
        contacts.set(xlabel="step", ylabel="contacts", ylim=0)
