"""Jobs on this machine. A run releases the GIL, so threads fill the cores."""

import os
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from stiction.sweeps.jobs import Job, Limits, Outcome, carry_out


class LocalPool:
    def __init__(self, workers: int | None) -> None:
        self._cores = workers or len(os.sched_getaffinity(0))

    def slots(self) -> int:
        return self._cores

    def run(
        self, jobs: Sequence[Job], seconds: float | None
    ) -> Generator[tuple[Job, Outcome], None, None]:
        """Yields each job as it ends. Closing the generator stops the others."""
        limits = Limits(max(1, self._cores // len(jobs)), seconds)
        stopped = threading.Event()
        pool = ThreadPoolExecutor(self._cores, "stiction-sweep")
        try:
            futures = {pool.submit(carry_out, job, limits, stopped.is_set): job for job in jobs}
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)

    def close(self) -> None:
        """Threads last only as long as their jobs."""
