"""Runs stiction as a user would: the command line, at its default settings, on one thread."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench import world
from bench.session import Process, Session, execute
from bench.world import Array, World

POSE_COLUMNS = ["x", "y", "z", "qw", "qx", "qy", "qz"]


@dataclass(frozen=True)
class Outcome:
    seconds: float  # Stepping alone, with collision detection.
    poses: Array
    process: Process


def simulate(session: Session, scene: Path, *flags: object) -> tuple[float, Process]:
    """Returns the seconds spent on stepping."""
    process = execute([session.program, "run", scene, "--threads", 1, "--summary", "-", *flags])
    seconds = json.loads(process.output)["seconds"]
    return seconds["total"] - seconds["output"], process


def run(session: Session, scene: Path, *flags: object, frame: int = -1) -> Outcome:
    recording = session.folder / f"{scene.stem}.stiction"
    table = recording.with_suffix(".csv")
    seconds, process = simulate(session, scene, "-o", recording, "--set", "frame_rate=1", *flags)
    execute([session.program, "export", recording, table, "--frame", frame])
    with table.open(newline="") as file:
        poses = {
            row["body"]: np.array([row[column] for column in POSE_COLUMNS], dtype=float)
            for row in csv.DictReader(file)
        }
    return Outcome(seconds, world.in_order(scene, poses), process)


def starting_world(session: Session, scene: Path) -> World:
    return world.load(scene, run(session, scene, "--set", "duration=0.01", frame=0).poses)
