"""Every reader takes its files as editors, spreadsheets and other systems save them."""

import json
import re
import unicodedata

import numpy as np
import pytest
import tet_files
from cli_scenes import ball, scene
from robot_files import TETRAHEDRON, joint, link, mjcf, urdf
from test_cloth import pc2

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
FACET = "facet normal 0 0 0\n  outer loop\n{}  endloop\nendfacet\n"
PLY = """ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y
property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n"""
GRAINS = "x,y,z,radius\n1.5,20,-3,0.25\n4,25,6,0.5\n"
SERIES = "time,x,z\n0,1.5,-2\n0.25,1.5,-2\n"
SURFACES = ["a.obj", "a.stl", "a.ply"]
SOLIDS = ["a.msh", "a.mesh", "a.node", "a.vtk", "a.vtu"]
PARTS = "pièces d'été"


def clean_files(folder):
    """The text of a file for each reader, by name."""
    facets = ("".join(f"    vertex {x} {y} {z}\n" for x, y, z in CORNERS[face]) for face in FACES)
    mesh = tet_files.TETRAHEDRA
    tet_files.write_tetgen(folder / "a.node", mesh, 1)
    tet_files.write_vtk(folder / "a.vtk", mesh, 10, FileType=1)
    tet_files.write_vtk(folder / "a.vtu", mesh, 10, DataMode=0)
    arm = link("brás", 2.5, "0.5 0 0", geometry='<mesh filename="../pi%C3%A8ces%20d\'été/a.stl"/>')
    rod = '<body name="rod"><joint axis="0 1 0"/><geom size="0.1" pos="1 0 0" mass="3"/></body>'
    return {
        **{name: (folder / name).read_text() for name in ("a.node", "a.ele", "a.vtk", "a.vtu")},
        "a.obj": TETRAHEDRON,
        "a.stl": "solid a\n" + "".join(map(FACET.format, facets)) + "endsolid a\n",
        "a.ply": PLY + tet_files.lines(CORNERS) + tet_files.lines(np.insert(FACES, 0, 3, axis=1)),
        "a.msh": tet_files.gmsh(mesh, 4, "4.1").decode(),
        "a.mesh": tet_files.medit(mesh, "Tetrahedra").decode(),
        "grains.csv": GRAINS,
        "series.csv": SERIES,
        "a.urdf": urdf(link("base"), arm, joint("pivot", "continuous", "base", "brás")),
        "a.xml": '<?xml version="1.0"?>\n<mujoco>\n  <include file="rod.xml"/>\n</mujoco>\n',
        "rod.xml": mjcf(rod),
        "walk1.obj": TETRAHEDRON,
        "walk2.obj": TETRAHEDRON.replace("v 0 0 1", "v 0 0 2"),
        "walk.pc2": pc2([CORNERS, CORNERS * [1, 1, 2]]),
    }


def scene_text(bodies):
    """In block style, which leans on its indentation."""
    text = "duration: 0.02\nmaterials:\n  grès:\n    density: 600\nbodies:\n"
    for place, (name, keys) in enumerate(bodies.items()):
        text += f"  - name: {name}\n    material: grès\n    position:\n"
        text += f"      - {9 * place}\n      - 0\n      - 0\n    {keys}\n".replace("@", PARTS + "/")
    return text


def animated(file):
    animation = f"{{file: @{file}, frame_rate: 50}}"
    return f"type: kinematic\n    shape: {{mesh: {{file: @a.obj, animation: {animation}}}}}"


SPHERE = "shape: {sphere: {radius: 1}}\n    "
SCENES = {
    "rigid.yaml": scene_text(
        {
            **{name: f"shape: {{mesh: {{file: @{name}}}}}" for name in SURFACES + SOLIDS},
            "urdf": "robot: {file: @a.urdf}",
            "mjcf": "robot: {file: @a.xml}",
            "grain": SPHERE + "copies: {file: @grains.csv}",
            "shaken": SPHERE + "type: kinematic\n    motion: {acceleration: {file: @series.csv}}",
        }
    ),
    "animated.yaml": scene_text({"frames": animated("walk1.obj"), "cache": animated("walk.pc2")}),
}


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def with_tabs(name, text):
    if name.endswith(".yaml"):
        return re.sub("(?m)^(  )+", lambda lead: "\t" * (len(lead[0]) // 2), text)
    return text.replace(",", "\t") if name.endswith(".csv") else text.replace(" ", "\t")


def in_capitals(name, text):
    """YAML and XML tell capitals from small letters."""
    return text if name.endswith((".yaml", ".urdf", ".xml", ".vtu")) else text.upper()


# How the text of each file changes, its encoding, and how its path on the disk changes.
FORMS = {
    "byte order mark": {"encoding": "utf-8-sig"},
    "UTF-16 and CRLF": {"encoding": "utf-16", "text": lambda _, text: text.replace("\n", "\r\n")},
    "UTF-16 with no mark": {"encoding": "utf-16-be"},
    "Windows-1252": {"encoding": "cp1252"},
    "old Mac line ends": {"text": lambda _, text: text.replace("\n", "\r")},
    "blank lines": {"text": lambda _, text: "\n \n" + text.replace("\n", "\n\n") + "\t\n"},
    "tabs": {"text": with_tabs},
    "capitals": {"text": in_capitals, "path": str.upper},
    "accents apart in paths": {"path": decomposed},
    "an accent apart in a name": {"text": lambda _, text: text.replace("è", decomposed("è"), 1)},
}


def read_all(stiction, files, text=lambda _, text: text, encoding="utf-8", path=str):
    folder = stiction.folder / path(PARTS)
    folder.mkdir()
    for name, content in (files | SCENES).items():
        file = stiction.folder / name if name in SCENES else folder / path(name)
        is_text = isinstance(content, str)
        file.write_bytes(text(name, content).encode(encoding) if is_text else content)
    runs = (stiction("run", name, "--summary", "-").stdout for name in SCENES)
    return {name: body for run in runs for name, body in json.loads(run)["bodies"].items()}


@pytest.fixture(scope="module")
def clean(tmp_path_factory, stiction_in):
    stiction = stiction_in(tmp_path_factory.mktemp("clean"))
    files = clean_files(stiction.folder)
    return files, read_all(stiction, files)


def test_clean_files_give_their_closed_forms(clean):
    bodies = clean[1]
    masses = dict.fromkeys(SURFACES, 100) | dict.fromkeys(SOLIDS, 600 * tet_files.VOLUME)
    masses |= {"urdf/brás": 2.5, "mjcf/rod": 3, "grain[1]": 100 * np.pi}
    assert {name: bodies[name]["mass"] for name in masses} == pytest.approx(masses)
    assert bodies["shaken"]["center_of_mass"][2] == pytest.approx(-(0.02**2))
    for name in ("frames", "cache"):
        assert bodies[name]["bounds"]["max"][2] == pytest.approx(2)


@pytest.mark.parametrize("form", FORMS)
def test_every_reader_gives_the_clean_result(stiction, clean, form):
    files, bodies = clean
    assert read_all(stiction, files, **FORMS[form]) == bodies


def tables(stiction, change):
    (stiction.folder / "grains.csv").write_text(change(GRAINS))
    (stiction.folder / "series.csv").write_text(change(SERIES))
    grains = ball("grain", 1, [0, 0, 0], copies={"file": "grains.csv"})
    return scene([grains], 0.01, extra_gravity={"file": "series.csv"})


def by_row(change):
    return lambda text: "".join(
        ",".join(change(row.split(","), at)) + "\n" for at, row in enumerate(text.splitlines())
    )


def with_units(text):
    header, rows = text.split("\n", 1)
    return f"{header}\n{'m,[m],(m),-' if text == GRAINS else 's,m/s²,'}\n{rows}"


DIALECTS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "a title that names the columns": lambda text: 'x y z by time\n"Run 4, 2026",,\n,,\n' + text,
    "reordered columns": by_row(lambda cells, _: cells[::-1]),
    "extra columns": by_row(lambda cells, at: [f'"a, {at}"', *cells, "é" * at]),
    "a row of units": with_units,
    "a row of dashes for no units": lambda text: text.replace("\n", "\n-,[-],-\n", 1),
    "comments": lambda text: text + "#1,2,3,4\n# Really, all?\n####\n",
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_tables_give_the_clean_result(stiction, dialect):
    bodies = stiction.run(tables(stiction, DIALECTS[dialect]))["bodies"]
    assert [body["mass"] for body in bodies.values()] == pytest.approx(
        [1000 * np.pi / 48, 1000 * np.pi / 6]
    )
    assert bodies["grain[0]"]["center_of_mass"] == pytest.approx([1.5, 20, -3], abs=2e-3)
    assert bodies["grain[0]"]["velocity"] == pytest.approx([0.015, 0, -0.1181])


@pytest.mark.parametrize("error", ["#DIV/0!", "#NAME?", "#N/A", "#¡VALOR!", "#######"])
def test_a_spreadsheets_error_is_no_comment(stiction, error):
    given = tables(stiction, lambda text: text.replace("\n4,", f"\n{error},"))
    assert f'grains.csv:3: x is "{error}"' in stiction.refuses("check", stiction.write(given))


def test_a_row_of_units_scales_its_columns_unless_the_header_differs(stiction):
    given = tables(stiction, lambda text: text.replace("radius\n", "radius\nmm,cm,m,mm\n"))
    grain = stiction.run(given | {"duration": 0})["bodies"]["grain[1]"]
    assert grain["center_of_mass"] == pytest.approx([0.004, 0.25, 6])
    given = tables(stiction, lambda text: text.replace("radius\n", "radius (m)\nm,m,m,mm\n"))
    assert 'the units "m" and "mm"' in stiction.refuses("check", stiction.write(given))


def test_a_name_that_fits_two_files_and_a_gap_in_a_sequence_are_refused(stiction):
    for name in ("a.OBJ", "A.obj", "walk08.obj", "walk09.OBJ", "walk14.obj"):
        (stiction.folder / name).write_text(TETRAHEDRON)

    def refusal(mesh):
        given = scene([{"type": "kinematic", "shape": {"mesh": mesh}}])
        return stiction.refuses("check", stiction.write(given))

    assert 'could mean "A.obj" or "a.OBJ"' in refusal({"file": "a.obj"})
    walk = {"file": "A.obj", "animation": {"file": "walk08.obj", "frame_rate": 1}}
    assert "walk10.obj: this frame is missing, though walk14.obj" in refusal(walk)


def test_an_override_takes_any_case_and_warns_of_a_misspelt_material(stiction):
    bodies = [ball(name, 1, [9 * at, 0, 0], material="Oak") for at, name in enumerate("aAb")]
    given = scene(bodies, materials={"Oak": {}})
    paths = ["MATERIALS.OAK.Density=3", "Bodies.A.Mass=1", "BODIES.B.MASS=2"]
    end = stiction.run(given, *(word for path in paths for word in ("--set", path)))
    assert [body["mass"] for body in end["bodies"].values()] == pytest.approx([4 * np.pi, 1, 2])
    done = stiction("check", "scene.json", "--set", "materials.Oaks.density=500")
    assert 'no body has the material "Oaks"' in done.stderr
