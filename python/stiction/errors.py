"""What the package raises and warns."""

import difflib
import importlib.util
import warnings
from collections.abc import Iterable
from typing import Any


class SceneError(ValueError):
    """A scene, a file or an argument is wrong. Nothing was changed."""


class SimulationError(RuntimeError):
    """The input was valid, but a step or a write could not finish."""


class SceneWarning(UserWarning):
    """A repair, a suspicious unit, an overlap at the start, or steps that did not converge."""


def warn_caller(messages: Iterable[str]) -> None:
    """Warns at the line that called the function which calls this one."""
    for message in messages:
        warnings.warn(message, SceneWarning, stacklevel=3)


def unknown(what: str, name: object, known: Iterable[str]) -> SceneError:
    """The error for a name that is not among the known ones."""
    names = list(known)
    if near := difflib.get_close_matches(str(name), names, 1):
        hint = f'Did you mean "{near[0]}"?'
    elif names:
        hint = f"Choose from {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
    else:
        hint = "There are none."
    return SceneError(f'there is no {what} "{name}". {hint}')


def require_extra(module: str, requirement: str | None = None) -> None:
    """Says how to install an optional package, if it is missing."""
    if importlib.util.find_spec(module) is None:
        message = f"this needs {module}, which is missing. Run: pip install {requirement or module}"
        raise ModuleNotFoundError(message, name=module)


def import_extra(module: str) -> Any:
    require_extra(module)
    return importlib.import_module(module)
