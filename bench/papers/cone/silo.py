"""Figure 9: pebbles drain from a silo. The paper gives its width, but not its outline."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import stiction
from bench.papers.cone.shaker import solver
from bench.papers.lab import Lab
from bench.papers.runs import Keys
from stiction import granular

DIAMETER = 0.06
DENSITY = 1800
SWEEPS = 140
SECTORS = 48
SOLVERS: dict[str, Keys] = {
    "relaxed": solver("relaxed", SWEEPS),
    "exact": solver("exact", SWEEPS),
    "auto": {},
}


def revolved(heights: list[float], radii: list[float]) -> stiction.Mesh:
    angles = np.linspace(0, 2 * math.pi, SECTORS, endpoint=False)
    points = [(r * math.cos(a), r * math.sin(a), z) for z, r in zip(heights, radii) for a in angles]
    here = np.arange((len(heights) - 1) * SECTORS)
    beside = here - here % SECTORS + (here + 1) % SECTORS
    return stiction.Mesh(points, quad=np.stack([here, beside, beside + SECTORS, here + SECTORS], 1))


@dataclass(frozen=True)
class Silo:
    """A cylinder on a cone of 45 degrees, whose outlet is at z = 0, over a tray."""

    count: int
    radius: float
    outlet: float  # Its radius.

    @property
    def outline(self) -> tuple[list[float], list[float]]:
        cone = self.radius - self.outlet
        return [0, cone, cone + self.radius], [self.outlet, self.radius, self.radius]

    @property
    def floor(self) -> float:
        return -0.7 * self.radius

    def scene(self, settings: Keys, duration: float) -> Keys:
        wall = revolved(*self.outline)
        rim = revolved([self.floor, 0.75 * self.floor], [1.25 * self.radius] * 2)
        fill = {"region": {"mesh": {"file": wall}}, "count": self.count, "seed": 1}
        bodies: list[Keys] = [
            {"name": "floor", "type": "fixed", "shape": {"plane": {}}}
            | {"position": [0, 0, self.floor]},
            {"name": "rim", "type": "fixed", "shape": {"mesh": {"file": rim}}},
            {"name": "wall", "type": "fixed", "shape": {"mesh": {"file": wall}}},
            {"name": "pebble", "shape": {"sphere": {"radius": DIAMETER / 2}}}
            | {"copies": {"fill": fill}},
        ]
        return {
            "duration": duration,
            "time_step": 0.01,
            "frame_rate": 10,
            "solver": settings,
            "materials": {"graphite": {"density": DENSITY, "friction": 0.6}},
            "bodies": [body | {"material": "graphite"} for body in bodies],
        }

    def holds(self, points: NDArray[np.float64]) -> NDArray[np.bool_]:
        """A pebble that left through the wall would be seen beside it as it fell."""
        x, y, z = points.T
        inside = (z < 0) | (np.hypot(x, y) < np.interp(z, *self.outline))
        return np.asarray(inside & (z > self.floor))


def silo(lab: Lab) -> None:
    """36,000 pebbles drain through a funnel, with 140 sweeps a step of 0.01 s (figure 9)."""
    vessel, duration = lab.pick((Silo(2500, 0.7, 0.2), 2), (Silo(36000, 1.75, 0.35), 5))
    rows = []
    for name in lab.pick(list(SOLVERS), ["relaxed"]):
        run = lab.run(name, vessel.scene(SOLVERS[name], duration))
        steps = run.recording.steps()
        depths = steps["max_penetration"] / DIAMETER
        flow = granular.mass_flow(run.recording, [0, 0, 0])
        drained = round(flow.mass[-1] / (DENSITY * math.pi / 6 * DIAMETER**3))
        escaped = granular.census(run.recording, vessel.holds).escaped
        lab.failures += [f"{pebble} passed through a wall under {name}." for pebble in escaped]
        contacts = int(steps["contacts"].max())
        rows.append([name, contacts, depths.max(), np.median(depths), drained, len(escaped)])
        lab.picture(f"silo_{name}", run, cut=True, colour="speed")
    lab.table(["run", "most active contacts", "overlap / d", "median", "drained", "escaped"], rows)
