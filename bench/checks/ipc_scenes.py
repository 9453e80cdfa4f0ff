"""The hard scenes of Li and others' Incremental Potential Contact run to the end, and nothing in
them crosses.

usage: python3 bench/checks/ipc_scenes.py DATA [CASE]...

DATA/ipc holds input/tetMeshes of github.com/ipc-sim/IPC as tet/, and input/triMeshes as surface/.
Positions below have y up, as theirs do.
The twists are the light variants. Erleben's bodies are dragged for the whole run.
"""

import argparse
import json
import math
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Keys = dict[str, Any]
Point = tuple[float, float, float]
GRAVITY = 9.80665
FAR = 100

# Each body's file, its scale, how far it is turned about x, its position, and its greatest x.
ERLEBEN_BODIES: dict[str, tuple[str, float, float, Point, float]] = {
    "cube": ("cube", 1, 0, (0, 0.8660, 0), 1),
    "spike": ("erleben/spike", 1 / 3, 180, (1 / 6, 1.5528, 1 / 6), 1 / 3),
    "wedge": ("erleben/wedge", 1 / 3, 180, (1 / 6, 1.6236, 1 / 3), 1 / 3),
}
# The body, the obstacle, the mean of its vertices, its longest side, and whether to drag.
ERLEBEN_CASES: list[tuple[str, str, Point, float, bool]] = [
    ("cube", "erleben/cliff", (0.5, 0, 0.5), 1.5, False),
    ("cube", "erleben/internal_edges", (0.5, 0, 0.57), 2, False),
    ("spike", "erleben/spike", (1 / 6, -1 / 3, 1 / 6), 1, False),
    ("spike", "erleben/wedge", (1 / 6, -1 / 3, 1 / 6), 1, False),
    ("wedge", "erleben/wedge", (1 / 6, -1 / 3, 1 / 3), 1, False),
    ("spike", "erleben/crack", (1 / 6, 0.54, 1 / 6), 1, True),
    ("spike", "erleben/hole", (1 / 6, 0.5, 1 / 6), 1, True),
    ("wedge", "erleben/crack", (1 / 6, 0.6, 1 / 3), 1, True),
    ("spike", "plane", (0.5, 0.54, -0.5), 10, True),
    ("wedge", "plane", (0.5, 0.54, -0.5), 10, True),
]


def mesh_body(name: str, file: Path, scale: float = 1, **keys: object) -> Keys:
    kind = "soft" if file.suffix == ".msh" else "fixed"
    return {
        "name": name,
        "type": kind,
        "shape": {"mesh": {"file": str(file), "scale": scale}},
        **keys,
    }


def turned(axis: int, degrees: float) -> Keys:
    half = math.radians(degrees) / 2
    return {"quaternion": [math.cos(half), *(math.sin(half) * (axis == n) for n in range(3))]}


def stood_up(body: Keys) -> Keys:
    """A quarter turn about x takes their up to ours."""
    w, i, j, k = body.get("rotation", turned(0, 0))["quaternion"]
    x, y, z = body.get("position", (0, 0, 0))
    rotation = {"quaternion": [w - i, w + i, j - k, j + k]}
    return {**body, "position": [x, -z, y], "rotation": rotation, "material": "all"}


def slab(low: float, high: float, **keys: object) -> Keys:
    """A pin for the vertices between two values of x."""
    return {"min": [low, -FAR, -FAR], "max": [high, FAR, FAR], **keys}


def scene(duration: float, step: float, bodies: list[Keys], gravity: float, **keys: object) -> Keys:
    material = {"model": "neo_hookean", "poisson": 0.4, "density": 1000, "friction": 0, **keys}
    return {
        "duration": duration,
        "time_step": step,
        "gravity": [0, 0, -gravity],
        "solver": {"method": "augmented_lagrangian"},
        "materials": {"all": material},
        "bodies": [stood_up(body) for body in bodies],
    }


def erleben(data: Path, body: str, obstacle: str, mean: Point, side: float, drag: bool) -> Keys:
    name, scale, degrees, position, front = ERLEBEN_BODIES[body]
    moving = mesh_body(
        body, data / f"tet/{name}.msh", scale, position=position, rotation=turned(0, degrees)
    )
    if drag:
        moving["pins"] = [slab(0.96 * front, FAR, velocity=[0.5, 0, 0])]
    file = data / f"surface/{obstacle}.obj"
    rows = [line.split() for line in file.read_text().splitlines() if line.startswith("v ")]
    axes = [[float(row[axis]) for row in rows] for axis in (1, 2, 3)]
    size = side / max(max(values) - min(values) for values in axes)
    origin = [goal - size * sum(values) / len(rows) for goal, values in zip(mean, axes)]
    bodies = [moving, mesh_body("obstacle", file, size, position=origin)]
    return scene(10, 0.005, bodies, GRAVITY, model="corotated", young=1e5)


def twisted(bodies: list[Keys]) -> list[Keys]:
    """The ends follow two small boxes that spin on the x axis, out of reach."""
    pins = [slab(-FAR, -0.49, body="low"), slab(0.49, FAR, body="high")]
    chucks = [
        {
            "name": name,
            "type": "kinematic",
            "shape": {"box": {"size": [0.02] * 3}},
            "position": [0.7 * sign, 0, 0],
            "angular_velocity": [0.4 * math.pi * sign, 0, 0],
        }
        for name, sign in (("low", -1), ("high", 1))
    ]
    return chucks + [{**body, "pins": pins} for body in bodies]


def rod_twist(data: Path) -> Keys:
    places = [(0, y, z) for y in (-0.1, 0.1) for z in (-0.1, 0.1)]
    rods = [mesh_body(f"rod{n}", data / "tet/rod.msh", position=at) for n, at in enumerate(places)]
    return scene(5, 0.025, twisted(rods), 0, young=1e4)


def mat_twist(data: Path) -> Keys:
    mat = mesh_body("mat", data / "tet/mat40x40.msh", rotation=turned(0, 90))
    return scene(10, 0.04, twisted([mat]), 0, young=2e4)


def chain(data: Path) -> Keys:
    """Five soft rings hang from a fixed one."""
    files = [data / "surface/torus.obj"] + [data / "tet/torus.msh"] * 5
    rings = [
        mesh_body(f"ring{n}", file, position=[0, -0.51 * n, 0], rotation=turned(1, 90 * (n % 2)))
        for n, file in enumerate(files)
    ]
    return scene(10, 0.04, rings, GRAVITY, young=1e5)


def arch(data: Path) -> Keys:
    """Stones that start a little apart fall on the edges of two blocks. It is 20 m wide in all."""
    scale = 20 / 82
    gap = 0.1 * scale
    stones = [
        mesh_body(
            f"stone{n}",
            data / f"tet/arch/largeArch.{n:02}.msh",
            scale,
            position=[(n - 13) * gap, -abs(n - 13) * gap, 0],
        )
        for n in range(1, 26)
    ]
    cube = {"box": {"size": [10 * scale] * 3}}
    blocks = [
        {"name": name, "type": "fixed", "shape": shape, "position": [x * scale, y * scale, 0]}
        for name, shape, x, y in (
            ("left", cube, -36, -6.4),
            ("right", cube, 36, -6.4),
            ("ground", {"plane": {"normal": [0, 1, 0]}}, 0, -11.4),
        )
    ]
    stone = {"model": "corotated", "young": 2e10, "poisson": 0.2, "density": 2300, "friction": 0.5}
    return scene(20, 0.01, stones + blocks, GRAVITY, **stone)


def all_scenes(data: Path) -> dict[str, Keys]:
    return {
        **{f"{case[0]}_{Path(case[1]).name}": erleben(data, *case) for case in ERLEBEN_CASES},
        **{make.__name__: make(data) for make in (rod_twist, mat_twist, chain, arch)},
    }


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(file: Path, options: argparse.Namespace) -> bool:
    recording = file.with_suffix(".stiction")
    flags = [word for setting in options.set for word in ("--set", setting)]
    command = [options.program, "run", file, "-o", recording, "--summary", "-", "--threads", "1"]
    start = children_seconds()
    run = subprocess.run([*command, *flags], capture_output=True, text=True, check=False)
    seconds = children_seconds() - start
    if run.returncode != 0:
        print(
            f"{file.stem:20} FAIL after {seconds:.1f} s:", *run.stderr.splitlines()[-1:], flush=True
        )
        return False
    summary = json.loads(run.stdout)
    verify = subprocess.run(
        [options.program, "verify", recording], capture_output=True, text=True, check=False
    )
    verdict = f"FAIL: {verify.stdout}{verify.stderr}" if verify.returncode else "nothing crosses"
    counts = "".join(f"{summary[key]:12}" for key in ("steps", "iterations", "unconverged_steps"))
    print(f"{file.stem:20}{counts}{seconds:12.1f}  {verdict.strip()}", flush=True)
    return verify.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path)
    add("cases", nargs="*", help="by default all")
    add("--share", type=float, default=1, help="of each scene's duration to run (default: 1)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="passed on to each run")
    add("--output", type=Path, help="a folder in which to keep the scenes and recordings")
    add("--program", type=Path, default=Path("build/release/stiction"))
    options = parser.parse_args()
    data = options.data.resolve() / "ipc"
    if not (data / "tet").is_dir() or not (data / "surface").is_dir():
        parser.error(f"{data} must hold the folders tet and surface")
    if not options.program.is_file():
        parser.error(f"{options.program} is missing. Run `make build`, or give --program")
    options.program = options.program.resolve()
    scenes = all_scenes(data)
    if unknown := [case for case in options.cases if case not in scenes]:
        parser.error(f"no case {unknown[0]}. Choose from: {' '.join(scenes)}")

    print(f"{'case':20}{'steps':>12}{'iterations':>12}{'unconverged':>12}{'CPU s':>12}  verdict")
    passed = True
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.output or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for case in options.cases or scenes:
            keys = scenes[case]
            # Every step is recorded, so that every step is verified.
            timing = {
                "duration": keys["duration"] * options.share,
                "frame_rate": 1 / keys["time_step"],
            }
            file = folder / f"{case}.json"
            file.write_text(json.dumps({**keys, **timing}, indent=1))
            passed &= check(file, options)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
