"""Cloth on animated bodies: its files, its limits, and what may pinch it."""

import json
import math
import re
import runpy
import struct
from pathlib import Path

import numpy as np
import pytest
from cli_scenes import GROUND, G, ball, box, scene, vector

EXAMPLE = Path(__file__).parents[2] / "examples" / "cloth"
CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
SLAB = CORNERS * [0.2, 0.2, 0.05] - [0, 0, 0.05]
UPRIGHT = {"axis": [1, 0, 0], "degrees": 90}
TOP_EDGE = {"min": [-1, -1, 0.0499], "max": [1, 1, 1]}

# Two quads with a seam between them, where the vertices are doubled, and a vertex of no face.
GARMENT = """v 0 0 0\nv 10 0 0\nv 9 9 9\nv 10 -10 0\nv 0 -10 0
v 10 0 0\nv 20 0 0\nv 20 -10 0\nv 10 -10 0
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 0.5
g left\nf 1/1 2/2 4/3 5/4
g right\nf -4/-1 -3/-2 -2/-3 -1/-4
g hem\np 1 5
"""


def sheet(position, size=0.1, cells=4, **more):
    shape = {"grid": {"size": [size, size], "cells": [cells, cells]}}
    cloth = {"name": "sheet", "type": "cloth", "shape": shape, "material": "cloth"}
    return {**cloth, "thickness": 1e-3, "position": position, **more}


def cloth_scene(bodies, duration, material=None, **more):
    return scene(bodies, duration, materials={"cloth": material or {"young": 1e5}}, **more)


def obj(points, faces):
    lines = [f"v {x} {y} {z}" for x, y, z in points]
    return "\n".join(lines + ["f " + " ".join(str(at + 1) for at in face) for face in faces])


def pc2(frames):
    header = struct.pack("<12siiffi", b"POINTCACHE2", 1, len(frames[0]), 0, 1, len(frames))
    return header + np.array(frames, "<f4").tobytes()


def read_pc2(path):
    data = path.read_bytes()
    return np.frombuffer(data, "<f4", offset=32).reshape(-1, *struct.unpack_from("<i", data, 16), 3)


def animated(stiction, frames, faces=SIDES, file="actor.pc2", rate=10):
    (stiction.folder / "actor.obj").write_text(obj(frames[0], faces))
    (stiction.folder / "actor.pc2").write_bytes(pc2(frames))
    mesh = {"file": "actor.obj", "animation": {"file": file, "frame_rate": rate}}
    return {"name": "actor", "type": "kinematic", "shape": {"mesh": mesh}}


def garment(stiction, **more):
    (stiction.folder / "garment.obj").write_text(GARMENT)
    shape = {"mesh": {"file": "garment.obj", "scale": 0.01, "up": "y"}}
    return sheet([1, 2, 3], shape=shape, **more)


def points_of(stiction, body="sheet"):
    rows = [row for row in stiction.rows("--table", "vertices") if row["body"] == body]
    return np.array([vector(row) for row in rows]).reshape(len({r["time"] for r in rows}), -1, 3)


@pytest.mark.parametrize("others", [[], [ball("prop", 0.01, [9, 0, 0])]], ids=["driven", "held"])
def test_a_sequence_and_a_cache_lift_cloth_alike(stiction, others):
    frames = [SLAB * [1 + k / 50, 1, 1] + [0, 0, 0.01 * k] for k in range(5)]
    for number, frame in enumerate(frames, 8):
        (stiction.folder / f"take2_{number:02}.obj").write_text(obj(frame, SIDES))
    ends = []
    for file in ("actor.pc2", "take2_08.obj"):
        bodies = [animated(stiction, frames, file=file), sheet([0, 0, 0.0005]), *others]
        summary = stiction.run(cloth_scene(bodies, 0.4, frame_rate=10))
        ends.append(summary["bodies"]["sheet"])
        assert summary["unconverged_steps"] == 0
        assert points_of(stiction, "actor") == pytest.approx(np.array(frames), abs=1e-6)
        stiction("verify", "scene.stiction")
    assert ends[0] == ends[1]
    assert ends[0]["center_of_mass"][2] == pytest.approx(0.0405, abs=2e-5)
    assert summary["bodies"]["actor"]["contact_force"][2] == pytest.approx(-0.01 * G, rel=0.01)


def test_pins_keep_their_place_beside_an_animated_surface(stiction):
    def turn(points, angle):
        c, s = math.cos(angle), math.sin(angle)
        return points @ np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]])

    actor = animated(stiction, [turn(SLAB, 0.1 * k) for k in range(4)])
    cloth = sheet([0.1, 0, -0.12], pins=[{"vertices": [0, 4], "body": "actor"}])
    stiction.run(cloth_scene([cloth, actor], 0.3))
    pinned = points_of(stiction)[:, [0, 4]]
    assert pinned[-1] == pytest.approx(turn(pinned[0], 0.3), abs=1e-7)


def test_a_pre_roll_leads_to_the_first_frame_and_is_not_exported(stiction):
    frames = [np.add(SLAB, [x, 0, 0.02]) for x in (0, 0.01)]
    bodies = [animated(stiction, frames), sheet([0, 0, 0.0005])]
    (stiction.folder / "actor.obj").write_text(obj(SLAB, SIDES))
    assert "0.02 m away" in stiction.refuses("check", stiction.write(cloth_scene(bodies, 0.1)))
    stiction.run(cloth_scene(bodies, 0.5, pre_roll=0.4, frame_rate=10))
    played = read_pc2(stiction.export("out.pc2", "--body", "actor"))
    assert played == pytest.approx(np.array(frames), abs=1e-6)
    assert read_pc2(stiction.export("out.pc2"))[0, :, 2] == pytest.approx(0.02, abs=2e-5)


def test_exports_keep_the_files_vertices_faces_uvs_axes_and_units(stiction):
    spin = {"axis": [0, 0, 1], "degrees": 30}
    stiction.run(cloth_scene([garment(stiction, rotation=spin)], 0.1, frame_rate=40))
    (stiction.folder / "garment.obj").unlink()
    given = np.array([line.split()[1:] for line in GARMENT.splitlines()[:9]], float)
    played = read_pc2(stiction.export("out.pc2"))
    # Implicit Euler falls by g h^2 n (n + 1) / 2 in n steps.
    fallen = given - np.outer(np.arange(9) != 2, [0, 100 * G * 1e-4 * 55, 0])
    assert len(played) == 5
    assert played[[0, -1]] == pytest.approx(np.array([given, fallen]), abs=1e-4)
    assert played[1, 0, 1] == pytest.approx(-100 * G * 1e-4 * 6 * 2.5 / 3, abs=1e-4)
    usd = stiction.export("out.usda").read_text()
    assert "faceVertexCounts = [4, 4]" in usd
    assert "faceVertexIndices = [0, 1, 3, 4, 5, 6, 7, 8]" in usd
    assert "st = [(0, 0), (1, 0), (1, 1), (0, 0.5)]" in usd
    assert "st:indices = [0, 1, 2, 3, 3, 2, 1, 0]" in usd
    first = np.array(re.findall(r"\((.*?), (.*?), (.*?)\)", re.search(r" 0: (.*)", usd)[1]), float)
    assert first[[0, 4]] == pytest.approx(np.array([[1, 2, 3], [1, 2, 2.9]]))


def test_a_group_holds_its_own_vertices_and_those_sewn_to_them(stiction):
    for group, held in {"hem": [0, 4], "left": [0, 1, 3, 4, 5, 8]}.items():
        cloth = garment(stiction, pins=[{"group": group}])
        stiction.run(cloth_scene([cloth], 0.02, gravity=[0, G, 0]))
        played = read_pc2(stiction.export("out.pc2"))
        still = np.abs(played[-1] - played[0]).max(axis=1) < 1e-6
        assert sorted({*held, 2}) == np.flatnonzero(still).tolist()


def test_a_fabric_gives_defaults(stiction):
    def mass(material, **more):
        bodies = [sheet([0, 0, 0], **{"thickness": None, **more})]
        return stiction.run(cloth_scene(bodies, 0.01, material))["bodies"]["sheet"]["mass"]

    assert mass({"fabric": "cotton"}) == pytest.approx(0.150 * 0.01, rel=0.01)
    assert mass({"fabric": "wool", "density": 1000}, thickness=0.002) == pytest.approx(0.02)


def test_a_strain_limit_holds_and_the_pins_bear_the_weight(stiction):
    def hang(**limit):
        cloth = sheet([0, 0, 0], rotation=UPRIGHT, pins=[TOP_EDGE])
        summary = stiction.run(cloth_scene([cloth], 3, {"young": 1000, "poisson": 0, **limit}))
        assert summary["unconverged_steps"] == 0
        assert summary["bodies"]["sheet"]["pin_force"][2] == pytest.approx(0.01 * G, rel=0.02)
        return (0.05 - points_of(stiction)[:, :, 2].min()) / 0.1 - 1

    assert hang() > 0.4
    assert hang(strain_limit=0.05) == pytest.approx(0.05, abs=0.002)


def test_air_gives_a_sheet_its_terminal_speed_and_pins_its_drag(stiction):
    light = {"young": 1e5, "density": 100}
    fall = stiction.run(cloth_scene([sheet([0, 0, 0])], 1, light, wind=[0, 0, 0]))
    speed = math.sqrt(2 * 0.1 * G / (1.2 * 1.2))
    assert fall["bodies"]["sheet"]["velocity"] == pytest.approx([0, 0, -speed], abs=1e-3)
    sail = sheet([0, 0, 0], pins=[{"min": [-1, -1, -1], "max": [1, 1, 1]}])
    gale = stiction.run(cloth_scene([sail], 0.02, light, wind=[0, 0, 30], gravity=[0, 0, 0]))
    drag = 1.2 * 1.2 * 0.01 * 30**2 / 2
    assert gale["bodies"]["sheet"]["pin_force"] == pytest.approx([0, 0, -drag], abs=1e-4)


@pytest.mark.parametrize("kind", ["keyframed", "sliding", "animated", "animated_among_solids"])
def test_plates_that_close_on_a_sheet_are_named_and_held_back(stiction, kind):
    gaps = [0.01, -0.002, 0.01, 0.01]
    if kind.startswith("animated"):
        press = animated(stiction, [np.add(SLAB, [0, 0, 0.1 + gap]) for gap in gaps])
    else:
        pace = 0.02 * (kind == "sliding")
        keys = [{"time": k / 10, "position": [pace * k, 0, 0.05 + z]} for k, z in enumerate(gaps)]
        press = box("actor", [0.4, 0.4, 0.1], None, type="kinematic", motion={"keyframes": keys})
    base = box("base", [1, 1, 0.1], [0, 0, -0.05], type="fixed")
    props = [ball("prop", 0.01, [9, 0, 0])] * kind.endswith("solids")
    bodies = [base, press, sheet([0, 0, 0.0005]), *props]
    file = stiction.write(cloth_scene(bodies, 0.3, frame_rate=100))
    done = stiction("run", file, "--summary", "-")
    named = re.search(r'"actor" pinches "sheet" in frames (\d+) to (\d+)', done.stderr)
    assert 8 <= int(named[1]) <= 9 and 11 <= int(named[2]) <= 12
    stiction("verify", "scene.stiction")
    bodies = json.loads(done.stdout)["bodies"]
    x, y, z = bodies["sheet"]["center_of_mass"]
    assert math.hypot(x, y) < (0.06 if kind == "sliding" else 1e-3) and z == pytest.approx(
        0.0005, abs=1e-5
    )
    assert bodies["actor"]["bounds"]["min"][2] == pytest.approx(0.01, abs=1e-6)


@pytest.mark.parametrize("z", [0.15, 0.153], ids=["along_edges", "through_faces"])
def test_sheets_that_start_crossed_make_no_new_crossing_on_overlapping_spheres(stiction, z):
    parts = [{"shape": {"sphere": {"radius": 0.05}}, "position": [x, 0, 0]} for x in (-0.03, 0.03)]
    lump = {"name": "lump", "type": "fixed", "shape": {"compound": parts}, "position": [0, 0, 0.05]}
    tilted = sheet([0, 0.01, z], 0.2, 6, name="other", rotation={**UPRIGHT, "degrees": 20})
    bodies = [GROUND, lump, sheet([0.01, 0, 0.15], 0.2, 6), tilted]
    warnings = stiction("run", stiction.write(cloth_scene(bodies, 0.4))).stderr
    assert '"sheet" and "other" cross at the start (faces ' in warnings
    assert "lump" not in warnings
    report = stiction("verify", "scene.stiction", status=1).stdout
    assert report.endswith("0 new, 1 from the start.\n")


def test_bad_input_is_named(stiction):
    def refusal(bodies, *flags, **more):
        return stiction.refuses("run", stiction.write(cloth_scene(bodies, 0.1, **more)), *flags)

    cloth, actor = sheet([0, 0, 1]), animated(stiction, [SLAB, SLAB])
    for more in ({"wind": [1, 0, 0]}, {"material": {"fabric": "wool"}}):
        assert "augmented_lagrangian" in refusal([cloth], "--method", "quasi_newton", **more)
    assert "augmented_lagrangian" in refusal([actor], "--method", "prox")
    assert "`type: kinematic`" in refusal([{**actor, "type": "fixed"}])
    assert "is for cloth" in refusal([GROUND], wind=[1, 0, 0])
    assert '"cotton"' in refusal([cloth], material={"fabric": "coton"})
    assert '"left"' in refusal([garment(stiction, pins=[{"group": "lefd"}])])
    assert "has 9, counted" in refusal([garment(stiction, pins=[{"vertices": [9]}])])
    collar = {"min": [0, 0, 0.5], "max": [1, 1, 2], "young": 1e7}
    assert "in the shape's frame" in refusal([cloth | {"regions": [collar]}])
    assert "`regions` need" in refusal([cloth, GROUND | {"regions": [collar]}])
    for data, words in {
        pc2([SLAB, SLAB])[:-1]: "cut off after 1 of its 2",
        pc2([SLAB[1:]]): "has 8 vertices",
        pc2([SLAB * math.nan]): "not finite",
        b"v 0 0 0": "no PC2 file",
    }.items():
        (stiction.folder / "actor.pc2").write_bytes(data)
        assert words in refusal([actor])
    for number in (1, 3):
        (stiction.folder / f"gap{number}.obj").write_text(obj(SLAB, SIDES))
    assert "gap2.obj: this frame" in refusal([animated(stiction, [SLAB], file="gap1.obj")])
    stiction.run(cloth_scene([cloth, sheet([0, 0, 2], name="other")], 0.01))
    assert "--body" in stiction.refuses("export", "scene.stiction", "out.pc2")


def test_the_example_starts_without_a_warning(stiction):
    assets = runpy.run_path(EXAMPLE / "make_assets.py")
    (stiction.folder / "dancer.obj").write_text(assets["dancer"]())
    (stiction.folder / "dancer.pc2").write_bytes(assets["dance"]())
    (stiction.folder / "skirt.obj").write_text(assets["skirt"]())
    (stiction.folder / "skirt.yaml").write_text((EXAMPLE / "skirt.yaml").read_text())
    assert "warning" not in stiction("run", "skirt.yaml", "--set", "duration=0.05").stderr
    stiction("verify", "skirt.stiction")
