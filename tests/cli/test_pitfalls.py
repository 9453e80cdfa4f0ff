"""Scenes and files of the kinds that trip up contact engines, from end to end."""

import itertools
import math

import pytest
import robot_files
from cli_scenes import G, ball, box, scene
from robot_files import TETRAHEDRON, joint, link, mjcf, urdf
from test_mesh_contact import circle, write_tube
from test_mjcf import CLOSED, LINKAGE
from test_split import SIDES, cube

RIGID_METHODS = ["auto", "cone", "prox"]


def part(stiction, text, file="part.obj", **more):
    (stiction.folder / file).write_text(text)
    body = {"name": "part", "shape": {"mesh": {"file": file}}, **more}
    return scene([body], gravity=[0, 0, 0])


@pytest.mark.parametrize("method", RIGID_METHODS)
def test_a_ball_falls_freely_down_the_bore_of_a_tube(stiction, method):
    loops = [circle(0.02, 0), circle(0.025, 0), circle(0.025, 0.5), circle(0.02, 0.5)]
    tube = {"type": "fixed", "shape": write_tube(stiction.folder / "tube.obj", loops)}
    fall = math.sqrt(2 * 0.5 / G)
    given = scene([tube, ball("ball", 0.015, [0, 0, 0.5])], fall, time_step=fall / 1000)
    end = stiction.run(given, "--method", method)
    assert end["max_contacts"] == 0
    assert end["bodies"]["ball"]["center_of_mass"] == pytest.approx([0, 0, 0], abs=6e-4)


@pytest.mark.parametrize("method", RIGID_METHODS)
def test_a_box_reaches_the_speed_of_a_belt_on_time(stiction, method):
    belt = box("belt", [9, 2, 0.2], [0, 0, -0.1], type="fixed", surface_velocity=[0.5, 0, 0])
    given = scene([belt, box("box", [0.2, 0.2, 0.1], [0, 0, 0.05])], 0.11, time_step=1e-4)
    stiction.run(given | {"frame_rate": 1e4}, "--method", method)
    rows = (row for row in stiction.rows() if row["body"] == "box")
    first = next(row for row in rows if float(row["vx"]) > 0.5 - 1e-6)
    assert float(first["time"]) == pytest.approx(0.5 / (0.5 * G), abs=1e-4)
    assert 0.5 * float(first["time"]) - float(first["x"]) == pytest.approx(0.25 / G, abs=5e-5)


def test_negative_indices_count_back_from_their_line_in_each_object(stiction):
    end = stiction.run(part(stiction, f"o low\n{cube(0)}o high\n{cube(3)}"))["bodies"]["part"]
    assert end["mass"] == pytest.approx(2000)
    assert end["center_of_mass"] == pytest.approx([0.5, 0.5, 2])


def test_a_doubled_and_a_missing_face_are_repaired_with_a_note_or_refused(stiction):
    triangles = [half for a, b, c, d in SIDES for half in ((a, b, c), (a, c, d))]
    given = part(stiction, cube(0, [*triangles[1:], triangles[5]]))
    note = stiction("check", stiction.write(given)).stderr
    assert "dropped 1 repeated triangle" in note and "capped 1 hole" in note
    assert stiction.run(given)["bodies"]["part"]["mass"] == pytest.approx(1000)
    given = part(stiction, cube(0, [*SIDES[1:], SIDES[3]]))
    assert "4 open edges" in stiction.refuses("check", stiction.write(given))


def test_check_reports_cubes_that_are_split_along_different_diagonals(stiction):
    points = list(itertools.product(range(3), range(2), range(2)))
    lines = ["MeshVersionFormatted 2", "Dimension 3", "Vertices", "12"]
    lines += [f"{x} {y} {z} 0" for x, y, z in points] + ["Tetrahedra", "10"]
    for x in range(2):
        corners = list(itertools.product(range(2), repeat=3))
        even = [c for c in corners if sum(c) % 2 == 0]
        tips = [[c, *(e for e in even if math.dist(c, e) == 1)] for c in corners if c not in even]
        for cell in [even, *tips]:
            lines.append(" ".join(str(points.index((x + a, b, c)) + 1) for a, b, c in cell) + " 0")
    given = part(stiction, "\n".join([*lines, "End\n"]), "part.mesh", type="soft", material="gel")
    given["materials"] = {"gel": {"young": 1e5}}
    assert "1 mismatched inner face" in stiction("check", stiction.write(given)).stderr


def test_a_loop_of_links_with_open_meshes_holds_its_pose(stiction):
    (stiction.folder / "open.obj").write_text(cube(0, SIDES[:4]))
    links = LINKAGE.replace("<geom ", '<geom type="mesh" mesh="open"/><geom ')
    more = """<asset><mesh name="open" file="open.obj" scale=".05 .05 .05"/></asset>
      <actuator><position joint="crank" kp="1e6" kv="1e4"/></actuator>"""
    joints = {"crank": {"position": 0.7}}
    end = stiction.run(robot_files.scene(stiction, mjcf(links, CLOSED + more), 1, joints=joints))
    angles = [end["joints"][f"r/{name}"]["position"] for name in ("crank", "knee", "rocker")]
    assert angles == pytest.approx([0.7, -0.7, 0.7], abs=1e-4)
    assert end["unconverged_steps"] == 0


def test_a_hand_with_missing_files_massless_links_and_a_mimic_loads(stiction):
    (stiction.folder / "finger.obj").write_text(f"mtllib gone.mtl\nusemtl a\n{TETRAHEDRON}")
    mesh = '<mesh filename="finger.obj" scale=".02 .02 .02"/>'
    visual = '<visual><geometry><mesh filename="gone.dae"/></geometry></visual>'
    limit = '<limit lower="0" upper="0.04" effort="20"/>'
    mimic = limit + '<mimic joint="a"/>'
    text = urdf(
        link("base", more=visual),
        link("flange", 0),
        *(link(name, 0.1, moments=[1e-5] * 3, geometry=mesh) for name in ("left", "right")),
        joint("wrist", "fixed", "base", "flange", "0 0 0.1"),
        joint("a", "prismatic", "flange", "left", "0 0.03 0", more=limit),
        joint("b", "prismatic", "flange", "right", "0 -0.03 0", axis="0 -1 0", more=mimic),
    )
    given = robot_files.scene(stiction, text, 0.1, joints={"a": {"position": 0.03}})
    assert "gone.dae" in stiction("check", stiction.write(given)).stderr
    assert stiction.run(given)["joints"]["r/b"]["position"] == pytest.approx(0.03, abs=1e-6)
