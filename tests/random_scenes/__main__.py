"""Runs random scenes with every method that takes them, and prints each law that one breaks."""

import argparse
import contextlib
import multiprocessing
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from stiction import SceneError, SimulationError

from .generate import draw
from .laws import breaches

HANG = 60  # CPU seconds for one scene, where most take under one.


def examine(case, methods, folder):
    """Prints the breaches, and returns counts by method."""
    counts = Counter()
    for method in methods:
        started = time.process_time()
        try:
            runs, found = breaches(case, method, folder)
        except (SceneError, SimulationError) as error:
            runs, found = [], [f"error: {error}"]
        for breach in found:
            print(f"{case.seed} {case.family} {method} {breach}", flush=True)
        counts[method, "scenes"] = 1
        counts[method, "with a breach"] = bool(found)
        counts[method, "steps"] = sum(len(run.impulse) for run in runs)
        counts[method, "unconverged"] = sum(int((~run.steps["converged"]).sum()) for run in runs)
        counts[method, "CPU seconds"] = time.process_time() - started
    return counts


def work(seeds, chosen, folder, pipe):
    for case in map(draw, seeds):
        signal.setitimer(signal.ITIMER_PROF, HANG)
        pipe.send(examine(case, [m for m in case.methods if m in (chosen or [m])], folder))


def examine_all(seeds, methods, folder):
    """In another process, so that a crash or a hang is a breach like any other."""
    counts = Counter()
    while seeds:
        ours, theirs = multiprocessing.Pipe(duplex=False)
        worker = multiprocessing.Process(target=work, args=(seeds, methods, folder, theirs))
        worker.start()
        theirs.close()
        with contextlib.suppress(EOFError):
            while True:
                counts.update(ours.recv())
                seeds = seeds[1:]
        worker.join()
        if seeds:
            end = "hang" if worker.exitcode == -signal.SIGPROF else "crash"
            print(f"{seeds.pop(0)} {end}: status {worker.exitcode}", flush=True)
            counts["any", "with a breach"] += 1
    return counts


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.random_scenes", description=__doc__)
    parser.add_argument("seeds", nargs="+", help="numbers, or ranges such as 0:2000 or 1:600:6")
    parser.add_argument("--methods", nargs="+", help="only these")
    options = parser.parse_args()
    seeds = [
        seed
        for text in options.seeds
        for seed in (range(*map(int, text.split(":"))) if ":" in text else [int(text)])
    ]
    with tempfile.TemporaryDirectory() as folder:
        counts = examine_all(seeds, options.methods, Path(folder))
    columns = ["scenes", "with a breach", "steps", "unconverged", "CPU seconds"]
    print(f"{'':22}" + "".join(f"{column:>15}" for column in columns))
    for method in sorted({method for method, _ in counts}):
        print(f"{method:22}" + "".join(f"{counts[method, column]:15.0f}" for column in columns))
    return int(any(count for (_, column), count in counts.items() if column == "with a breach"))


if __name__ == "__main__":
    sys.exit(main())
