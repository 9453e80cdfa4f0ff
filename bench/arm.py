"""The row of a robot arm: an xArm 7 lifts a box, in stiction and in MuJoCo."""

import csv
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import yaml

from bench import ours, peers
from bench.peers import Settings
from bench.report import Detail, Row
from bench.session import SCENES, NotRunError, Session, alternate, execute
from bench.world import Array

XARM = "robots/xarm7_mjcf/xarm7.xml"
SCENE = SCENES / "arm.yaml"
HAND = "xarm_gripper_base_link"
GRIPPED_TIME = 2.0
MOST_SLIP = 1e-4
MOST_GAP = 1e-6
LEAST_LIFT = 0.15
TARGET = 1
TUNED: Settings = {
    "cone": "elliptic",
    "impratio": 30000,
    "tolerance": 1e-6,
    "contact_impedance": 0.9,
    "contact_damping": 0.7,
    "loop_impedance": 0.9999,
    "loop_damping": 0.5,
}
# The cheapest settings found with which MuJoCo meets the condition, a near miss, and its defaults.
MUJOCO: list[Settings] = [{**TUNED, "substeps": 3}, {**TUNED, "substeps": 2}, {}]
MUJOCO_OPTIONS = ("cone", "impratio", "noslip_iterations", "solver", "tolerance")
Poses = dict[str, Array]  # For each body and frame: its centre of mass and its orientation.


def numbers(text: str) -> Array:
    return np.array(text.split(), dtype=float)


def spaced(values: Any) -> str:
    return " ".join(repr(float(value)) for value in values)


def turned(poses: Array, vectors: Array, sense: int = 1) -> Array:
    w, axis = poses[:, 3:4], sense * poses[:, 4:]
    twice = 2 * np.cross(axis, vectors)
    return np.asarray(vectors + w * twice + np.cross(axis, twice))


def drift(holder: Array, point: Array) -> float:
    """How far a point ends from where it starts, in a body's frame."""
    seen = turned(holder, point - holder[:, :3], -1)
    return float(np.linalg.norm(seen[-1] - seen[0]))


def slip(poses: Poses, hand: str, duration: float) -> float:
    """Of the box in the hand, once it is gripped."""
    first = round(GRIPPED_TIME / duration * (len(poses["box"]) - 1))
    return drift(poses[hand][first:], poses["box"][first:, :3])


def widest_gap(poses: Poses, robot: ElementTree.Element) -> float:
    """Over the joints of the tree, which lie at their links' origins, and those of the loops."""
    centres = {
        body.attrib["name"]: numbers(inertial.attrib["pos"])
        for body in robot.iter("body")
        for inertial in body.findall("inertial")
    }
    joints = [
        (child.attrib["name"], parent.attrib["name"], np.zeros(3))
        for parent in robot.iter("body")
        for child in parent.findall("body")
    ] + [
        (loop.attrib["body1"], loop.attrib["body2"], numbers(loop.attrib["anchor"]))
        for loop in robot.iter("connect")
    ]
    return max(
        drift(poses[b], poses[a][:, :3] + turned(poses[a], anchor - centres[a]))
        for a, b, anchor in joints
    )


def robot_flags(file: Path) -> list[str]:
    if not file.is_file():
        raise NotRunError(f"{file} is missing")
    return ["--set", f"bodies.arm.robot.file={file.resolve()}"]


def recorded_poses(session: Session, recording: Path) -> Poses:
    table = recording.with_suffix(".csv")
    execute([session.program, "export", recording, table])
    rows: dict[str, list[list[str]]] = {}
    with table.open(newline="") as file:
        for row in csv.DictReader(file):
            name = row["body"].removeprefix("arm/")
            rows.setdefault(name, []).append([row[column] for column in ours.POSE_COLUMNS])
    return {name: np.array(values, dtype=float) for name, values in rows.items()}


def mujoco_model(file: Path) -> ElementTree.Element:
    """The robot's file, fit to be saved anywhere."""
    model = ElementTree.parse(file).getroot()
    for compiler in model.iter("compiler"):
        compiler.set("meshdir", str(file.resolve().parent / compiler.attrib["meshdir"]))
    return model


def run_mujoco(
    driver: Path, model: ElementTree.Element, lines: Array, *arguments: str
) -> tuple[float, Poses, Array]:
    """Returns the seconds, the poses, and what follows them on each line."""
    file = driver.with_name("model.xml")
    ElementTree.ElementTree(model).write(file)
    text = "\n".join(map(spaced, lines)) + "\n"
    output = execute([driver, f"model={file}", *arguments], text=text).output
    seconds, *words = output.rpartition("seconds")[2].split()
    values = np.array(words, dtype=float).reshape(len(lines), -1)
    names = [body.attrib["name"] for body in model.iter("body")]
    poses = {name: values[:, 7 * n : 7 * n + 7] for n, name in enumerate(names)}
    return float(seconds), poses, values[:, 7 * len(names) :]


def mujoco_scene(file: Path, scene: dict[str, Any], settings: Settings) -> ElementTree.Element:
    """Adds the table and the box. A time constant is in steps, and two is the least allowed."""
    model = mujoco_model(file)
    table, box, _ = scene["bodies"]
    step = scene["time_step"] / float(settings.get("substeps", 1))
    options = {key: str(value) for key, value in settings.items() if key in MUJOCO_OPTIONS}
    ElementTree.SubElement(model, "option", options, timestep=str(step))
    world = ElementTree.SubElement(model, "worldbody")
    ElementTree.SubElement(world, "geom", type="plane", size="0 0 1", pos=spaced(table["position"]))
    body = ElementTree.SubElement(world, "body", name="box", pos=spaced(box["position"]))
    ElementTree.SubElement(body, "freejoint")
    half = spaced(np.divide(box["shape"]["box"]["size"], 2))
    ElementTree.SubElement(body, "geom", type="box", size=half, mass=str(box["mass"]))
    for path, kind in ((".//geom", "contact"), ("equality/*", "loop")):
        impedance = settings.get(f"{kind}_impedance")
        for element in model.findall(path) if impedance else ():
            steps, damping = settings.get(f"{kind}_steps", 2), settings.get(f"{kind}_damping", 1)
            element.set("solref", f"{float(steps) * step} {damping}")
            element.set("solimp", f"{impedance} {impedance} 0.001")
    for geom in model.iter("geom"):
        geom.set("friction", f"{scene['materials']['any']['friction']} 0 0")
    for keyframe in model.iter("key"):
        keyframe.set("qpos", f"{keyframe.attrib['qpos']} {spaced(box['position'])} 1 0 0 0")
    return model


def mujoco_controls(model: ElementTree.Element, scene: dict[str, Any]) -> Array:
    """For each step and actuator: the control that asks for the scene's target."""
    times = np.arange(round(scene["duration"] / scene["time_step"])) * scene["time_step"]
    joints = scene["bodies"][-1]["robot"]["joints"]
    columns = []
    for actuator in model.findall("actuator/general"):
        name = actuator.get("joint") or actuator.get("tendon")
        frames = np.array(joints[name]["motor"]["keyframes"] if name in joints else [[0, 0]])
        stiffness = -numbers(actuator.get("biasprm", "0 -1"))[1]
        gain = numbers(actuator.get("gainprm", "1"))[0]
        columns.append(np.interp(times, frames[:, 0], frames[:, 1]) * stiffness / gain)
    return np.array(columns).T


@dataclass(frozen=True)
class Lift:
    seconds: float
    height: float
    slip: float
    gap: float

    @staticmethod
    def of(seconds: float, poses: Poses, file: Path, duration: float) -> "Lift":
        height = poses["box"][-1, 2] - poses["box"][0, 2]
        gap = widest_gap(poses, mujoco_model(file))
        return Lift(seconds, height, slip(poses, HAND, duration), gap)

    def meets_condition(self) -> bool:
        return self.height > LEAST_LIFT and self.slip < MOST_SLIP and self.gap < MOST_GAP

    def describe(self) -> str:
        return (
            f"lifts {1000 * self.height:.0f} mm, slips {1000 * self.slip:.2g} mm, "
            f"joints part by {1e6 * self.gap:.2g} µm"
        )


def lift_in_mujoco(driver: Path, file: Path, settings: Settings) -> Lift:
    scene = yaml.safe_load(SCENE.read_text())
    model = mujoco_scene(file, scene, settings)
    controls = mujoco_controls(model, scene)
    substeps = f"substeps={settings.get('substeps', 1)}"
    seconds, poses, _ = run_mujoco(driver, model, controls, substeps)
    return Lift.of(seconds, poses, file, scene["duration"])


def measure(session: Session) -> Row:
    if not session.data:
        raise NotRunError(f"give a folder that holds {XARM} with --data")
    file = session.data / XARM
    flags = robot_flags(file)
    scene = yaml.safe_load(SCENE.read_text())
    recording = session.folder / "arm.stiction"

    def lift_in_stiction() -> Lift:
        seconds, _ = ours.simulate(session, SCENE, *flags, "-o", recording, "--set", "frame_rate=1")
        poses = recorded_poses(session, recording)
        return Lift.of(seconds, poses, file, scene["duration"])

    driver = peers.build_driver(session, "MuJoCo_arm")
    contenders: dict[str, Callable[[], Lift]] = {
        peers.describe(settings): functools.partial(lift_in_mujoco, driver, file, settings)
        for settings in MUJOCO
    }
    runs = alternate(session, {**contenders, "stiction": lift_in_stiction})
    own = runs.pop("stiction")
    sound = [run for run in runs.values() if run.meets_condition()]
    closest = min(runs.values(), key=lambda run: run.slip)
    theirs = min(sound, key=lambda run: run.seconds, default=closest)
    note = "" if sound else "no peer meets the condition"
    title = peers.title("MuJoCo")
    return Row(
        "arm",
        baseline=title,
        ours=own.seconds,
        theirs=theirs.seconds,
        ratio=theirs.seconds / own.seconds if own.meets_condition() else None,
        target=TARGET,
        note=note if own.meets_condition() else "we miss the condition",
        details=[
            Detail("stiction", "defaults", own.seconds, own.describe()),
            *(Detail(title, words, run.seconds, run.describe()) for words, run in runs.items()),
        ],
    )
