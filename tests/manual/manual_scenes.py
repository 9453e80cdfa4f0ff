"""Makes whole scenes of the manual's parts of scenes, and the files that those name."""

import re
import runpy
import shutil

import yaml
from manual_pages import ROOT, SCHEMA

import stiction

EXAMPLES = ROOT / "examples"
BODY_KEYS = SCHEMA["definitions"]["body"]["properties"]
BALL = {"sphere": {"radius": 0.03}}
# What else a body needs in order to take a key.
BODY_FOR = {
    "motion": {"type": "kinematic"},
    "shape": {"type": "fixed"},
    "sizes": {"copies": {"lattice": [2, 2, 2], "pitch": 0.1}},
}
ARM = """<robot name="arm">
  <link name="base"/> <link name="upper">{0}</link> <link name="lower">{0}</link>
  <joint name="shoulder" type="revolute"><parent link="base"/><child link="upper"/>{1}</joint>
  <joint name="elbow" type="revolute"><parent link="upper"/><child link="lower"/>{1}</joint>
</robot>""".format(
    '<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>'
    "</inertial>",
    '<origin xyz="0 0 0.3"/><limit lower="-2" upper="2" effort="50"/>',
)


class Loader(yaml.CSafeLoader):
    """Reads 1e6 as a number, as the program does."""


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?[\d.]+[eE][-+]?\d+$"), list("-+.0123456789")
)


def load(text):
    return yaml.load(text, Loader)


def write_bed(path):
    grains = {"name": "grain", "shape": BALL, "copies": {"lattice": [2, 2, 2], "pitch": 0.1}}
    stiction.run({"duration": 0.01, "bodies": [grains]}, path)


def write_dancer(path):
    script = runpy.run_path(EXAMPLES / "cloth" / "make_assets.py")
    path.write_bytes(script["dance"]() if path.suffix == ".pc2" else script["dancer"]().encode())


# Files that the manual leaves to its reader.
OWN_FILES = {
    "arm.urdf": lambda path: path.write_text(ARM),
    "bed.stiction": write_bed,
    "bracket.stl": lambda path: shutil.copy(EXAMPLES / "meshes" / "bin.stl", path),
    "dancer.obj": write_dancer,
    "dancer.pc2": write_dancer,
    "grains.csv": lambda path: path.write_text("x,y,z\n0,0,0\n0.1,0,0\n"),
    "silo.yaml": lambda path: shutil.copy(EXAMPLES / "silo.yaml", path),
}


def supply_files(text, folder):
    for name in set(re.findall(r"(?<![\w/])\w+\.\w+", text)) & OWN_FILES.keys():
        if not (folder / name).exists():
            OWN_FILES[name](folder / name)
    if not (folder / "meshes").exists():
        (folder / "meshes").symlink_to(EXAMPLES / "meshes")


def parts(text):
    """The block itself, or each entry alone if it repeats a key or mixes a scene's and a body's."""
    whole = load(text)
    if isinstance(whole, list):
        return [whole]
    entries = [load(entry) for entry in re.split(r"^(?=\w+:)", text, flags=re.MULTILINE)[1:]]
    levels = {key in SCHEMA["properties"] for key in whole}
    return entries if len(entries) > len(whole) or len(levels) > 1 else [whole]


def scene_around(part):
    if isinstance(part, list):
        are_bodies = all("shape" in item or "robot" in item for item in part)
        part = {"bodies" if are_bodies else "joints": part}
    elif part.keys() <= BODY_KEYS.keys():
        body = {"name": "grain", "shape": BALL}
        for key in part:
            body |= BODY_FOR.get(key, {})
        part = {"bodies": [body | part]}

    bodies = [
        {"name": "pinion", "shape": BALL, "position": [0.1, 0, 0], "material": "stone"},
        {"name": "wheel", "shape": BALL, "position": [0.3, 0, 0], "material": "rubber"},
    ]
    if part.get("solver", {}).get("method") == "quasi_newton":
        cube = {"box": {"size": [0.1, 0.1, 0.1]}}
        bodies = [{"type": "soft", "shape": cube, "material": "rubber", "resolution": 2}]
    scene = {"duration": 1, "bodies": bodies} | part
    deforms = any(body.get("type") in ("soft", "cloth") for body in scene["bodies"])
    scene.setdefault("materials", {"stone": {}, "rubber": {"young": 1e6} if deforms else {}})
    if "joints" in part and "bodies" not in part:
        hinge = {"type": "hinge", "axis": [1, 0, 0], "anchor": [0, 0, 0]}
        hinges = [hinge | {"name": b["name"], "bodies": [b["name"], "world"]} for b in bodies]
        scene["joints"] = hinges + part["joints"]
    return scene


def quotes(part, whole):
    """Whether `part` is some value of `whole`, less some keys and some items of lists of maps."""

    def fits(part, whole):
        if isinstance(part, dict) and isinstance(whole, dict):
            return all(key in whole and fits(part[key], whole[key]) for key in part)
        if isinstance(part, list) and isinstance(whole, list) and isinstance(part[0], dict):
            return all(any(fits(item, other) for other in whole) for item in part)
        return part == whole

    inner = whole.values() if isinstance(whole, dict) else whole if isinstance(whole, list) else []
    return fits(part, whole) or any(quotes(part, value) for value in inner)
