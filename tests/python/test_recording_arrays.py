import contextlib
import csv
import sqlite3

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from pytest import approx
from python_scenes import GROUND, G, ball, box, jelly, scene, skid

import stiction
from stiction import SceneError, Simulation


def record(folder, given):
    stiction.run(given, folder / "run.stiction")
    return stiction.Recording(folder / "run.stiction")


def test_a_recording_gives_what_the_simulation_did(tmp_path):
    given = skid() | {"duration": 0.1, "record_contacts": True}
    recording = record(tmp_path, given)
    simulation = Simulation(given)
    reports = [simulation.step() for _ in range(50)]
    assert len(recording) == 6
    assert recording.times == approx(np.arange(6) * 0.02)
    assert np.array_equal(recording.bodies().center_of_mass, simulation.bodies().center_of_mass)
    assert recording.contacts().normal_force == approx(simulation.contacts().normal_force)
    assert recording.steps()["iterations"].tolist() == [report.iterations for report in reports]
    assert recording.steps()["energy"][-1] == simulation.energy()
    paths = recording.trajectories("box")
    assert paths.velocity[:, 0, 0] == approx(1 - 0.5 * G * paths.time, abs=1e-3)
    with pytest.raises(SceneError, match="frame"):
        recording.bodies(6)


def test_trajectories_follow_bodies_that_come_and_go(tmp_path):
    emitter = {"emitter": {"size": [1, 1, 0.1], "rate": 10, "count": 3}}
    sinks = [{"name": "drain", "min": [-9, -9, -9], "max": [9, 9, -1]}]
    recording = record(tmp_path, scene(ball(radius=0.02, copies=emitter), sinks=sinks))
    paths = recording.trajectories()
    assert paths.names == ["ball[0]", "ball[1]", "ball[2]"]
    present = np.isfinite(paths.center_of_mass[..., 2])
    assert present.sum(axis=0) * 0.02 == approx([(2 / G) ** 0.5] * 3, abs=0.04)
    assert np.diff(present.argmax(axis=0)).tolist() == [5, 5]
    assert np.nanmax(np.abs(np.diff(paths.velocity[..., 2], axis=0) + 0.02 * G)) < 1e-5
    assert recording.sinks()["drain"].count == 3
    with pytest.raises(SceneError, match='Did you mean "ball"'):
        recording.trajectories("bal")
    with pytest.raises(SceneError, match="record_contacts"):
        recording.contacts()


def test_joints_and_soft_vertices_are_recorded(tmp_path):
    paths = record(
        tmp_path, stiction.Scene(stiction.example("four_bar"), {"duration": 0.2})
    ).trajectories()
    drive = paths.joint_position[:, paths.joint_names.index("drive")]
    assert drive == approx(2 * np.pi * paths.time, abs=0.02)

    given = scene(GROUND, jelly(position=[0, 0, 0.11]), duration=0.1)
    simulation = Simulation(given)
    simulation.step(10)
    live, kept = simulation.vertices("jelly"), record(tmp_path, given).vertices("jelly")
    assert np.array_equal(kept.position, live.position)
    assert kept.velocity == approx(live.velocity, abs=1e-6)
    assert sorted(map(sorted, kept.triangles.tolist())) == sorted(
        map(sorted, live.triangles.tolist())
    )


def test_exports_take_the_options_of_the_command(tmp_path):
    recording = record(tmp_path, skid())
    recording.export(tmp_path / "end.csv", frame=-1)
    with (tmp_path / "end.csv").open() as rows:
        assert [row["body"] for row in csv.DictReader(rows)] == ["ground", "box"]
    with pytest.raises(SceneError, match="no use for"):
        recording.export(tmp_path / "end.csv", cut=True)


def test_a_run_does_not_replace_a_file_that_is_no_recording(tmp_path):
    (tmp_path / "notes.txt").write_text("keep")
    with pytest.raises(SceneError):
        stiction.run(skid(), tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "keep"


def test_the_notebook_view_opens_in_a_browser(tmp_path):
    cell = record(tmp_path, skid())._repr_html_()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium")
        page = browser.new_page()
        errors = []
        page.on("pageerror", errors.append)
        page.set_content(cell)
        page.frame_locator("iframe").get_by_text("box").first.wait_for(state="attached")
        assert errors == []


def test_verify_names_the_bodies_that_cross(tmp_path):
    sunk = box("sunk", position=(0, 0, 0), type="kinematic")
    bodies = [sunk, box("stuck", position=(0.05, 0.05, 0.03)), box("clear", position=(5, 0, 0))]
    with pytest.warns(stiction.SceneWarning):
        stiction.run(scene(*bodies, duration=0.02, gravity=[0, 0, 0]), tmp_path / "a.stiction")
    found = stiction.Recording(tmp_path / "a.stiction").verify()
    (crossing,) = found.crossings
    assert (found.frames, crossing.bodies, crossing.from_start) == (2, ("sunk", "stuck"), True)
    assert all(len(faces) > 0 and faces.max() < 12 for faces in crossing.faces)


def test_an_interrupted_run_resumes_and_a_damaged_one_is_salvaged(tmp_path):
    def interrupt(_taken, _planned):
        raise KeyboardInterrupt

    file = tmp_path / "a.stiction"
    with pytest.raises(KeyboardInterrupt):
        stiction.run(skid(), file, on_progress=interrupt)
    assert stiction.Recording(file).summary["steps"] == 1
    assert stiction.resume(file)["bodies"] == stiction.run(skid())["bodies"]

    whole = stiction.Recording(file).trajectories()
    with contextlib.closing(sqlite3.connect(file)) as tables, tables:
        tables.execute("DELETE FROM arrays WHERE name = 'positions' AND key = 7")
    with pytest.raises(stiction.SceneError, match="damaged"):
        stiction.Recording(file).trajectories()
    with pytest.warns(stiction.SceneWarning, match="Lost: frame 7"):
        rest = stiction.Recording(file, salvage=True).trajectories()
    assert np.array_equal(rest.time, np.delete(whole.time, 7))
    assert np.array_equal(rest.center_of_mass, np.delete(whole.center_of_mass, 7, axis=0))
