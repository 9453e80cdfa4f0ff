"""The grains of a recording, frame by frame."""

from contextlib import closing
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stiction._tables import Tables
from stiction.arguments import Names, names_of, point_of
from stiction.errors import SceneError, unknown
from stiction.recording import Recording
from stiction.results import Floats, Indices


def box_of(low: ArrayLike, high: ArrayLike, *, finite: bool = True) -> tuple[Floats, Floats]:
    box = point_of("low", low, finite=finite), point_of("high", high, finite=finite)
    if (box[0] >= box[1]).any():
        raise SceneError("`low` must be below `high` on every axis.")
    return box


def entries_named(names: Names, known: list[str]) -> list[int]:
    wanted = names_of(names)
    for name in wanted:
        if name not in known:
            raise unknown("body", name, known)
    return [known.index(name) for name in wanted]


@dataclass(frozen=True, eq=False)
class Frame:
    id: Indices
    mass: Floats
    position: Floats
    velocity: Floats
    radius: Floats
    """From the centre of mass to the farthest point."""


class Grains:
    """The named bodies of a recording. By default, all rigid bodies that have copies."""

    def __init__(self, recording: Recording, names: Names | None) -> None:
        self.recording = recording
        with closing(Tables(recording)) as tables:
            query = "SELECT name, type, copied, shape FROM kinds ORDER BY kind"
            self.names, types, copied, shapes = map(list, zip(*tables.rows(query)))
            corners = [tables.array("vertices", shape).reshape(-1, 3) for shape in shapes]
            self.sink_boxes = tables.array("sink_boxes", 0).reshape(-1, 2, 3)
            self.period = tables.period()
        self._radii = np.array([np.linalg.norm(one, axis=1).max(initial=0) for one in corners])
        self.rigid = [entry for entry, kind in enumerate(types) if kind == "rigid"]
        if names is None:
            self.entries = [entry for entry in self.rigid if copied[entry]]
        else:
            self.entries = entries_named(names, self.names)
        if not self.entries:
            raise SceneError(f"{recording.file}: no rigid body has copies. Name the `grains`.")

    def frame(self, frame: int) -> Frame:
        bodies = self.recording.bodies(frame)
        with closing(Tables(self.recording)) as tables:
            radii = self._radii[bodies.entry] * tables.scales(frame)
        rows = np.isin(bodies.entry, self.entries)
        arrays = bodies.mass, bodies.center_of_mass, bodies.velocity, radii
        return Frame(bodies.id[rows], *(array[rows] for array in arrays))
