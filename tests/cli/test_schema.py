"""The JSON Schema of scenes agrees with the reader."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml
from cli_scenes import ball, scene
from robot_files import joint, link, urdf

ROOT = Path(__file__).parents[2]
COPY = ROOT / "docs" / "scene.schema.json"
SCHEMA = json.loads(COPY.read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
SCENES = sorted([*ROOT.glob("examples/**/*.yaml"), *ROOT.glob("bench/scenes/*.yaml")])


class Loader(yaml.CSafeLoader):
    """Reads 1e6 as a number, as editors and YAML 1.2 do."""


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?[\d.]+[eE][-+]?\d+$"), list("-+.0123456789")
)


def test_the_committed_copy_is_current_and_a_valid_schema(stiction):
    assert stiction("schema").stdout == COPY.read_text(), f"run: stiction schema > {COPY}"
    jsonschema.Draft7Validator.check_schema(SCHEMA)


def test_it_has_every_key_of_the_tables():
    tables = "".join(path.read_text() for path in ROOT.glob("src/io/scene/*keys.hpp"))
    keys = set(re.findall(r'Key\{"(\w+)"', tables))
    assert len(keys) > 50
    assert {key for key in keys if f'"{key}":' not in COPY.read_text()} == set()


def test_the_examples_and_the_benchmarks_scenes_are_valid():
    assert len(SCENES) > 20
    for path in SCENES:
        errors = VALIDATOR.iter_errors(yaml.load(path.read_text(), Loader))
        assert jsonschema.exceptions.best_match(errors) is None, path


def body(**keys):
    return {"bodies": [ball("a", 1, [0, 0, 0]) | keys]}


def robot(**options):
    return {"bodies": [{"name": "r", "robot": {"file": "r.urdf", **options}}]}


SOUND = [
    {"$schema": "scene.schema.json", "version": 1, "time_step": None, "solver": None},
    {"materials": {"plain": None, "shirt": {"fabric": "wool"}}},
    body(name=7, type="fixed", shape={"plane": None}, rotation={"quaternion": [1, 0, 0, 0]}),
    body(split=False, copies={"lattice": [2, 1, 1], "pitch": 3}),
    body(shape={"compound": [{"shape": {"compound": [{"shape": {"sphere": {"radius": 1}}}]}}]}),
    robot(joints={"j": {"motor": {"velocity": 1}, "limits": None}}),
]
WRONG = [
    {"duration": None},
    {"durations": 1},
    {"version": 2},
    {"gravity": [0, -9.81]},
    {"time_step": "short"},
    {"solver": {"method": "magic"}},
    {"solver": {"max_iterations": 1.5}},
    {"materials": {"shirt": {"fabric": "silk"}}},
    {"extra_gravity": {"scale": 2}},
    {"joints": [{"bodies": ["a", "world"]}]},
    body(velocty=[1, 0, 0]),
    body(collide=2),
    body(shape={"cube": {}}),
    body(shape={"box": None}),
    body(shape={"sphere": {"radius": 1}, "plane": {}}),
    body(shape={"compound": [{"shape": {"sphere": {"diameter": 1}}}]}),
    body(rotation={"degrees": 3}),
    body(rotation={"axis": [0, 0, 1], "degrees": 3, "radians": 1}),
    body(copies={"lattice": [1, 1, 1], "file": "a.csv"}),
    body(copies={"emitter": {"rate": 1, "seed": -1}}),
    body(pins=[{"min": [0, 0, 0]}]),
    body(robot={"file": "r.urdf"}),
    robot(joints={"j": {"axis": [0, 0, 1]}}),
]


@pytest.mark.parametrize("sound", [True, False])
def test_it_takes_and_refuses_what_the_reader_does(stiction, sound):
    text = urdf(link("a"), link("b"), joint("j", "continuous", "a", "b"))
    (stiction.folder / "r.urdf").write_text(text)
    for keys in SOUND if sound else WRONG:
        given = scene(**body()) | keys
        assert VALIDATOR.is_valid(given) == sound, keys
        stiction("check", stiction.write(given), status=0 if sound else 2)
