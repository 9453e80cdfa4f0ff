"""Ways to minimise the same steps of the twisting bar: Figures 6, 7, 11, 12 and 13."""

from collections.abc import Mapping

import numpy as np

from bench.papers.lab import Lab
from bench.papers.quasi_newton import scenes
from bench.papers.quasi_newton.probing import NEWTON, PRINTED, Trace, compare

COUNTS = [1, 2, 3, 5, 7, 10, 15, 20, 30]
TARGET = 1e-4


def time_to_target(trace: Trace) -> float | None:
    """In ms, by interpolation. None if the last count does not get there."""
    errors, times = np.log(trace.typical_error), 1000 * trace.seconds.mean(axis=0)
    if errors[-1] > np.log(TARGET):
        return None
    return float(np.interp(-np.log(TARGET), -errors, times))


def race(lab: Lab, name: str, recipes: Mapping[str, str]) -> None:
    scene = scenes.twisting_bar(lab.pick(20, 35))
    traces = compare(lab, "bar", scene, 6, COUNTS, recipes).traces
    shown = [COUNTS.index(count) for count in (1, 10, 30)]
    lab.table(
        ["method", "error after 1", "after 10", "after 30", "ms for 10", f"ms to {TARGET:g}"],
        (
            [
                label,
                *(f"{error:.1e}" for error in trace.typical_error[shown]),
                1000 * trace.seconds[:, shown[1]].mean(),
                time_to_target(trace),
            ]
            for label, trace in traces.items()
        ),
    )
    with lab.plot(name, columns=2) as (by_time, by_count):
        for label, trace in traces.items():
            by_time.loglog(1000 * trace.seconds.mean(axis=0), trace.typical_error)
            by_count.semilogy(COUNTS, trace.typical_error, label=label)
        by_time.set(xlabel="CPU ms", ylabel="relative error")
        by_count.set(xlabel="iterations")


def convergence(lab: Lab) -> None:
    """Figure 6: L-BFGS against projective dynamics, Chebyshev's method and Newton's."""
    recipes = {
        "projective": "engine=projective",
        "Chebyshev, engine": "engine=chebyshev",
        **{f"Chebyshev, ρ = {rho}": f"history=0,radius={rho}" for rho in (0.97, 0.99)},
        "m = 2, as printed": "history=2",
        "m = 5, as printed": PRINTED,
        "m = 5, engine": "engine=lbfgs",
        "Newton": NEWTON,
    }
    race(lab, "convergence", recipes)


def history(lab: Lab) -> None:
    """Figure 12: the number of pairs that L-BFGS keeps."""
    race(lab, "history", {f"m = {m}": f"history={m}" for m in (0, 1, 2, 5, 10, 100)})


def initial_hessians(lab: Lab) -> None:
    """Figure 7: L-BFGS from five matrices, and Newton's method."""
    recipes = {
        "scaled identity": "matrix=identity",
        "Hessian at rest": "matrix=rest",
        "the same, warped": "matrix=warped",
        "Hessian of each step": "matrix=first",
        "M/h² + L": PRINTED,
        "Newton": NEWTON,
    }
    race(lab, "initial_hessians", recipes)


def neo_hookean_slope(mu: float, lam: float, low: float, high: float) -> float:
    """The least-squares slope of equation 10 over those stretches, for a line through rest."""
    stretch = low + (high - low) * (np.arange(200) + 0.5) / 200
    stress = mu * (stretch - 1 / stretch) + lam * np.log(stretch) / stretch
    return float(stress @ (stretch - 1) / np.sum((stretch - 1) ** 2))


def stiffness_fit(lab: Lab) -> None:
    """Figure 13: the range of stretches over which the stiffness is fitted."""
    ranges = [(0.5, 1.5), (0.99, 1.01), (0.25, 1.75), (0.5, 1), (1, 1.5), (1, 3)]
    slopes = [neo_hookean_slope(scenes.MU, scenes.LAMBDA, *stretches) for stretches in ranges]
    recipes = {
        f"{low} to {high}: k = {slope:.0f}": f"share={slope / slopes[0]}"
        for (low, high), slope in zip(ranges, slopes)
    }
    race(lab, "stiffness_fit", recipes)


def iterative_solvers(lab: Lab) -> None:
    """Figure 11: conjugate gradients in place of the factors."""
    recipes = {
        "ours, direct": PRINTED,
        "ours, 5 CG": "cg=5",
        "ours, 15 CG": "cg=15",
        "Newton, direct": NEWTON,
        "Newton, 5 CG": f"{NEWTON},cg=5",
        "Newton, 15 CG": f"{NEWTON},cg=15",
        "Gast et al., 15 CG": "matrix=indefinite,history=0,cg=15",
    }
    race(lab, "iterative_solvers", recipes)
