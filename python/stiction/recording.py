"""Recordings as arrays, as other files and in a notebook."""

import functools
import html
import json
import os
import subprocess
import tempfile
import warnings
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stiction import _core
from stiction.arguments import Names, names_of
from stiction.errors import SceneError, SceneWarning, SimulationError
from stiction.resources import PROGRAM
from stiction.results import (
    BodyArrays,
    ContactArrays,
    Floats,
    Indices,
    JointArrays,
    SinkState,
    StepReport,
    VertexArrays,
    sinks_from,
)
from stiction.running import Summary


@dataclass(eq=False, slots=True)
class Trajectories:
    """Arrays by frame, then by body or joint. A body's values are NaN while it is absent."""

    time: Floats
    names: list[str]
    center_of_mass: Floats
    orientation: Floats
    velocity: Floats
    angular_velocity: Floats
    contact_force: Floats
    joint_names: list[str]
    joint_position: Floats
    joint_velocity: Floats


@dataclass(eq=False, slots=True)
class Crossing:
    """Two bodies whose surfaces cross, or one that crosses itself, in one frame or more."""

    bodies: tuple[str, str]
    from_start: bool
    first_frame: int
    last_frame: int
    frame_count: int
    faces: tuple[Indices, Indices]
    """Of each body in the first frame. A sphere or a plane has none."""
    description: str


@dataclass(eq=False, slots=True)
class Verification:
    frames: int
    """Those that were searched: all, unless 10,000 crossings came first."""
    crossings: list[Crossing]
    """New ones first, in order of time."""


@dataclass(frozen=True, repr=False)
class View:
    """The viewer, for a notebook to show. It needs no server, and is saved with the notebook."""

    page: str
    height: int

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {self.height}px; border: 0"
        return f'<iframe srcdoc="{html.escape(self.page)}" style="{style}"></iframe>'


class Recording:
    """What a run wrote, whether it has ended, was killed or is still going.

    A negative frame counts from the end. As the last value of a notebook's cell, a recording
    shows itself in the viewer.

    Args:
        salvage: For a damaged file. Keep the frames that are whole, and warn of what is lost.
    """

    file: Path

    def __init__(self, file: str | os.PathLike[str], *, salvage: bool = False) -> None:
        warn = functools.partial(warnings.warn, category=SceneWarning, stacklevel=2)
        self._core = _core.Recording(os.fsencode(file), bool(salvage), warn)
        self._salvage = salvage
        self.file = Path(file).absolute()

    def __len__(self) -> int:
        """The count of frames."""
        return self._core.frame_count()

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Recording, salvage=self._salvage), (os.fspath(self.file),)

    def __repr__(self) -> str:
        return f"<Recording {self.file}: {len(self)} frames>"

    @property
    def summary(self) -> Summary | None:
        """None until the run has ended."""
        text = self._core.summary()
        return None if text is None else dict(json.loads(text))

    @property
    def times(self) -> Floats:
        """Of each frame."""
        return self._core.times()

    def bodies(self, frame: int = -1) -> BodyArrays:
        return BodyArrays(**self._core.bodies(frame))

    def joints(self, frame: int = -1) -> JointArrays:
        joints = JointArrays(**self._core.joints(frame))
        joints.effort[:] = np.nan
        return joints

    def sinks(self, frame: int = -1) -> dict[str, SinkState]:
        return sinks_from(self._core.sinks(frame))

    def contacts(self, frame: int = -1) -> ContactArrays:
        """Needs `record_contacts: true` in the scene."""
        return ContactArrays(**self._core.contacts(frame))

    def vertices(self, body: str, frame: int = -1) -> VertexArrays:
        return VertexArrays(**self._core.vertices(frame, body))

    def steps(self) -> dict[str, NDArray[Any]]:
        """For each step, the fields of its `StepReport`, and the `energy` after it."""
        reports = self._core.reports()
        columns = {
            field.name: np.array([report[index] for report in reports])
            for index, field in enumerate(fields(StepReport))
        }
        return columns | {"energy": self._core.energies()[1 : len(reports) + 1]}

    def trajectories(self, bodies: Names | None = None, *, every: int = 1) -> Trajectories:
        """The whole run as arrays of shape (frames, bodies, ...), with bodies in order of id.

        Args:
            bodies: By default all. The name of a body with copies stands for all of them.
            every: Take every so many frames.
        """
        if every < 1:
            raise SceneError(f"`every` is {every}, but must be 1 or more.")
        wanted = None if bodies is None else names_of(bodies)
        times = self.times
        numbers = range(0, len(times), every)
        frames = [self._chosen_bodies(frame, wanted) for frame in numbers]
        ids = np.unique(np.concatenate([frame.id for frame in frames]))
        columns = [np.searchsorted(ids, frame.id) for frame in frames]
        names = np.full(len(ids), None, dtype=object)
        named = np.zeros(len(ids), dtype=bool)
        for frame, places in zip(frames, columns):
            if not named[places].all():
                names[places], named[places] = frame.names, True

        def stacked(name: str) -> Floats:
            whole = np.full((len(frames), len(ids), getattr(frames[0], name).shape[1]), np.nan)
            for row, frame, places in zip(whole, frames, columns):
                row[places] = getattr(frame, name)
            return whole

        joints = [self.joints(frame) for frame in numbers]
        return Trajectories(
            times[::every],
            names.tolist(),
            stacked("center_of_mass"),
            stacked("orientation"),
            stacked("velocity"),
            stacked("angular_velocity"),
            stacked("contact_force"),
            joints[0].names,
            np.array([one.position for one in joints]),
            np.array([one.velocity for one in joints]),
        )

    def _chosen_bodies(self, frame: int, names: list[str] | None) -> BodyArrays:
        arrays = self._core.bodies(frame)
        bodies = BodyArrays(**arrays)
        if names is None:
            return bodies
        rows = np.concatenate([np.empty(0, int), *(bodies.rows(name) for name in names)])
        return BodyArrays(arrays.pop("entry_names"), **{key: a[rows] for key, a in arrays.items()})

    def verify(self) -> Verification:
        """Looks for surfaces that cross, as `stiction verify` does. Touching is not crossing."""
        frames, crossings = self._core.verify()
        return Verification(frames, [Crossing(**crossing) for crossing in crossings])

    def export(self, file: str | os.PathLike[str], **options: object) -> None:
        """Converts by the extension of `file`, with the options of `stiction export`.

        For example: `export("end.png", frame=-1, size="800x600", cut=True, hide=["lid"])`.
        """
        flags = []
        for name, given in options.items():
            flag = "--" + name.replace("_", "-")
            for value in given if isinstance(given, list | tuple) else [given]:
                if value is not None and value is not False:
                    flags.append(flag if value is True else f"{flag}={value}")
        done = subprocess.run(
            [PROGRAM, "export", self.file, Path(file).absolute(), *flags],
            capture_output=True,
            errors="replace",
            check=False,
        )
        if done.returncode != 0:
            message = done.stderr.rpartition("error: ")[2].strip()
            raise (SceneError if done.returncode == 2 else SimulationError)(message)
        for line in done.stderr.splitlines():
            if line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), SceneWarning, stacklevel=2)

    def show(self, *, height: int = 520, max_megabytes: float = 10) -> View:
        """The viewer, for a notebook. Frames are left out to keep within the size."""
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "view.html"
            self.export(page, max_megabytes=max_megabytes)
            return View(page.read_text(encoding="utf-8"), int(height))

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()
