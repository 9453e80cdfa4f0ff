"""Whether a structure stands, and the load at which it stops standing."""

import math
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from stiction.errors import SceneError, unknown, warn_caller
from stiction.masonry.solids import axes_of, solids_at
from stiction.recording import Recording
from stiction.results import BodyArrays, Floats, Indices
from stiction.scene import Scene, SceneLike
from stiction.simulation import Simulation
from stiction.sweeps.bisection import Bracket, checked_halving, no_change

FALLEN_TURN = math.radians(45)
FALLEN_DROP = 0.25  # Of the structure's height.
ONSET = 0.02  # Of those two.
RESTING_SPEED = 1e-4  # Heights a second.
STEPS_BETWEEN_LOOKS = 20


@dataclass(frozen=True)
class Verdict:
    stands: bool
    moving: bool
    """Blocks still moved at the end. If it stands, it may yet fall in a longer run."""
    block: str | None
    """The first to fall."""
    time: float
    """When it had fallen, or else the end."""
    frame: int
    """The one to look at: the last, or the last before the fall got under way."""

    def __str__(self) -> str:
        if not self.stands:
            return f'falls: "{self.block}" is down at {self.time:.4g} s'
        return f"stands at {self.time:.4g} s" + (", but is still moving" if self.moving else "")


class Watch:
    """Compares blocks with their start, as seen from each support, since supports may move."""

    def __init__(
        self, start: BodyArrays, types: list[str], heights: list[Floats], blocks: str
    ) -> None:
        rigid = [row for row, kind in enumerate(types) if kind == "rigid"]
        names = start.names
        rows = [row for row in rigid if names[row] == blocks or fnmatchcase(names[row], blocks)]
        if not rows:
            raise unknown("rigid body", blocks, (names[row] for row in rigid))
        self.names = [names[row] for row in rows]
        self._blocks = start.id[rows]
        self._supports = start.id[np.isin(types, ["fixed", "kinematic"])]
        if len(self._supports) == 0:
            raise SceneError("the blocks have nothing to stand on. Add a fixed or kinematic body.")
        self._height = float(np.ptp(np.concatenate([heights[row] for row in rows])))
        self._start = start

    def _motion(self, now: BodyArrays, ids: Indices) -> tuple[Floats, Floats, Floats]:
        """Where those bodies started, where they are, and the matrices of their turns since."""
        before, after = np.searchsorted(self._start.id, ids), np.searchsorted(now.id, ids)
        back = axes_of(self._start.orientation[before]).transpose(0, 2, 1)
        turns = axes_of(now.orientation[after]) @ back
        return self._start.center_of_mass[before], now.center_of_mass[after], turns

    def _supports_in(self, now: BodyArrays) -> Indices:
        """A prop with `until` is taken away."""
        return self._supports[np.isin(self._supports, now.id)]

    def progress(self, now: BodyArrays) -> Floats:
        """For each block: 0 where it started, and 1 or more once it has fallen or is gone."""
        present = np.isin(self._blocks, now.id)
        started, places, turns = self._motion(now, self._blocks[present])
        least = np.full(len(self._blocks), np.inf)
        for origin, place, turn in zip(*self._motion(now, self._supports_in(now))):
            drop = (started - origin)[:, 2] - (places - place) @ turn[:, 2]
            angle = np.arccos(np.clip((np.sum(turns * turn, axis=(1, 2)) - 1) / 2, -1, 1))
            seen = np.maximum(angle / FALLEN_TURN, drop / (FALLEN_DROP * self._height))
            least[present] = np.minimum(least[present], seen)
        return least

    def moving(self, now: BodyArrays) -> bool:
        rows = np.flatnonzero(np.isin(now.id, self._blocks))
        least = np.full(len(rows), np.inf)
        for support in np.searchsorted(now.id, self._supports_in(now)):
            spin = now.angular_velocity[support]
            arms = now.center_of_mass[rows] - now.center_of_mass[support]
            drift = now.velocity[rows] - now.velocity[support] - np.cross(spin, arms)
            least = np.minimum(least, np.linalg.norm(drift, axis=1))
        return bool(np.any(least > RESTING_SPEED * self._height))


def verdict(recording: Recording, *, blocks: str = "*") -> Verdict:
    """Whether the structure stood to the end of a recording.

    It has fallen once a block has turned by 45 degrees, or dropped by a quarter of the structure's
    height, as seen from every fixed and kinematic body.

    Args:
        blocks: A pattern for the names of the rigid bodies that make the structure, as "arch/*".
    """
    solids, times = solids_at(recording, 0), recording.times
    heights = [solid.vertices[:, 2] for solid in solids]
    watch = Watch(recording.bodies(0), [solid.type for solid in solids], heights, blocks)
    moving = watch.moving(recording.bodies(-1))
    onset = 1  # The start has no forces.
    for frame in range(1, len(times)):
        progress = watch.progress(recording.bodies(frame))
        if progress.max() >= 1:
            return Verdict(False, moving, watch.names[progress.argmax()], times[frame], onset)
        if progress.max() < ONSET:
            onset = frame
    return Verdict(True, moving, None, times[-1], len(times) - 1)


@dataclass(frozen=True)
class Trial:
    stands: bool
    doubts: list[str]


def try_scene(scene: Scene, blocks: str) -> Trial:
    """Runs it to its end, or only until it has fallen: rubble is slow, and decides nothing."""
    simulation = Simulation(scene)
    start = simulation.bodies()
    bodies = [simulation.body(name) for name in start.names]
    heights = [np.empty(0) if body.bounds is None else body.bounds[:, 2] for body in bodies]
    watch = Watch(start, [body.type for body in bodies], heights, blocks)
    steps, calm = round(scene.duration / scene.time_step), True
    doubts: list[str] = []
    for taken in range(0, steps, STEPS_BETWEEN_LOOKS):
        converged = simulation.step(min(STEPS_BETWEEN_LOOKS, steps - taken)).converged
        if calm and not converged and not doubts:
            doubts.append("has steps that did not converge before any block had moved far")
        progress = watch.progress(simulation.bodies()).max()
        if progress >= 1:
            return Trial(False, doubts)
        calm = progress < ONSET
    if watch.moving(simulation.bodies()):
        doubts.append("stands but is still moving at the end, so a longer `duration` may fell it")
    return Trial(True, doubts)


def collapse(
    scene: SceneLike,
    key: str,
    low: float,
    high: float,
    *,
    tolerance: float | None = None,
    blocks: str = "*",
) -> Bracket:
    """Bisects for the value of a key at which the `verdict` changes between "stands" and "falls".

    The arguments are those of `stiction.bisect` and `verdict`. It warns if either of the two runs
    that bracket the answer is in doubt.
    """
    halving = checked_halving(low, high, tolerance, integer=False)
    loaded = Scene(scene)
    trials: dict[float, Trial] = {}

    def outcome(value: float) -> str:
        trials[value] = try_scene(Scene(loaded, {key: value}), blocks)
        return "stands" if trials[value].stands else "falls"

    at_low, at_high = outcome(low), outcome(high)
    if at_low == at_high:
        raise no_change(at_low, key, low, high)
    while (middle := halving.middle(low, high)) is not None:
        low, high = (middle, high) if outcome(middle) == at_low else (low, middle)
    warn_caller(
        f"the run with {key} = {value:.6g} {doubt}."
        for value in (low, high)
        for doubt in trials[value].doubts
    )
    return Bracket(low, high, at_low, at_high)
