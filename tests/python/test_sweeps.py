import json
import math
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from pytest import approx
from python_scenes import ENVIRONMENT, GROUND, G, ball, box, command, scene, skid, write_cube

import stiction
from stiction import SceneError, SceneWarning
from stiction.sweeps import jobs, local

FRICTION = "materials.stuff.friction"
REACH = "bodies.box.center_of_mass[0]"


@pytest.fixture
def runs(monkeypatch):
    """The overrides of each job that is really run."""
    seen = []

    def carry_out(job, *rest, real=local.carry_out):
        seen.append(job.assignments)
        return real(job, *rest)

    monkeypatch.setattr(local, "carry_out", carry_out)
    return seen


def test_a_grid_gives_the_closed_form_in_order_on_any_number_of_workers():
    grid = {FRICTION: [0.2, 0.4], "bodies.box.velocity[0]": [0.5, 0.8, 1]}
    table = stiction.sweep(skid(), grid, workers=3)
    friction, speed = (table[key] for key in grid)
    assert friction.tolist() == [0.2] * 3 + [0.4] * 3
    assert table[REACH].tolist() == approx((speed**2 / (2 * friction * G)).tolist(), rel=0.02)
    assert table["final.bodies.box.velocity[0]"].abs().max() < 1e-4
    assert table.equals(stiction.sweep(skid(), grid, workers=1))


def test_failed_runs_lose_no_other():
    cases = [
        {"bodies.box.mass": -1},
        {"bodies.box.mass": 2},
        {"bodies.box.shape": {"mesh": {"file": "absent.obj"}}},
        {"duration": 1e9},
        {"bodies.box.name": "crate"},
    ]
    with pytest.warns(SceneWarning, match="4 of 5 runs failed"):
        table = stiction.sweep(skid(), cases, lambda s: s["bodies"]["box"]["mass"], timeout=1)
    assert table["value"][1] == 2
    assert table["value"].isna().tolist() == table["error"].notna().tolist()
    for row, words in {0: "mass", 2: "absent.obj", 3: "timed out", 4: "KeyError"}.items():
        assert words in table["error"][row]


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        ({"materials.stuff.fricton": [1, 2]}, 'Did you mean "friction"'),
        ({FRICTION: 0.5}, "a list of values"),
        ({FRICTION: []}, "empty"),
        ([0.1, 0.2], "a list of overrides"),
    ],
)
def test_a_sweep_with_no_sound_variant_is_refused(variants, message):
    with pytest.raises(SceneError, match=message):
        stiction.sweep(skid(), variants)


def test_an_interrupted_sweep_resumes_and_a_changed_mesh_is_run_again(tmp_path, runs):
    def interrupt(done, _total):
        if done == 3:
            raise KeyboardInterrupt

    given = skid(shape={"mesh": {"file": write_cube(tmp_path / "cube.obj", 0.1)}})
    grid = {FRICTION: [0.2, 0.3, 0.4, 0.5, 0.6]}
    journal = tmp_path / "sweep.journal"
    whole = stiction.sweep(given, grid)
    with pytest.raises(KeyboardInterrupt):
        stiction.sweep(given, grid, journal=journal, on_progress=interrupt)
    runs.clear()
    assert stiction.sweep(given, grid, journal=journal).equals(whole)
    assert len(runs) == 2
    write_cube(tmp_path / "cube.obj", 0.08)
    masses = stiction.sweep(given, grid, "bodies.box.mass", journal=journal)["bodies.box.mass"]
    assert masses.tolist() == approx([0.512] * 5)


def test_a_file_that_is_no_journal_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("keep")
    sqlite3.connect(tmp_path / "other").execute("CREATE TABLE own (a)")
    for file in tmp_path.iterdir():
        before = file.read_bytes()
        with pytest.raises(SceneError, match="cannot be a journal"):
            stiction.sweep(skid(), [{}], journal=file)
        assert file.read_bytes() == before


def test_bisection_finds_the_angle_of_friction_on_any_number_of_workers():
    slope = math.radians(20)
    given = scene(GROUND, box(), gravity=[math.sin(slope), 0, -math.cos(slope)], duration=0.2)

    def slides(summary):
        return summary["bodies"]["box"]["velocity"][0] > 1e-5

    found = stiction.bisect(given, FRICTION, 0, 1, slides, workers=1)
    assert found.low < math.tan(slope) < found.high < found.low + 1e-3
    assert (found.low_outcome, found.high_outcome) == (True, False)
    assert stiction.bisect(given, FRICTION, 0, 1, slides, workers=7) == found
    with pytest.raises(SceneError, match="Widen the range"):
        stiction.bisect(given, FRICTION, 0.5, 1, slides)
    with pytest.raises(SceneError, match="friction = -1"):
        stiction.bisect(given, FRICTION, -1, 1, slides)


def test_bisection_of_a_count():
    given = scene(ball(mass=1, copies={"lattice": [1, 1, 1], "pitch": [1, 1, 1]}), duration=0.01)
    key = "bodies.ball.copies.lattice[0]"
    found = stiction.bisect(given, key, 1, 50, lambda s: len(s["bodies"]) > 17, integer=True)
    assert (found.low, found.high) == (17, 18)


def test_the_command_crosses_cases_with_a_grid_and_resumes(tmp_path):
    (tmp_path / "skid.json").write_text(json.dumps(skid()))
    (tmp_path / "cases.csv").write_text('bodies.box.velocity\n"[1, 0, 0]"\n"[0.5, 0, 0]"\n')
    words = ["sweep", "skid.json", "--cases", "cases.csv", "--vary", f"{FRICTION}=0.2:0.4:3"]
    words += ["--set", "solver={method: prox}", "--measure", REACH, "-o", "table.csv"]
    command(tmp_path, *words)
    table = pandas.read_csv(tmp_path / "table.csv")
    assert table[FRICTION].tolist() == [0.2, 0.3, 0.4] * 2
    assert (table[REACH] * table[FRICTION] * 2 * G).tolist() == approx([1] * 3 + [0.25] * 3, 0.02)
    # No run could finish in this time, so every row must come from the journal.
    command(tmp_path, *words, "--timeout", "1e-9")
    assert pandas.read_csv(tmp_path / "table.csv").equals(table)


def test_the_commands_exit_status(tmp_path):
    scene_file = stiction.example("slope")
    vary = ["--vary", "solver.method=prox,nonsense", "--measure", "method"]
    rows = command(tmp_path, "sweep", scene_file, *vary, status=1).stdout.splitlines()
    assert rows[1].startswith("prox,,") and "unknown" in rows[2]
    assert "--vary" in command(tmp_path, "sweep", scene_file, status=2).stderr


def test_the_package_and_the_program_hand_commands_to_each_other(tmp_path):
    command(tmp_path, "examples", "copied")
    summary = json.loads(command(tmp_path, "run", "copied/slope.yaml", "--summary", "-").stdout)
    assert summary["steps"] == 200
    assert "not empty" in command(tmp_path, "examples", "copied", status=2).stderr

    def program(**variables):
        words = [stiction.resources.PROGRAM, "sweep", "--help"]
        path = {"PATH": str(Path(sys.executable).parent)}
        environment = ENVIRONMENT | path | variables
        return subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert "--vary" in program().stdout
    for lacking in ({"PYTHONPATH": ""}, {"PATH": ""}):
        done = program(**lacking)
        assert done.returncode == 2 and "pip install" in done.stderr


ROBOT = """<robot name="post"><link name="base"/>
<link name="arm">
  <inertial><mass value="2"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
  <collision><geometry><mesh filename="package://post/meshes/arm.obj"/></geometry></collision>
</link>
<joint name="lift" type="prismatic"><parent link="base"/><child link="arm"/><axis xyz="0 0 1"/>
  <limit lower="-9" upper="9" effort="100" velocity="9"/></joint></robot>"""


def test_a_job_carries_its_robot_meshes_and_copies_and_opens_no_file(tmp_path):
    (tmp_path / "post" / "meshes").mkdir(parents=True)
    (tmp_path / "post" / "urdf").mkdir()
    (tmp_path / "post" / "urdf" / "post.urdf").write_text(ROBOT)
    write_cube(tmp_path / "post" / "meshes" / "arm.obj")
    (tmp_path / "post" / "grains.csv").write_text("x,y,z\n5,0,0\n6,0,0\n")
    robot = {"name": "post", "robot": {"file": "post/urdf/post.urdf"}}
    given = scene(robot, ball(copies={"file": "post/grains.csv"}), duration=0.1)
    (tmp_path / "scene.json").write_text(json.dumps(given))
    variants = jobs.Variants(tmp_path / "scene.json")
    job = [variants.job({"gravity": [0, 0, -g]}) for g in (1, 2)][-1]
    expected = stiction.run(tmp_path / "scene.json", overrides={"gravity": [0, 0, -2]})
    shutil.rmtree(tmp_path / "post")
    outcome = jobs.carry_out(job, jobs.Limits(1, None), lambda: False)
    assert outcome.summary["bodies"] == expected["bodies"]
    assert {"post/arm", "ball[1]"} <= set(expected["bodies"])


def test_a_flag_cannot_be_cut_short_since_a_later_one_may_start_alike(tmp_path):
    done = command(tmp_path, "sweep", "scene.yaml", "--var", "duration=1,2", status=2)
    assert "unrecognized arguments: --var" in done.stderr
