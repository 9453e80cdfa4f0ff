"""One run of a case, as arrays in the frame that the scene was drawn in."""

import warnings
from dataclasses import dataclass

import numpy as np

import stiction

from .case import Case, matrix_of

NEVER_CROSS = ("augmented_lagrangian", "conjugate_residual")


@dataclass
class History:
    """Each array has a row for the start and one for each step, but those in `steps`."""

    case: Case
    method: str
    steps: dict
    energy: np.ndarray
    mass: np.ndarray
    """Of each moving body; zero before it is emitted."""
    position: np.ndarray
    velocity: np.ndarray
    point_velocity: np.ndarray
    """Of the centres, of points a body's size from them, and of all vertices."""
    impulse: np.ndarray
    """N s: the sum of the magnitudes at all contacts, joints and pins, for each step."""
    coordinate: np.ndarray
    """Of each joint."""
    crossings: list


def lengths(vectors):
    return np.linalg.norm(vectors, axis=-1)


def padded(rows):
    width = max(map(len, rows))
    return np.array(
        [np.concatenate([row, np.zeros((width - len(row), *row.shape[1:]))]) for row in rows]
    )


def simulate(case, method, folder):
    file = folder / "run.stiction"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", stiction.SceneWarning)
        summary = stiction.run(case.write(folder, method), file, threads=1)
    recording = stiction.Recording(file)
    steps = recording.steps()
    axes, step = matrix_of(case.turn), case.scene["time_step"]
    types = np.array([body.get("type", "rigid") for body in case.scene["bodies"]])
    deforming = [
        body["name"] for body in case.scene["bodies"] if body.get("type") in ("soft", "cloth")
    ]
    rigid, moving = types == "rigid", (types != "fixed") & (types != "kinematic")
    pinned = np.array(["pins" in body for body in case.scene["bodies"]])
    gravity, before = axes @ case.scene["gravity"], recording.bodies(0)
    mass, position, velocity, points, impulse, coordinate = [], [], [], [], [], []
    for frame in range(len(recording)):
        bodies = recording.bodies(frame)
        rows = moving[bodies.entry]
        mass.append(bodies.mass[rows])
        position.append((bodies.center_of_mass[rows] - case.shift) @ axes)
        velocity.append(bodies.velocity[rows] @ axes)
        whole = np.hstack([bodies.velocity, bodies.angular_velocity * case.size])[
            rigid[bodies.entry]
        ]
        vertices = [recording.vertices(name, frame).velocity for name in deforming]
        points.append(np.concatenate([*vertices, whole.reshape(-1, 3)]) @ axes)
        forces, positions = 0.0, np.zeros(0)
        if frame and steps["contacts"][frame - 1]:
            contacts = recording.contacts(frame)
            forces += contacts.normal_force.sum() + lengths(contacts.friction_force).sum()
        if case.scene["joints"]:
            joints = recording.joints(frame)
            forces += lengths(joints.force).sum() + lengths(joints.torque).sum() / case.size
            positions = joints.position
        if frame:  # Pins are joints too. They supply what the other forces do not.
            for row in np.flatnonzero(pinned[bodies.entry]):
                gain = (bodies.velocity[row] - before.velocity[row]) / step - gravity
                forces += lengths(bodies.mass[row] * gain - bodies.contact_force[row])
        before = bodies
        impulse.append(step * forces)
        coordinate.append(positions)
    crossings = recording.verify().crossings if method in NEVER_CROSS else []
    energy = np.array([summary["energy"]["initial"], *steps["energy"]])
    arrays = map(padded, (mass, position, velocity, points))
    return History(
        case, method, steps, energy, *arrays, np.array(impulse[1:]), np.array(coordinate), crossings
    )
