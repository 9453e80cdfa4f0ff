"""The examples do what their comments say."""

import json
import math
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def run(stiction, name, *overrides):
    flags = [word for override in overrides for word in ("--set", override)]
    scene = EXAMPLES / f"{name}.yaml"
    return json.loads(stiction("run", scene, "-o", "out.stiction", "--summary", "-", *flags).stdout)


@pytest.mark.parametrize("scene", sorted(EXAMPLES.glob("*.yaml")), ids=lambda path: path.stem)
def test_example_starts_without_a_warning(stiction, scene):
    done = stiction("check", scene)
    warnings = [line for line in (done.stdout + done.stderr).splitlines() if "warning" in line]
    assert warnings == []


def test_meshes_are_what_their_script_writes():
    for name, text in runpy.run_path(EXAMPLES / "meshes/make_meshes.py")["MESHES"].items():
        assert (EXAMPLES / "meshes" / name).read_text() == text


def test_slope_gives_the_speeds_of_the_closed_forms(stiction):
    bodies = run(stiction, "slope")["bodies"]
    along, across = (9.81 * f(math.radians(20)) for f in (math.sin, math.cos))
    speeds = {
        "sticks": 0,
        "slides": along - 0.3 * across,
        "drum": along * 2 / 3,
        "ball": along * 5 / 7,
    }
    for name, speed in speeds.items():
        assert math.hypot(*bodies[name]["velocity"]) == pytest.approx(speed, abs=1e-4)


def test_four_bar_keeps_its_loop_closed(stiction):
    joints = run(stiction, "four_bar", "duration=0.6")["joints"]
    crank, rocker = joints["drive"]["position"], joints["pivot"]["position"]
    assert crank == pytest.approx(1.2 * math.pi, rel=0.01)
    crank_pin = (0.1 * math.sin(crank), 0.1 * math.cos(crank))
    rocker_pin = (0.36 + 0.25 * math.sin(rocker), 0.25 * math.cos(rocker))
    assert math.dist(crank_pin, rocker_pin) == pytest.approx(0.39, abs=1e-4)


def test_pick_and_place_stacks_the_block(stiction):
    summary = run(stiction, "pick_and_place")
    assert summary["bodies"]["block"]["center_of_mass"] == pytest.approx(
        [0, 0.353553, 0.06], abs=1e-4
    )
    assert summary["unconverged_steps"] == 0


def test_arch_stands_only_with_enough_friction(stiction):
    def keystone(*overrides):
        return run(stiction, "arch", *overrides)["bodies"]["stone4"]["center_of_mass"][2]

    assert keystone() == pytest.approx(math.cos(math.pi / 18), abs=0.002)
    assert keystone("materials.stone.friction=0.25") < 0.5


def test_conveyor_accounts_for_every_parcel(stiction):
    summary = run(stiction, "conveyor")
    on_the_way = sum(name.startswith("parcel[") for name in summary["bodies"])
    assert summary["sinks"]["bin"]["count"] == 32 - on_the_way > 10


def test_cantilever_nears_beam_theory_as_it_is_refined(stiction):
    def sag(resolution):
        beam = run(stiction, "cantilever", f"bodies.beam.resolution={resolution}", "time_step=0.2")
        return -0.05 - beam["bodies"]["beam"]["bounds"]["min"][2]

    assert sag(20) < sag(40) == pytest.approx(0.025, abs=5e-4)


def test_bearing_carries_its_balls_round_and_nothing_crosses(stiction):
    bodies = run(stiction, "bearing", "duration=0.15", "solver.tolerance=1e-2")["bodies"]
    rates = []
    for number in range(9):
        (x, y, _), (vx, vy, _) = (
            bodies[f"ball{number}"][k] for k in ("center_of_mass", "velocity")
        )
        rates.append((x * vy - y * vx) / (x * x + y * y))
    # A ball's centre moves at half the speed of the hub's surface, which it meets 0.114 m out.
    assert sum(rates) / 9 == pytest.approx(4 * 0.114 / (2 * 0.15), rel=0.25)
    stiction("verify", "out.stiction")


def test_cards_stand_only_with_enough_friction_and_nothing_crosses(stiction):
    def top(*overrides):
        bodies = run(stiction, "cards", *overrides)["bodies"]
        stiction("verify", "out.stiction")
        return bodies["left2[0]"]["center_of_mass"][2]

    assert top() == pytest.approx(0.7338, abs=1e-3)
    assert top("materials.card.friction=0.1", "duration=0.2") < 0.7
