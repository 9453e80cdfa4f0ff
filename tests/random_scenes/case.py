"""A scene with what the laws need to know of it, and the same scene seen from elsewhere."""

import copy
import json
from dataclasses import dataclass, field, replace

import numpy as np

POINTS = ("position", "anchor", "other_anchor")
DIRECTIONS = ("velocity", "angular_velocity", "force", "torque", "surface_velocity", "axis")


def matrix_of(quaternion):
    w, *axis = quaternion
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def product(p, q):
    return np.array(
        [p[0] * q[0] - p[1:] @ q[1:], *(p[0] * q[1:] + q[0] * p[1:] + np.cross(p[1:], q[1:]))]
    )


@dataclass
class Case:
    seed: int
    family: str
    size: float
    """m: about the radius of a body."""
    scene: dict
    """With NumPy's arrays for vectors. A pin may be `{"at": point}`, and copies `{"rows": ...}`."""
    methods: list
    options: dict = field(default_factory=dict)
    """Further keys of `solver`, for each method."""
    files: dict = field(default_factory=dict)
    closed: bool = False
    """Nothing but gravity acts on the moving bodies from outside."""
    driven: bool = False
    """Something supplies energy."""
    touching: bool = False
    """Bodies start in contact."""
    turn: np.ndarray = field(default_factory=lambda: np.array([1.0, 0, 0, 0]))
    shift: np.ndarray = field(default_factory=lambda: np.zeros(3))
    """The frame that `write` puts the scene in: it is turned, and then shifted."""

    def elsewhere(self):
        """Up to 10 km from the origin. An emitter's box follows the axes, so it is not turned."""
        rng = np.random.default_rng([self.seed, 1])
        turn, way = rng.normal(size=4), rng.normal(size=3)
        if any("emitter" in body.get("copies", {}) for body in self.scene["bodies"]):
            turn = self.turn
        shift = way / np.linalg.norm(way) * 10 ** rng.uniform(1, 4)
        return replace(self, turn=turn / np.linalg.norm(turn), shift=shift)

    def nudged(self, share, trial):
        """With each starting velocity changed by about that share of itself."""
        rng, scene = np.random.default_rng([self.seed, 2, trial]), copy.deepcopy(self.scene)
        for body in scene["bodies"]:
            if "velocity" in body and body.get("type") != "kinematic":
                body["velocity"] = body["velocity"] + share * np.linalg.norm(
                    body["velocity"]
                ) * rng.uniform(-1, 1, 3)
        return replace(self, scene=scene)

    def write(self, folder, method):
        """Returns the path of a scene file that needs nothing outside the folder."""
        scene, files, axes = copy.deepcopy(self.scene), dict(self.files), matrix_of(self.turn)
        scene["solver"] = {"method": method, **self.options.get(method, {})}
        scene["gravity"] = axes @ scene["gravity"]
        for item in scene["bodies"] + scene["joints"]:
            item |= {key: axes @ item[key] + self.shift for key in POINTS if key in item}
            item |= {key: axes @ item[key] for key in DIRECTIONS if key in item}
        for body in scene["bodies"]:
            body["rotation"] = {"quaternion": product(self.turn, body["rotation"])}
            for pin in body.get("pins", []):
                if "at" in pin:
                    point = axes @ pin.pop("at") + self.shift
                    pin |= {"min": point - 0.01 * self.size, "max": point + 0.01 * self.size}
            if "rows" in body.get("copies", {}):
                rows = [[*(axes @ row[:3]), row[3]] for row in body["copies"]["rows"]]
                lines = [",".join(repr(float(value)) for value in row) for row in rows]
                files["grains.csv"] = "\n".join(["x,y,z,radius", *lines])
                body["copies"] = {"file": "grains.csv"}
        files["scene.json"] = json.dumps(scene, default=lambda value: value.tolist())
        for name, text in files.items():
            (folder / name).write_text(text)
        return folder / "scene.json"
