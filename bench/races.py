"""The rows in which we and other engines simulate one scene to the same accuracy."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import ours, peers
from bench.conditions import (
    Condition,
    deepest_overlap,
    discharge_rate,
    hopper_overlap,
    largest_move,
    top_move,
)
from bench.ours import Outcome
from bench.peers import Settings
from bench.report import Detail, Row
from bench.session import ROOT, SCENES, NotRunError, Session, alternate

SETTINGS_FILE = ROOT / "bench/settings.json"
CLEARLY_SLOWER = 1.5


@dataclass(frozen=True)
class Race:
    name: str
    target: float
    condition: Condition
    peers: tuple[str, ...]
    # The baseline is this peer at its defaults, however far it misses the condition.
    untuned: str | None = None
    # The share of the baseline's discharge rate by which ours may differ.
    rates_within: float | None = None
    # s: our step, where the scene's is too long for us to meet the condition.
    our_step: float | None = None

    @property
    def scene(self) -> Path:
        return SCENES / f"{self.name}.yaml"


def overlap(limit: float) -> Condition:
    return Condition("overlap", deepest_overlap, limit)


# We are held to a tighter overlap on `pile` than the peers are.
OUR_CONDITIONS = {"pile": overlap(0.002 * 0.06)}
RACES = {
    race.name: race
    for race in [
        Race("pile", 10, overlap(0.0025 * 0.06), ("LIGGGHTS", "Jolt")),
        Race("crates", 2, overlap(2e-4), ("Jolt", "Bullet")),
        Race(
            "wall",
            2,
            Condition("largest move", largest_move, 1e-4),
            ("Jolt", "MuJoCo", "Bullet", "Chrono"),
            untuned="Jolt",
        ),
        Race("heavy_top", 10, Condition("top moves", top_move, 1e-4), ("MuJoCo", "Jolt", "Chrono")),
        Race("jacks", 5, overlap(0.005 * 0.05), ("Jolt", "Bullet")),
        Race(
            "hopper",
            10,
            Condition("overlap", hopper_overlap, 0.01 * 0.06),
            ("LIGGGHTS",),
            rates_within=0.1,
            our_step=0.0075,
        ),
    ]
}


@dataclass(frozen=True)
class Trial:
    """What the search found for one peer. It picks settings and peers, and is never a result."""

    settings: Settings
    cpu_seconds: float
    error: float


def recorded_trials() -> dict[str, dict[str, Trial]]:
    scenes = json.loads(SETTINGS_FILE.read_text())["scenes"]
    return {
        scene: {peer: Trial(**trial) for peer, trial in trials.items()}
        for scene, trials in scenes.items()
    }


def rank(condition: Condition, error: float, seconds: float) -> tuple[float, float]:
    """Sorts the fastest run that meets the condition first or, if none does, the closest."""
    return max(error, condition.limit), seconds


def clearly_beats(condition: Condition, a: Trial, b: Trial) -> bool:
    slower = b.error > condition.limit or b.cpu_seconds > CLEARLY_SLOWER * a.cpu_seconds
    return a.error <= condition.limit and slower


def entrants(session: Session, race: Race) -> tuple[dict[str, Settings], list[Detail]]:
    """The peers to run, with their settings, and a line for each that is left out."""
    trials = recorded_trials()[race.name]
    chosen: dict[str, Settings] = {}
    absent = []
    for peer in sorted(
        race.peers, key=lambda p: rank(race.condition, trials[p].error, trials[p].cpu_seconds)
    ):
        better = [p for p in chosen if clearly_beats(race.condition, trials[p], trials[peer])]
        if better and not session.all_peers and not race.untuned:
            absent.append(Detail(peer, "", None, f"skipped: {better[0]} beat it in the search"))
            continue
        try:
            peers.prepare(session, peer)
            chosen[peer] = trials[peer].settings
        except NotRunError as error:
            absent.append(Detail(peer, "", None, f"missing: {error}"))
    return chosen, absent


def measure(race: Race, session: Session) -> Row:
    world = ours.starting_world(session, race.scene)
    tuned, absent = entrants(session, race)
    rivals = tuned if not race.untuned else {p: {} for p in tuned if p == race.untuned}

    def contender(peer: str, settings: Settings) -> Callable[[], Outcome]:
        return functools.partial(peers.prepare(session, peer), world, settings, None)

    def detail(engine: str, settings: Settings, run: Outcome, condition: Condition) -> Detail:
        result = condition.describe(condition.error(world, run.poses))
        if race.rates_within:
            result += f", discharges {discharge_rate(world, run.poses):.0f} kg/s"
        return Detail(engine, peers.describe(settings), run.seconds, result)

    contenders = {peer: contender(peer, settings) for peer, settings in rivals.items()}
    our_settings = {"time_step": race.our_step} if race.our_step else {}
    flags = [f"--set={key}={value}" for key, value in our_settings.items()]
    contenders["stiction"] = lambda: ours.run(session, race.scene, *flags)
    runs = alternate(session, contenders)
    our_run = runs.pop("stiction")
    our_condition = OUR_CONDITIONS.get(race.name, race.condition)
    details = [detail("stiction", our_settings, our_run, our_condition)]
    details += [detail(peers.title(p), rivals[p], runs[p], race.condition) for p in runs]
    if race.untuned:
        for peer, settings in tuned.items():
            run = contender(peer, settings)()
            details.append(detail(peers.title(peer), settings, run, race.condition))
    details += absent

    seconds = our_run.seconds
    if not runs:
        missing = "not run: the peer is missing"
        return Row(race.name, ours=seconds, target=race.target, note=missing, details=details)
    errors = {peer: race.condition.error(world, run.poses) for peer, run in runs.items()}
    best = min(runs, key=lambda peer: rank(race.condition, errors[peer], runs[peer].seconds))
    accurate = our_condition.error(world, our_run.poses) <= our_condition.limit
    notes = [] if accurate else ["we miss the condition"]
    if race.rates_within:
        rate, their_rate = (discharge_rate(world, run.poses) for run in (our_run, runs[best]))
        if not abs(rate - their_rate) < race.rates_within * their_rate:
            accurate = False
            notes.append("the discharge rates disagree")
    if errors[best] > race.condition.limit and not race.untuned:
        notes.append("no peer meets the condition, so this is the closest")
    return Row(
        race.name,
        baseline=peers.title(best) + (" at its defaults" if race.untuned else ""),
        ours=seconds,
        theirs=runs[best].seconds,
        ratio=runs[best].seconds / seconds if accurate else None,
        target=race.target,
        note="; ".join(notes),
        details=details,
    )
