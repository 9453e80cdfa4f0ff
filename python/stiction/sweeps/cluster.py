"""Jobs on a Dask cluster, whose workers need not share a disk with anyone."""

import hashlib
import warnings
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any

from stiction.errors import SceneError, SceneWarning, SimulationError, import_extra
from stiction.sweeps.jobs import Job, Limits, Outcome, carry_out

distributed = import_extra("distributed")


def run_on_worker(job: Job, limits: Limits, *contents: bytes) -> Outcome:
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    source = replace(job.source, files=dict(zip(job.source.files, contents)))
    return carry_out(replace(job, source=source), limits, lambda: task.state == "cancelled")


class ClusterPool:
    def __init__(self, scheduler: Any) -> None:
        """Takes an address, a Dask cluster or a Dask client."""
        self._own_client = not isinstance(scheduler, distributed.Client)
        try:
            self._client = (
                distributed.Client(scheduler, set_as_default=False)
                if self._own_client
                else scheduler
            )
        except (OSError, TypeError, ValueError) as error:
            raise SceneError(
                f"no Dask scheduler answers at {scheduler}: {error}. Give the address that "
                "`dask scheduler` prints, such as tcp://HOST:8786."
            ) from None
        if not self._client.nthreads():
            message = "the Dask scheduler has no workers yet. The runs will wait for one."
            warnings.warn(message, SceneWarning, stacklevel=4)
        self._files: dict[bytes, Any] = {}

    def slots(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def _shipped(self, content: bytes) -> Any:
        """As a task's result, which the scheduler can make again. Scattered data would be lost
        with the worker that held it."""
        if content not in self._files:
            key = f"stiction-file-{hashlib.sha256(content).hexdigest()}"
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._files[content] = self._client.submit(bytes, content, key=key)
        return self._files[content]

    def _submit(self, job: Job, seconds: float | None) -> Any:
        contents = [self._shipped(content) for content in job.source.files.values()]
        light = replace(job, source=replace(job.source, files=dict.fromkeys(job.source.files, b"")))
        return self._client.submit(run_on_worker, light, Limits(1, seconds), *contents, pure=False)

    def run(
        self, jobs: Sequence[Job], seconds: float | None
    ) -> Generator[tuple[Job, Outcome], None, None]:
        """Yields each job as it ends. Closing the generator stops the others."""
        waiting: dict[Any, Job] = {}
        try:
            waiting.update((self._submit(job, seconds), job) for job in jobs)
            for future in distributed.as_completed(list(waiting), loop=self._client.loop):
                outcome = self._outcome(future)
                yield waiting.pop(future), outcome
        finally:
            for future in waiting:
                future.release()

    def _outcome(self, future: Any) -> Outcome:
        try:
            outcome: Outcome = future.result()
        except distributed.KilledWorker:
            return Outcome(error="each worker that took this run died. It may need more memory.")
        except Exception as error:
            raise SimulationError(
                f"the cluster could not run a job: {error!r}. Check that the scheduler is up, and "
                "that it and its workers can import stiction."
            ) from error
        return outcome

    def close(self) -> None:
        self._files.clear()
        if self._own_client:
            self._client.close()
