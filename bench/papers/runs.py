"""One run of a scene in a process of its own, so that its time and peak memory are its alone."""

import multiprocessing
import re
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import stiction

Keys = dict[str, Any]


@dataclass(frozen=True)
class Run:
    file: Path
    summary: Keys
    cpu_seconds: float  # Of loading, stepping and recording.
    peak_bytes: int  # Beyond what Python holds before the scene is read.
    crossings: list[str] | None  # What `verify` found, if it was asked.

    @property
    def recording(self) -> stiction.Recording:
        return stiction.Recording(self.file)

    @property
    def steps(self) -> int:
        return int(self.summary["steps"])

    @property
    def iterations_a_step(self) -> float:
        return float(self.summary["iterations"] / self.steps)


def resident_bytes(field: str) -> int:
    found = re.search(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return 1024 * int(found[1]) if found else 0


def measure(scene: Keys, file: Path, threads: int, verify: bool) -> Run:
    warnings.filterwarnings("ignore", ".*steps did not converge")  # The tables count them.
    held, started = resident_bytes("VmRSS"), time.process_time()
    summary = dict(stiction.run(scene, file, threads=threads))
    seconds, peak = time.process_time() - started, resident_bytes("VmHWM") - held
    found = stiction.Recording(file).verify().crossings if verify else None
    crossings = None if found is None else [crossing.description for crossing in found]
    return Run(file, summary, seconds, peak, crossings)


def run_apart(scene: Keys, file: Path, threads: int, verify: bool) -> Run:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, scene, file, threads, verify).result()
