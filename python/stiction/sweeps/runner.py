"""What `sweep` and `bisect` share: from overrides to outcomes, by way of a journal and a pool."""

import os
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cached_property
from typing import Any, Protocol

from stiction.errors import SceneError
from stiction.scene import Overrides, SceneLike
from stiction.sweeps.jobs import Job, Outcome, Variants
from stiction.sweeps.journal import Journal
from stiction.sweeps.local import LocalPool

MOST_WARNINGS = 10


class Pool(Protocol):
    def slots(self) -> int: ...
    def run(
        self, jobs: Sequence[Job], seconds: float | None
    ) -> Generator[tuple[Job, Outcome], None, None]: ...
    def close(self) -> None: ...


class Runner:
    def __init__(
        self,
        scene: SceneLike,
        scheduler: Any,
        workers: int | None,
        journal: str | os.PathLike[str] | None,
        timeout: float | None,
    ) -> None:
        if workers is not None and scheduler is not None:
            raise SceneError("give `workers` or `scheduler`, not both: a cluster has its own.")
        if workers is not None and not 1 <= workers <= 1024:
            raise SceneError(f"`workers` is {workers}, but must be from 1 to 1024.")
        if timeout is not None and not timeout > 0:
            raise SceneError(f"`timeout` is {timeout}, but must be above zero.")
        self._scheduler, self._workers, self._timeout = scheduler, workers, timeout
        self._variants = Variants(scene)
        self._journal = Journal(journal)
        self._warnings: dict[str, None] = {}

    @cached_property
    def pool(self) -> Pool:
        if self._scheduler is None:
            return LocalPool(self._workers)
        from stiction.sweeps.cluster import ClusterPool  # Dask is optional, and slow to import.

        return ClusterPool(self._scheduler)

    def outcomes(self, cases: Sequence[Overrides]) -> Generator[tuple[int, Outcome], None, None]:
        """Yields each case's index and outcome, as they come. Equal cases run once."""
        jobs: dict[str, Job] = {}
        places: dict[str, list[int]] = {}
        for index, case in enumerate(cases):
            job = self._variants.job(case)
            if isinstance(job, Outcome):
                yield index, job
            elif kept := self._journal.find(job.key):
                yield index, self._noted(kept)
            else:
                jobs[job.key] = job
                places.setdefault(job.key, []).append(index)
        if not jobs:
            return
        with closing(self.pool.run(list(jobs.values()), self._timeout)) as ended:
            for job, outcome in ended:
                self._journal.keep(job.key, outcome)
                for index in places[job.key]:
                    yield index, self._noted(outcome)

    def _noted(self, outcome: Outcome) -> Outcome:
        self._warnings.update(dict.fromkeys(outcome.warnings))
        return outcome

    def warnings(self) -> list[str]:
        """Those of the runs so far, each once."""
        listed = list(self._warnings)
        more = len(listed) - MOST_WARNINGS
        return listed[:MOST_WARNINGS] + ([f"{more} more warnings."] if more > 0 else [])

    def close(self) -> None:
        self._journal.close()
        if "pool" in vars(self):
            self.pool.close()
