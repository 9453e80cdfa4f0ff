"""The surfaces of a recording's bodies, read from its documented tables."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from stiction._tables import Tables
from stiction.recording import Recording
from stiction.results import Floats, Indices


@dataclass(frozen=True, eq=False)
class Solid:
    type: str
    vertices: Floats
    triangles: Indices
    planes: Floats
    """(n, 2, 3): a point and a normal."""
    closed: bool

    def placed(self, center: Floats, axes: Floats, scale: float) -> "Solid":
        planes = self.planes @ axes.T
        planes[:, 0] += center
        return replace(self, vertices=scale * self.vertices @ axes.T + center, planes=planes)

    @property
    def thickness(self) -> float:
        """Six times the volume over the area: a cube's edge, or three times a slab's depth."""
        if not self.closed or len(self.triangles) == 0:
            return np.inf
        a, b, c = (self.vertices - self.vertices[0])[self.triangles].transpose(1, 0, 2)
        area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
        return float(abs(np.sum(np.cross(a, b) * c)) / area)


def axes_of(orientations: Floats) -> Floats:
    """A rotation matrix for each row of quaternions."""
    cross = np.cross(np.eye(3), orientations[:, None, 1:])
    return np.asarray(np.eye(3) + 2 * orientations[:, :1, None] * cross + 2 * cross @ cross)


def solids_at(recording: Recording, frame: int) -> list[Solid]:
    """In the world, in the order of `recording.bodies(frame)`."""
    bodies = recording.bodies(frame)
    with closing(Tables(recording)) as tables:
        query = "SELECT type, shape, solid FROM kinds JOIN shapes USING (shape) ORDER BY kind"
        kinds = [
            Solid(
                body_type,
                tables.array("vertices", shape).reshape(-1, 3),
                tables.array("triangles", shape).reshape(-1, 3).astype(int),
                tables.array("planes", shape).reshape(-1, 2, 3),
                bool(closed),
            )
            for body_type, shape, closed in tables.rows(query)
        ]
        scales = tables.scales(frame)
    return [
        kinds[entry].placed(center, axes, scale)
        for entry, center, axes, scale in zip(
            bodies.entry,
            bodies.center_of_mass,
            axes_of(bodies.orientation),
            scales,
        )
    ]
