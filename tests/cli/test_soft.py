"""Files of tetrahedra, and the recordings and exports of bodies that deform."""

import json
import random
import sqlite3
import struct

import numpy as np
import pytest
import tet_files
from cli_scenes import GROUND, G, resting_cube, vector
from PIL import Image
from test_export import farthest_from, gltf_points, obj_vertices
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

YOUNG = 1e6


def soft_scene(bodies, duration=1e-9, **more):
    bodies = [{"type": "soft", "material": "gel", **body} for body in bodies]
    materials = {"gel": {"young": YOUNG, "poisson": 0}}
    return {
        "duration": duration,
        "materials": materials,
        "time_step": min(duration, 0.01),
        "bodies": bodies,
        **more,
    }


def from_file(name, **more):
    return soft_scene([{"name": "it", "shape": {"mesh": {"file": name}}, **more}])


def hanging_bar():
    bar = {"name": "bar", "shape": {"box": {"size": [0.1, 0.1, 1]}}, "resolution": 20}
    pins = [{"min": [-1, -1, 0.5], "max": [1, 1, 1]}]
    return soft_scene([{**bar, "pins": pins}], 3, time_step=0.1)


def test_every_format_gives_the_same_solid(stiction):
    for name, word in tet_files.write_all(stiction.folder).items():
        done = stiction("run", stiction.write(from_file(name)), "--summary", "-")
        body = json.loads(done.stdout)["bodies"]["it"]
        assert body["volume"] == pytest.approx(tet_files.VOLUME, rel=1e-12), name
        assert body["center_of_mass"] == pytest.approx(tet_files.CENTRE, rel=1e-12), name
        assert body["inverted"] == 0 and "orientation" not in body
        assert done.stderr.count("warning") == bool(word) and (word or "") in done.stderr, name
    rigid = stiction.run(from_file("plain.mesh", type="rigid"))["bodies"]["it"]
    assert rigid["mass"] == pytest.approx(1000 * tet_files.VOLUME)


def test_damaged_files_are_refused_by_name_or_read(stiction):
    rng = random.Random(1)
    for name in tet_files.write_all(stiction.folder):
        file = stiction.folder / name
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        assert name in stiction.refuses("check", stiction.write(from_file(name)))
        for _ in range(3):
            at = rng.randrange(len(whole))
            file.write_bytes(whole[:at] + bytes([rng.choice(b"\0\xff-9 ")]) + whole[at + 1 :])
            assert stiction("check", "scene.json", status=None).returncode in (0, 2), (name, at)


def test_recording_holds_a_scene_that_runs_to_the_same_bits(stiction):
    tet_files.write_all(stiction.folder)
    first = stiction.run(
        from_file("bricks.msh", angular_velocity=[1, 2, 3]) | {"duration": 0.05, "time_step": 0.01}
    )
    database = sqlite3.connect(stiction.folder / "scene.stiction")
    for name, data in database.execute("SELECT name, data FROM files"):
        (stiction.folder / name).write_bytes(data)
    (text,) = database.execute("SELECT value FROM run WHERE key = 'scene_text'").fetchone()
    (stiction.folder / "again.yaml").write_text(text)
    again = json.loads(stiction("run", "again.yaml", "--summary", "-").stdout)
    assert again["bodies"] == first["bodies"]
    with database:
        database.execute("DELETE FROM arrays WHERE name = 'vertex_positions' AND key = 0")
    assert "Lost: frame 0." in stiction.refuses("export", "scene.stiction", "a.obj", "--frame", 0)


def test_exports_of_a_hanging_bar_agree_and_show_its_weight(stiction):
    bounds = stiction.run(hanging_bar())["bodies"]["bar"]["bounds"]
    points = np.array([vector(row) for row in stiction.rows("--table", "vertices", "--frame", -1)])
    surface = obj_vertices(stiction.export("bar.obj"))
    assert farthest_from(surface, points) == 0
    assert surface.min(axis=0).tolist() == bounds["min"]

    stiction.export("bar.pvd", "--frame", -1)
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(next((stiction.folder / "bar_vtu").glob("solids_*"))))
    reader.Update()
    grid = reader.GetOutput()
    assert (vtk_to_numpy(grid.GetPoints().GetData()) == points).all()
    corners = vtk_to_numpy(grid.GetCells().GetConnectivityArray()).reshape(-1, 4)
    weight_below = 1000 * G * (points[corners, 2].mean(axis=1) - points[:, 2].min())
    stress = vtk_to_numpy(grid.GetCellData().GetArray("stress"))
    strain = vtk_to_numpy(grid.GetCellData().GetArray("strain"))
    assert stress == pytest.approx(weight_below, abs=0.05 * 1000 * G)
    assert strain * YOUNG == pytest.approx(weight_below, abs=0.05 * 1000 * G)
    rows = stiction.rows("--table", "elements", "--frame", -1)
    assert [float(row["stress"]) for row in rows] == pytest.approx(stress)

    picture = stiction.export("bar.png", "--colour", "stress", "--size", "200x200")
    red, _, blue = np.array(Image.open(picture), dtype=int).transpose(2, 0, 1)
    assert np.nonzero(red > blue + 80)[0].max() < np.nonzero(blue > red + 80)[0].min()


def test_gltf_morphs_through_the_frames(stiction):
    stiction.run({**hanging_bar(), "duration": 0.1, "time_step": 0.02, "gravity": [50, 0, 0]})
    file = stiction.export("bar.glb", "--colour", "strain")
    for frame in (0, 3):
        (points,) = gltf_points(file, frame / 50 + 1e-6)
        surface = obj_vertices(stiction.export("bar.obj", "--frame", frame))
        assert farthest_from(surface, points) < 1e-4
    data = file.read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    targets = document["meshes"][0]["primitives"][0]["targets"]
    assert [sorted(target) for target in targets] == [["COLOR_0", "NORMAL", "POSITION"]] * 5


def test_meshed_body_shows_its_own_surface_and_contacts_carry_its_weight(stiction):
    ball = {"name": "ball", "shape": {"sphere": {"radius": 0.1}}, "position": [0, 0, 1]}
    grid = {"grid": {"size": [1, 1], "cells": [4, 4]}}
    rug = {
        "name": "rug",
        "type": "cloth",
        "shape": grid,
        "thickness": 0.002,
        "position": [2, 0, 0.001],
    }
    scene = soft_scene([GROUND, {**ball, "resolution": 4}, rug], 0.2, record_contacts=True)
    del scene["bodies"][0]["material"]
    bodies = stiction.run(scene)["bodies"]
    surface = obj_vertices(stiction.export("all.obj"))[:-25]
    middle = (surface.min(axis=0) + surface.max(axis=0)) / 2
    assert np.linalg.norm(surface - middle, axis=1) == pytest.approx(0.1, rel=0.01)
    assert middle == pytest.approx(bodies["ball"]["center_of_mass"], abs=0.005)
    contacts = stiction.rows("--table", "contacts", "--frame", -1)
    assert sum(float(row["normal_force"]) for row in contacts) == pytest.approx(2 * G, rel=0.02)
    assert {(row["body_a"], row["body_b"]) for row in contacts} == {("rug", "ground")}
    stiction.export("all.gif", "--colour", "speed", "--size", "64x48")
    stiction.export("all.pvd", "--frame", 0)
    parts = {file.name.split("_")[0] for file in (stiction.folder / "all_vtu").iterdir()}
    assert parts == {"solids", "cloth", "contacts"}


def test_rigid_recording_has_no_stress_to_show(stiction):
    stiction.run(resting_cube())
    for flags in (("a.png", "--colour", "stress"), ("a.csv", "--table", "vertices")):
        assert "has none" in stiction.refuses("export", "scene.stiction", *flags)
