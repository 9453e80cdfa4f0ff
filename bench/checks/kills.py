"""Kills runs at random moments and fills their disks, with every method.

Each recording must keep every frame that a reader had seen in it, and must resume to the same
bits as a run that went straight through. usage: python -m bench.checks.kills [--kills N]
"""

import argparse
import collections
import contextlib
import json
import random
import resource
import shutil
import sqlite3
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

SCENES = Path(__file__).parents[1] / "scenes" / "restarts"
CASES = [
    ("grains", "auto"),
    ("grains", "cone"),
    ("grains", "prox"),
    ("robot", "auto"),
    ("robot", "cone"),
    ("robot", "prox"),
    ("soft", "quasi_newton"),
    ("coupled", "conjugate_residual"),
    ("coupled", "augmented_lagrangian"),
]
CHECKPOINT_SECONDS = [0, 0, 0.003, 0.02, 60]
REPORT_COLUMNS = 11  # The last two are times by the clock.


@dataclass
class Contents:
    """All in a recording that must repeat."""

    frames: list[tuple[object, ...]]
    arrays: dict[tuple[str, int], bytes]
    reports: bytes
    state: bytes
    summary: dict[str, object]


def opened(file: Path) -> "contextlib.closing[sqlite3.Connection]":
    return contextlib.closing(sqlite3.connect(file, timeout=60))


def contents(file: Path) -> Contents:
    with opened(file) as tables:
        assert tables.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        frames = tables.execute("SELECT * FROM frames ORDER BY frame").fetchall()
        rows = tables.execute("SELECT name, key, data FROM arrays ORDER BY name, key").fetchall()
        summary = json.loads(dict(tables.execute("SELECT * FROM run")).get("summary", "{}"))
    summary.pop("seconds", None)
    joined = {"steps": b"", "checkpoint": b"", "totals": b""}
    for name in joined:
        joined[name] = b"".join(data for own, _, data in rows if own == name)
    reports = np.frombuffer(joined["steps"]).reshape(-1, REPORT_COLUMNS)[:, :-2].tobytes()
    arrays = {(name, key): data for name, key, data in rows if name not in joined}
    return Contents(frames, arrays, reports, joined["checkpoint"], summary)


def committed_frames(file: Path) -> int:
    with opened(file) as tables:
        return int(tables.execute("SELECT count(*) FROM frames").fetchone()[0])


class Case:
    """One scene and method, with the run that went straight through."""

    def __init__(self, program: Path, folder: Path, scene: str, method: str) -> None:
        self.program = program
        self.file = folder / "run.stiction"
        self.copy = folder / "copy.stiction"
        self.start = ["run", str(SCENES / f"{scene}.yaml"), "--method", method]
        self.start += ["-o", str(self.file)]
        self.again = ["resume", str(self.file)]
        self.call(self.start)
        self.whole = contents(self.file)
        self.size = self.file.stat().st_size
        self.seconds: dict[float, float] = {}
        self.tally: collections.Counter[str] = collections.Counter()

    def command(self, words: list[str], interval: float) -> list[str]:
        return [str(self.program), *words, "--threads=1", f"--checkpoint-every={interval}"]

    def call(self, words: list[str], interval: float = 60) -> None:
        done = subprocess.run(self.command(words, interval), capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr
        assert b"differ" not in done.stderr and b"damaged" not in done.stderr, done.stderr

    def check_remains(self, seen: int) -> int:
        """Returns the count of frames. A copy is read, so that `resume` meets the file as it is."""
        shutil.copyfile(self.file, self.copy)
        with contextlib.suppress(FileNotFoundError):
            Path(f"{self.copy}-journal").unlink(missing_ok=True)
            shutil.copyfile(f"{self.file}-journal", f"{self.copy}-journal")
        export = [str(self.program), "export", str(self.copy), f"{self.copy}.csv", "--frame=-1"]
        done = subprocess.run(export, capture_output=True, timeout=120)
        assert done.returncode == 0 and b"warning" not in done.stderr, done.stderr
        self.tally["commits cut in two"] += self.copy.read_bytes() != self.file.read_bytes()
        left = contents(self.copy)
        assert len(left.frames) >= seen, f"{seen} frames were committed, {len(left.frames)} remain"
        assert left.frames == self.whole.frames[: len(left.frames)]
        assert left.arrays.items() <= self.whole.arrays.items()
        assert self.whole.reports.startswith(left.reports)
        return len(left.frames)

    def check_resumption(self) -> None:
        self.call(self.again)
        assert contents(self.file) == self.whole, "the resumed run differs"
        assert not list(self.file.parent.glob(f"{self.file.name}-*"))
        self.tally["runs resumed to the same bits"] += 1

    def kill_once(self, words: list[str], chance: random.Random, share: float) -> int | None:
        """Within that share of a run's time. Returns the frames seen, or None if it had ended."""
        interval = chance.choice(CHECKPOINT_SECONDS)
        delay = chance.random() * share * self.seconds[interval]
        with subprocess.Popen(self.command(words, interval), stderr=subprocess.DEVNULL) as process:
            try:
                while not self.file.exists() and process.poll() is None:
                    time.sleep(0.001)
                time.sleep(delay)
                seen = committed_frames(self.file)
                time.sleep(chance.uniform(0, 0.003))  # A reader gets in only between commits.
            finally:
                process.kill()
        assert process.returncode in (0, -9)
        return seen if process.returncode == -9 else None

    def kill(self, count: int, chance: random.Random) -> None:
        """Half of the resumed runs are killed in their turn."""
        for interval in set(CHECKPOINT_SECONDS):
            start = time.monotonic()
            self.call(self.start, interval)
            self.seconds[interval] = time.monotonic() - start
        while self.tally["kills"] < count:
            self.file.unlink()
            words, frames = self.start, 0
            while self.tally["kills"] < count:
                seen = self.kill_once(words, chance, 1 - frames / len(self.whole.frames))
                if seen is None:
                    assert contents(self.file) == self.whole
                    break
                self.tally["kills"] += 1
                self.tally["kills of a resumed run"] += words is self.again
                words, frames = self.again, self.check_remains(max(seen, frames))
                if self.tally["kills"] == count or chance.random() < 0.5:
                    self.check_resumption()
                    break

    def fill_disk(self, chance: random.Random) -> None:
        """The limit lies between the size at the start and that at the end."""
        self.call([*self.start, "--set=duration=1e-9"])
        limit = chance.randrange(self.file.stat().st_size, self.size)
        self.file.unlink()
        done = subprocess.run(
            self.command(self.start, chance.choice(CHECKPOINT_SECONDS)),
            capture_output=True,
            text=True,
            timeout=120,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )
        assert done.returncode == 1 and "cannot write" in done.stderr, done.stderr
        promised = float(done.stderr.split("holds the run up to ")[1].split()[0])
        times = np.array([frame[2] for frame in self.whole.frames])
        self.check_remains(int(np.count_nonzero(times <= promised * (1 + 1e-6))))
        self.tally["full disks"] += 1
        self.check_resumption()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/release/stiction"))
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--full-disks", type=int, default=45)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    total: collections.Counter[str] = collections.Counter()
    for index, (scene, method) in enumerate(CASES):
        with tempfile.TemporaryDirectory() as folder:
            case = Case(options.program.resolve(), Path(folder), scene, method)
            case.kill(len(range(index, options.kills, len(CASES))), chance)
            for _ in range(index, options.full_disks, len(CASES)):
                case.fill_disk(chance)
        print(f"{scene}, {method}: {dict(case.tally)}", flush=True)
        total += case.tally
    print(f"No committed frame was lost: {dict(total)}")


if __name__ == "__main__":
    main()
