"""The rows of soft bodies: a twisted bar against Newton's method, and a dropped cube."""

import functools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from bench import peers
from bench.meshes import Mesh, box_mesh, scene_with
from bench.peers import Settings
from bench.report import Detail, Row
from bench.session import SCENES, FailedError, NotRunError, Session, alternate, execute, median_run

CUBE_SIZE = 0.2
CUBE_CELLS = (6, 6, 14)
# The cheapest settings found with which each peer's cube lands and keeps its shape.
CUBE_PEERS: dict[str, Settings] = {
    "MuJoCo_flex": {
        "integrator": "implicitfast",
        "solver": "CG",
        "iterations": 1000,
        "tolerance": 0.1,
    },
    "Newton_VBD": {"substeps": 1, "iterations": 10, "stiffness": 1e5},
}


def probe_command(session: Session, *arguments: object) -> list[object]:
    return [session.program.parent / "bench/soft_probe", *arguments]


@dataclass(frozen=True)
class Heights:
    seconds: float
    steps: int
    lowest: float  # Of any vertex over the plane, at the end of any step.
    last_height: float

    @staticmethod
    def of(command: Sequence[object], text: str = "") -> "Heights":
        seconds, *words = execute(command, text=text).output.rpartition("seconds")[2].split()
        low, high = np.array(words, dtype=float).reshape(-1, 2).T
        return Heights(float(seconds), len(low), low.min(), high[-1] - low[-1])

    @property
    def sinking(self) -> float:
        return max(0.0, -self.lowest)

    def is_a_cube(self) -> bool:
        return abs(self.last_height / CUBE_SIZE - 1) < 0.1

    def describe(self) -> str:
        verb = "clears the plane by" if self.lowest > 0 else "sinks"
        return (
            f"{verb} {1000 * abs(self.lowest):.2g} mm, ends {1000 * self.last_height:.1f} mm tall"
        )


@dataclass(frozen=True)
class Descent:
    seconds: float  # For a step.
    error: float

    def detail(self, engine: str, settings: str) -> Detail:
        result = f"{1000 * self.seconds:.3g} ms a step, relative error {self.error:.2g}"
        return Detail(engine, settings, self.seconds, result)


def twisting_bar(session: Session) -> Row:
    mesh = box_mesh((1, 0.2, 0.2), (35, 7, 7))
    command = probe_command(session, "descents", scene_with(session, "twisting_bar", mesh))
    rounds = [
        [Descent(*map(float, line.split())) for line in execute(command).output.splitlines()]
        for _ in range(session.rounds)
    ]
    ours, newton = (median_run(runs) for runs in zip(*rounds))
    cloth_command = probe_command(session, "heights", SCENES / "spring_cloth.yaml")
    cloth = alternate(session, {"cloth": lambda: Heights.of(cloth_command)})["cloth"]
    cloth_step = cloth.seconds / cloth.steps
    accurate = ours.error <= newton.error
    return Row(
        "twisting_bar",
        baseline="our Newton's method",
        ours=1000 * ours.seconds,
        theirs=1000 * newton.seconds,
        unit="ms a step",
        ratio=newton.seconds / ours.seconds if accurate else None,
        target=15,
        note="" if accurate else "we miss the condition",
        details=[
            ours.detail("stiction", "iterations=10"),
            newton.detail("stiction", "descent=newton iterations=1"),
            Detail(
                "stiction, 81 x 81 mass-spring cloth",
                "iterations=10",
                cloth_step,
                f"{1000 * cloth_step:.3g} ms a step",
            ),
        ],
    )


def cube_peer(session: Session, peer: str, scene: Path, mesh: Mesh) -> Callable[[], Heights]:
    keys = yaml.safe_load(scene.read_text())
    settings = {
        **keys["materials"]["gel"],
        **dict(zip(("nx", "ny", "nz"), CUBE_CELLS)),
        "size": CUBE_SIZE,
        "height": keys["bodies"][-1]["position"][2],
        "time_step": keys["time_step"],
        "steps": round(keys["duration"] / keys["time_step"]),
        **CUBE_PEERS[peer],
    }
    if peer == "Newton_VBD":
        peers.PACKAGES[peer].install()
        python = peers.PACKAGES[peer].prefix() / "bin/python"
        driver = [python, Path(peers.__file__).with_name("vbd.py")]
    else:
        driver = [peers.build_driver(session, peer)]
    command = [*driver, *peers.describe(settings).split()]
    return functools.partial(Heights.of, command, json.dumps(mesh))


def cube_row(session: Session, name: str, method: str, target: float) -> Row:
    mesh = box_mesh([CUBE_SIZE] * 3, CUBE_CELLS)
    scene = scene_with(session, "soft_cube", mesh)
    contenders, absent = {}, []
    for peer in CUBE_PEERS:
        try:
            contenders[peer] = cube_peer(session, peer, scene, mesh)
        except NotRunError as error:
            absent.append(Detail(peer, "", None, f"missing: {error}"))
    contenders["stiction"] = lambda: Heights.of(
        probe_command(session, "heights", scene, f"solver.method={method}")
    )
    runs = alternate(session, contenders)
    ours = runs.pop("stiction")
    details = [Detail("stiction", f"method={method}", ours.seconds, ours.describe())]
    details += [
        Detail(peers.title(peer), peers.describe(CUBE_PEERS[peer]), run.seconds, run.describe())
        for peer, run in runs.items()
    ]
    details += absent
    if not ours.is_a_cube():
        raise FailedError(f"our cube {ours.describe()}")
    sound = [peer for peer, run in runs.items() if run.is_a_cube()]
    if not sound:
        missing = "not run: no peer is installed whose cube keeps its shape"
        return Row(name, ours=ours.seconds, target=target, note=missing, details=details)
    best = min(sound, key=lambda peer: runs[peer].seconds)
    accurate = ours.sinking <= runs[best].sinking if method == "quasi_newton" else ours.lowest > 0
    return Row(
        name,
        baseline=peers.title(best),
        ours=ours.seconds,
        theirs=runs[best].seconds,
        ratio=runs[best].seconds / ours.seconds if accurate else None,
        target=target,
        note="" if accurate else "we miss the condition",
        details=details,
    )


def soft_cube(session: Session) -> Row:
    return cube_row(session, "soft_cube", "quasi_newton", 30)


def soft_cube_exact(session: Session) -> Row:
    return cube_row(session, "soft_cube_exact", "augmented_lagrangian", 5)
