"""The row of continuous collision detection, between frames of the twisted rods."""

import functools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bench import peers, rods
from bench.report import Detail, Row
from bench.session import Session, alternate, execute, note

PEER = "IPC_Toolkit"
BROAD_PHASES = ("LBVH", "SweepAndPrune", "HashGrid", "SpatialHash")
NARROW_PHASES = ("AdditiveCCD", "TightInclusionCCD")
STEPS = 100  # By then each end has made a whole turn, and the rods are wound tight.
Sweeps = Sequence[tuple[int, int]]
# Frames as a solver sees them, and as the scene records them.
SPACINGS: dict[str, Sweeps] = {
    "a step apart": [(frame, frame + 1) for frame in range(STEPS - 10, STEPS)],
    "ten steps apart": [(frame, frame + 10) for frame in range(STEPS - 30, STEPS, 10)],
}


@dataclass(frozen=True)
class Steps:
    seconds: float  # For one sweep.
    shares: list[float]

    @staticmethod
    def of(command: Sequence[object], text: str = "") -> "Steps":
        words = execute(command, text=text).output.rpartition("seconds")[2].split()
        seconds, *shares = map(float, words)
        return Steps(seconds / len(shares), shares)

    def text(self) -> str:
        return "steps of " + " ".join(f"{share:.3g}" for share in self.shares)


def record(session: Session) -> Path:
    """Reuses the recording of an earlier run, if it has the last frame."""
    recording = session.folder / "ccd.stiction"
    if not frame_file(session, STEPS).exists() or not recording.exists():
        note(f"  simulating {STEPS} steps of the rods")
        keys = ["--set", f"duration={0.02 * STEPS}", "--set", "frame_rate=50"]
        execute([session.program, "run", rods.write_scene(session), "-o", recording, *keys])
    for frame in sorted({end for sweeps in SPACINGS.values() for ends in sweeps for end in ends}):
        execute(
            [session.program, "export", recording, frame_file(session, frame), "--frame", frame]
        )
    return recording


def frame_file(session: Session, frame: int) -> Path:
    return session.folder / f"ccd_{frame}.obj"


def run_peer(session: Session, sweeps: Sweeps, broad: str, narrow: str, **more: object) -> Steps:
    files = [[str(frame_file(session, frame)) for frame in ends] for ends in sweeps]
    python = peers.PACKAGES[PEER].prefix() / "bin/python"
    job = {"sweeps": files, "broad": broad, "narrow": narrow, **more}
    return Steps.of([python, Path(peers.__file__).with_name("ipc_toolkit.py")], json.dumps(job))


def race(session: Session, recording: Path, spacing: str) -> Row:
    sweeps = SPACINGS[spacing]
    frames = [frame for ends in sweeps for frame in ends]
    probe = [session.program.parent / "bench/ccd_probe", recording, *frames]
    contenders: dict[str, Callable[[], Steps]] = {"stiction": functools.partial(Steps.of, probe)}
    # The other phases lost clearly.
    for broad in BROAD_PHASES if session.all_peers else BROAD_PHASES[:2]:
        for narrow in NARROW_PHASES if session.all_peers else NARROW_PHASES[:1]:
            contenders[f"{broad} {narrow}"] = functools.partial(
                run_peer, session, sweeps, broad, narrow
            )
    runs = alternate(session, contenders)
    ours = runs.pop("stiction")
    theirs = min(runs.values(), key=lambda run: run.seconds)
    proofs = run_peer(session, sweeps, "LBVH", "TightInclusionCCD", steps=ours.shares).shares
    met = all(proofs) and all(a >= 0.8 * b for a, b in zip(ours.shares, theirs.shares))
    title = peers.title(PEER)
    details = [Detail("stiction", f"{spacing}, cold", ours.seconds, ours.text())]
    details += [
        Detail(title, f"{spacing}, {key}", run.seconds, run.text()) for key, run in runs.items()
    ]
    return Row(
        "ccd",
        baseline=title,
        ours=ours.seconds,
        theirs=theirs.seconds,
        unit="s a sweep",
        ratio=theirs.seconds / ours.seconds if met else None,
        target=5,
        note=f"frames {spacing}" if met else "we miss the condition",
        details=details,
    )


def measure(session: Session) -> Row:
    """The worse of the two spacings counts."""
    peers.PACKAGES[PEER].install()
    recording = record(session)
    rows = [race(session, recording, spacing) for spacing in SPACINGS]
    worse = min(rows, key=lambda row: row.ratio or 0)
    return replace(worse, details=[detail for row in rows for detail in row.details])
