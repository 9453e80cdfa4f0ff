"""The `fclib` row: recorded problems from cold, against Siconos's best solver for each."""

import functools
import json
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench import local_form, peers
from bench.local_form import LocalForm
from bench.report import Detail, Row
from bench.session import FailedError, NotRunError, Session, alternate, execute, note

RESIDUAL_LIMIT = 2e-8
MOST_ITERATIONS = {"gauss_seidel": 20_000, "admm": 10_000, "newton": 500}
# Siconos stops on a measure of its own, so it gets the loosest of these that meets the limit.
TOLERANCES = [10 ** (-half / 2) for half in range(10, 29)]
LONGEST_TRIAL_SECONDS = 20
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Run:
    seconds: float
    iterations: int
    residual: float

    @property
    def solved(self) -> bool:
        return self.residual <= RESIDUAL_LIMIT

    def describe(self) -> str:
        return f"residual {self.residual:.1e} after {self.iterations} iterations"


class Siconos:
    """Solves the local form, with W divided by its mean diagonal."""

    def __init__(self, driver: Path, problem: LocalForm) -> None:
        self.driver, self.problem = driver, problem
        self.scale = float(problem.delassus.diagonal().mean())
        rows, columns = problem.delassus.nonzero()
        entries = zip(rows, columns, problem.delassus[rows, columns] / self.scale)
        numbers = [len(problem.friction), *problem.friction, *problem.free, len(rows)]
        self.text = " ".join(map(str, [*numbers, *(part for entry in entries for part in entry)]))

    def run(self, settings: peers.Settings) -> Run:
        command = [self.driver, *(f"{key}={value}" for key, value in settings.items())]
        process = execute(
            command, text=self.text, environment=ONE_THREAD, cpu_limit=LONGEST_TRIAL_SECONDS
        )
        seconds, iterations, *reactions = process.output.rpartition("seconds")[2].split()
        residual = self.problem.residual(np.array(reactions, dtype=float) / self.scale)
        return Run(float(seconds), int(iterations), residual)

    def tighten(
        self, solver: str, storage: str, to_beat: float
    ) -> Iterator[tuple[Run, peers.Settings]]:
        most = MOST_ITERATIONS[solver]
        for tolerance in TOLERANCES:
            settings: peers.Settings = {
                "solver": solver,
                "storage": storage,
                "tolerance": f"{tolerance:.0e}",
                "iterations": most,
            }
            try:
                run = self.run(settings)
            except FailedError:
                return
            if run.solved:  # One slow run must not cost a solver its place.
                run = min(run, self.run(settings), self.run(settings), key=lambda r: r.seconds)
            yield run, settings
            if run.solved or run.iterations >= most or run.seconds > to_beat:
                return

    def best_settings(self) -> peers.Settings:
        """The fastest that meet the limit, or else the closest."""
        trials: list[tuple[Run, peers.Settings]] = []
        for storage in ("blocks", "sparse"):
            for solver in MOST_ITERATIONS:
                fastest = min((run.seconds for run, _ in trials if run.solved), default=math.inf)
                trials += self.tighten(solver, storage, fastest)
        finite = [trial for trial in trials if math.isfinite(trial[0].residual)]
        if not finite:
            raise FailedError("no solver of Siconos gave an answer")
        return min(finite, key=lambda t: (max(t[0].residual, RESIDUAL_LIMIT), t[0].seconds))[1]


def run_ours(session: Session, file: Path, problem: LocalForm) -> Run:
    summary = json.loads(execute([session.program, "solve", file, "--summary", "-"]).output)
    residual = problem.residual(np.array(summary["reactions"]))
    return Run(summary["seconds"], summary["iterations"], residual)


def measure(session: Session) -> Row:
    files = sorted((session.data / "fclib").glob("*.hdf5")) if session.data else []
    if not files:
        raise NotRunError("give --data a folder whose fclib/ holds .hdf5 problems")
    driver = peers.build_driver(session, "Siconos")
    peer = peers.title("Siconos")
    ours, theirs, details = [], [], []
    for file in files:
        note(f"  {file.stem}")
        problem = local_form.read(file)
        siconos = Siconos(driver, problem)
        settings = siconos.best_settings()
        runs = alternate(
            session,
            {
                "stiction": functools.partial(run_ours, session, file, problem),
                peer: functools.partial(siconos.run, settings),
            },
        )
        ours.append(runs["stiction"])
        theirs.append(runs[peer])
        for (engine, run), words in zip(runs.items(), ["defaults", peers.describe(settings)]):
            details.append(Detail(engine, f"{file.stem}: {words}", run.seconds, run.describe()))
    our_mean, their_mean = (
        statistics.geometric_mean(run.seconds for run in side) for side in (ours, theirs)
    )
    solved, peer_solved = (sum(run.solved for run in side) for side in (ours, theirs))
    return Row(
        "fclib",
        baseline=f"{peer}, its best solver for each",
        ours=our_mean,
        theirs=their_mean,
        ratio=their_mean / our_mean if solved == len(files) else None,
        target=5,
        note=f"of {len(files)} problems we solve {solved}, and it {peer_solved}",
        details=details,
    )
