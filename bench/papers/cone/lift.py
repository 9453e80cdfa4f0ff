"""Section 2.5: under the relaxed friction, a sliding body rides on a layer μ v h thick."""

import stiction
from bench.papers.cone.shaker import FRICTION, FRICTIONS
from bench.papers.lab import Lab

BELT_SPEED = 1.0
THICKNESS = 0.02


def layer(friction: str, step: float) -> float:
    """m: the steady gap under a slab that a slide holds back on a moving belt."""
    belt = {"type": "fixed", "shape": {"plane": {}}, "surface_velocity": [BELT_SPEED, 0, 0]}
    slab = {"name": "slab", "shape": {"box": {"size": [0.2, 0.2, THICKNESS]}}}
    slab_start = {"position": [0, 0, THICKNESS / 2]}
    scene = {
        "duration": 1,
        "time_step": step,
        "solver": {"method": "cone", "friction": friction},
        "materials": {"stuff": {"friction": FRICTION}},
        "bodies": [body | {"material": "stuff"} for body in (belt, slab | slab_start)],
        "joints": [{"type": "slider", "bodies": ["slab", "world"], "axis": [0, 0, 1]}],
    }
    simulation = stiction.Simulation(scene, threads=1)
    simulation.step(round(1 / step))
    return float(simulation.body("slab").center_of_mass[2] - THICKNESS / 2)


def lift(lab: Lab) -> None:
    """The gap under a sliding slab, which shrinks with the time step (section 2.5)."""
    lab.table(
        ["step, s", "μ v h, mm", *(f"{friction}, mm" for friction in FRICTIONS)],
        (
            [step, 1e3 * FRICTION * BELT_SPEED * step, *(1e3 * layer(f, step) for f in FRICTIONS)]
            for step in (0.01, 0.005, 0.001)
        ),
    )
