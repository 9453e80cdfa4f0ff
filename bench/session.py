"""What every row of the benchmark shares: its options, and running and timing programs."""

import os
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

ROOT = Path(__file__).resolve().parents[1]
SCENES = ROOT / "bench/scenes"
LONG_ROUND_SECONDS = 60


class NotRunError(Exception):
    """Something that a row needs is missing."""


class FailedError(Exception):
    """A program ended with an error."""


class TooSlowError(FailedError):
    """A program was stopped at its limit of CPU time."""


@dataclass(frozen=True)
class Session:
    program: Path
    folder: Path  # For drivers, recordings and results.
    data: Path | None = None
    rounds: int = 3
    all_peers: bool = False


@dataclass(frozen=True)
class Process:
    output: str
    cpu_seconds: float
    peak_bytes: int
    system_seconds: float = 0  # The kernel's part of `cpu_seconds`.


class Timed(Protocol):
    @property
    def seconds(self) -> float: ...


Run = TypeVar("Run", bound=Timed)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def execute(
    command: Sequence[object],
    *,
    text: str = "",
    environment: Mapping[str, str] | None = None,
    cpu_limit: int | None = None,
) -> Process:
    """Runs a command with `text` as its input. Past `cpu_limit` seconds it is stopped."""
    words = [str(word) for word in command]
    with (
        tempfile.TemporaryFile("w+") as given,
        tempfile.TemporaryFile("w+", errors="replace") as output,
        tempfile.TemporaryFile("w+", errors="replace") as errors,
    ):
        given.write(text)
        given.seek(0)
        variables = {**os.environ, **(environment or {})}
        try:
            child = subprocess.Popen(
                words, stdin=given, stdout=output, stderr=errors, env=variables
            )
        except FileNotFoundError as error:
            raise NotRunError(f"{words[0]} is missing") from error
        if cpu_limit is not None:
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (cpu_limit, cpu_limit))
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if cpu_limit is not None and child.returncode == -signal.SIGKILL:
            raise TooSlowError(f"stopped after {cpu_limit} s")
        if child.returncode != 0:
            last_words = (errors.read() or output.read())[-2000:].strip()
            raise FailedError(f"{words[0]} ended with status {child.returncode}: {last_words}")
        seconds = usage.ru_utime + usage.ru_stime
        return Process(output.read(), seconds, usage.ru_maxrss * 1024, usage.ru_stime)


def alternate(session: Session, contenders: Mapping[str, Callable[[], Run]]) -> dict[str, Run]:
    """Runs the contenders in turn, round after round, and returns the median run of each.

    A round that takes over a minute is not repeated.
    """
    runs: dict[str, list[Run]] = {name: [] for name in contenders}
    for _ in range(session.rounds):
        start = time.monotonic()
        for name, contender in contenders.items():
            runs[name].append(contender())
            note(f"  {name}: {runs[name][-1].seconds:.4g} s")
        if time.monotonic() - start > LONG_ROUND_SECONDS:
            break
    return {name: median_run(repeats) for name, repeats in runs.items()}


def median_run(runs: Sequence[Run]) -> Run:
    middle = statistics.median_high(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == middle)
