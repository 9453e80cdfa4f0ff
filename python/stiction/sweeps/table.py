"""A grid or a list of overrides, run to one table."""

import itertools
import math
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np

from stiction.errors import SceneError, warn_caller
from stiction.running import Summary
from stiction.scene import Overrides, SceneLike, Yaml
from stiction.sweeps.jobs import Outcome
from stiction.sweeps.measures import Measure, measurer
from stiction.sweeps.runner import Runner

if TYPE_CHECKING:
    import pandas

Variation = Mapping[str, Iterable[Any]] | Iterable[Overrides]

MOST_RUNS = 1_000_000


def check_count(runs: int, source: str) -> None:
    if runs > MOST_RUNS:
        raise SceneError(f"{source}: a sweep has at most {MOST_RUNS:,} runs. Use fewer values.")


def bounded(values: Iterable[Any], source: str) -> list[Any]:
    """An iterator may have no end."""
    listed = list(itertools.islice(values, MOST_RUNS + 1))
    check_count(len(listed), source)
    return listed


def list_cases(variants: Variation) -> list[Overrides]:
    cases: list[Overrides]
    if isinstance(variants, Mapping):
        for key, values in variants.items():
            if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
                raise SceneError(f'"{key}" needs a list of values, such as [{values!r:.60}].')
        axes = [bounded(values, f'"{key}"') for key, values in variants.items()]
        check_count(math.prod(map(len, axes)), "the grid")
        cases = [dict(zip(variants, values)) for values in itertools.product(*axes)]
    else:
        cases = bounded(variants, "the list") if isinstance(variants, Iterable) else [variants]
    if not cases or not all(isinstance(case, Mapping) for case in cases):
        raise SceneError(
            "give a grid, such as {key: [1, 2]}, or a list of overrides, such as [{key: 1}]. "
            "Neither may be empty."
        )
    return cases


def as_cell(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return str(value) if isinstance(value, Yaml) else value


def result_cells(outcome: Outcome, measure: Callable[[Summary], dict[str, Any]]) -> dict[str, Any]:
    if outcome.summary is None:
        return {"error": outcome.error}
    cells = {"error": None, "unconverged_steps": outcome.summary["unconverged_steps"]}
    try:
        return cells | measure(outcome.summary)
    except Exception as error:  # A body that a sink took in one variant must not lose the others.
        reason = str(error) if isinstance(error, SceneError) else repr(error)
        return cells | {"error": f"the run finished, but could not be measured: {reason}"}


def make_table(cases: list[Overrides], results: list[dict[str, Any]]) -> "pandas.DataFrame":
    import pandas  # Slow to import, and only sweeps need it.

    keys = list(dict.fromkeys(key for case in cases for key in case))
    names = list(dict.fromkeys(name for cells in results for name in cells))
    columns = {key: [as_cell(case.get(key)) for case in cases] for key in keys}
    for name in names:
        # Such as bodies.brick.velocity[0], which is both a start and a result.
        columns[f"final.{name}" if name in keys else name] = [cells.get(name) for cells in results]
    return pandas.DataFrame(columns)


def sweep(
    scene: SceneLike,
    variants: Variation,
    measure: Measure = None,
    *,
    scheduler: Any = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> "pandas.DataFrame":
    """Runs variants of a scene, and returns a table with a row for each, in their order.

    The columns are the overrides, `error`, `unconverged_steps` and what was measured. A run that
    fails has its message in `error`, and costs no other run. If every variant is wrong, as with a
    misspelt key, `SceneError` is raised.

    Args:
        scene: A path, a dict or a `Scene`.
        variants: A grid, as a dict from key paths to lists of values, where the last key changes
            fastest. Or a list of dicts of overrides.
        measure: Paths into the summary, or a function from the summary to a value or a dict of
            values. By default all of it but the timings and the copies of bodies.
        scheduler: The address of a Dask scheduler, or a Dask client or cluster. By default the
            runs share this machine's cores.
        workers: How many of this machine's cores to use. By default all.
        journal: A file that keeps each finished run. With the same file, a sweep skips them.
        timeout: Seconds by the clock, after which a run fails.
        on_progress: Called with the rows that are done and their total, as each one ends.
    """
    cases = list_cases(variants)
    measured = measurer(measure)
    results: dict[int, dict[str, Any]] = {}
    refusals: dict[int, str | None] = {}
    with (
        closing(Runner(scene, scheduler, workers, journal, timeout)) as runner,
        closing(runner.outcomes(cases)) as outcomes,
    ):
        for index, outcome in outcomes:
            if outcome.refused:
                refusals[index] = outcome.error
            results[index] = result_cells(outcome, measured)
            if on_progress:
                on_progress(len(results), len(cases))
    if len(refusals) == len(cases):
        raise SceneError(refusals[0])
    rows = [results[index] for index in range(len(cases))]
    notes = runner.warnings()
    if errors := [row["error"] for row in rows if row["error"]]:
        notes.append(f"{len(errors)} of {len(rows)} runs failed. The first: {errors[0]}")
    if unconverged := sum(1 for row in rows if row.get("unconverged_steps")):
        notes.append(f"{unconverged} of {len(rows)} runs have steps that did not converge.")
    table = make_table(cases, rows)
    warn_caller(notes)
    return table
