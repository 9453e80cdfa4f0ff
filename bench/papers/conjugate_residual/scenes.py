"""The scenes. Section 6.2 gives the material and the tolerances, but no lengths."""

import math
from collections.abc import Sequence
from pathlib import Path

import yaml

import stiction
from bench.papers.conjugate_residual import shapes
from bench.papers.runs import Keys

SAFETY_DISTANCE = 5e-6  # m: the paper's epsilon 2.
PUBLISHED = {"method": "conjugate_residual", "stop": "paper", "offset": SAFETY_DISTANCE}
FRAME_SIDE = 0.21  # m, which makes its bars about as thick as a ring.
BRICK = 0.1  # m
ROLLER_RADIUS = 1 / 6  # m
LOWER_ROLLERS = 0.6333  # m: the height of their axes.


def scene(duration: float, time_step: float, young: float, bodies: list[Keys]) -> Keys:
    rubber = {"friction": 0.5, "model": "corotated", "young": young, "poisson": 0.2}
    return {
        "duration": duration,
        "time_step": time_step,
        "solver": PUBLISHED,
        "materials": {"rubber": rubber},
        "bodies": [body | {"material": "rubber"} for body in bodies],
    }


def plane(name: str, normal: Sequence[float], position: Sequence[float] = (0, 0, 0)) -> Keys:
    shape = {"plane": {"normal": list(normal)}}
    return {"name": name, "type": "fixed", "shape": shape, "position": list(position)}


def heap(body: Keys, lattice: Sequence[int], pitch: float) -> list[Keys]:
    """Copies of a soft body, turned at random, in a pen that just holds their lattice."""
    copies = {"lattice": list(lattice), "pitch": pitch, "random_rotation": True, "seed": 1}
    return [
        plane("floor", [0, 0, 1]),
        plane("west", [1, 0, 0]),
        plane("south", [0, 1, 0]),
        plane("east", [-1, 0, 0], [lattice[0] * pitch, 0, 0]),
        plane("north", [0, -1, 0], [0, lattice[1] * pitch, 0]),
        body | {"type": "soft", "position": [pitch / 2] * 3, "copies": copies},
    ]


def rings(lattice: Sequence[int], young: float, duration: float, scale: float = 1) -> Keys:
    ring = {"name": "ring", "shape": shapes.ring(scale)}
    return scene(duration, 0.001, young, heap(ring, lattice, 0.255 * scale))


def bunnies(file: Path | None, lattice: Sequence[int], resolution: int, duration: float) -> Keys:
    bunny = {"name": "bunny", "shape": shapes.bunny(file), "resolution": resolution}
    return scene(duration, 0.001, 5e6, heap(bunny, lattice, 0.27))


def layers(body: Keys, levels: int, side: float, pitch: float, drop: float) -> list[Keys]:
    """A square pyramid of cubes, each layer `drop` above the one below."""
    bodies = [plane("floor", [0, 0, 1])]
    for level in range(levels):
        across = levels - level
        corner = -(across - 1) * pitch / 2
        place = [corner, corner, side / 2 + drop + level * (side + drop)]
        copies = {"lattice": [across, across, 1], "pitch": pitch}
        bodies.append(body | {"name": f"layer{level}", "position": place, "copies": copies})
    return bodies


def pyramid(levels: int, young: float, duration: float, time_step: float = 0.0005) -> Keys:
    frame = {"type": "soft", "shape": shapes.frame(FRAME_SIDE)}
    return scene(duration, time_step, young, layers(frame, levels, FRAME_SIDE, 0.23, 0.02))


def bricks(levels: int, duration: float, joint: float = 0) -> Keys:
    """Rigid cubes that lie on each other, with `joint` m between neighbours in a layer."""
    brick = {"shape": {"box": {"size": [BRICK] * 3}}}
    return {
        "duration": duration,
        "time_step": 0.005,
        "solver": {"method": "conjugate_residual"},
        "bodies": layers(brick, levels, BRICK, BRICK + joint, 0),
    }


def wedge(lattice: Sequence[int], duration: float) -> Keys:
    """Rings fall into a V, whose sides rise and sink by turns and so drag them into its tip."""
    pitch, lean = 0.255, math.radians(30)
    width, depth = lattice[0] * pitch, lattice[1] * pitch
    lowest = width / 2 / math.tan(lean)
    length = (lowest + lattice[2] * pitch) / math.cos(lean)
    ring = heap({"name": "ring", "shape": shapes.ring()}, lattice, pitch)[-1]
    ring["position"] = [(pitch - width) / 2, pitch / 2, lowest + 0.05]
    bodies = [plane("south", [0, 1, 0]), plane("north", [0, -1, 0], [0, depth, 0]), ring]
    for name, side in (("left", -1), ("right", 1)):
        slab = {
            "shape": {"box": {"size": [0.04, depth + 0.04, length + 0.2]}},
            "position": [0.02 * side, depth / 2, length / 2 - 0.1],
        }
        bodies.append(
            {
                "name": name,
                "type": "kinematic",
                "shape": {"compound": [slab]},
                "rotation": {"axis": [0, 1, 0], "radians": side * lean},
                "motion": {"oscillation": {"amplitude": [0, 0, 0.05 * side], "frequency": 2}},
            }
        )
    return scene(duration, 0.001, 5e5, bodies)


def roller(name: str, position: Sequence[float], axis: Sequence[float]) -> Keys:
    """Its surface moves at 1 m/s."""
    return {
        "name": name,
        "type": "kinematic",
        "shape": {"cylinder": {"radius": ROLLER_RADIUS, "length": 1.65}},
        "position": list(position),
        "rotation": {"axis": [-axis[1], axis[0], 0], "degrees": 90},
        "angular_velocity": [part / ROLLER_RADIUS for part in axis],
    }


def rollers(file: Path | None, resolution: int | None, duration: float, time_step: float) -> Keys:
    """Two slots of 0.1 m at right angles, laid out as in IPC's copy of the scene."""
    bodies = [
        roller(f"upper{index}", [x, 0, 1], [0, -math.copysign(1, x), 0])
        for index, x in enumerate((-0.6667, -0.2167, 0.2167, 0.6667))
    ]
    bodies += [
        roller(f"lower{index}", [0, y, LOWER_ROLLERS], [math.copysign(1, y), 0, 0])
        for index, y in enumerate((-0.2167, 0.2167))
    ]
    bodies.append(
        {
            "name": "armadillo",
            "type": "soft",
            "shape": shapes.armadillo(file),
            "resolution": resolution,
            "position": [0, 0, 1.47],
            "rotation": {"quaternion": [0.5] * 4},  # Feet first, and edgeways to the upper slot.
        }
    )
    keys = scene(duration, time_step, 5e5, bodies)
    keys["materials"]["rubber"]["model"] = "neo_hookean"
    return keys | {"solver": {"method": "conjugate_residual"}}


def example(name: str) -> Keys:
    """One of the package's examples, with its meshes' paths made absolute."""
    file = Path(stiction.example(name))
    keys: Keys = yaml.safe_load(file.read_text())
    for body in keys["bodies"]:
        if mesh := body["shape"].get("mesh"):
            mesh["file"] = file.parent / mesh["file"]
    for material in keys["materials"].values():
        # YAML 1.1 reads 2e5 as a string.
        material |= {key: float(value) for key, value in material.items()}
    return keys
