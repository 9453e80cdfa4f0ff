"""A whole run."""

import functools
import json
import os
import warnings
from collections.abc import Callable
from typing import Any

from stiction.errors import SceneWarning, SimulationError
from stiction.scene import Overrides, SceneLike, as_scene, wants_cuda

Summary = dict[str, Any]


def run(
    scene: SceneLike,
    recording: str | os.PathLike[str] | None = None,
    *,
    overrides: Overrides | None = None,
    threads: int = 0,
    device: str = "cpu",
    strict: bool = False,
    on_progress: Callable[[int, int], object] | None = None,
) -> Summary:
    """Simulates a scene for its duration, and returns the summary.

    Ctrl-C, or an exception from `on_progress`, stops the run and leaves a sound recording.

    Args:
        scene: A path, a dict or a `Scene`.
        recording: A file to write, such as "out.stiction". By default there is none.
        overrides: Values by key path, such as `{"solver.tolerance": 1e-6}`.
        threads: Zero uses every core. Results do not depend on it.
        device: "cpu" or "cuda".
        strict: Raise `SimulationError` at the first step that does not converge.
        on_progress: Called up to 20 times a second with the steps taken and the steps planned.
    """
    warn = functools.partial(warnings.warn, category=SceneWarning, stacklevel=2)
    text = as_scene(scene, overrides)._parsed.run(
        os.fsencode(recording or ""),
        threads,
        wants_cuda(device),
        strict,
        warn,
        on_progress or (lambda _taken, _planned: None),
    )
    summary: Summary = json.loads(text)
    if unconverged := summary["unconverged_steps"]:
        advice = "Raise solver.max_iterations or shorten time_step."
        if strict:
            raise SimulationError(f"the step to {summary['time']:g} s did not converge. {advice}")
        warn(f"{unconverged} of {summary['steps']} steps did not converge. {advice}")
    return summary
