"""Where grains go: through a plane, into a jam, into a sink or astray."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stiction.arguments import Names, point_of
from stiction.errors import SceneError, SceneWarning
from stiction.granular.grains import Frame, Grains, box_of
from stiction.recording import Recording
from stiction.results import Floats

GRAVITY = 9.81
# In units of sqrt(diameter / gravity). Twenty grains or more leave a flowing outlet in each.
PATIENCE = 5


@dataclass(frozen=True, eq=False)
class Flow:
    time: Floats
    """Of each frame."""
    mass: Floats
    """kg that have crossed by then, less what came back."""

    def rate(self, start: float = 0, end: float = np.inf) -> float:
        """kg/s: the slope of the straight line that fits the frames between those times."""
        rounding = 1e-9 * self.time[-1]
        rows = (self.time >= start - rounding) & (self.time <= end + rounding)
        if rows.sum() < 2:
            raise SceneError(
                f"a rate needs two frames from {start:g} s to {end:g} s. The recording has "
                f"{len(self.time)} in all, up to {self.time[-1]:g} s."
            )
        time = self.time[rows] - self.time[rows].mean()
        return float(time @ self.mass[rows] / (time @ time))


@dataclass(frozen=True)
class Jam:
    time: float
    """s: when the last grain passed."""
    cleared: float | None
    """s: when the next one did, if any."""
    mass: float
    """kg that were left above the outlet's level."""


@dataclass(frozen=True)
class Census:
    """Counts of grains."""

    initial: int
    emitted: int
    present: int
    sunk: int
    escaped: list[str]
    """The names of those, present or sunk, that some frame shows where they do not belong."""

    @property
    def missing(self) -> int:
        """Zero if every grain is accounted for."""
        return self.initial + self.emitted - self.present - self.sunk


def sunk_count(recording: Recording, frame: int) -> int:
    return sum(sink.count for sink in recording.sinks(frame).values())


def next_places(before: Frame, after: Frame, span: float, grains: Grains) -> Floats:
    """Where the grains of one frame are in the next. One that is gone is put in the sink that lies
    nearest to where it was heading. One that has crossed a periodic side is put beyond it."""
    places = before.position + before.velocity * span
    stays = np.isin(before.id, after.id, assume_unique=True)
    rows = np.searchsorted(after.id, before.id[stays])
    surprise = after.position[rows] - places[stays]
    surprise -= (after.velocity[rows] - before.velocity[stays]) * span / 2
    laps = np.round(surprise / np.where(grains.period > 0, grains.period, np.inf))
    places[stays] = after.position[rows] - laps * grains.period
    if not stays.all():
        if len(grains.sink_boxes) == 0:
            file = grains.recording.file
            raise SceneError(f"{file} does not say where its sinks are. Run the scene again.")
        heading = places[~stays, None]
        inside = np.clip(heading, grains.sink_boxes[:, 0], grains.sink_boxes[:, 1])
        nearest = np.linalg.norm(inside - heading, axis=2).argmin(axis=1)
        places[~stays] = inside[np.arange(len(nearest)), nearest]
    return places


def mass_flow(
    recording: Recording,
    point: ArrayLike,
    normal: ArrayLike = (0, 0, -1),
    *,
    grains: Names | None = None,
) -> Flow:
    """The mass of the grains whose centres cross a plane, in the direction of its normal.

    A grain that a sink takes counts as having gone there. One from an emitter counts from the first
    frame that shows it. Between periodic sides the plane repeats, and each lap counts.
    """
    origin, direction = point_of("point", point), point_of("normal", normal)
    if not direction.any():
        raise SceneError("`normal` is a direction, so it cannot be zero.")
    source, times = Grains(recording, grains), recording.times
    spacing = float(np.abs(direction) @ source.period)
    if spacing > 0 and np.count_nonzero(direction) > 1:
        raise SceneError("`normal` must lie along one periodic axis, or across them all.")

    def planes_behind(points: Floats) -> Floats:
        ahead = (points - origin) @ direction
        return np.floor(ahead / spacing) if spacing > 0 else np.heaviside(ahead, 1)

    crossed = np.zeros(len(times))
    before, gone = source.frame(0), 0
    for frame in range(1, len(times)):
        after = source.frame(frame)
        places = next_places(before, after, times[frame] - times[frame - 1], source)
        crossed[frame] = before.mass @ (planes_behind(places) - planes_behind(before.position))
        gone += int(np.sum(~np.isin(before.id, after.id, assume_unique=True)))
        before = after
    unseen = sunk_count(recording, len(times) - 1) - gone
    if unseen > 0 and set(source.entries) >= set(source.rigid):
        message = f"{unseen} grains came and went between two frames. Raise `frame_rate`."
        warnings.warn(message, SceneWarning, stacklevel=2)
    return Flow(times, np.cumsum(crossed))


def jam(
    recording: Recording,
    outlet: ArrayLike,
    diameter: float,
    *,
    start: float = 0,
    wait: float | None = None,
    grains: Names | None = None,
) -> Jam | None:
    """The first pause in the flow while grains lie over a level outlet, or None.

    Args:
        outlet: Its centre.
        diameter: Its width. What stays on the floor around it is no jam.
        start: s: when it opens.
        wait: s: the least pause. By default five times sqrt(diameter / 9.81).
    """
    center = point_of("outlet", outlet)
    if not diameter > 0 or (wait is not None and not wait > 0):
        raise SceneError("`diameter` and `wait` must be above zero.")
    least = PATIENCE * float(np.sqrt(diameter / GRAVITY)) if wait is None else wait
    flow, source = mass_flow(recording, center, grains=grains), Grains(recording, grains)
    if not flow.time[-1] - start >= least:
        raise SceneError(
            f"a jam takes {least:.3g} s to tell, but the recording ends at {flow.time[-1]:g} s."
        )
    first = int(np.searchsorted(flow.time, start * (1 - 1e-9)))
    # A grain that rocks across the plane is no flow.
    passages = 1 + np.flatnonzero(np.diff(np.maximum.accumulate(flow.mass)) > 0)
    marks = [first, *passages[passages > first].tolist(), len(flow.time)]
    for last, following in pairwise(marks):
        if flow.time[following - 1] - flow.time[last] < least:
            continue
        held = [source.frame(frame) for frame in (last, following - 1)]
        # Only the same grains at both ends of the pause: a feed may just have been slow.
        over = [
            one.id[(arm[:, 2] > 0) & (np.hypot(arm[:, 0], arm[:, 1]) < diameter / 2)]
            for one, arm in ((one, one.position - center) for one in held)
        ]
        if np.isin(over[0], over[1]).any():
            cleared = float(flow.time[following]) if following < len(flow.time) else None
            above = held[1].mass[held[1].position[:, 2] > center[2]].sum()
            return Jam(float(flow.time[last]), cleared, float(above))
    return None


def census(
    recording: Recording,
    within: tuple[ArrayLike, ArrayLike] | Callable[[Floats], NDArray[np.bool_]] | None = None,
) -> Census:
    """Counts every rigid body, from the first frame to the last.

    Args:
        within: Where their centres belong: the low and the high corner of a box, or a function from
            an (n, 3) array to a flag for each row. By default anywhere.
    """
    box = None if within is None or callable(within) else box_of(*within, finite=False)
    rigid = Grains(recording, recording.bodies(0).entry_names).rigid
    last = len(recording) - 1
    escaped: dict[int, str] = {}
    first = bodies = recording.bodies(0)
    highest = first_highest = int(first.id.max()) if len(first) else -1
    for frame in range(last + 1):
        bodies = recording.bodies(frame)
        highest = max(highest, int(bodies.id.max())) if len(bodies) else highest
        rows = np.flatnonzero(np.isin(bodies.entry, rigid))
        points = bodies.center_of_mass[rows]
        if callable(within):
            rows = rows[~np.asarray(within(points), dtype=bool)]
        elif box is not None:
            rows = rows[((points < box[0]) | (points > box[1])).any(axis=1)]
        else:
            continue
        for row in rows[~np.isin(bodies.id[rows], list(escaped))]:
            escaped[int(bodies.id[row])] = bodies.names[row]
    initial, present = (int(np.isin(one.entry, rigid).sum()) for one in (first, bodies))
    # Ids run on without a gap, so they count even the grains that no frame shows.
    emitted = highest - first_highest
    return Census(initial, emitted, present, sunk_count(recording, last), list(escaped.values()))
