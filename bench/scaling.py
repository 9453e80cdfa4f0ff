"""The rows that compare stiction with itself: SIMD, threads, size and memory."""

import functools
import os
from dataclasses import dataclass

from bench import ours
from bench.races import OUR_CONDITIONS, RACES
from bench.report import Detail, Row
from bench.session import SCENES, Session, alternate, execute

PILE = RACES["pile"].scene
AREA_FACTOR = 10
MEMORY_ALLOWANCE_GB = 2.0


@dataclass(frozen=True)
class Probe:
    seconds: float
    state_hash: str


def probe(session: Session, *arguments: object, target: str | None = None) -> Probe:
    """Runs bench/probe.cpp, on the SIMD target that is named or else the widest."""
    command = [session.program.parent / "bench/probe", *arguments]
    process = execute(command, environment={"STICTION_SIMD": target} if target else {})
    seconds, state_hash = process.output.split()
    return Probe(float(seconds), state_hash)


def probe_details(runs: dict[str, Probe]) -> list[Detail]:
    return [Detail(name, "", run.seconds, f"hash {run.state_hash}") for name, run in runs.items()]


def simd(session: Session) -> Row:
    runs = alternate(
        session,
        {
            "scalar sweeps": lambda: probe(session, "sweeps", 1, PILE, target="scalar"),
            "SIMD sweeps": lambda: probe(session, "sweeps", 1, PILE),
        },
    )
    scalar, packed = runs.values()
    same = scalar.state_hash == packed.state_hash
    return Row(
        "simd",
        baseline="our scalar sweeps",
        ours=packed.seconds,
        theirs=scalar.seconds,
        ratio=scalar.seconds / packed.seconds if same else None,
        target=2,
        note="" if same else "the bits differ",
        details=probe_details(runs),
    )


def threads(session: Session) -> Row:
    cores = len(os.sched_getaffinity(0))
    runs = alternate(
        session,
        {
            "plain loop, one thread": lambda: probe(session, "arithmetic", 1),
            "plain loop, every core": lambda: probe(session, "arithmetic", cores),
            "stiction, one thread": lambda: probe(session, "steps", 1, PILE),
            "stiction, every core": lambda: probe(session, "steps", cores, PILE),
        },
    )
    plain_serial, plain_parallel, serial, parallel = runs.values()
    speed_up = serial.seconds / parallel.seconds
    plain_speed_up = plain_serial.seconds / plain_parallel.seconds
    same = serial.state_hash == parallel.state_hash
    return Row(
        "threads",
        baseline=f"a plain loop on {cores} cores",
        ours=speed_up,
        theirs=plain_speed_up,
        unit="speed-up",
        ratio=speed_up / plain_speed_up if same else None,
        target=0.8,
        note="" if same else "the bits differ",
        details=probe_details(runs),
    )


def growth(session: Session) -> Row:
    scenes = {"8,000 spheres": PILE, "80,000 spheres": SCENES / "growth.yaml"}
    runs = alternate(
        session, {name: functools.partial(ours.run, session, file) for name, file in scenes.items()}
    )
    condition = OUR_CONDITIONS["pile"]
    errors = {
        name: condition.error(ours.starting_world(session, scenes[name]), run.poses)
        for name, run in runs.items()
    }
    accurate = max(errors.values()) <= condition.limit
    small, large = (run.seconds for run in runs.values())
    return Row(
        "growth",
        baseline="ten times our pile",
        ours=large,
        theirs=AREA_FACTOR * small,
        ratio=AREA_FACTOR * small / large if accurate else None,
        target=0.8,
        note="" if accurate else "we miss the condition",
        details=[Detail(n, "", runs[n].seconds, condition.describe(errors[n])) for n in runs],
    )


def million(session: Session) -> Row:
    """One run is enough, since peak memory does not vary as time does."""
    seconds, process = ours.simulate(session, SCENES / "million.yaml", "-o", os.devnull)
    peak = process.peak_bytes / 1e9
    return Row(
        "million",
        baseline="an allowance",
        ours=peak,
        theirs=MEMORY_ALLOWANCE_GB,
        unit="GB",
        ratio=MEMORY_ALLOWANCE_GB / peak,
        target=1,
        details=[Detail("stiction", "defaults", seconds, f"peak memory {peak:.3g} GB")],
    )
