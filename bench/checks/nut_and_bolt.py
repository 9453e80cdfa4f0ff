"""A nut runs down a bolt at the thread's pitch with no friction, and stays with friction 0.5.

usage: python3 bench/checks/nut_and_bolt.py DATA [--method M] [--scale S] [--time-step H]

DATA holds screw-big.obj and nut-big.obj (by YSoft_be3D, CC BY-SA, thingiverse.com/thing:387266),
as in meshes/screw-and-nut of github.com/ipc-sim/rigid-ipc.
"""

import argparse
import csv
import itertools
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PITCH = 1.328  # In the files' unit: the bolt's crests span 7.968 in six turns.
NUT_OFF_AXIS = 0.028  # How far the two files' axes are apart.
GYRATION = 3.2  # The nut's radius of gyration about its axis, roughly.
TURNS = 3


def scene(options: argparse.Namespace, friction: float) -> dict[str, Any]:
    def body(name: str, file: str) -> dict[str, Any]:
        mesh = {"file": str((options.data / file).resolve()), "scale": options.scale}
        upright = {"axis": [1, 0, 0], "degrees": 90}
        return {"name": name, "shape": {"mesh": mesh}, "rotation": upright, "material": "steel"}

    start = [0, NUT_OFF_AXIS * options.scale, 4 * PITCH * options.scale]
    acceleration = 9.81 / (1 + (2 * math.pi * GYRATION / PITCH) ** 2)
    seconds = math.sqrt(2 * TURNS * PITCH * options.scale / acceleration)
    return {
        "time_step": options.time_step,
        "duration": round(seconds / options.time_step) * options.time_step,
        "frame_rate": 1 / options.time_step,
        "solver": {"method": options.method},
        "materials": {"steel": {"density": 7800, "friction": friction}},
        "bodies": [
            body("bolt", "screw-big.obj") | {"type": "fixed"},
            body("nut", "nut-big.obj") | {"position": start},
        ],
    }


def run(options: argparse.Namespace, friction: float) -> tuple[float, float]:
    """Returns the nut's drop in pitches and its turns, after it has settled on the thread."""
    with tempfile.TemporaryDirectory() as name:
        file, recording, table = (Path(name) / f"nut.{end}" for end in ("json", "stiction", "csv"))
        file.write_text(json.dumps(scene(options, friction)))
        command = [options.program, "run", file, "-o", recording, "--summary", "-"]
        summary = json.loads(subprocess.check_output(command))
        subprocess.check_output([options.program, "export", recording, table])
        with table.open(newline="") as lines:
            rows = [row for row in csv.DictReader(lines) if row["body"] == "nut"]
    rows = rows[len(rows) // 5 :]
    # The nut's own x stays level, so its heading is the angle turned.
    poses = [[float(row[key]) for key in ("qw", "qx", "qy", "qz")] for row in rows]
    headings = [math.atan2(2 * (x * y + w * z), 1 - 2 * (y * y + z * z)) for w, x, y, z in poses]
    steps = itertools.pairwise(headings)
    turns = abs(sum(math.remainder(b - a, math.tau) for a, b in steps)) / math.tau
    drop = (float(rows[0]["z"]) - float(rows[-1]["z"])) / (PITCH * options.scale)
    print(
        f"friction {friction}: {drop:.4f} pitches in {turns:.4f} turns; deepest overlap "
        f"{summary['max_penetration'] / (PITCH * options.scale):.1e} pitches; "
        f"{summary['max_contacts']} contacts; {summary['unconverged_steps']} of {summary['steps']} "
        f"steps unconverged; {summary['seconds']['collision']:.2f} s in collision, "
        f"{summary['seconds']['solve']:.2f} s solving"
    )
    return drop, turns


def main() -> int:
    parser = argparse.ArgumentParser(description="Runs a nut down a bolt.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--program", default="build/release/stiction")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--scale", type=float, default=0.01, help="metres in the files' unit")
    parser.add_argument("--time-step", type=float, default=0.002)
    options = parser.parse_args()
    drop, turns = run(options, 0)
    runs = turns > 1 and abs(drop / turns - 1) < 0.02
    stays = max(map(abs, run(options, 0.5))) < 0.005
    print(f"runs down at the pitch: {runs}; stays with friction: {stays}")
    return 0 if runs and stays else 1


if __name__ == "__main__":
    sys.exit(main())
