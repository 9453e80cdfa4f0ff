"""A sweep's table of cases, and meshio's meshes, as people save them."""

import itertools

import pytest
from python_scenes import skid

import stiction
from stiction import SceneError, SceneWarning
from stiction.sweeps.cases import read_cases
from stiction.sweeps.command import read_values

CLEAN = 'time_step,bodies.bâton.velocity,materials.oak.density\n0.25,"[1, 0, 0]",-2\n0.5,,700.5\n'
CASES = [
    {"time_step": 0.25, "bodies.bâton.velocity": [1, 0, 0], "materials.oak.density": -2},
    {"time_step": 0.5, "materials.oak.density": 700.5},
]
SEMICOLONS = "time_step;bodies.bâton.velocity;materials.oak.density\n0,25;[1, 0, 0];−2\n0,5;;700,5"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mes cas é.CSV").write_bytes(text.encode(encoding))
    return read_cases(str(tmp_path / "mes cas é.CSV"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "cp1252"),
        (CLEAN.replace("\n", "\r\n\r\n,,\r\n"), "utf-16"),
        (CLEAN.replace("\n", "\n-,-,-\n", 1), "utf-8"),
        (SEMICOLONS, "utf-8"),
        (SEMICOLONS.replace(";", "\t"), "utf-8"),
        ("Wind\nRuns of 4.3., by Zoë\n\n" + CLEAN + "# The end\n" + CLEAN.split()[0], "utf-8"),
    ],
)
def test_every_form_gives_the_same_cases(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == CASES


def test_columns_that_name_no_key_are_told_and_misspelt_keys_are_kept(tmp_path):
    with pytest.warns(SceneWarning, match='no key: "Name", "Notes"'):
        cases = read(tmp_path, "Name,Duration,timestep,friction,bodys.a.mass,Notes\na,1,2,3,4,b\n")
    assert cases == [{"Duration": 1, "timestep": 2, "friction": 3, "bodys.a.mass": 4}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("friction\n0.5\n", "whole paths"),
        ("duration\n", "a row for each run"),
        ("duration,Duration\n1,2\n", ":1: a key is in the header twice"),
        ("duration,gravity\n1,[0, 0, -1]\n", ":2: 4 cells under 2"),
        ("duration,time_step\n#DIV/0!,1\n", ":2: #DIV/0! is a spreadsheet's error"),
        ('duration,time_step\n"1,000",0.5\n', "thousands separator"),
        ("duration;time_step\n1.000;0,5\n", "thousands separator"),
    ],
)
def test_doubt_is_refused(tmp_path, text, message):
    with pytest.raises(SceneError, match=message):
        read(tmp_path, text)


def test_a_sweep_of_over_a_million_runs_is_refused_before_it_is_listed():
    for variants in ({"duration": itertools.count()}, dict.fromkeys("abcd", range(1000))):
        with pytest.raises(SceneError, match="at most 1,000,000 runs"):
            stiction.sweep(skid(), variants)
    with pytest.raises(SceneError, match="at most 1,000,000 runs"):
        read_values("0:1:1000000000000")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_meshio_reads_text_in_any_encoding(tmp_path, encoding):
    text = "v 0 0 0\r\n# größe\r\nv 1 0 0\r\n\r\nv 0 2 0\r\nf 1 2 3\r\n"
    (tmp_path / "a b.OBJ").write_bytes(text.encode(encoding))
    mesh = stiction.read_mesh(tmp_path / "a b.OBJ")
    assert mesh.vertices[mesh.cells["triangle"]].tolist() == [[[0, 0, 0], [1, 0, 0], [0, 2, 0]]]
