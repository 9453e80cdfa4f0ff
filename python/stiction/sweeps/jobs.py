"""One run of a sweep: all that a worker needs, and what it sends back."""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from stiction import _core
from stiction.errors import SceneError, SimulationError
from stiction.running import Summary
from stiction.scene import Overrides, SceneLike, Source, open_scene


@dataclass(frozen=True)
class Job:
    source: Source
    """It has no folder, so no file is opened."""
    assignments: list[str]
    key: str
    """Changes with all that can change the result, and not with where the files are."""
    version: str = _core.version


@dataclass(frozen=True)
class Outcome:
    summary: Summary | None = None
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    refused: bool = False
    """The error is in the input."""


@dataclass(frozen=True)
class Limits:
    threads: int
    seconds: float | None


def may_name_a_file(assignment: str) -> bool:
    """False for a number, or for lists of them."""
    value = assignment.partition("=")[2]
    try:
        json.loads(value)
    except ValueError:
        return True
    return '"' in value


class Variants:
    """Makes jobs from a scene. Each file is read once, however many jobs name it."""

    def __init__(self, scene: SceneLike) -> None:
        self._source, self._assignments = open_scene(scene)
        self._gathered: dict[tuple[str, ...], tuple[Source, str]] = {}
        self._contents: dict[bytes, bytes] = {}

    def job(self, overrides: Overrides) -> Job | Outcome:
        """An outcome if the variant is refused before it can run."""
        source = self._source.copy()
        try:
            assignments = self._assignments + source.assignments(overrides)
            # Variants that differ only in numbers name the same files.
            form = tuple(a if may_name_a_file(a) else a.partition("=")[0] for a in assignments)
            if form not in self._gathered:
                _core.parse(source, assignments)
                self._gathered[form] = self._sealed(source)
        except SceneError as error:
            return Outcome(error=str(error), refused=True)
        source, digest = self._gathered[form]
        key = hashlib.sha256(json.dumps([_core.version, digest, assignments]).encode())
        return Job(source, assignments, key.hexdigest())

    def _sealed(self, source: Source) -> tuple[Source, str]:
        files = {}
        digest = hashlib.sha256(source.text)
        names = {path: name for name, path in source.paths.items()}
        for path in sorted(source.files, key=lambda path: names.get(path, path)):
            own = hashlib.sha256(source.files[path]).digest()
            files[path] = self._contents.setdefault(own, source.files[path])
            digest.update(own)
        return replace(source, folder=None, files=files), digest.hexdigest()


def carry_out(job: Job, limits: Limits, cancelled: Callable[[], bool]) -> Outcome:
    """Runs wherever the job has been sent. A failure of the run is an outcome like any other."""
    if job.version != _core.version:
        return Outcome(error=f"this worker has stiction {_core.version}. Install {job.version}.")
    start = time.monotonic()
    warnings: list[str] = []

    def watch(taken: int, planned: int) -> None:
        if cancelled():
            raise SimulationError("the sweep was stopped.")
        if limits.seconds is not None and time.monotonic() - start > limits.seconds:
            raise SimulationError(
                f"timed out after {limits.seconds:g} s, at step {taken} of {planned}."
            )

    try:
        scene = _core.parse(job.source, job.assignments)
        text = scene.run(b"", limits.threads, False, False, 0, warnings.append, watch)
    except (SceneError, SimulationError) as error:
        return Outcome(error=str(error), warnings=warnings, refused=isinstance(error, SceneError))
    except MemoryError:
        return Outcome(error="out of memory. Use fewer bodies, or fewer workers on a machine.")
    return Outcome(json.loads(text), warnings=warnings)
