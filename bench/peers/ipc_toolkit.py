"""The IPC Toolkit's largest safe step between surfaces, on one thread.

It runs in an environment of its own, and takes JSON on standard input: "sweeps", a list of pairs of
OBJ files, and the names of a "broad" and a "narrow" phase. It prints what ccd_probe.cpp does. Given
"steps" too, it prints in their place 1 for each that it proves free of collisions, and else 0.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import ipctk
import numpy as np


def read_rows(file: str, keyword: str, kind: type) -> Any:
    rows = [line.split()[1:] for line in Path(file).read_text().splitlines() if line[0] == keyword]
    return np.asfortranarray(np.array(rows, dtype=kind))


def main() -> None:
    job = json.load(sys.stdin)
    ipctk.set_num_threads(1)
    first = job["sweeps"][0][0]
    faces = read_rows(first, "f", np.int32) - 1
    mesh = ipctk.CollisionMesh(read_rows(first, "v", float), ipctk.edges(faces), faces)
    phases = {
        "broad_phase": getattr(ipctk, job["broad"])(),
        "narrow_phase_ccd": getattr(ipctk, job["narrow"])(),
    }
    if "steps" in job:  # By default it calls a step unsafe that closes four fifths of a gap.
        phases["narrow_phase_ccd"].conservative_rescaling = 0.999
    seconds, results = 0.0, []
    for index, files in enumerate(job["sweeps"]):
        start, end = (read_rows(file, "v", float) for file in files)
        if "steps" in job:
            end = start + (end - start) * job["steps"][index]
            results.append(int(ipctk.is_step_collision_free(mesh, start, end, **phases)))
            continue
        began = time.perf_counter()
        results.append(ipctk.compute_collision_free_stepsize(mesh, start, end, **phases))
        seconds += time.perf_counter() - began
    print("seconds", seconds, *results)


if __name__ == "__main__":
    main()
