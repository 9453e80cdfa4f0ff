"""The value of a scene's key at which an outcome changes."""

import math
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from stiction.errors import SceneError, SimulationError, warn_caller
from stiction.running import Summary
from stiction.scene import SceneLike
from stiction.sweeps.jobs import Outcome
from stiction.sweeps.runner import Runner

MOST_LEVELS_AT_ONCE = 6


@dataclass(frozen=True)
class Bracket:
    """The outcome is `low_outcome` at `low`, and has changed to `high_outcome` by `high`."""

    low: float
    high: float
    low_outcome: Any
    high_outcome: Any

    @property
    def value(self) -> float:
        """Halfway between the two."""
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class Halving:
    tolerance: float
    integer: bool

    def middle(self, low: float, high: float) -> float | None:
        """None once the interval is narrow enough, or has no number inside it."""
        middle = (low + high) // 2 if self.integer else (low + high) / 2
        return middle if high - low > self.tolerance and low < middle < high else None

    def ahead(self, low: float, high: float, levels: int) -> list[float]:
        """Every value that the next so many halvings might try."""
        if levels == 0 or (middle := self.middle(low, high)) is None:
            return []
        return [middle, *self.ahead(low, middle, levels - 1), *self.ahead(middle, high, levels - 1)]


def checked_halving(low: float, high: float, tolerance: float | None, integer: bool) -> Halving:
    if not (math.isfinite(high - low) and low < high):
        raise SceneError(f"`low` must be under `high`, and both finite, not {low} and {high}.")
    if integer and (low != int(low) or high != int(high)):
        raise SceneError(f"with `integer`, the ends must be whole, not {low} and {high}.")
    if tolerance is None:
        tolerance = 1 if integer else (high - low) / 1000
    if not tolerance > 0:
        raise SceneError(f"`tolerance` is {tolerance}, but must be above zero.")
    return Halving(tolerance, integer)


def no_change(outcome: object, key: str, low: float, high: float) -> SceneError:
    return SceneError(
        f"the outcome is {outcome!r} with {key} at both {low} and {high}. Widen the range."
    )


class Trials:
    """Runs values ahead of need. Only those that the halving comes to are judged."""

    def __init__(self, runner: Runner, key: str, judge: Callable[[Summary], Any]) -> None:
        self._runner, self._key, self._judge = runner, key, judge
        self.outcomes: dict[float, Outcome] = {}
        self.unconverged = 0

    def run(self, values: list[float]) -> None:
        with closing(self._runner.outcomes([{self._key: value} for value in values])) as ended:
            self.outcomes.update((values[index], outcome) for index, outcome in ended)

    def judge(self, value: float) -> Any:
        outcome = self.outcomes[value]
        if outcome.summary is None:
            kind = SceneError if outcome.refused else SimulationError
            raise kind(f"the run with {self._key} = {value!r} failed: {outcome.error}")
        self.unconverged += outcome.summary["unconverged_steps"] > 0
        return self._judge(outcome.summary)


def bisect(
    scene: SceneLike,
    key: str,
    low: float,
    high: float,
    outcome: Callable[[Summary], Any],
    *,
    tolerance: float | None = None,
    integer: bool = False,
    scheduler: Any = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
) -> Bracket:
    """Narrows down the value of a key at which an outcome stops being what it is at `low`.

    Spare workers try later halvings ahead of time, which never changes the answer.

    Args:
        scene: A path, a dict or a `Scene`.
        key: The path of a number in the scene, such as "materials.wood.friction".
        low: One end.
        high: The other, which is larger and has another outcome.
        outcome: From a run's summary to something that `==` compares, such as whether a wall fell.
        tolerance: The width to stop at. By default a thousandth of the first, or 1 for integers.
        integer: Try whole numbers only, as for a count.
        scheduler: As for `sweep`, like `workers`, `journal` and `timeout`.
    """
    halving = checked_halving(low, high, tolerance, integer)
    low, high = (int(low), int(high)) if integer else (float(low), float(high))
    with closing(Runner(scene, scheduler, workers, journal, timeout)) as runner:
        trials = Trials(runner, key, outcome)
        trials.run([low, high])
        at_low, at_high = trials.judge(low), trials.judge(high)
        if at_low == at_high:
            raise no_change(at_low, key, low, high)
        while (middle := halving.middle(low, high)) is not None:
            if middle not in trials.outcomes:
                levels = min(int(math.log2(runner.pool.slots() + 1)), MOST_LEVELS_AT_ONCE)
                trials.run(halving.ahead(low, high, levels))
            if (found := trials.judge(middle)) == at_low:
                low = middle
            else:
                high, at_high = middle, found
    doubt = f"{trials.unconverged} of the runs that were judged have steps that did not converge."
    warn_caller(runner.warnings() + ([doubt] if trials.unconverged else []))
    return Bracket(low, high, at_low, at_high)
