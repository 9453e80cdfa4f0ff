"""Compares the memory and disk that `stiction check` foresees with what runs take.

usage: python -m bench.checks.needs [--program FILE]
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]
UNITS = {"kB": 1e3, "MB": 1e6, "GB": 1e9}
GROUND = {"name": "ground", "type": "fixed", "shape": {"plane": {}}}


def heap(shape: Json, counts: list[int]) -> Json:
    """Bodies of 0.1 m, each touching its neighbours."""
    copies = {"lattice": counts, "pitch": 0.1}
    return {"name": "heap", "shape": shape, "position": [0, 0, 0.05], "copies": copies}


def cases() -> dict[str, tuple[str, list[Json]]]:
    sphere: Json = {"sphere": {"radius": 0.05}}
    cube: Json = {"box": {"size": [0.1] * 3}}
    solid = {"type": "soft", "shape": cube, "resolution": 20, "position": [0, 0, 0.05]}
    sheet = {"shape": {"grid": {"size": [1, 1], "cells": [100, 100]}}, "position": [0, 0, 0.001]}
    cloth = sheet | {"type": "cloth", "thickness": 0.001}
    terrain = {"type": "fixed", "shape": {"grid": {"size": [9, 9], "cells": [300, 300]}}}
    found = {
        "100,000 spheres": ("auto", [heap(sphere, [100, 100, 10])]),
        "10,000 boxes": ("auto", [heap(cube, [50, 50, 4])]),
        "a mesh of 180,000 triangles": ("auto", [terrain, heap(sphere, [2, 2, 2])]),
    }
    for method in ("quasi_newton", "conjugate_residual", "augmented_lagrangian"):
        found[f"a solid of 20³ cells, `{method}`"] = (method, [solid | {"material": "gel"}])
        found[f"cloth of 20,000 triangles, `{method}`"] = (method, [cloth | {"material": "gel"}])
    found[f"2,500 spheres, `{method}`"] = (method, [heap(sphere, [50, 50, 1])])
    found[f"100 boxes, `{method}`"] = (method, [heap(cube, [10, 10, 1])])
    return found


def foreseen(program: Path, scene: Path) -> list[float]:
    text = subprocess.run([program, "check", scene], capture_output=True, text=True, check=True)
    amounts = re.findall(r"about ([\d.]+) (\w+) of", text.stdout)
    return [float(number) * UNITS[unit] for number, unit in amounts]


def taken(program: Path, scene: Path) -> list[float]:
    recording = scene.with_suffix(".stiction")
    command = [str(word) for word in (program, "run", scene, "-o", recording, "--threads=1")]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return [usage.ru_maxrss * 1024, recording.stat().st_size]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/release/stiction"))
    parser.add_argument("--only", default="", help="the cases whose names hold this")
    options = parser.parse_args()
    print("| scene | memory foreseen (MB) | taken | disk foreseen (MB) | taken |")
    print("|---|---|---|---|---|")
    for name, (method, bodies) in cases().items():
        if options.only not in name:
            continue
        soft = {"materials": {"gel": {"young": 1e5}}} if "material" in bodies[0] else {}
        scene = {"duration": 0.008, "time_step": 0.002, "frame_rate": 500} | soft
        solver = {"method": method, "max_iterations": 30}  # More would take time, and no more room.
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "scene.json"
            whole = {**scene, "solver": solver, "bodies": [*bodies, GROUND]}
            file.write_text(json.dumps(whole))
            pairs = zip(foreseen(options.program, file), taken(options.program, file))
            cells = [f"{amount / 1e6:.3g}" for pair in pairs for amount in pair]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
