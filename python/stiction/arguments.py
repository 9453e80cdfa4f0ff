"""Checks and conversions of what callers pass."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from stiction.errors import SceneError
from stiction.results import Floats

Names: TypeAlias = str | Iterable[str]


def names_of(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def numbers(name: str, values: ArrayLike, count: int = 3) -> list[float]:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        array = np.empty(())
    if array.shape != (count,):
        raise SceneError(f"`{name}` must be {count} numbers, not {values!r:.80}.")
    listed: list[float] = array.tolist()
    return listed


def point_of(name: str, given: ArrayLike, *, finite: bool = True) -> Floats:
    point = np.array(numbers(name, given))
    if np.isnan(point).any() or (finite and np.isinf(point).any()):
        raise SceneError(f"`{name}` must be 3 finite numbers, not {given!r:.80}.")
    return point


def wants_cuda(device: str) -> bool:
    if device not in ("cpu", "cuda"):
        raise SceneError(f'the device is "cpu" or "cuda", not {device!r}.')
    return device == "cuda"
