import contextlib
import json
import math
import os
import pty
import resource
import signal
import sqlite3
import time

import pytest
from cli_scenes import GROUND, G, ball, box, fountain, lattice, resting_cube, scene, vector

ENDLESS = resting_cube(1e5, frame_rate=0.01)
TOWER = scene([GROUND, box("crate", [0.1] * 3, [0, 0, 0.05], copies=lattice([1, 1, 12], 0.1))])
STARVED = ["--method", "cone", "--set", "solver.max_iterations=1"]


def test_summary_holds_a_cube_at_rest(stiction):
    summary = stiction.run(resting_cube(), "--method", "prox")
    cube = summary["bodies"]["cube"]
    assert (summary["method"], summary["steps"], summary["unconverged_steps"]) == ("prox", 10, 0)
    assert cube["mass"] == pytest.approx(8)
    assert cube["contact_force"] == pytest.approx([0, 0, 8 * G], abs=0.1)
    assert summary["bodies"]["ground"]["contact_force"][2] == pytest.approx(-8 * G, rel=1e-3)
    assert cube["bounds"]["max"] == pytest.approx([0.1, 0.1, 0.2], abs=1e-4)
    assert summary["energy"]["initial"] == pytest.approx(8 * G * 0.1)
    assert summary["max_contacts"] >= 3
    seconds = summary["seconds"]
    assert seconds["total"] >= seconds["collision"] + seconds["solve"] + seconds["output"] > 0
    assert stiction.files() == {"scene.json", "scene.stiction"}


def test_summary_and_csv_agree_to_the_bit(stiction):
    summary = stiction.run(fountain())
    rows = stiction.rows("--frame", -1)
    assert [row["body"] for row in rows] == list(summary["bodies"])
    for row, body in zip(rows, summary["bodies"].values()):
        assert list(vector(row)) == body["center_of_mass"]
        assert list(vector(row, ["qw", "qx", "qy", "qz"])) == body["orientation"]
        assert list(vector(row, ["wx", "wy", "wz"])) == body["angular_velocity"]


@pytest.mark.parametrize(("copies", "listed"), [(1000, 1001), (1001, 1)])
def test_summary_leaves_out_more_than_a_thousand_copies(stiction, copies, listed):
    grains = ball("grain", 0.1, [0, 0, 1], copies=lattice([copies, 1, 1], 1))
    assert len(stiction.run(scene([GROUND, grains], 0.01))["bodies"]) == listed


@pytest.mark.parametrize(
    ("duration", "time_step", "rate", "steps"),
    [
        (0.07, 0.01, 50, [0, 2, 4, 6, 7]),
        (0.034, 0.01, 1000, [0, 1, 2, 3]),
        (0.1, 0.01, 30, [0, 4, 7, 10]),
        (0.3, 1 / 3000, 10, [0, 300, 600, 900]),
        (0.05, 0.01, 1, [0, 5]),
    ],
)
def test_frames_follow_the_rate_and_end_with_the_last_state(
    stiction, duration, time_step, rate, steps
):
    stiction.run(
        scene([ball("ball", 1, [0, 0, 0])], duration, time_step=time_step, frame_rate=rate)
    )
    assert [round(float(row["time"]) / time_step) for row in stiction.rows()] == steps


def test_overrides_apply_in_order_and_outputs_go_where_asked(stiction):
    file = stiction.write(resting_cube())
    overrides = ["--set", "duration=9", "--set", "duration=0.03"]
    done = stiction("run", *overrides, file, "-o", "/dev/null", "--summary", "s.json")
    assert done.stdout == ""
    assert json.loads((stiction.folder / "s.json").read_text())["steps"] == 3
    assert stiction.files() == {"scene.json", "s.json"}


def test_unconverged_steps_are_told_and_strict_stops_at_the_first(stiction):
    file = stiction.write(TOWER)
    told = stiction("run", file, *STARVED).stderr
    failed = sum(row["converged"] == "0" for row in stiction.rows("--table", "steps"))
    assert f"{failed} of 10 steps did not converge" in told
    assert "max_iterations" in told
    strict = stiction("run", file, *STARVED, "--strict", "--summary", "-", status=1)
    assert json.loads(strict.stdout)["steps"] == 1


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        (["--set", "time_step=-1"], "time_step"),
        (["--set", "duration=1e30"], "duration"),
        (["--method", "magic"], "magic"),
        (["--device", "tpu"], "cpu, cuda"),
        (["--threads", "-2"], "--threads"),
        (["--threads", "many"], "--threads"),
        (["--fast"], "--fast"),
        (["--summary", "nowhere/s.json"], "nowhere/s.json"),
        (["--summary", "scene.stiction"], "replace the recording"),
        (["--summary", "scene.json"], "this is the scene"),
        (["-o", "scene.json"], "this is the scene"),
        (["-o", "notes.txt"], "not a recording"),
        (["-o", "."], "not a recording"),
        (["-o", "nowhere/run.stiction"], "nowhere/run.stiction"),
    ],
)
def test_bad_arguments_change_nothing(stiction, flags, word):
    stiction.run(resting_cube())
    (stiction.folder / "notes.txt").write_text("a week of work")
    before = {path: path.read_bytes() for path in stiction.folder.iterdir()}
    assert word in stiction.refuses("run", "scene.json", *flags)
    assert {path: path.read_bytes() for path in stiction.folder.iterdir()} == before


def test_a_step_that_fails_leaves_the_run_up_to_there(stiction):
    rocket = ball("rocket", 1, [0, 0, 0], mass=1e-20, force=[1e29, 0, 0])
    done = stiction("run", stiction.write(scene([rocket], 1e29, time_step=1e24)), status=1)
    assert "holds the run up to" in done.stderr
    assert math.isfinite(float(stiction.rows()[-1]["x"]))


def recorded_frames(stiction):
    file = stiction.folder / "scene.stiction"
    if not file.exists():
        return 0
    with contextlib.closing(sqlite3.connect(file, timeout=60)) as database:
        return database.execute("SELECT count(*) FROM frames").fetchone()[0]


@contextlib.contextmanager
def under_way(stiction):
    with stiction.start("run", stiction.write(ENDLESS), "--summary", "-") as process:
        try:
            while recorded_frames(stiction) < 2:
                assert process.poll() is None
                time.sleep(0.05)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_a_whole_recording(stiction, number):
    with under_way(stiction) as process:
        process.send_signal(number)
        out, err = process.communicate()
    assert process.returncode == 128 + number
    assert "Stopped" in err
    assert stiction.files() == {"scene.json", "scene.stiction"}
    assert float(stiction.rows("--frame", -1)[0]["time"]) == json.loads(out)["time"]


def test_a_live_run_can_be_read_but_not_replaced_and_outlasts_a_kill(stiction):
    with under_way(stiction):
        seen = float(stiction.rows("--frame", -1)[0]["time"])
        assert "another run" in stiction.refuses("run", "scene.json")
    assert float(stiction.rows("--frame", -1)[0]["time"]) >= seen > 0
    stiction.run(resting_cube())
    assert len(stiction.rows()) == 12
    assert stiction.files() == {"scene.json", "scene.stiction", "rows.csv"}


def test_a_full_disk_fails_the_run_and_leaves_what_was_committed(stiction):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    file = stiction.write(resting_cube(1e9))
    assert "cannot write" in stiction("run", file, status=1, preexec_fn=small_disk).stderr
    assert stiction.rows("--frame", 0)[1]["body"] == "cube"


def test_a_terminal_gets_a_bar_with_the_time_left(stiction):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with stiction.start("run", stiction.write(ENDLESS), stderr=terminal, env=environment) as run:
        os.close(terminal)
        shown = os.read(screen, 200)
        run.kill()
    os.close(screen)
    assert shown.startswith(b"\r[")
    assert b" left" in shown


def test_check_describes_warns_and_writes_nothing(stiction):
    sunk = scene([GROUND, box("cube", [0.2, 0.2, 0.2], [0, 0, 0.08])])
    done = stiction("check", stiction.write(sunk))
    (row,) = [line for line in done.stdout.splitlines() if line.startswith("cube")]
    assert row.split()[:10] == ["cube", "rigid", "1", "box", "0.2", "x", "0.2", "x", "0.2", "8"]
    assert "warning" in done.stderr
    assert "cube" in done.stderr
    assert stiction.files() == {"scene.json"}
    assert "absent.yaml" in stiction.refuses("check", "absent.yaml")


def test_help_and_version(stiction):
    assert stiction("--version").stdout.startswith("stiction 0.")
    assert "--strict" in stiction("run", "--help").stdout
    assert "export" in stiction.refuses()
    assert "walk" in stiction.refuses("walk")
