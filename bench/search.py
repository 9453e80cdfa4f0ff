"""Finds each peer's cheapest settings that meet a scene's condition.

Every variant of a peer's settings climbs a ladder of substeps on a smaller scene, until it passes
or costs more than the best so far. The best variants then climb on the whole scene, until they are
clearly slower than an earlier peer. Cost is CPU time, so that a busy machine does not change the
choice.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict

from bench import ours, peers, races
from bench.peers import Settings
from bench.races import Race, Trial
from bench.search_spaces import CPU_LIMITS, SMALLER, SPACES
from bench.session import FailedError, Session, TooSlowError, note
from bench.world import World

FINALISTS = 2


def climb(
    session: Session, race: Race, peer: str, world: World, starts: Sequence[Settings], enough: float
) -> list[Trial]:
    """For each variant, from its `substeps` up: its first passing trial, or else its closest.

    A variant gives up once a trial has taken `enough` seconds.
    """
    ladder, limit = SPACES[race.name, peer].substeps, race.condition.limit
    allowance: float = CPU_LIMITS[race.name]
    found: list[Trial] = []
    for start in starts:
        if found and min(trial.cpu_seconds for trial in found) >= 2 * enough:
            break
        trials: list[Trial] = []
        for substeps in (rung for rung in ladder if rung >= int(start["substeps"])):
            if trials and trials[-1].cpu_seconds >= min(allowance, enough):
                break
            settings = {**start, "substeps": substeps}
            label = f"  {peer}, {len(world.poses)} bodies, {peers.describe(settings)}"
            try:
                run = peers.prepare(session, peer)(world, settings, math.ceil(allowance))
            except FailedError as failure:
                note(f"{label}: {str(failure).splitlines()[-1]}")
                if isinstance(failure, TooSlowError):
                    break
                continue  # A run that blew up may be stable with more substeps.
            cost, error = run.process.cpu_seconds, race.condition.error(world, run.poses)
            note(f"{label}: {cost:.3g} s, {race.condition.describe(error)}")
            trials.append(Trial(settings, float(f"{cost:.3g}"), float(f"{error:.3g}")))
            if error <= limit:
                allowance = min(allowance, cost)
                break
        found += sorted(trials, key=lambda trial: trial.error)[:1]
    return sorted(found, key=lambda t: races.rank(race.condition, t.error, t.cpu_seconds))


def cheapest(session: Session, race: Race, peer: str, world: World, enough: float) -> Trial:
    space = SPACES[race.name, peer]
    starts: list[Settings] = [{**variant, "substeps": 0} for variant in space.variants]
    if smaller := SMALLER.get(race.name):
        heats = climb(session, race, peer, smaller(world), starts, math.inf)
        starts = [trial.settings for trial in heats[:FINALISTS]]
    trials = climb(session, race, peer, world, starts, enough)
    if not trials:
        raise FailedError(f"no run of {peer} finished within {CPU_LIMITS[race.name]} s")
    return trials[0]


def record(scene: str, peer: str, trial: Trial) -> None:
    stored = json.loads(races.SETTINGS_FILE.read_text())
    stored["scenes"].setdefault(scene, {})[peer] = asdict(trial)
    races.SETTINGS_FILE.write_text(json.dumps(stored, indent=2) + "\n")


def search(session: Session, race: Race) -> None:
    world = ours.starting_world(session, race.scene)
    enough = math.inf
    for peer in race.peers:
        trial = cheapest(session, race, peer, world, enough)
        record(race.name, peer, trial)
        if trial.error <= race.condition.limit and not race.untuned:
            enough = min(enough, races.CLEARLY_SLOWER * trial.cpu_seconds)
