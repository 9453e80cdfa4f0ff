"""Runs all that needs a GPU, from build/cuda and within ten minutes.

A stage that fails or runs out of time does not stop the later ones.
"""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass

from scripts.includes import ROOT

BUILD = ROOT / "build/cuda"
RESULTS = ROOT / "build/gpu-check"
TOTAL_SECONDS = 590


@dataclass(frozen=True)
class Stage:
    name: str
    command: list[str]
    seconds: float


def tests(layer: str, names: str = "*") -> list[str]:
    return [str(BUILD / f"tests/test_{layer}"), f"--gtest_filter={names}/cuda", "--gtest_brief=1"]


def sanitized(tool: str, layer: str, names: str = "*") -> Stage:
    # One test runs out of memory on purpose, and every call's status is checked anyway.
    flags = ["--tool", tool, "--error-exitcode", "1", "--report-api-errors", "no"]
    return Stage(f"{tool} of {layer}", ["compute-sanitizer", *flags, *tests(layer, names)], 60)


def benchmark(row: str, seconds: float) -> Stage:
    flags = ["--program", str(BUILD / "stiction"), "--output", str(RESULTS / row)]
    return Stage(row, [sys.executable, "-m", "bench", row, *flags], seconds)


STAGES = [
    *(Stage(f"tests of {layer}", tests(layer), 60) for layer in ("exec", "linalg", "simulation")),
    # Only reductions use shared memory, and only they and the block product synchronise.
    sanitized("racecheck", "exec"),
    sanitized("synccheck", "linalg"),
    sanitized("memcheck", "exec"),
    sanitized("memcheck", "simulation", "*Bits*"),
    benchmark("cuda_grains", 60),
    benchmark("cuda_tetrahedra", 120),
    benchmark("cuda_rods", TOTAL_SECONDS),
]


def run(stage: Stage, deadline: float) -> str:
    seconds = min(stage.seconds, deadline - time.monotonic())
    if shutil.which(stage.command[0]) is None:
        return f"FAILED: {stage.command[0]} is missing"
    if seconds < 1:
        return "FAILED: no time was left"
    environment = {**os.environ, "STICTION_REQUIRE_GPU": "1", "STICTION_BACKEND": "cuda"}
    # `timeout` also ends the programs that a stage has started.
    command = ["timeout", "--kill-after=2", f"{seconds:.0f}", *stage.command]
    status = subprocess.run(command, cwd=ROOT, env=environment).returncode
    if status in (124, 137):
        return f"FAILED: stopped after {seconds:.0f} s"
    return "passed" if status == 0 else f"FAILED with status {status}"


def main() -> int:
    deadline = time.monotonic() + TOTAL_SECONDS
    if not (BUILD / "stiction").exists():
        sys.exit("build/cuda/stiction is missing. Run `make gpu-check`, which builds it.")
    trial = ["run", "bench/scenes/pile.yaml", "--set", "duration=0.01", "-o", os.devnull]
    probe = Stage("a step", [str(BUILD / "stiction"), *trial, "--device", "cuda"], 60)
    if run(probe, deadline) != "passed":
        sys.exit("Nothing was checked, since the program cannot take a step on a GPU.")
    verdicts = {}
    for stage in STAGES:
        print(f"\n== {stage.name}", flush=True)
        verdicts[stage.name] = run(stage, deadline)
    print("", *(f"{name}: {verdict}" for name, verdict in verdicts.items()), sep="\n")
    return 0 if all(verdict == "passed" for verdict in verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
