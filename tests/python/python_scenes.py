"""Small scenes, and the `stiction` command of the package under test."""

import os
import subprocess
import sys
from pathlib import Path

import stiction

G = 9.81
GROUND = {"name": "ground", "type": "fixed", "shape": {"plane": {}}, "material": "stuff"}
COMMAND = [sys.executable, "-m", "stiction"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(stiction.__file__).parents[1])}
CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def box(name="box", size=(0.2, 0.2, 0.1), position=(0, 0, 0.05), **more):
    shape = {"box": {"size": size}}
    return {"name": name, "shape": shape, "position": position, "material": "stuff"} | more


def ball(name="ball", radius=0.1, position=(0, 0, 0), **more):
    return box(name, position=position, shape={"sphere": {"radius": radius}}, **more)


def jelly(**more):
    return box("jelly", (0.2, 0.2, 0.2), type="soft", resolution=2, material="gel", **more)


def scene(*bodies, **more):
    materials = {"stuff": {"friction": 0.5}}
    if any(body.get("type") == "soft" for body in bodies):
        materials["gel"] = {"young": 1e5, "poisson": 0.3}
    return {"duration": 1, "materials": materials, "bodies": list(bodies)} | more


def skid(**more):
    """A box at 1 m/s, which stops after 1 / (2 friction g)."""
    return scene(GROUND, box(velocity=[1, 0, 0], **more), time_step=0.002, duration=0.6)


def write_cube(file, edge=1):
    lines = [f"v {x * edge} {y * edge} {z * edge}" for x, y, z in CORNERS]
    lines += ["f " + " ".join(str(corner + 1) for corner in side) for side in SIDES]
    Path(file).write_text("\n".join([*lines, ""]))
    return file


def command(folder, *words, status=0):
    done = subprocess.run(
        [*COMMAND, *map(str, words)], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return done
