"""Runs a paper's experiments, and writes their tables, plots and pictures."""

import argparse
import importlib
import sys
from pathlib import Path

from bench.papers.lab import Experiment, Lab, MissingDataError

PAPERS = ("cone", "prox", "conjugate_residual", "quasi_newton", "augmented_lagrangian")


def experiments_of(paper: str) -> dict[str, Experiment]:
    package = importlib.import_module(f"bench.papers.{paper}")
    return {experiment.__name__: experiment for experiment in package.EXPERIMENTS}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.papers", description=__doc__)
    parser.add_argument("paper", choices=PAPERS)
    parser.add_argument("experiments", nargs="*", help="by default all")
    parser.add_argument("--list", action="store_true", help="name the experiments, and stop")
    parser.add_argument("--size", choices=("small", "paper"), default="small")
    parser.add_argument("--steps", type=int, help="end each run after so many steps")
    parser.add_argument("--data", type=Path, help="a folder whose `meshes` replace stand-ins")
    parser.add_argument("--output", type=Path, default=Path("build/papers"))
    parser.add_argument("--threads", type=int, default=0, help="by default every core")
    parser.add_argument("--reuse", action="store_true", help="keep runs whose scene is unchanged")
    options = parser.parse_intermixed_args()

    known = experiments_of(options.paper)
    if unknown := [name for name in options.experiments if name not in known]:
        parser.error(f"{options.paper} has no experiment {unknown[0]}. Use {', '.join(known)}.")
    if options.list:
        for name, experiment in known.items():
            print(f"{name:16} {(experiment.__doc__ or '').splitlines()[0]}")
        return 0

    failed = False
    for name in options.experiments or known:
        folder = options.output / options.paper / options.size / name
        lab = Lab(
            folder,
            options.size == "paper",
            options.steps,
            options.data,
            options.threads,
            options.reuse,
        )
        lab.say(f"## {name}")
        try:
            known[name](lab)
        except MissingDataError as error:
            lab.say(f"Skipped: {error}")
        lab.finish()
        failed = failed or bool(lab.failures)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
