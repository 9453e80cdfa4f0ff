"""A whole run."""

import functools
import json
import os
import warnings
from collections.abc import Callable
from typing import Any

from stiction import _core
from stiction.arguments import wants_cuda
from stiction.errors import SceneWarning, SimulationError
from stiction.scene import Overrides, SceneLike, as_scene

Summary = dict[str, Any]


def run(
    scene: SceneLike,
    recording: str | os.PathLike[str] | None = None,
    *,
    overrides: Overrides | None = None,
    threads: int = 0,
    device: str = "cpu",
    strict: bool = False,
    checkpoint_every: float = 60,
    on_progress: Callable[[int, int], object] | None = None,
) -> Summary:
    """Simulates a scene for its duration, and returns the summary.

    Ctrl-C, or an exception from `on_progress`, stops the run and leaves a sound recording, which
    `resume` continues.

    Args:
        scene: A path, a dict or a `Scene`.
        recording: A file to write, such as "out.stiction". By default there is none.
        overrides: Values by key path, such as `{"solver.tolerance": 1e-6}`.
        threads: Zero uses every core. Results do not depend on it.
        device: "cpu" or "cuda".
        strict: Raise `SimulationError` at the first step that does not converge.
        checkpoint_every: Seconds, by the clock, between the recording's checkpoints.
        on_progress: Called up to 20 times a second with the steps taken and the steps planned.
    """
    warn = functools.partial(warnings.warn, category=SceneWarning, stacklevel=2)
    text = as_scene(scene, overrides)._parsed.run(
        os.fsencode(recording or ""),
        threads,
        wants_cuda(device),
        strict,
        checkpoint_every,
        warn,
        on_progress or (lambda _taken, _planned: None),
    )
    return _checked(text, strict)


def resume(
    recording: str | os.PathLike[str],
    *,
    duration: float | None = None,
    threads: int = 0,
    device: str | None = None,
    strict: bool = False,
    checkpoint_every: float = 60,
    on_progress: Callable[[int, int], object] | None = None,
) -> Summary:
    """Continues a run that was stopped or killed, or extends one, and returns the whole summary.

    It ends with the same bits as a run that went straight through. Other arguments are as in `run`.

    Args:
        duration: Of the whole run, in place of the scene's.
        device: By default, the one that the run last used.
    """
    text = _core.resume(
        os.fsencode(recording),
        duration,
        threads,
        None if device is None else wants_cuda(device),
        strict,
        checkpoint_every,
        functools.partial(warnings.warn, category=SceneWarning, stacklevel=2),
        on_progress or (lambda _taken, _planned: None),
    )
    return _checked(text, strict)


def _checked(text: str, strict: bool) -> Summary:
    summary: Summary = json.loads(text)
    if unconverged := summary["unconverged_steps"]:
        advice = "Raise solver.max_iterations or shorten time_step."
        if strict:
            raise SimulationError(f"the step to {summary['time']:g} s did not converge. {advice}")
        message = f"{unconverged} of {summary['steps']} steps did not converge. {advice}"
        warnings.warn(message, SceneWarning, stacklevel=3)
    return summary
