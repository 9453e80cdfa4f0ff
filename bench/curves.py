"""Cost against error: each engine runs a scene from cheap settings to dear ones."""

import json
from dataclasses import asdict, dataclass

from matplotlib.figure import Figure

from bench import ours, peers
from bench.peers import Settings
from bench.races import Race, recorded_trials
from bench.session import FailedError, NotRunError, Session, note
from bench.world import World

US = "stiction"


def substeps(*counts: int) -> list[Settings]:
    return [{"substeps": count} for count in counts]


# Changes to a peer's searched settings, or to our defaults.
LADDERS: dict[str, dict[str, list[Settings]]] = {
    "pile": {
        US: [*({"solver.max_iterations": count} for count in (1, 2, 4, 16)), {}],
        "Jolt": substeps(1, 2, 3),
        # Its stable step falls with the root of its stiffness.
        "LIGGGHTS": [{"young": 1.5e9 * (n / 80) ** 2, "substeps": n} for n in (20, 40, 80)],
    },
    "wall": {
        US: [*({"solver.max_iterations": count} for count in (1, 4, 16)), {}],
        "Jolt": substeps(1, 2, 4, 8, 16),
        "MuJoCo": substeps(1, 2),
        "Bullet": substeps(1, 2, 4),
        "Chrono": substeps(1, 3),
    },
}


@dataclass(frozen=True)
class Point:
    settings: Settings
    seconds: float
    error: float  # m


def curve(session: Session, race: Race, world: World, engine: str) -> list[Point]:
    searched = {} if engine == US else recorded_trials()[race.name][engine].settings
    points = []
    for change in LADDERS[race.name][engine]:
        settings = {**searched, **change}
        try:
            if engine == US:
                flags = (f"--set={key}={value}" for key, value in settings.items())
                run = ours.run(session, race.scene, *flags)
            else:
                run = peers.prepare(session, engine)(world, settings, None)
        except (FailedError, NotRunError) as error:
            note(f"  {engine} {peers.describe(change)}: {error}")
            continue
        points.append(Point(settings, run.seconds, race.condition.error(world, run.poses)))
        result = race.condition.describe(points[-1].error)
        note(f"  {engine} {peers.describe(change)}: {run.seconds:.3g} s, {result}")
    return points


def measure(session: Session, race: Race) -> None:
    world = ours.starting_world(session, race.scene)
    curves = {engine: curve(session, race, world, engine) for engine in LADDERS[race.name]}
    figure = Figure((5, 3.6), layout="constrained")
    axes = figure.subplots()
    for engine, points in curves.items():
        axes.loglog(
            [p.seconds for p in points], [1e3 * p.error for p in points], "o-", label=engine
        )
    axes.axhline(1e3 * race.condition.limit, color="grey", linestyle=":", label="the condition")
    axes.set(title=race.name, xlabel="seconds", ylabel=f"{race.condition.name}, mm")
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    file = session.folder / f"{race.name}_curves.png"
    figure.savefig(file, dpi=100)
    plain = {engine: [asdict(point) for point in points] for engine, points in curves.items()}
    file.with_suffix(".json").write_text(json.dumps(plain, indent=2))
    note(f"Wrote {file}")
