"""Checks a silo's discharge against Beverloo's law, and the angle and the rest of a heap.

Run it as `PYTHONPATH=build/release/python python -m bench.checks.beverloo`.
"""

import argparse
import math
import runpy
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import stiction
from stiction import granular

GRAIN = 0.01  # m: the diameter. Other lengths are in diameters, and times in TICKs.
TICK = math.sqrt(GRAIN / 9.81)
STEP = 0.1
DRAINING = {6: 36, 8: 27, 10: 21}  # For each outlet. A narrow one takes longer to average.
OUTLETS = list(DRAINING)
# The law holds in a silo wider than 2.5 outlets and than an outlet and 30 grains, which is filled
# above 1.2 widths (Mankoc and others, arXiv:0707.4550).
WIDTH = 40.5
LEAST_HEIGHT = 1.2 * WIDTH
HEIGHT, TALL = 1.29 * WIDTH, 1.7 * WIDTH
SETTLING, STARTING = 4.5, 6
ROLLING = (0, 0.02, 0.05)  # Rolling friction.
MESHES = Path(__file__).parents[2] / "examples" / "meshes"
Figure = tuple[str, float, float, float]  # What was measured, its value, and the bounds on it.
Keys = dict[str, Any]


def metres(*lengths: float) -> list[float]:
    return [length * GRAIN for length in lengths]


class Rig:
    def __init__(self, folder: Path, threads: int, method: str) -> None:
        self.folder, self.threads, self.method = folder, threads, method

    def sheet(self, name: str, outline: list[tuple[float, float]]) -> Keys:
        file = self.folder / f"{name}.obj"
        file.write_text(runpy.run_path(str(MESHES / "make_meshes.py"))["revolve"](outline, 96))
        shape = {"mesh": {"file": file, "scale": GRAIN}}
        return {"name": name, "type": "fixed", "shape": shape, "material": "grit"}

    def run(
        self, name: str, bodies: list[Keys], ticks: float, rolling: float = 0, **more: Any
    ) -> stiction.Recording:
        """A recording that an earlier call finished in this folder is used again."""
        file = self.folder / f"{name}.stiction"
        grit = {"density": 2500, "friction": 0.5, "rolling_friction": rolling * GRAIN}
        scene = {
            "duration": ticks * TICK,
            "time_step": STEP * TICK,
            "frame_rate": 1 / (1.5 * TICK),
            "solver": {"method": self.method},
            "materials": {"grit": grit},
            "bodies": bodies,
            "sinks": [{"min": [-9, -9, -9], "max": [9, 9, -2 * GRAIN]}],
        } | more
        summary = stiction.Recording(file).summary if file.exists() else None
        if summary is None or summary["time"] < 0.99 * ticks * TICK:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*steps did not converge")  # Printed below.
                summary = stiction.run(scene, file, threads=self.threads)
        print(
            f"     {name}: {summary['seconds']['total']:.0f} s; {summary['unconverged_steps']} of "
            f"{summary['steps']} steps unconverged; deepest overlap "
            f"{summary['max_penetration'] / GRAIN:.2%} of a grain",
            flush=True,
        )
        return stiction.Recording(file)


def grains(copies: Keys, height: float = 0) -> Keys:
    shape = {"sphere": {"radius": GRAIN / 2}}
    position = metres(0, 0, height)
    return {"name": "grain", "shape": shape, "material": "grit", "position": position} | {
        "copies": copies
    }


def silo_wall(rig: Rig) -> Keys:
    return rig.sheet("wall", [(WIDTH / 2, 0), (WIDTH / 2, TALL)])


def settle(rig: Rig) -> stiction.Recording:
    floor = {"name": "floor", "type": "fixed", "shape": {"plane": {}}, "material": "grit"}
    region = {"cylinder": {"radius": WIDTH / 2 * GRAIN, "length": TALL * GRAIN}}
    bed = grains({"fill": {"region": region}}, TALL / 2)
    return rig.run("bed", [silo_wall(rig), floor, bed], SETTLING)


def discharge(
    rig: Rig, bed: stiction.Recording, outlet: int, height: float = HEIGHT, step: float = STEP
) -> float:
    """kg/s, or NaN if the run left the law's conditions, jammed or lost a grain."""
    floor = rig.sheet("floor", [(outlet / 2, 0), (WIDTH / 2 + 1, 0)])
    sinks = [
        {"min": [-9, -9, -9], "max": [9, 9, -2 * GRAIN]},
        {"min": [-9, -9, (height - 0.5) * GRAIN], "max": [9, 9, 9]},  # It levels the bed.
    ]
    recording = rig.run(
        f"outlet_{outlet}_height_{height:.0f}_step_{step}",
        [silo_wall(rig), floor, grains({"recording": bed.file})],
        DRAINING[outlet],
        time_step=step * TICK,
        sinks=sinks,
    )
    flow = granular.mass_flow(recording, [0, 0, 0])
    start, middle = STARTING * TICK, (STARTING + DRAINING[outlet]) / 2 * TICK
    halves = flow.rate(start, middle), flow.rate(middle)
    bodies = recording.bodies()
    x, y, z = bodies.center_of_mass[bodies.rows("grain")].T / GRAIN
    level = z[np.hypot(x, y) < 3].max()

    def belongs(points: Any) -> Any:
        out, up = np.hypot(*points.T[:2]) / GRAIN, points[:, 2] / GRAIN
        return out < np.where(up > 0, WIDTH / 2, outlet / 2 + 3)

    count = granular.census(recording, belongs)
    jam = granular.jam(recording, [0, 0, 0], outlet * GRAIN)
    print(
        f"       {flow.rate(start):.4g} kg/s (halves {halves[0]:.4g}, {halves[1]:.4g}); the bed "
        f"ends {level / WIDTH:.2f} widths high; {len(count.escaped)} escaped; jam: {jam}"
    )
    sound = level > LEAST_HEIGHT and jam is None and count.missing == 0 and not count.escaped
    return flow.rate(start) if sound else math.nan


def silo_figures(rig: Rig) -> Iterator[Figure]:
    bed = settle(rig)
    density = granular.bulk_density(bed, metres(-12, -12, 4), metres(12, 12, HEIGHT - 4))
    rates = np.array([discharge(rig, bed, outlet) for outlet in OUTLETS])
    # The law is a straight line: (rate / (density sqrt(g)))^0.4 = C^0.4 (outlet - k).
    roots = (rates / (density * math.sqrt(9.81))) ** 0.4 / GRAIN
    slope, offset = np.polyfit(OUTLETS, roots, 1) if np.isfinite(roots).all() else [math.nan] * 2
    yield f"C, with k {-offset / slope:.2f} and {density:.0f} kg/m^3", slope**2.5, 0.5, 0.7
    tall = discharge(rig, bed, OUTLETS[-1], height=TALL)
    yield "change of rate with fill height", tall / rates[-1] - 1, -0.05, 0.05
    fine = discharge(rig, bed, OUTLETS[-1], step=STEP / 2)
    yield "change of rate with half the step", fine / rates[-1] - 1, -0.05, 0.05


def heap_figures(rig: Rig) -> Iterator[Figure]:
    """Grains are poured on a dish until it overflows. They come to rest, and are watched."""
    radius, count, pouring, resting, watching = 12, 2400, 120, 80, 300
    base = {"cylinder": {"radius": radius * GRAIN, "length": GRAIN}}
    dish = [
        {"type": "fixed", "shape": base, "position": metres(0, 0, -0.5), "material": "grit"},
        rig.sheet("rim", [(radius, 0), (radius, 1)]),
    ]
    emitter = {"size": metres(5, 5, 2), "rate": count / (pouring * TICK), "count": count}
    before = 0.0
    for rolling in ROLLING:
        recording = rig.run(
            f"heap_{rolling}",
            [*dish, grains({"emitter": emitter}, radius) | {"velocity": [0, 0, -GRAIN / TICK]}],
            pouring + resting + watching,
            rolling,
            frame_rate=0.05 / TICK,
        )
        angle = math.degrees(granular.heap_angle(recording))
        yield f"heap's angle at a rolling friction of {rolling}, degrees", angle, before + 1, 45
        before = angle
        first = int(np.argmin(abs(recording.times - (pouring + resting) * TICK)))
        early, late = recording.bodies(first), recording.bodies()
        same = len(early) == len(late)
        moves = late.center_of_mass - early.center_of_mass if same else np.full((1, 3), np.inf)
        far = np.linalg.norm(moves, axis=1) / GRAIN
        yield f"its mean move in {watching * TICK:.1f} s at rest, diameters", far.mean(), 0, 0.001
        # With no rolling friction, a loose grain rolls about on the floor. That is no creep.
        raised = late.center_of_mass[:, 2] > 0.51 * GRAIN
        yield "its farthest move above the floor", np.max(far * raised), 0, 0.01


def main() -> int:
    parts = {"silo": silo_figures, "heap": heap_figures}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the recordings, to go on from")
    options = parser.parse_args()
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(options.keep or Path(scratch), options.threads, options.method)
        rig.folder.mkdir(parents=True, exist_ok=True)
        for part in [options.only] if options.only else parts:
            for what, value, low, high in parts[part](rig):
                good = low <= value <= high
                verdict = "ok  " if good else "FAIL"
                print(f"{verdict} {what}: {value:.3g} (target {low:.3g} to {high:.3g})", flush=True)
                failed = failed or not good
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
