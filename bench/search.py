"""Finds each peer's cheapest settings that meet a scene's condition.

Every variant of a peer's settings climbs a ladder of substeps on a smaller scene, until it passes
or costs more than the best so far. The best variants then climb on the whole scene. Cost is CPU
time, so that a busy machine does not change the choice.
"""

import itertools
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from bench import ours, peers, races
from bench.peers import Settings
from bench.races import Race, Trial
from bench.session import FailedError, Session, note
from bench.world import Obstacle, World

FINALISTS = 2


@dataclass(frozen=True)
class Space:
    variants: list[Settings]
    substeps: Sequence[int]


def combinations(**choices: Sequence[float | str]) -> list[Settings]:
    return [dict(zip(choices, values)) for values in itertools.product(*choices.values())]


def narrowed(world: World, half_width: float) -> World:
    """The middle of a pen, at its full height, since the height decides the overlap."""
    walls = [
        Obstacle(wall.shape, np.r_[np.sign(wall.pose[:3]) * half_width, wall.pose[3:]])
        for wall in world.obstacles
    ]
    inside = np.abs(world.poses[:, :2]).max(axis=1) + world.shape.reach() <= half_width
    return replace(world.keeping(inside), obstacles=walls)


def lowest(world: World, count: int) -> World:
    return world.keeping(np.arange(len(world.poses)) < count)


SMALLER: dict[str, Callable[[World], World]] = {
    "pile": lambda world: narrowed(world, 0.272),
    "crates": lambda world: narrowed(world, 0.227),
    "jacks": lambda world: lowest(world, 108),
}
CPU_LIMITS = {"pile": 240, "crates": 120, "jacks": 120, "wall": 15, "heavy_top": 10}
SPACES: dict[tuple[str, str], Space] = {}


def climb(
    session: Session, race: Race, peer: str, world: World, starts: Sequence[Settings]
) -> list[Trial]:
    """For each variant, from its `substeps` up: its first passing trial, or else its closest."""
    ladder, limit = SPACES[race.name, peer].substeps, race.condition.limit
    allowance: float = CPU_LIMITS[race.name]
    found = []
    for start in starts:
        trials: list[Trial] = []
        for substeps in (rung for rung in ladder if rung >= int(start["substeps"])):
            if trials and trials[-1].cpu_seconds >= allowance:
                break
            settings = {**start, "substeps": substeps}
            label = f"  {peer}, {len(world.poses)} bodies, {peers.describe(settings)}"
            try:
                run = peers.prepare(session, peer)(world, settings, math.ceil(allowance))
            except FailedError as failure:
                note(f"{label}: {failure}")
                break
            cost, error = run.process.cpu_seconds, race.condition.error(world, run.poses)
            note(f"{label}: {cost:.3g} s, {race.condition.describe(error)}")
            trials.append(Trial(settings, float(f"{cost:.3g}"), float(f"{error:.3g}")))
            if error <= limit:
                allowance = min(allowance, cost)
                break
        found += sorted(trials, key=lambda trial: trial.error)[:1]
    return sorted(found, key=lambda t: races.rank(race.condition, t.error, t.cpu_seconds))


def cheapest(session: Session, race: Race, peer: str, world: World) -> Trial:
    space = SPACES[race.name, peer]
    starts: list[Settings] = [{**variant, "substeps": 0} for variant in space.variants]
    if smaller := SMALLER.get(race.name):
        heats = climb(session, race, peer, smaller(world), starts)
        starts = [trial.settings for trial in heats[:FINALISTS]]
    trials = climb(session, race, peer, world, starts)
    if not trials:
        raise FailedError(f"no run of {peer} finished within {CPU_LIMITS[race.name]} s")
    return trials[0]


def record(scene: str, peer: str, trial: Trial) -> None:
    stored = json.loads(races.SETTINGS_FILE.read_text())
    stored["scenes"].setdefault(scene, {})[peer] = asdict(trial)
    races.SETTINGS_FILE.write_text(json.dumps(stored, indent=2) + "\n")


def search(session: Session, race: Race) -> None:
    world = ours.starting_world(session, race.scene)
    for peer in race.peers:
        record(race.name, peer, cheapest(session, race, peer, world))
