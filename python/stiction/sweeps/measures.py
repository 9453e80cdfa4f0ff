"""From a run's summary to the cells of its row."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from stiction.arguments import Names, names_of
from stiction.errors import SceneError, unknown
from stiction.running import Summary

Measure: TypeAlias = Names | Callable[[Summary], Any] | None
COPY = re.compile(r".*\[\d+\]")


def flattened(value: Any, path: str) -> dict[str, Any]:
    """Each number or text inside the value, under a path such as "bodies.brick.velocity[0]"."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        parts = [(f"{path}.{key}" if path else str(key), item) for key, item in value.items()]
    elif isinstance(value, list | tuple):
        parts = [(f"{path}[{index}]", item) for index, item in enumerate(value)]
    else:
        return {path: value}
    return {key: cell for part, item in parts for key, cell in flattened(item, part).items()}


def look_up(summary: Summary, path: str) -> Any:
    """A name on the way may itself hold dots and brackets, so the longest that fits is taken."""
    value: Any = summary
    rest = path
    while rest:
        if isinstance(value, dict):
            rest = rest.removeprefix(".")
            fits = [k for k in value if rest == k or rest.startswith((f"{k}.", f"{k}["))]
            if not fits:
                raise SceneError(f"{path}: {unknown('entry', rest.split('.')[0], value)}")
            key = max(fits, key=len)
            value, rest = value[key], rest[len(key) :]
        elif isinstance(value, list) and (index := re.match(r"\[(\d+)\]", rest)):
            if int(index[1]) >= len(value):
                raise SceneError(f"{path}: that list has {len(value)} items, counted from 0.")
            value, rest = value[int(index[1])], rest[index.end() :]
        else:
            raise SceneError(f'{path}: the summary has no "{rest}" there.')
    return value


def default_cells(summary: Summary) -> dict[str, Any]:
    """Leaves out the timings, which differ from run to run, and copies, which can be many."""
    bodies = {name: body for name, body in summary["bodies"].items() if not COPY.fullmatch(name)}
    kept = {key: value for key, value in summary.items() if key != "seconds"}
    return flattened(kept | {"bodies": bodies}, "")


def measurer(measure: Measure) -> Callable[[Summary], dict[str, Any]]:
    if measure is None:
        return default_cells
    if callable(measure):
        function = measure

        def from_function(summary: Summary) -> dict[str, Any]:
            value = function(summary)
            return flattened(value, "" if isinstance(value, Mapping) else "value")

        return from_function
    paths = names_of(measure)
    return lambda summary: flattened({path: look_up(summary, path) for path in paths}, "")
