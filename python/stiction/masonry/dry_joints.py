"""The contact forces between two blocks, summed as an engineer reports them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from stiction.masonry.solids import Solid, solids_at
from stiction.recording import Recording
from stiction.results import ContactArrays, Floats

SAME_FACE = np.cos(np.radians(10))
# As shares of the thinner block's `thickness`:
IN_PLANE = 0.01
AT_EDGE = 0.005


@dataclass(eq=False, slots=True)
class DryJoint:
    """Where two bodies press on each other across one face."""

    bodies: tuple[str, str]
    normal: Floats
    """From the second body to the first."""
    normal_force: float
    shear: Floats
    """On the first body."""
    center_of_pressure: Floats
    margin: float
    """m: from the centre of pressure to the nearest edge of the area where the two touch."""
    hinge: bool
    """The margin is gone, so the blocks turn about that edge or are about to."""


def faces_of(contacts: ContactArrays) -> Iterator[tuple[int, int, list[int]]]:
    """Two bodies, and those of their contacts that have one normal."""
    faces: dict[tuple[int, int], list[list[int]]] = defaultdict(list)
    for row in np.flatnonzero(contacts.normal_force > 0).tolist():
        known = faces[tuple(contacts.bodies[row].tolist())]
        for rows in known:
            if contacts.normal[rows[0]] @ contacts.normal[row] > SAME_FACE:
                rows.append(row)
                break
        else:
            known.append([row])
    return ((a, b, rows) for (a, b), known in faces.items() for rows in known)


def margin_within(solid: Solid, point: Floats, normal: Floats, tolerance: float) -> float:
    """How far the point is inside the hull of the solid's corners that lie in its plane."""
    if any(abs((point - origin) @ up) < tolerance for origin, up in solid.planes):
        return np.inf
    arms = solid.vertices - point
    in_plane = np.abs(arms @ normal) < tolerance
    face = solid.triangles[in_plane[solid.triangles].all(axis=1)]
    # The sides of the hull are among the face's edges, and no other direction gives less.
    across = np.cross(arms[face] - arms[np.roll(face, 1, axis=1)], normal).reshape(-1, 3)
    lengths = np.linalg.norm(across, axis=1)
    if not lengths.any():
        return 0.0
    reach = arms[np.unique(face)] @ (across[lengths > 0] / lengths[lengths > 0, None]).T
    return max(0.0, float(min(reach.max(axis=0).min(), -reach.min(axis=0).max())))


def joints(recording: Recording, frame: int = -1) -> list[DryJoint]:
    """The joints that carried force in the step before a frame.

    The scene needs `record_contacts: true`. Soft bodies and cloth make no dry joints.
    """
    contacts = recording.contacts(frame)
    names, solids = recording.bodies(frame).names, solids_at(recording, frame)
    found = []
    for a, b, rows in faces_of(contacts):
        if {solids[a].type, solids[b].type} & {"soft", "cloth"}:
            continue
        forces = contacts.normal_force[rows].astype(float)
        push = forces @ contacts.normal[rows]
        normal = push / np.linalg.norm(push)
        total = push + contacts.friction_force[rows].sum(axis=0)
        center = forces @ contacts.point[rows] / forces.sum()
        size = min(solids[a].thickness, solids[b].thickness)
        margin = min(margin_within(solids[i], center, normal, IN_PLANE * size) for i in (a, b))
        pressing = float(total @ normal)
        shear = total - pressing * normal
        hinge = margin < AT_EDGE * size
        found.append(DryJoint((names[a], names[b]), normal, pressing, shear, center, margin, hinge))
    return found
