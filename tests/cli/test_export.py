import math
import resource
from xml.etree import ElementTree

import numpy as np
import pytest
from cli_scenes import GROUND, G, ball, box, fountain, lattice, resting_cube, scene, vector
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOGeometry import vtkGLTFReader
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

AWKWARD = '=1+2, "größe" <b>&#\\'
FORMATS = ["csv", "obj", "png", "gif", "svg", "pvd", "glb"]


def obj_lines(file, keyword):
    lines = [line.partition(" ") for line in file.read_text().splitlines()]
    return [rest for first, _, rest in lines if first == keyword]


def obj_vertices(file):
    return np.array([line.split() for line in obj_lines(file, "v")], dtype=float)


def farthest_from(points, others):
    """How far the worst of the points is from its nearest neighbour among the others."""
    return max(np.linalg.norm(others - point, axis=1).min() for point in points)


def test_obj_holds_closed_outward_surfaces_at_full_precision(stiction):
    turned = {"axis": [1, 2, 3], "degrees": 40}
    brick = box("brick", [0.3, 0.2, 0.1], [1e4, 0, 1], rotation=turned)
    summary = stiction.run(scene([GROUND, brick, box("tile", [1, 1, 0.01], [1e4, 5, 1])]))
    file = stiction.export("last.obj")
    points = obj_vertices(file)
    corners = (points - points[0])[np.array([f.split() for f in obj_lines(file, "f")], int) - 1]
    assert obj_lines(file, "o") == ["brick", "tile"]
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(0.016, rel=1e-8)
    assert points[:8].max(axis=0) == pytest.approx(
        summary["bodies"]["brick"]["bounds"]["max"], rel=1e-14
    )


@pytest.mark.parametrize(("degrees", "state"), [(20, "stick"), (35, "slip")])
def test_contacts_carry_the_forces_of_a_cube_on_a_slope(stiction, degrees, state):
    along, into = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    stiction.run(resting_cube(gravity=[G * along, 0, -G * into], record_contacts=True))
    rows = stiction.rows("--table", "contacts", "--frame", -1)
    assert {(row["body_a"], row["body_b"], row["state"]) for row in rows} == {
        ("ground", "cube", state)
    }
    normal, friction = sum(vector(row, ["normal_force", "friction_x"]) for row in rows)
    assert normal == pytest.approx(8 * G * into, rel=2e-3)
    assert friction == pytest.approx(8 * G * min(along, 0.5 * into), rel=2e-3)
    speed = max(0, G * (along - 0.5 * into) * 0.1)
    for row in rows:
        assert abs(vector(row)) == pytest.approx([0.1, 0.1, 0], abs=0.01)
        assert float(row["slip_speed"]) == pytest.approx(speed, rel=1e-2)


@pytest.mark.parametrize("method", ["cone", "prox"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_rolling_ball_sticks(stiction, method, order):
    rolling = ball("ball", 0.1, [0, 0, 0.1], velocity=[2, 0, 0])
    stiction.run(scene([GROUND, rolling][::order], 0.3, record_contacts=True), "--method", method)
    rows = stiction.rows("--table", "contacts")
    rolls_at = 2 * 2 / (7 * 0.5 * G)
    assert [row["state"] for row in rows] == ["slip"] * int(rolls_at * 50) + ["stick"] * 10


def test_a_cube_sticks_once_it_has_the_speed_of_its_belt(stiction):
    belt = {**GROUND, "surface_velocity": [0.54, 0, 0]}
    stiction.run(scene([belt, box("cube", [0.2] * 3, [0, 0, 0.1])], 0.2, record_contacts=True))
    for row in stiction.rows("--table", "contacts"):
        lag = max(0, 0.54 - 0.5 * G * float(row["time"]))
        assert float(row["slip_speed"]) == pytest.approx(lag, rel=1e-2)


def test_tables_of_joints_sinks_and_steps(stiction):
    setting = fountain()
    setting["bodies"].append(box("door", [1, 0.1, 1], [9, 0, 0]))
    hinge = {"name": "pin", "type": "hinge", "bodies": ["door", "world"], "anchor": [9, 0, 0]}
    setting["joints"] = [{**hinge, "axis": [0, 0, 1], "motor": {"velocity": 2, "max_force": 1e6}}]
    summary = stiction.run(setting)
    joint = stiction.rows("--table", "joints")[-1]
    assert vector(joint, ["position", "velocity", "fz"]) == pytest.approx([1.6, 2, 100 * G], 2e-2)
    sink = stiction.rows("--table", "sinks")[-1]
    assert int(sink["count"]) == summary["sinks"]["drain"]["count"] > 5
    steps = stiction.rows("--table", "steps")
    assert [int(row["step"]) for row in steps] == list(range(81))
    assert sum(int(row["iterations"]) for row in steps) == summary["iterations"]
    assert [float(steps[at]["energy"]) for at in (0, -1)] == list(summary["energy"].values())


def read_grid(file):
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(file))
    reader.Update()
    return reader.GetOutput()


def test_vtk_reads_the_paraview_series(stiction):
    stiction.run(fountain(AWKWARD))
    rows = [row for row in stiction.rows() if row["body"].startswith("grain")]
    sets = ElementTree.parse(stiction.export("a & b.pvd", "--every", 10)).findall(".//DataSet")
    assert [float(one.get("timestep")) for one in sets[::2]] == [0, 0.2, 0.4, 0.6, 0.8]
    for one in sets[3::2]:
        grid = read_grid(stiction.folder / one.get("file"))
        grains = [row for row in rows if row["time"] == one.get("timestep")]
        assert grid.GetNumberOfCells() == len(grains) > 0
        assert np.array_equal(vtk_to_numpy(grid.GetPoints().GetData()), list(map(vector, grains)))
        assert set(vtk_to_numpy(grid.GetPointData().GetArray("radius"))) == {0.03}
        fall = vtk_to_numpy(grid.GetPointData().GetArray("velocity"))[:, 2]
        assert fall == pytest.approx([float(row["vz"]) for row in grains], rel=1e-6)
    surfaces = read_grid(stiction.folder / sets[-2].get("file"))
    assert surfaces.GetNumberOfCells() == 12
    assert surfaces.GetFieldData().GetAbstractArray("entry_names").GetValue(0) == AWKWARD
    brick = obj_vertices(stiction.export("last.obj"))[:8]
    assert np.array_equal(vtk_to_numpy(surfaces.GetPoints().GetData()), brick)


def test_paraview_gets_the_contacts(stiction):
    stiction.run(resting_cube(record_contacts=True))
    stiction.export("out.pvd")
    grid = read_grid(stiction.folder / "out_vtu" / "contacts_00005.vtu")
    forces = vtk_to_numpy(grid.GetPointData().GetArray("normal_force"))
    assert forces.sum() == pytest.approx(8 * G, rel=1e-3)


def gltf_points(file, time):
    """The vertices of each body that has a size at that time, turned back so that z is up."""
    reader = vtkGLTFReader()
    reader.SetFileName(str(file))
    reader.SetFrameRate(50)
    reader.UpdateInformation()
    reader.EnableAnimation(0)
    reader.UpdateTimeStep(time)
    leaves = reader.GetOutput().NewIterator()
    leaves.InitTraversal()
    while not leaves.IsDoneWithTraversal():
        points = vtk_to_numpy(leaves.GetCurrentDataObject().GetPoints().GetData())
        if np.ptp(points, axis=0).max() > 0:
            yield points[:, [0, 2, 1]] * [1, -1, 1]
        leaves.GoToNextItem()


@pytest.mark.parametrize("frame", [0, 13, 32])
def test_another_gltf_reader_finds_the_bodies_where_they_were(stiction, frame):
    stiction.run(fountain(AWKWARD))
    bodies = list(gltf_points(stiction.export("out.glb"), frame / 50 + 1e-6))
    rows = stiction.rows("--frame", frame)
    assert len(bodies) == len(rows)
    for points, row in zip(bodies, rows):
        assert (points.min(axis=0) + points.max(axis=0)) / 2 == pytest.approx(vector(row), abs=1e-4)
    corners = obj_vertices(stiction.export("frame.obj", "--frame", frame))[:8]
    assert farthest_from(corners, bodies[0]) < 1e-4


def test_svg_draws_the_energy_of_a_steady_push_and_marks_failures(stiction):
    pushed = ball("ball", 0.1, [0, 0, 0], force=[1, 0, 0])
    stiction.run(scene([pushed], 1, gravity=[0, 0, 0]))
    curve = ElementTree.parse(stiction.export("out.svg")).find("{*}polyline").get("points")
    x, y = np.array([point.split(",") for point in curve.split()], dtype=float).T
    assert (y - y[0]) / (y[-1] - y[0]) == pytest.approx(((x - x[0]) / np.ptp(x)) ** 2, abs=5e-3)

    tower = box("crate", [0.1] * 3, [0, 0, 0.05], copies=lattice([1, 1, 12], 0.1))
    summary = stiction.run(scene([GROUND, tower], solver={"method": "cone", "max_iterations": 1}))
    marks = ElementTree.parse(stiction.export("out.svg")).find("{*}defs/{*}path").get("d")
    assert marks.count("M") == summary["unconverged_steps"] > 0


def test_names_stay_text(stiction):
    (stiction.folder / stiction.write(fountain(AWKWARD))).rename(stiction.folder / "<a&b>.json")
    stiction("run", "<a&b>.json", "-o", "scene.stiction")
    assert stiction.rows()[0]["body"] == "'" + AWKWARD
    assert obj_lines(stiction.export("out.obj"), "o")[0] == '=1+2, "größe" <b>&__'
    texts = [
        text.text for text in ElementTree.parse(stiction.export("out.svg")).iterfind("{*}text")
    ]
    assert any(text.startswith("<a&b>.json: 80 steps") for text in texts)


@pytest.mark.parametrize("extension", FORMATS)
def test_a_failed_export_leaves_the_earlier_file_and_no_other(stiction, extension):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    stiction.run(scene([ball("ball", 1, [0, 0, 0])], 0.4))
    out = stiction.folder / f"out.{extension}"
    out.write_text("earlier")
    small = ["--size", "200x150"] if extension in ("png", "gif") else []
    command = ["export", "scene.stiction", out.name, *small]
    assert "write failed" in stiction(*command, status=1, preexec_fn=small_disk).stderr
    assert out.read_text() == "earlier"
    assert stiction.files() == {"scene.json", "scene.stiction", out.name}
    assert f"Wrote {out.name}" in stiction(*command).stderr


@pytest.mark.parametrize("extension", FORMATS)
def test_a_recording_with_nothing_to_see_exports(stiction, extension):
    stiction.run(scene([GROUND], 0.01))
    assert stiction.export(f"out.{extension.upper()}").stat().st_size > 0


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["out.mp4"], ".gif"),
        (["scene.stiction"], "replace the recording"),
        (["link.csv"], "replace the recording"),
        (["nowhere/out.pvd"], "nowhere/out.pvd"),
        (["out.obj", "--frame", 6], "0 to 5"),
        (["out.obj", "--frame", -7], "0 to 5"),
        (["out.obj", "--frame", ""], "--frame"),
        (["out.obj", "--every", 2], "--every"),
        (["out.csv", "--every", 0], "--every"),
        (["out.csv", "--every", 2, "--frame", 1], "not both"),
        (["out.csv", "--zoom", 2], "picture"),
        (["out.csv", "--table", "contacts"], "record_contacts"),
        (["out.csv", "--table", "steps", "--frame", 1], "every step"),
        (["out.png", "--table", "joints"], "--table"),
        (["out.png", "--size", "800"], "1280x720"),
        (["out.png", "--size", "99999x99999"], "4096"),
        (["out.png", "--elevation", "nan"], "--elevation"),
        (["out.gif", "--hide", "cub"], '"cube"'),
    ],
)
def test_bad_arguments_write_nothing(stiction, arguments, word):
    stiction.run(resting_cube())
    (stiction.folder / "link.csv").symlink_to("scene.stiction")
    assert word in stiction.refuses("export", "scene.stiction", *arguments)
    assert stiction.files() == {"scene.json", "scene.stiction", "link.csv"}
    assert len(stiction.rows()) == 12
