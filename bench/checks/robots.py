"""Checks a Panda and an xArm 7: each holds its pose and lifts a box, and the xArm's link poses and
holding torques are MuJoCo's. Run it as `python -m bench.checks.robots DATA`.
"""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from bench import arm, peers
from bench.session import ROOT, SCENES, FailedError, NotRunError, Session, execute

ROBOTS = {
    "arm": (arm.XARM, arm.HAND),
    "panda": ("robots/panda_urdf/panda.urdf", "panda_hand"),
}
POSES = 20
Check = tuple[str, float, float]  # What was measured, its value, and the most that it may be.


def summarise(session: Session, scene: Path, *flags: object) -> Any:
    command = [session.program, "run", scene, "--threads", 1, "--summary", "-", *flags]
    return json.loads(execute([*command, "-o", session.folder / "robot.stiction"]).output)


def check_motion(session: Session, data: Path, name: str) -> Iterator[Check]:
    file, hand = ROBOTS[name]
    flags = arm.robot_flags(data / file)
    recording = session.folder / "robot.stiction"
    scene = yaml.safe_load((SCENES / f"{name}.yaml").read_text())

    summary = summarise(session, SCENES / f"{name}.yaml", *flags)
    poses = arm.recorded_poses(session, recording)
    execute([session.program, "export", recording, session.folder / f"{name}.png", "--frame", -1])
    yield f"{name}: m short of 0.15 m of lift", 0.15 - np.ptp(poses["box"][[0, -1], 2]), 0
    yield f"{name}: the box slips, m", arm.slip(poses, hand, scene["duration"]), arm.MOST_SLIP
    yield f"{name}: unconverged steps", summary["unconverged_steps"], summary["steps"] / 100

    for joint in scene["bodies"][-1]["robot"]["joints"].values():
        joint.pop("motor", None)
    still = session.folder / "still.yaml"
    still.write_text(yaml.safe_dump(scene))
    summarise(session, still, *flags)
    path = arm.recorded_poses(session, recording)[hand][:, :3]
    # A servo is a spring, so the arm sags before it stands still.
    yield f"{name}: the hand sags, m", math.dist(path[-1], path[0]), 0.02
    yield f"{name}: it moves in the last second, m", math.dist(path[-1], path[-50]), 1e-6


def held_xarm(session: Session, file: Path, positions: dict[str, float]) -> Any:
    """Motors that allow no motion hold each joint, and friction takes none of the load."""
    hold = {"friction": 0, "motor": {"velocity": 0, "max_force": 1000}}
    joints = {name: {"position": value, **hold} for name, value in positions.items()}
    robot = {"file": str(file.resolve()), "self_collide": False, "joints": joints}
    scene = session.folder / "held.json"
    bodies = [{"name": "arm", "robot": robot}]
    scene.write_text(json.dumps({"time_step": 0.002, "duration": 0.02, "bodies": bodies}))
    return summarise(session, scene)


def check_against_mujoco(session: Session, file: Path) -> Iterator[Check]:
    model = arm.mujoco_model(file)
    joints = model.findall("worldbody//joint")
    names = [joint.attrib["name"] for joint in joints]
    ranges = {j.attrib["name"]: arm.numbers(j.get("range", "-6.28 6.28")) for j in joints[:7]}
    ranges["split"] = np.array([0, 0.85])
    random = np.random.default_rng(1)
    asked = [{name: random.uniform(*ends) for name, ends in ranges.items()} for _ in range(POSES)]
    summaries = [held_xarm(session, file, positions) for positions in asked]
    states = [[summary["joints"][f"arm/{name}"] for name in names] for summary in summaries]
    # MuJoCo gets the arm's angles as they were asked for, and the linkage's as we assembled them.
    angles = [
        [positions.get(name, joint["position"]) for name, joint in zip(names, state)]
        for positions, state in zip(asked, states)
    ]
    driver = peers.build_driver(session, "MuJoCo_arm")
    _, poses, torques = arm.run_mujoco(driver, model, np.array(angles))

    distance = turn = 0.0
    for name, theirs in poses.items():
        bodies = [summary["bodies"][f"arm/{name}"] for summary in summaries]
        own = np.array([body["center_of_mass"] + body["orientation"] for body in bodies])
        distance = max(distance, np.linalg.norm(own[:, :3] - theirs[:, :3], axis=1).max())
        for axis in np.eye(3):
            turn = max(turn, np.abs(arm.turned(own, axis) - arm.turned(theirs, axis)).max())
    yield "link positions against MuJoCo's, m", distance, 1e-6
    yield "link orientations against MuJoCo's, rad", turn, 1e-6
    efforts = np.array([[joint["effort"] for joint in state[:7]] for state in states])
    # The first joint is upright and holds nothing, so a torque counts as at least 1 mN m.
    errors = np.abs(efforts - torques[:, :7]) / np.maximum(np.abs(torques[:, :7]), 1e-3)
    yield "holding torques against MuJoCo's, relative", errors.max(), 1e-3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds robots/xarm7_mjcf and robots/panda_urdf")
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/stiction")
    parser.add_argument("--output", type=Path, default=ROOT / "build/bench", help="gets pictures")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    session = Session(options.program.resolve(), options.output.resolve())
    parts = [check_motion(session, options.data, name) for name in ROBOTS]
    parts.append(check_against_mujoco(session, options.data / arm.XARM))
    failed = False
    try:
        for what, value, most in (check for part in parts for check in part):
            print(f"{'ok  ' if value <= most else 'FAIL'} {what}: {value:.3g} (at most {most:g})")
            failed = failed or not value <= most
    except (FailedError, NotRunError) as error:
        print(error, file=sys.stderr)
        return 1
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
