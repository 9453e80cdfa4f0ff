"""The shaker of section 5.1. The paper gives neither the box, the intruders nor the frequency."""

import math

from bench.papers.runs import Keys, Run

DIAMETER = 0.026
MASS = 0.01
FRICTION = 0.3
AMPLITUDE = 0.01
FREQUENCY = 14.0  # Hz, for a peak of 7.9 g. Gentler shaking orders the bed, and nothing rises.
CYCLE = 50  # Steps in a turn of the crank.
SWEEPS = 40
INTRUDER = 3 * DIAMETER
FULL = 1500
FLOOR = (20 * DIAMETER, 14 * DIAMETER)  # For FULL spheres, which then lie 5 deep.
HEIGHT = 16 * DIAMETER
FRICTIONS = ("relaxed", "exact")


def floor_for(count: int) -> tuple[float, float]:
    """Other counts lie as deep."""
    scale = math.sqrt(count / FULL)
    return FLOOR[0] * scale, FLOOR[1] * scale


def solver(friction: str, sweeps: int = SWEEPS) -> Keys:
    return {"method": "cone", "friction": friction, "max_iterations": sweeps, "tolerance": 0}


def box(floor: tuple[float, float]) -> Keys:
    """Open at the top. Its origin is the middle of its floor."""
    (x, y), z, wall = floor, HEIGHT, DIAMETER / 2
    parts = [([x + 2 * wall, y + 2 * wall, wall], [0, 0, -wall / 2])]
    for side in (-1, 1):
        parts.append(([wall, y + 2 * wall, z], [side * (x + wall) / 2, 0, z / 2]))
        parts.append(([x, wall, z], [0, side * (y + wall) / 2, z / 2]))
    shapes = [{"shape": {"box": {"size": size}}, "position": at} for size, at in parts]
    return {"name": "box", "shape": {"compound": shapes}, "material": "grain"}


def ball(name: str, diameter: float) -> Keys:
    return {"name": name, "shape": {"sphere": {"radius": diameter / 2}}, "material": "grain"}


def shaker(
    count: int,
    cycles: int,
    friction: str = "relaxed",
    intruders: int = 0,
    amplitude: float = AMPLITUDE,
    frequency: float = FREQUENCY,
) -> Keys:
    floor = floor_for(count)
    motion = {"oscillation": {"amplitude": [0, 0, amplitude], "frequency": frequency}}
    bodies = [box(floor) | {"type": "kinematic", "motion": motion}]
    if intruders:
        pitch = floor[0] / intruders
        row = {"lattice": [intruders, 1, 1], "pitch": pitch}
        first = [(pitch - floor[0]) / 2, 0, INTRUDER / 2]
        bodies.append(ball("intruder", INTRUDER) | {"position": first, "copies": row})
    fill = {"region": {"box": {"size": [*floor, HEIGHT]}}, "count": count, "seed": 1}
    bodies.append(
        ball("sphere", DIAMETER) | {"position": [0, 0, HEIGHT / 2], "copies": {"fill": fill}}
    )
    density = MASS / (math.pi / 6 * DIAMETER**3)
    return {
        "duration": cycles / frequency,
        "time_step": 1 / (frequency * CYCLE),
        "frame_rate": frequency,
        "solver": solver(friction),
        "materials": {"grain": {"density": density, "friction": FRICTION}},
        "bodies": bodies,
    }


def cranked(scene: Keys) -> Keys:
    """The same shaker with a free box on a slide, which a motor drives by a crank and a rod."""
    driven, *grains = scene["bodies"]
    wave = driven["motion"]["oscillation"]
    shaft = [0, 0, -0.15]
    crank = {"name": "crank", "shape": {"cylinder": {"radius": 0.05, "length": 0.03}}, "mass": 100}
    crank |= {"position": shaft, "rotation": {"axis": [1, 0, 0], "degrees": 90}, "collide": False}
    free = {key: driven[key] for key in ("name", "shape", "material")} | {"mass": 20}
    joints = [
        {"name": "slide", "type": "slider", "bodies": ["box", "world"], "axis": [0, 0, 1]},
        {"name": "shaft", "type": "hinge", "bodies": ["crank", "world"], "axis": [0, -1, 0]}
        | {"anchor": shaft, "motor": {"velocity": 2 * math.pi * wave["frequency"]}},
        {"name": "rod", "type": "distance", "bodies": ["crank", "box"]}
        | {"anchor": [wave["amplitude"][2], 0, shaft[2]], "other_anchor": [0, 0, 0]},
    ]
    return scene | {"bodies": [free, crank, *grains], "joints": joints}


def continued(scene: Keys, run: Run, steps: int) -> Keys:
    """Goes on from the end of `run`, a run of `scene` without intruders."""
    driven, _ = scene["bodies"]
    wave = driven["motion"]["oscillation"] | {"phase": 2 * math.pi * run.steps / CYCLE}
    bodies = [
        driven | {"motion": {"oscillation": wave}},
        ball("sphere", DIAMETER) | {"copies": {"recording": run.file}},
    ]
    return scene | {"duration": steps * scene["time_step"], "bodies": bodies}
