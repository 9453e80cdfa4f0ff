import contextlib
import csv
import math
import pickle
import runpy
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from python_scenes import GROUND, G, ball, box, command, jelly, scene, write_cube

import stiction
from bench.checks import slot_hopper
from stiction import granular

pytestmark = pytest.mark.filterwarnings("ignore:.*steps did not converge")
BELOW = [{"min": [-9, -9, -9], "max": [9, 9, -0.01]}]
MESHES = runpy.run_path(str(Path(__file__).parents[2] / "examples/meshes/make_meshes.py"))
PEANUT = {"clump": [{"radius": 0.05}, {"radius": 0.04, "position": [0.05, 0, 0]}]}


def record(folder, given, name="run", **overrides):
    stiction.run(given, folder / f"{name}.stiction", overrides=overrides, threads=1)
    return stiction.Recording(folder / f"{name}.stiction")


def filled(size, name="grain", radius=0.05, position=None, **fill):
    copies = {"fill": {"region": {"box": {"size": size}}} | fill}
    return ball(name, radius, position or (0, 0, size[2] / 2), copies=copies)


def listed(folder, points, radius):
    np.savetxt(folder / "list.csv", points, delimiter=",", header="x,y,z")
    return ball("grain", radius, copies={"file": folder / "list.csv"})


@pytest.mark.parametrize(
    ("method", "soft"),
    [
        ("auto", False),
        ("cone", False),
        ("prox", False),
        ("quasi_newton", True),
        ("conjugate_residual", True),
        ("augmented_lagrangian", True),
    ],
)
def test_what_lay_on_a_gate_falls_freely_from_its_time_and_lands(method, soft, tmp_path):
    gate = box("gate", (1, 1, 0.1), (0, 0, -0.05), type="fixed", until=0.2)
    load = jelly(position=(0, 0, 0.101)) if soft else ball("jelly", position=(0, 0, 0.1))
    given = scene(gate, GROUND | {"position": [0, 0, -0.3]}, load, solver={"method": method})
    recording = record(tmp_path, given, duration=0.6, frame_rate=100, record_contacts=True)
    path = recording.trajectories()
    assert np.isnan(path.center_of_mass[:, 0, 0]).tolist() == [False] * 20 + [True] * 41
    speeds = path.velocity[:, 2, 2]
    assert speeds[20] == pytest.approx(0, abs=0.02)
    assert speeds[35] - speeds[20] == pytest.approx(-G * 0.15, rel=1e-3)
    assert path.center_of_mass[-1, 2, 2] == pytest.approx(-0.2, abs=0.04)
    assert path.contact_force[45:, 1] == pytest.approx(-path.contact_force[45:, 2], abs=1e-6)
    if soft:
        assert recording.vertices("jelly").position[:, 2].max() < -0.05
    if method in ("conjugate_residual", "augmented_lagrangian"):
        command(tmp_path, "verify", "run.stiction")
    recording.export(tmp_path / "end.obj", frame=-1)
    assert "gate" not in (tmp_path / "end.obj").read_text()


def test_a_restored_state_brings_its_gate_back_and_a_joint_lets_go():
    gate = box("gate", position=(0, 0, 1), type="kinematic", until=0.07)
    joints = [{"type": "weld", "bodies": ["ball", "gate"]}]
    simulation = stiction.Simulation(scene(gate, ball(), joints=joints))
    start = simulation.save_state()
    for _ in range(2):
        simulation.restore_state(start)
        assert simulation.body("gate").type == "kinematic"
        simulation.step(17)
        assert simulation.body("ball").velocity[2] == pytest.approx(-G * 0.1)
        with pytest.raises(stiction.SceneError, match=r"taken away at 0\.07 s"):
            simulation.body("gate")


def test_a_fill_keeps_out_of_a_solid_mesh_and_a_soft_body(tmp_path):
    cube = {"mesh": {"file": write_cube(tmp_path / "cube.obj", 0.4)}}
    rock = box("rock", position=(-0.3, 0, 0.3), shape=cube, type="fixed")
    given = scene(filled((1.2, 0.6, 0.7)), rock, jelly(position=(0.3, 0, 0.3)))
    bodies = stiction.Simulation(given).bodies()
    centres = bodies.center_of_mass[bodies.rows("grain")]
    assert len(centres) > 300
    for middle, half in (((-0.3, 0, 0.3), 0.2), ((0.3, 0, 0.3), 0.1)):
        assert np.linalg.norm(np.maximum(abs(centres - middle) - half, 0), axis=1).min() >= 0.05


@pytest.mark.parametrize("thick", [False, True])
def test_a_fill_takes_up_a_vessel_with_a_spout_and_nothing_around_it(thick, tmp_path):
    inner = [(15, 0), (15, 40), (50, 70), (50, 100)]  # Millimetres.
    outline = [(18, 0), (18, 38), (53, 68), (53, 100), *inner[::-1], (18, 0)] if thick else inner
    (tmp_path / "bin.stl").write_text(MESHES["as_stl"](MESHES["revolve"](outline, 32)))
    mesh = {"file": tmp_path / "bin.stl", "scale": 0.001}
    vessel = box("bin", position=(1, 2, 3), shape={"mesh": mesh}, type="fixed")
    grain = filled(
        None, radius=0.004, position=(1, 2, 3), region={"mesh": mesh | {"hollow": thick}}
    )
    bodies = stiction.Simulation(scene(vessel, grain)).bodies()
    x, y, z = (bodies.center_of_mass[1:] - [1, 2, 3]).T * 1000
    radii, heights = np.array(inner).T
    assert (np.hypot(x, y) <= np.interp(z, heights, radii) - 4).all()
    assert (z.min(), z.max()) == pytest.approx((4, 96), abs=0.5)
    volume = math.pi * np.mean(np.interp(np.arange(0.5, 100), heights, radii) ** 2) * 100
    assert 0.47 < len(z) * math.pi / 6 * 8**3 / volume < 0.58


@pytest.mark.parametrize(
    "keys", [{"shape": PEANUT}, {"sizes": {"classes": [[0.08, 1], [0.12, 2]], "by": "number"}}]
)
def test_a_run_starts_where_a_recording_left_off_and_stores_all_it_needs(keys, tmp_path):
    grain = filled((0.4, 0.4, 1), count=30, random_rotation=True) | keys
    first = record(tmp_path, scene(GROUND, grain, duration=0.2), "first")
    again = {key: value for key, value in grain.items() if key != "sizes"} | {
        "name": "bed",
        "position": [1, 0, 0],
        "copies": {"recording": first.file, "body": "grain", "frame": -2},
    }
    ready = stiction.Scene(scene(GROUND, again, duration=0.02))
    expected, start = first.bodies(-2), first.bodies(0)
    first.file.rename(tmp_path / "moved.stiction")
    second = record(tmp_path, pickle.loads(pickle.dumps(ready)), "second")
    got = second.bodies(0)
    assert got.center_of_mass[1:] - [1, 0, 0] == pytest.approx(expected.center_of_mass[1:])
    assert abs(expected.angular_velocity).max() > 0.1
    for name in ("mass", "orientation", "velocity", "angular_velocity"):
        assert getattr(got, name) == pytest.approx(getattr(expected, name))

    for file, bodies in (("moved.stiction", start), ("second.stiction", got)):
        tables = sqlite3.connect(tmp_path / file)
        for name, data in tables.execute("SELECT name, data FROM files"):
            (tmp_path / name).write_bytes(data)
        text = tables.execute("SELECT value FROM run WHERE key = 'scene_text'").fetchone()[0]
        tables.close()
        (tmp_path / "stored.yaml").write_text(text)
        stored = stiction.Simulation(tmp_path / "stored.yaml").bodies()
        for name in ("mass", "center_of_mass", "orientation", "velocity"):
            assert np.array_equal(getattr(stored, name), getattr(bodies, name))


@pytest.mark.filterwarnings("error")
def test_a_bed_is_warned_of_only_if_it_overlaps_more_than_a_run_leaves_it(tmp_path):
    stiction.Simulation(scene(listed(tmp_path, [[0, 0, 0], [0.995, 0, 0]], 0.5))).step()
    with pytest.warns(stiction.SceneWarning, match="overlapped by 15 mm"):
        stiction.Simulation(scene(listed(tmp_path, [[0, 0, 0], [0.985, 0, 0]], 0.5))).step()


def test_a_file_gives_velocities_only_when_asked(tmp_path):
    with (tmp_path / "list.csv").open("w") as file:
        csv.writer(file).writerows([["x", "y", "z", "vx", "vy", "vz"], [0, 0, 0, 1, 2, 3]])
    for state, velocity in ((False, [0, 0, 0]), (True, [1, 2, 3])):
        given = scene(ball(copies={"file": tmp_path / "list.csv", "state": state}))
        assert stiction.Simulation(given).body("ball[0]").velocity.tolist() == velocity


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"until": 1}, "fixed and kinematic"),
        ({"until": 0, "type": "fixed"}, "above zero"),
        ({"sizes": {}}, "`classes` or `passing`"),
        ({"sizes": {"classes": [[80, 1]]}}, "in metres"),
        ({"sizes": {"classes": [[0.1, 0]]}}, "every share"),
        ({"sizes": {"passing": [[0.1, 0], [0.2, 0.9]]}}, "from 0 to 1"),
        ({"sizes": {"passing": [[0.2, 0], [0.1, 1]]}}, "rising sizes"),
        ({"sizes": {"classes": [[0.1, 1]]}, "shape": PEANUT}, "for spheres"),
        ({"sizes": {"classes": [[0.1, 1]]}, "copies": None}, "needs `copies`"),
        ({"shape": {"clump": []}}, "at least one"),
        (filled((0.3, 0.3, 0.3), count=99), "is full with"),
        (filled((0.3, 0.3, 0.3), count=1, mass=1), "not both"),
        (filled((1, 1, 0.09)), "does not fit"),
        (filled((900, 900, 900), count=1), "millimetres"),
        (filled((0.3, 0.3, 0.3), position=(0, 0, -1)), "no copy fits"),
        ({"copies": {"fill": {"region": {"plane": {}}}}}, "no volume"),
        (
            {"copies": {"fill": {"region": {"grid": {"size": [1, 1], "cells": [1, 1]}}}}},
            "no volume",
        ),
        ({"copies": {"recording": "absent.stiction"}}, "no such file"),
    ],
)
def test_bad_grains_are_refused(keys, message):
    with pytest.raises(stiction.SceneError, match=f'"grain": .*{message}'):
        stiction.Simulation(scene(GROUND, filled((0.3, 0.3, 0.3)) | keys))


def test_a_steady_feed_crosses_a_plane_at_its_rate_and_every_grain_is_counted(tmp_path):
    feed = ball("grain", 0.01, (0, 0, 1), mass=0.5)
    feed["copies"] = {"emitter": {"size": [1, 1, 0], "rate": 200}}
    stray = ball("stray", position=(3, 0, 50))
    recording = record(tmp_path, scene(feed, stray, sinks=BELOW, duration=2, frame_rate=10))
    # Most grains cross this plane and reach the sink within one frame.
    flow = granular.mass_flow(recording, [0, 0, 0])
    assert flow.rate(0.6) == pytest.approx(100, rel=0.01)
    assert flow.mass[-1] == pytest.approx(100 * (2 - math.sqrt(2 / G)), abs=2)
    assert granular.mass_flow(recording, [0, 0, 0.5], [0, 0, 1]).rate(0.6) == pytest.approx(
        -100, 0.01
    )
    assert not granular.mass_flow(recording, [2, 0, 0], [1, 0, 0]).mass.any()
    assert granular.jam(recording, [0, 0, 0], 1, start=0.5, wait=0.2) is None
    count = granular.census(recording, ([-1, -1, -1], [1, 1, math.inf]))
    assert (count.initial, count.emitted, count.missing, count.escaped) == (1, 400, 0, ["stray"])
    assert count.sunk == pytest.approx(flow.mass[-1] / 0.5, abs=2)


def test_each_lap_between_periodic_sides_counts_as_flow(tmp_path):
    grain = ball(
        "grain", 0.01, mass=2, velocity=[7, 0, 0], copies={"lattice": [1, 1, 1], "pitch": 1}
    )
    sides = {"x": [-0.5, 0.5], "z": [-0.1, 0.2]}
    recording = record(tmp_path, scene(grain, periodic=sides, frame_rate=10))
    fallen = G * 1.01 / 2
    assert granular.mass_flow(recording, [0, 0, -0.05]).mass[-1] == 2 * ((fallen + 0.25) // 0.3)
    assert granular.mass_flow(recording, [0.2, 0, 0], [-3, 0, 0]).mass[-1] == -14
    with pytest.raises(stiction.SceneError, match="periodic axis"):
        granular.mass_flow(recording, [0, 0, 0], [1, 1, 0])


def test_a_periodic_slice_of_a_hopper_drains_at_the_published_rate(tmp_path):
    given = slot_hopper.hopper(1600, 0.22, width=28, depth=2.5)
    given["bodies"] = [one for one in given["bodies"] if one["name"] not in ("front", "back")]
    given["periodic"] = {"y": [-1.25 * slot_hopper.GRAIN, 1.25 * slot_hopper.GRAIN]}
    recording = record(tmp_path, given)
    rate = granular.mass_flow(recording, [0, 0, 0]).rate(0.08)
    assert rate == pytest.approx(slot_hopper.RATE * 2.5 / slot_hopper.DEPTH, rel=0.15)
    assert granular.census(recording).missing == 0


def test_a_grain_too_large_for_the_outlet_is_a_jam_and_one_beside_it_is_not(tmp_path):
    sides = [box(f"side{x}", (1, 1, 0.1), (x, 0, -0.05), type="fixed") for x in (-0.6, 0.6)]
    small, large = ball("small", 0.05, (0, 0, 0.2)), ball("large", 0.2, (0, 0, 0.46), mass=7)
    heel = ball("heel", 0.05, (0.8, 0, 0.05), mass=1)
    recording = record(tmp_path, scene(*sides, small, large, heel, duration=1.2))
    jam = granular.jam(recording, [0, 0, 0], 0.2, grains=["small", "large", "heel"])
    assert (jam.time, jam.cleared, jam.mass) == (pytest.approx(0.21, abs=0.02), None, 8)
    assert granular.jam(recording, [0, 0, 0], 0.2, grains=["small", "heel"]) is None


def test_a_cubic_lattice_has_its_density(tmp_path):
    grain = ball("grain", 0.05, copies={"lattice": [8, 8, 8], "pitch": 0.1})
    recording = record(tmp_path, scene(grain, duration=0))
    density = granular.bulk_density(recording, [0.013, 0.1, 0.07], [0.513, 0.4, 0.67])
    assert density == pytest.approx(1000 * math.pi / 6)


@pytest.mark.parametrize("degrees", [20, 35])
def test_a_cone_cut_from_a_bed_has_its_angle(degrees, tmp_path):
    points = stiction.Simulation(scene(filled((3, 3, 1.2)))).bodies().center_of_mass
    under = points[:, 2] < (1.5 - np.hypot(*points.T[:2])) * math.tan(math.radians(degrees))
    heap = np.vstack([points[under], [[4, 0, 0.05], [0, 1.7, -3]]]) + np.array([5, 1, 2])
    recording = record(tmp_path, scene(listed(tmp_path, heap, 0.05), duration=0))
    assert math.degrees(granular.heap_angle(recording)) == pytest.approx(degrees, abs=1.5)


def test_a_sloping_wall_bears_the_weight_of_a_layer(tmp_path):
    lean = math.radians(20)
    normal = np.array([math.sin(lean), 0, math.cos(lean)])
    along = np.array([-math.cos(lean), 0, math.sin(lean)])
    steps = np.arange(20) * 0.11
    points = [0.05 * normal + s * along + [0, y, 0] for s in steps for y in steps]
    given = scene(
        GROUND | {"shape": {"plane": {"normal": normal}}},
        listed(tmp_path, points, 0.05) | {"mass": 2},
        materials={"stuff": {"friction": 1, "rolling_friction": 0.05}},
    )
    recording = record(tmp_path, given, duration=0.1, record_contacts=True)
    heights = np.array([-0.5, 9.5, 19.5, 30]) * 0.11 * math.sin(lean)
    load = granular.wall_pressure(recording, "ground", heights, [-2, -1])
    weight = 20 * 2 * G / (0.11 * steps[-1])
    assert load.pressure == pytest.approx(np.array([1, 1, 0]) * weight * math.cos(lean), rel=1e-3)
    assert load.shear == pytest.approx(np.array([1, 1, 0]) * weight * math.sin(lean), rel=1e-3)


def test_a_salvaged_recording_measures_the_frames_that_it_kept(tmp_path):
    emitter = {"emitter": {"size": [1, 1, 0.1], "rate": 100}}
    whole = record(tmp_path, scene(ball("grain", 0.02, copies=emitter), duration=0.2))
    corners = [-1, -1, -1], [1, 1, 1]
    density = granular.bulk_density(whole, *corners)
    with contextlib.closing(sqlite3.connect(whole.file)) as tables, tables:
        tables.execute("DELETE FROM arrays WHERE name = 'positions' AND key = 3")
    with pytest.warns(stiction.SceneWarning, match="Lost: frame 3"):
        rest = stiction.Recording(whole.file, salvage=True)
    assert granular.bulk_density(rest, *corners) == density
