"""Keys that several scenes share."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bench.papers.runs import Keys
from stiction import Mesh

FAR = 100  # m: beyond every scene.
CHUCKS = ["left", "right"]


def scene_of(bodies: Sequence[Keys], material: Keys, duration: float, step: float) -> Keys:
    """Every body has the one material, which has no friction unless it says so."""
    return {
        "duration": duration,
        "time_step": step,
        "materials": {"all": {"friction": 0} | material},
        "bodies": [body | {"material": "all"} for body in bodies],
    }


def weightless(scene: Keys) -> Keys:
    return scene | {"gravity": [0, 0, 0]}


def meshed(name: str, kind: str, mesh: Mesh, scale: float = 1, **keys: object) -> Keys:
    return {"name": name, "type": kind, "shape": {"mesh": {"file": mesh, "scale": scale}}, **keys}


def moves(*stops: tuple[float, ArrayLike]) -> Keys:
    """A motion through (time, position) pairs."""
    return {"keyframes": [{"time": t, "position": np.asarray(at).tolist()} for t, at in stops]}


def wall(name: str, outward: ArrayLike, *stops: tuple[float, float]) -> Keys:
    """A plane that faces the origin from each (time, distance) along a unit vector."""
    way = np.asarray(outward, dtype=float)
    body = {"name": name, "shape": {"plane": {"normal": (-way).tolist()}}}
    if len(stops) == 1:
        return body | {"type": "fixed", "position": (stops[0][1] * way).tolist()}
    return body | {"type": "kinematic", "motion": moves(*((t, far * way) for t, far in stops))}


def side_walls(half_width: float) -> list[Keys]:
    ways = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]
    return [wall(f"side{n}", way, (0, half_width)) for n, way in enumerate(ways)]


def twisted(bodies: Sequence[Keys], *stops: tuple[float, float]) -> list[Keys]:
    """The ends at x = ±0.5 turn opposite ways about x, through (time, radians) pairs."""
    times, angles = np.array(stops).T
    # Keyframes take the shorter arc, so there is one for each radian.
    between = np.linspace(0, times[-1], 2 + math.ceil(np.abs(np.diff(angles)).sum()))
    instants = np.union1d(times, between.round(9)).tolist()
    chucks, pins = [], []
    for name, sign in zip(CHUCKS, (-1, 1)):
        turns = [
            {"time": t, "rotation": {"axis": [sign, 0, 0], "radians": np.interp(t, times, angles)}}
            for t in instants
        ]
        chuck = {"name": name, "type": "kinematic", "shape": {"sphere": {"radius": 0.005}}}
        chucks.append(
            chuck
            | {"position": [0.5 * sign, 0, 0], "collide": False, "motion": {"keyframes": turns}}
        )
        low, high = sorted((0.49 * sign, FAR * sign))
        pins.append({"min": [low, -FAR, -FAR], "max": [high, FAR, FAR], "body": name})
    return [body | {"pins": pins} for body in bodies] + chucks
