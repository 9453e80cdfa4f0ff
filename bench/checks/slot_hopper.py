"""Drains the rectangular hopper of Lethe's documentation, and compares their rates.

Run it as `PYTHONPATH=build/release/python python -m bench.checks.slot_hopper`.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

import stiction
from stiction import granular

GRAIN = 0.00224  # m: the diameter. The next lengths are in diameters.
WIDTH, SLOT, DEPTH, HEIGHT = 56, 11.2, 15, 72
COUNT = 40740
# kg/s. Lethe prints 84.94 g/s, after dividing by six to match a paper's thinner hopper.
RATE = 6 * 0.08494
OPENING = 0.03  # s
WINDOW = (OPENING + 0.1, OPENING + 0.27)  # The flow is steady by then.


def hopper(
    count: int, duration: float, width: float = WIDTH, depth: float = DEPTH
) -> dict[str, Any]:
    """Its floor is flat, and the slot runs from the front wall to the back one."""

    def fixed(name: str, shape: dict[str, Any], *position: float) -> dict[str, Any]:
        place = [x * GRAIN for x in position]
        return {
            "name": name,
            "type": "fixed",
            "shape": shape,
            "position": place,
            "material": "glass",
        }

    bodies = [fixed("gate", {"plane": {}}, 0, 0, 0) | {"until": OPENING}]
    for sign, side, end in ((-1, "left", "front"), (1, "right", "back")):
        floor = {"grid": {"size": [width / 2 * GRAIN, 2 * depth * GRAIN], "cells": [1, 1]}}
        bodies += [
            fixed(f"{side}_floor", floor, sign * (SLOT / 2 + width / 4), 0, 0),
            fixed(side, {"plane": {"normal": [-sign, 0, 0]}}, sign * width / 2, 0, 0),
            fixed(end, {"plane": {"normal": [0, -sign, 0]}}, 0, sign * depth / 2, 0),
        ]
    region = {"box": {"size": [x * GRAIN for x in (width, depth, HEIGHT)]}}
    grains = fixed("grain", {"sphere": {"radius": GRAIN / 2}}, 0, 0, HEIGHT / 2)
    bodies.append(
        grains | {"type": "rigid", "copies": {"fill": {"region": region, "count": count}}}
    )
    return {
        "duration": duration,
        "time_step": 0.0015,
        # Lethe's rolling friction is 0.09 of the reduced radius, a quarter of a diameter.
        "materials": {
            "glass": {"density": 2500, "friction": 0.2, "rolling_friction": 0.09 * GRAIN / 4}
        },
        "bodies": bodies,
        "sinks": [{"min": [-1, -1, -1], "max": [1, 1, -4 * GRAIN]}],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "hopper.stiction"
        summary = stiction.run(hopper(COUNT, WINDOW[1]), file, threads=options.threads)
        rate = granular.mass_flow(stiction.Recording(file), [0, 0, 0]).rate(*WINDOW)
    print(
        f"{rate * 1e3:.1f} g/s, against {RATE * 1e3:.1f}; {summary['seconds']['total']:.0f} s; "
        f"deepest overlap {summary['max_penetration'] / GRAIN:.2%} of a grain"
    )
    return int(abs(rate / RATE - 1) > 0.1)


if __name__ == "__main__":
    sys.exit(main())
