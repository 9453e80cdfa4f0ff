"""Drains examples/silo.yaml, times its steps and checks that no grain passes through a wall."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

SCENE = Path(__file__).parents[2] / "examples" / "silo.yaml"
OUTLET_HEIGHT = 1.2
# The funnel's outline, as heights above its outlet and radii.
HEIGHTS = [0, 1.4, 2.7]
RADII = [0.35, 1.75, 1.75]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/release/stiction")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--threads", default="1")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        recording, table = Path(name) / "silo.stiction", Path(name) / "silo.csv"
        command = [options.program, "run", SCENE, "-o", recording, "--summary", "-"]
        command += ["--method", options.method, "--threads", options.threads]
        summary = json.loads(subprocess.check_output(command))
        subprocess.check_output([options.program, "export", recording, table])
        with table.open() as lines:
            rows = (line for line in lines if ",tier" in line)
            time, x, y, z = np.loadtxt(rows, delimiter=",", usecols=(0, 2, 3, 4), unpack=True)

    # A grain that left through the wall would be seen beside the funnel as it fell.
    height = z - OUTLET_HEIGHT
    beside = (height > 0) & (np.hypot(x, y) > np.interp(height, HEIGHTS, RADII))
    lost = int(np.sum(beside | (z < 0)))
    last = time == time.max()
    seconds = summary["seconds"]["total"] - summary["seconds"]["output"]
    print(
        f"{seconds / summary['steps']:.3f} s a step; {np.sum(last & (height < 0))} of "
        f"{np.sum(last)} grains drained; {lost} sightings outside a wall in "
        f"{len(np.unique(time))} frames; "
        f"deepest overlap {summary['max_penetration'] * 1e3:.2g} mm; "
        f"{summary['unconverged_steps']} of {summary['steps']} steps unconverged"
    )
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
