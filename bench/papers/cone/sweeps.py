"""Figure 3 and section 4: how one step's problem converges under each form of the sweep."""

import json

import numpy as np

from bench.papers.cone.precision import steady
from bench.papers.cone.traces import Trace
from bench.papers.lab import Lab
from bench.papers.runs import Keys

COUNT = 400
TARGET = 0.05
FACTORS = (0.2, 0.5, 1.0, 1.2, 1.4, 1.6, 1.9)
ORDERS: dict[str, Keys] = {
    "Gauss-Seidel": {},
    "symmetric": {"sweep": "symmetric"},
    "blend 0.5": {"blend": 0.5},
    "warm start": {"warm_start": True},
    "Jacobi": {"sweep": "jacobi"},
    "Jacobi, printed": {"sweep": "jacobi", "printed": True},
    "Jacobi, printed, ω = 0.2": {"sweep": "jacobi", "printed": True, "relaxation": 0.2},
}


def histories(lab: Lab, scene: Keys, friction: str, variants: dict[str, Keys]) -> dict[str, Trace]:
    file = lab.write_scene(friction, scene | {"solver": scene["solver"] | {"friction": friction}})
    listed = json.dumps(list(variants.values()))
    found = lab.probe(friction, "cone_probe", "sweeps", file, COUNT, listed)
    # JSON has null for what has overflowed, which becomes NaN.
    traces = [{key: np.array(part, dtype=float) for key, part in one.items()} for one in found]
    lab.say(f"With {friction} friction, on {found[0]['contacts']} contacts:")
    lab.table(
        [
            "variant",
            "change at 40",
            "residual at 40",
            f"at {COUNT}",
            f"sweeps to {TARGET}",
            "f rises",
        ],
        ([name, *figures(one, friction)] for name, one in zip(variants, traces)),
    )
    return dict(zip(variants, traces))


def figures(history: Trace, friction: str) -> list[object]:
    residual, objective = history["residual"], history["objective"]
    if not residual[-1] < 0.8 * residual[39]:
        return ["no convergence", None, None, None, None]
    reached = int((residual < TARGET).argmax()) + 1 if residual.min() < TARGET else None
    # Only the relaxed problem has a function to minimise.
    rising = np.diff(objective) > 1e-12 * abs(objective[-1])
    rises = int(rising.sum()) if friction == "relaxed" else None
    return [history["change"][39], residual[39], residual[-1], reached, rises]


def relaxation(lab: Lab) -> None:
    """The change of the impulses in each sweep, for several over-relaxations (figure 3)."""
    scene = steady(lab, "transient")
    variants = {
        f"{steps}, ω = {factor}": {"relaxation": factor, "printed": steps == "printed"}
        for steps in ("printed", "ours")
        for factor in FACTORS
    }
    found = histories(lab, scene, "relaxed", variants)
    histories(lab, scene, "exact", variants)
    with lab.plot("relaxation", columns=2) as panels:
        for axes, steps in zip(panels, ("printed", "ours")):
            for factor in FACTORS:
                axes.semilogy(found[f"{steps}, ω = {factor}"]["change"], label=f"ω = {factor}")
            axes.set(xlabel="sweep", ylabel="‖Δγ‖, N s", title=f"step sizes: {steps}")
            axes.set_ylim(1e-5, 1)


def orders(lab: Lab) -> None:
    """Gauss-Seidel against Jacobi, and the other options of algorithm 1 (section 4)."""
    found = histories(lab, steady(lab, "transient"), "relaxed", ORDERS)
    with lab.plot("orders") as axes:
        for name, history in found.items():
            axes.semilogy(history["residual"], label=name)
        axes.set(xlabel="sweep", ylabel="residual", ylim=(1e-4, 10))
