"""Runs that are stopped, killed or starved of disk, and what resuming makes of them."""

import contextlib
import json
import random
import re
import resource
import signal
import sqlite3
import time

import pytest
from cli_scenes import GROUND, ball, box, fountain, lattice, scene
from conftest import PROGRAM

from bench.checks.kills import CASES, SCENES, Case, committed_frames, contents

FILE = "scene.stiction"


def change(stiction, statement):
    with contextlib.closing(sqlite3.connect(stiction.folder / FILE)) as tables, tables:
        assert tables.execute(statement).rowcount > 0


@pytest.mark.parametrize(("name", "method"), CASES)
def test_a_run_in_many_parts_leaves_the_same_recording(stiction, name, method):
    start = ["run", SCENES / f"{name}.yaml", "--method", method]
    stiction(*start, "--set", "duration=0.35", "-o", "whole.stiction", "--threads", 1)
    stiction(*start, "--set", "duration=0.03", "-o", FILE, "--threads", 1)
    for duration in (0.08, 0.15, 0.16, 0.23, 0.3, 0.35):  # On and between frames, and at the gates.
        stiction("resume", FILE, "--duration", duration, "--threads", 1)
    assert contents(stiction.folder / FILE) == contents(stiction.folder / "whole.stiction")


def test_kills_and_a_full_disk_lose_no_committed_frame(tmp_path):
    case = Case(PROGRAM, tmp_path, "robot", "auto")
    chance = random.Random(1)
    case.kill(4, chance)
    case.fill_disk(chance)
    assert (case.tally["kills"], case.tally["full disks"]) == (4, 1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_checkpoint_and_one_run_alone_may_write(stiction, number):
    file = stiction.folder / FILE
    crowd = ball("ball", 0.1, [0, 0, 0.2], copies=lattice([3, 3, 3], 0.3))
    endless = scene([GROUND, crowd], 1e6, frame_rate=1)
    with stiction.start("run", stiction.write(endless), "--summary", "-") as process:
        try:
            while not file.exists() or committed_frames(file) < 2:
                assert process.poll() is None
                time.sleep(0.02)
            assert "another run" in stiction.refuses("resume", FILE)
            assert "another run" in stiction.refuses("run", "scene.json")
            process.send_signal(number)
            stopped = json.loads(process.communicate()[0])["time"]
        finally:
            process.kill()
    assert "(2 more steps)" in stiction("resume", FILE, "--duration", stopped + 0.02).stderr
    resumed = contents(file)
    stiction.run(endless | {"duration": stopped + 0.02})
    assert resumed == contents(file)


def test_resuming_a_complete_run_or_a_mistake_changes_nothing(stiction):
    summary = stiction.run(fountain())
    stiction("run", "scene.json", "-o", "other.stiction")
    before = {path: path.read_bytes() for path in stiction.folder.iterdir()}
    done = stiction("resume", FILE, "--summary", "-")
    assert "is complete" in done.stderr
    assert json.loads(done.stdout) == summary
    for word, flags in {
        "has reached 0.8 s": ["--duration", 0.5],
        "duration": ["--duration", 1e30],
        "checkpoints": ["--checkpoint-every", -1],
        "its own name": ["--summary", FILE],
        "this is a recording": ["--summary", "other.stiction"],
    }.items():
        assert word in stiction.refuses("resume", FILE, *flags)
    assert "not a recording" in stiction.refuses("resume", "scene.json")
    assert "no such file" in stiction.refuses("resume", "absent.stiction")
    assert {path: path.read_bytes() for path in stiction.folder.iterdir()} == before


def test_a_damaged_checkpoint_is_made_good_from_the_start(stiction):
    stiction.run(fountain())
    whole = contents(stiction.folder / FILE)
    stiction.run(fountain() | {"duration": 0.51})
    change(stiction, "UPDATE arrays SET crc = crc + 1 WHERE name = 'checkpoint'")
    assert "checkpoint is damaged" in stiction("resume", FILE, "--duration", 0.8).stderr
    assert contents(stiction.folder / FILE) == whole


def test_steps_that_do_not_repeat_are_replaced_with_a_warning(stiction):
    stiction.run(fountain())
    whole = contents(stiction.folder / FILE)
    change(stiction, "DELETE FROM arrays WHERE name IN ('checkpoint', 'totals')")
    change(
        stiction,
        "UPDATE arrays SET (crc, data) = (SELECT crc, data FROM arrays WHERE name = 'orientations' "
        "AND key = 20) WHERE name = 'orientations' AND key = 21",
    )
    with contextlib.closing(sqlite3.connect(stiction.folder / FILE)) as tables:
        query = "SELECT length(data) FROM arrays WHERE name = 'positions' AND key IN (20, 21)"
        assert len(set(tables.execute(query))) == 1, "the planted frame passes for sound"
    assert "from 0.42 s on, the steps differ" in stiction("resume", FILE).stderr
    assert contents(stiction.folder / FILE) == whole


def rocket(method):
    """Its motor fires in the fifth step."""
    bodies = [box("calm", [1] * 3, [0, 0, 0]), box("wild", [1] * 3, [5, 0, 0], mass=1e-29)]
    step = 0.01 if "_" in method else 1e25  # The rigid methods follow it until squares overflow.
    motor = {"force": 0, "keyframes": [[3.2 * step, 0], [3.8 * step, 1e29]]}
    joint = {"type": "slider", "bodies": ["wild", "world"], "axis": [1, 0, 0], "motor": motor}
    return scene(bodies, 9 * step, time_step=step, gravity=[0, 0, 0], joints=[joint])


def torn(_method):
    """A pin leaves at once, far faster than its body could follow."""
    soft = {"type": "soft", "resolution": 1, "material": "gel"}
    pins = [{"min": [0, -9, -9], "max": [9, 9, 0], "velocity": [1e25, 0, 0]}]
    calm, wild = box("calm", [1] * 3, [-5, 0, 0], **soft), box("wild", [1] * 3, [5, 0, 0], **soft)
    return scene([calm, wild | {"pins": pins}], materials={"gel": {"young": 1e5}})


@pytest.mark.parametrize(
    ("make", "method", "step"),
    [(rocket, name, 5) for name in ("cone", "prox", "conjugate_residual", "augmented_lagrangian")]
    + [(torn, name, 1) for name in ("quasi_newton", "conjugate_residual")],
)
def test_a_blow_up_names_the_body_and_keeps_the_frames_before_it(stiction, make, method, step):
    file = stiction.write(make(method) | {"frame_rate": 100})
    for command in (["run", file, "--method", method], ["resume", FILE]):
        message = stiction(*command, status=1).stderr.split("error: ")[1]
        assert all(words in message for words in ('"wild"', "blew up", f"step {step},"))
        assert [row["x"] for row in stiction.rows() if row["body"] == "wild"] == ["5"] * step


def limited(kind, size):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (size, size))}


def test_the_disk_that_a_run_needs_is_foreseen(stiction):
    crowd = ball("ball", 0.1, [0, 0, 0], copies=lattice([11, 10, 10], 1))
    file = stiction.write(scene([crowd], 1))
    foreseen = float(re.search(r"about ([\d.]+) MB of disk", stiction("check", file).stdout)[1])
    assert "of disk" not in stiction("run", file).stderr
    assert foreseen * 1e6 == pytest.approx((stiction.folder / FILE).stat().st_size, rel=0.15)
    done = stiction("run", file, status=1, **limited(resource.RLIMIT_FSIZE, 3_000_000))
    fits = re.match(r"warning: .* room for 3 MB, or about (\S+) s of 1\.", done.stderr)
    assert float(fits[1]) == pytest.approx(3 / foreseen, rel=0.25)


def test_a_scene_that_cannot_fit_in_memory_is_told_before_it_starts(stiction):
    def crowd(copies):
        return stiction.write(scene([ball("ball", 0.1, [0, 0, 0], copies=copies)], 100))

    small = limited(resource.RLIMIT_AS, 500_000_000)
    done = stiction("check", crowd(lattice([100, 100, 100], 1)), status=1, **small)
    assert re.search(r"needs over \d+ MB of memory, and there is 500 MB", done.stderr)
    done = stiction("check", crowd({"emitter": {"rate": 1e4}}), **small)
    assert "may come to need 3 GB of memory" in done.stderr
