"""The surfaces of a recording's bodies, read from its documented tables."""

import sqlite3
import zlib
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from stiction.errors import SceneError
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
    with closing(sqlite3.connect(f"{recording.file.as_uri()}?mode=ro", uri=True)) as tables:

        def array(name: str, key: int) -> Floats:
            query = "SELECT type, crc, data FROM arrays WHERE name = ? AND key = ?"
            kind, crc, data = tables.execute(query, [name, key]).fetchone() or ("f8", 0, b"")
            if zlib.crc32(data) != crc:
                raise SceneError(f"{recording.file}: its {name} are damaged. Run the scene again.")
            return np.frombuffer(data, kind)

        query = "SELECT type, shape, solid FROM kinds JOIN shapes USING (shape) ORDER BY kind"
        kinds = [
            Solid(
                body_type,
                array("vertices", shape).reshape(-1, 3),
                array("triangles", shape).reshape(-1, 3).astype(int),
                array("planes", shape).reshape(-1, 2, 3),
                bool(closed),
            )
            for body_type, shape, closed in tables.execute(query).fetchall()
        ]
        query = "SELECT roster FROM frames WHERE frame = ?"
        scales = array("scales", tables.execute(query, [frame % len(recording)]).fetchone()[0])
    return [
        kinds[entry].placed(center, axes, scale)
        for entry, center, axes, scale in zip(
            bodies.entry,
            bodies.center_of_mass,
            axes_of(bodies.orientation),
            scales if len(scales) else np.ones(len(bodies)),
        )
    ]
