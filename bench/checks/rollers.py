"""A soft armadillo is drawn through two pairs of rollers, and no surfaces cross on the way.

usage: python3 bench/checks/rollers.py DATA [--keep RECORDING] [--time-step H]

The scene is Figure 1 of Verschoor and Jalba. DATA holds meshes/ipc/surface/verschoor/roller0.obj to
roller5.obj, from github.com/ipc-sim/IPC, and meshes/codim-ipc/tet/Armadillo2.5K.vtk, from
github.com/ipc-sim/Codim-IPC. Their y is up.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

RATE = 6  # rad/s, which is 1 m/s at a roller's surface.
# Each roller turns so that its top moves toward the middle.
TURNING = [[0, 0, -1], [0, 0, -1], [0, 0, 1], [0, 0, 1], [1, 0, 0], [-1, 0, 0]]
UPRIGHT = {"axis": [1, 0, 0], "degrees": 90}


def upright(vector: list[float]) -> list[float]:
    x, y, z = vector
    return [x, -z, y]


def roller(data: Path, number: int) -> dict[str, Any]:
    """A kinematic body turns about its shape's origin, so the mesh is moved there."""
    file = data / f"meshes/ipc/surface/verschoor/roller{number}.obj"
    rows = [line.split() for line in file.read_text().splitlines() if line.startswith("v ")]
    axes = zip(*([float(word) for word in row[1:4]] for row in rows))
    centre = [(min(values) + max(values)) / 2 for values in axes]
    part = {"shape": {"mesh": {"file": str(file)}}, "position": [-x for x in centre]}
    return {
        "name": f"roller{number}",
        "type": "kinematic",
        "shape": {"compound": [part]},
        "material": "steel",
        "position": upright(centre),
        "rotation": UPRIGHT,
        "angular_velocity": upright([RATE * x for x in TURNING[number]]),
    }


def scene(data: Path, time_step: float) -> dict[str, Any]:
    mesh = {"file": str(data / "meshes/codim-ipc/tet/Armadillo2.5K.vtk"), "scale": 0.005}
    armadillo: dict[str, Any] = {"name": "armadillo", "type": "soft", "material": "rubber"}
    armadillo["shape"] = {"mesh": mesh}
    # Feet first, and edgeways to the upper slot.
    armadillo |= {"position": [0, 0, 1.47], "rotation": {"quaternion": [0.5, 0.5, 0.5, 0.5]}}
    return {
        "time_step": time_step,
        "duration": 2,
        "frame_rate": 50,
        "solver": {"method": "conjugate_residual"},
        "materials": {
            "rubber": {"model": "neo_hookean", "young": 5e5, "poisson": 0.2, "friction": 0.5},
            "steel": {"density": 7800, "friction": 0.5},
        },
        "bodies": [*(roller(data, number) for number in range(6)), armadillo],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description="Draws an armadillo through rollers.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--program", default="build/release/stiction")
    parser.add_argument("--time-step", type=float, default=0.005)
    parser.add_argument("--keep", type=Path, metavar="RECORDING", help="where to leave it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        file = Path(name) / "rollers.json"
        recording = options.keep or file.with_suffix(".stiction")
        file.write_text(json.dumps(scene(options.data.resolve(), options.time_step)))
        command = [options.program, "run", file, "-o", recording, "--summary", "-"]
        summary = json.loads(subprocess.check_output(command))
        clean = subprocess.call([options.program, "verify", recording]) == 0
    bodies = summary["bodies"]
    through = bodies["armadillo"]["bounds"]["max"][2] < bodies["roller4"]["bounds"]["min"][2]
    print(
        f"{summary['iterations'] / summary['steps']:.0f} iterations a step; "
        f"{summary['max_contacts']} contacts; {summary['unconverged_steps']} of {summary['steps']} "
        f"steps unconverged; {bodies['armadillo']['inverted']} elements inverted; "
        f"{summary['seconds']['collision']:.1f} s in collision, "
        f"{summary['seconds']['solve']:.1f} s solving\n"
        f"goes through: {through}; nothing crosses: {clean}"
    )
    return 0 if through and clean else 1


if __name__ == "__main__":
    sys.exit(main())
