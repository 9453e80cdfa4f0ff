"""Checks arches against limit analysis, and a rocking block against Housner's law.

Run it as `PYTHONPATH=build/release/python python -m bench.checks.arch`.
"""

import argparse
import math
import re
import runpy
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import stiction
from stiction import masonry

# Over the mean radius, for a semicircle of so many flat-faced stones.
LEAST_THICKNESS = {9: 0.10153, 18: 0.10581, 36: 0.10742}
COLLAPSE_TILT = 16.19  # Degrees, for 18 stones that are 0.2 of the radius thick.
LEAST_FRICTION = 0.309  # Below it a semicircular arch slides apart, however thick it is.
MESHES = Path(__file__).parents[2] / "examples" / "meshes"
Figure = tuple[str, float, float, float]  # What was measured, its value, the target, the leeway.


def exported(text: str, decimals: int) -> str:
    """An OBJ file turned in plan and rounded, so that no face is quite flat."""

    def vertex(line: re.Match[str]) -> str:
        x, y, z = map(float, line[1].split())
        point = (x * math.cos(1) - y * math.sin(1), x * math.sin(1) + y * math.cos(1), z)
        return "v " + " ".join(f"{value:.{decimals}f}" for value in point)

    return re.sub("^v (.*)", vertex, text, flags=re.MULTILINE)


def arch_stands(
    stones: int,
    thickness: float,
    method: str = "auto",
    decimals: int = 6,
    convex: bool = False,
    friction: float = 0.8,
) -> bool:
    """Under its own weight."""
    text = runpy.run_path(str(MESHES / "make_meshes.py"))["arch"](stones, thickness)
    with tempfile.TemporaryDirectory() as folder:
        mesh, recording = Path(folder) / "arch.obj", Path(folder) / "arch.stiction"
        mesh.write_text(exported(text, decimals))
        overrides = {
            "bodies.arch.shape.mesh": {"file": mesh, "convex": convex},
            "extra_gravity": None,
            "materials.stone.friction": friction,
            "frame_rate": 2,
            "solver.method": method,
        }
        stiction.run(stiction.example("arch_push"), recording, overrides=overrides, threads=1)
        return masonry.verdict(stiction.Recording(recording)).stands


def least_thickness(stones: int, method: str) -> float:
    low, high = 0.1, 0.11
    if arch_stands(stones, low, method) or not arch_stands(stones, high, method):
        return math.nan
    while high - low > 5e-5:
        middle = (low + high) / 2
        low, high = (low, middle) if arch_stands(stones, middle, method) else (middle, high)
    return (low + high) / 2


def collapse_tilt(method: str, tolerance: float = 2e-4) -> float:
    """A sideways load is a tilt: the size of gravity is nothing to rigid blocks."""
    scene = stiction.Scene(stiction.example("arch_push"), {"solver.method": method})
    found = masonry.collapse(scene, "extra_gravity.scale", 0.2, 0.4, tolerance=tolerance)
    return math.degrees(math.atan(found.value))


def rocking_ratios(slenderness: float, method: str, impacts: int = 3) -> list[float]:
    """For a block of that width over height: its turning rate after each impact, over that before.

    Energy is kept between impacts, so the rates follow from how high each swing lifts the block.
    """
    lean = 0.8 * math.atan(slenderness)
    arm = math.hypot(slenderness, 1) / 2
    top = math.atan2(1, slenderness) + lean
    block = {
        "name": "block",
        "shape": {"box": {"size": [slenderness, 0.5, 1]}},
        "position": [-arm * math.cos(top), 0, arm * math.sin(top)],
        "rotation": {"axis": [0, 1, 0], "radians": lean},
        "material": "stone",
    }
    ground = {"type": "fixed", "shape": {"plane": {}}, "material": "stone"}
    scene = {
        "duration": 10,
        "time_step": 0.001,
        "solver": {"method": method},
        "materials": {"stone": {"friction": 1}},
        "bodies": [ground, block],
    }
    simulation = stiction.Simulation(scene, threads=1)
    lifts, side = [0.0], 1
    while len(lifts) < impacts + 2 and simulation.time < 10:
        body = simulation.body("block")
        assert body.orientation is not None
        if body.orientation[2] * side < 0:
            lifts.append(0)
            side = -side
        lifts[-1] = max(lifts[-1], body.center_of_mass[2] - 0.5)
        simulation.step()
    lifts += [math.nan] * impacts
    return [math.sqrt(lifts[swing + 1] / lifts[swing]) for swing in range(impacts)]


def housner(slenderness: float) -> float:
    return 1 - 1.5 * math.sin(math.atan(slenderness)) ** 2


def figures(method: str) -> Iterator[Figure]:
    for stones, target in LEAST_THICKNESS.items():
        found = least_thickness(stones, method)
        yield f"least thickness of {stones} stones", found, target, 0.01 * target
    yield "tilt at collapse, degrees", collapse_tilt(method), COLLAPSE_TILT, 0.3
    for slenderness in (0.125, 0.25, 0.5):
        target = housner(slenderness)
        for impact, ratio in enumerate(rocking_ratios(slenderness, method), 1):
            yield (
                f"rocking, width {slenderness} of height, impact {impact}",
                ratio,
                target,
                target / 50,
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="auto")
    failed = False
    for what, value, target, leeway in figures(parser.parse_args().method):
        good = abs(value - target) <= leeway
        verdict = "ok  " if good else "FAIL"
        print(f"{verdict} {what}: {value:.5g} (target {target:.5g} ± {leeway:.2g})", flush=True)
        failed = failed or not good
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
