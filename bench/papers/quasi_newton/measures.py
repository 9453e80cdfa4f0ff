"""What the experiments read from a recording of a scene's soft body."""

import numpy as np

import stiction
from bench.papers.quasi_newton.probing import Floats


def positions(recording: stiction.Recording) -> Floats:
    """By frame, vertex and axis."""
    return np.array([recording.vertices("body", frame).position for frame in range(len(recording))])


def deformations(recording: stiction.Recording) -> Floats:
    """The deformation gradients' transposes, by frame and tetrahedron."""
    corners = positions(recording)[:, recording.vertices("body", 0).tetrahedra]
    edges = corners[:, :, 1:] - corners[:, :, :1]
    return np.array(np.linalg.inv(edges[0]) @ edges)


def heights(recording: stiction.Recording) -> Floats:
    """By frame, as a share of the first."""
    spans = np.ptp(positions(recording)[:, :, 2], axis=1)
    return np.array(spans / spans[0])


def pulls(recording: stiction.Recording) -> Floats:
    """By frame: the force with which the handle pulls the body upward."""
    return -recording.trajectories("handle").contact_force[:, 0, 2]


def sway(recording: stiction.Recording) -> float:
    """The farthest that a vertex strays from where the handle alone would take it."""
    moved = positions(recording) - recording.trajectories("handle").center_of_mass
    return float(np.linalg.norm(moved - moved[0], axis=2).max())


def mean_fold(recording: stiction.Recording, frame: int) -> float:
    """Degrees: the mean angle between neighbouring triangles of a cloth."""
    cloth = recording.vertices("body", frame)
    a, b, c = cloth.position[cloth.triangles].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    sides = np.sort(cloth.triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    order = np.lexsort(sides.T)
    shared = np.flatnonzero((np.diff(sides[order], axis=0) == 0).all(axis=1))
    cosines = np.sum(normals[order[shared] // 3] * normals[order[shared + 1] // 3], axis=1)
    return float(np.degrees(np.arccos(np.clip(cosines, -1, 1))).mean())
