"""The time of a step on a GPU, for a million tetrahedra and for a million grains."""

import json
import os
from pathlib import Path

from bench.report import Detail, Row
from bench.session import SCENES, FailedError, NotRunError, Session, execute

FLAGS = ["--device", "cuda"]


def require_gpu(session: Session) -> None:
    """Raises NotRunError with the program's reason, unless it can step grains on a GPU."""
    if os.environ.get("STICTION_BACKEND", "") not in ("", "cuda"):
        raise NotRunError("STICTION_BACKEND puts the CPU in the GPU's place")
    trial = [session.program, "run", SCENES / "pile.yaml", "-o", os.devnull, "--set", "duration=0"]
    execute(trial)
    try:
        execute([*trial, *FLAGS])
    except FailedError as error:
        raise NotRunError(str(error).partition(": ")[2]) from error


def time_steps(name: str, scene: Path, session: Session) -> Row:
    """Loading the scene is left out. There is no baseline, and so no ratio."""
    require_gpu(session)
    command = [session.program, "run", scene, "-o", os.devnull, "--summary", "-", *FLAGS]
    summary = json.loads(execute(command).output)
    seconds = summary["seconds"]["collision"] + summary["seconds"]["solve"]
    steps = summary["steps"]
    result = (
        f"{summary['iterations'] / steps:.3g} iterations a step,"
        f" {summary['unconverged_steps']} of {steps} steps unconverged"
    )
    details = [Detail("stiction", "defaults", seconds, result)]
    return Row(name, ours=seconds / steps, unit="s a step", details=details)


def tetrahedra(session: Session) -> Row:
    return time_steps("cuda_tetrahedra", SCENES / "million_tetrahedra.yaml", session)


def grains(session: Session) -> Row:
    return time_steps("cuda_grains", SCENES / "million.yaml", session)
