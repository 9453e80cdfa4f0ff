"""Scenes for the tests of the program."""

import numpy as np

G = 9.81
GROUND = {"name": "ground", "type": "fixed", "shape": {"plane": {"normal": [0, 0, 1]}}}


def ball(name, radius, position, **more):
    return {"name": name, "shape": {"sphere": {"radius": radius}}, "position": position, **more}


def box(name, size, position, **more):
    return {"name": name, "shape": {"box": {"size": size}}, "position": position, **more}


def scene(bodies, duration=0.1, **more):
    return {"duration": duration, "time_step": 0.01, "bodies": bodies, **more}


def lattice(counts, pitch):
    return {"lattice": counts, "pitch": [pitch] * 3}


def resting_cube(duration=0.1, **more):
    return scene([GROUND, box("cube", [0.2, 0.2, 0.2], [0, 0, 0.1])], duration, **more)


def fountain(brick="brick"):
    """A spinning brick, and grains that an emitter makes and a sink takes."""
    emitter = {"emitter": {"size": [1, 1, 0.1], "rate": 30}}
    return scene(
        [
            box(brick, [0.3, 0.2, 0.1], [3, 0, 5], velocity=[1, 0, 0], angular_velocity=[3, 9, 1]),
            ball("grain", 0.03, [0, 0, 1], copies=emitter),
        ],
        0.8,
        sinks=[{"name": "drain", "min": [-2, -2, -9], "max": [2, 2, 0.5]}],
    )


def vector(row, columns="xyz"):
    return np.array([float(row[column]) for column in columns])
