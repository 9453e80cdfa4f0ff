import csv
import math
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from python_scenes import GROUND, G, ball, box, command, scene

import stiction
from bench.checks import arch
from stiction import masonry

PUSH = stiction.example("arch_push")
# Falling blocks may miss the solver's tolerance.
pytestmark = pytest.mark.filterwarnings("ignore:.*steps did not converge")


def record(folder, given, **overrides):
    overrides = {"record_contacts": True} | overrides
    stiction.run(given, folder / "run.stiction", overrides=overrides, threads=1)
    return stiction.Recording(folder / "run.stiction")


def pier(**more):
    return box("pier", (0.4, 0.6, 1), (0, 0, 0.5), mass=100, **more)


@pytest.mark.parametrize(("stones", "least"), arch.LEAST_THICKNESS.items())
def test_the_least_thickness_is_that_of_limit_analysis(stones, least):
    assert arch.arch_stands(stones, 1.01 * least)
    assert not arch.arch_stands(stones, 0.99 * least)


@pytest.mark.parametrize(("decimals", "convex"), [(5, False), (6, True), (5, True)])
def test_faces_that_rounding_has_folded_still_bear_on_their_whole_width(decimals, convex):
    assert arch.arch_stands(18, 1.01 * arch.LEAST_THICKNESS[18], "auto", decimals, convex)


def test_the_least_friction_is_that_of_limit_analysis():
    assert arch.arch_stands(18, 0.3, friction=1.02 * arch.LEAST_FRICTION)
    assert not arch.arch_stands(18, 0.3, friction=0.98 * arch.LEAST_FRICTION)


def test_the_tilt_at_collapse_is_that_of_limit_analysis():
    assert arch.collapse_tilt("auto", 0.004) == pytest.approx(arch.COLLAPSE_TILT, abs=0.3)


@pytest.mark.parametrize("method", ["auto", "cone", "prox"])
@pytest.mark.parametrize("slenderness", [0.25, 0.5])
def test_a_rocking_block_follows_housner(method, slenderness):
    ratios = arch.rocking_ratios(slenderness, method, 2)
    assert ratios == pytest.approx([arch.housner(slenderness)] * 2, rel=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_a_pushed_pier_has_the_forces_of_statics(tmp_path, seed):
    random = np.random.default_rng(seed)
    lean, angle = random.uniform(-0.3, 0.3, 2), random.uniform(0, math.tau)
    own = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    side = lean @ own
    # The plinth is narrower than the pier one way, and wider the other.
    turned = {"rotation": {"axis": [0, 0, 1], "radians": angle}}
    plinth = box("plinth", (1, 0.4, 0.2), (0, 0, -0.1), type="fixed", **turned)
    given = scene(pier(**turned), plinth, gravity=[*(G * side), -G], duration=0.1)
    (joint,) = masonry.joints(record(tmp_path, given))
    assert joint.bodies == ("pier", "plinth") and not joint.hinge
    assert joint.normal_force == pytest.approx(100 * G, rel=1e-3)
    assert joint.shear == pytest.approx([*(-100 * G * side), 0], abs=1)
    assert joint.center_of_pressure == pytest.approx([*(side / 2), 0], abs=1e-3)
    assert joint.margin == pytest.approx(0.2 - np.abs(lean).max() / 2, abs=1e-3)


def test_a_block_in_a_corner_has_a_joint_on_each_face(tmp_path):
    parts = [{"shape": {"plane": {}}}, {"shape": {"plane": {"normal": [-1, 0, 0]}}}]
    parts[1]["position"] = [0.2, 0, 0]
    given = scene(pier(), GROUND | {"shape": {"compound": parts}}, gravity=[G / 2, 0, -G])
    found = masonry.joints(record(tmp_path, given, **{"materials.stuff.friction": 0}))
    assert sorted(j.normal_force for j in found) == pytest.approx([50 * G, 100 * G], rel=1e-3)


def test_an_arch_falls_on_four_hinges_that_alternate(tmp_path):
    recording = record(tmp_path, PUSH, **{"extra_gravity.scale": 0.3, "duration": 3})
    judged = masonry.verdict(recording)
    assert not judged.stands and judged.block.startswith("arch/stone")
    found = masonry.joints(recording, judged.frame)
    hinges = sorted(tuple(joint.center_of_pressure) for joint in found if joint.hinge)
    assert np.linalg.norm(hinges, axis=1) == pytest.approx([0.9, 1.1, 0.9, 1.1], abs=0.03)


def test_the_command_lists_and_draws_an_arch_that_stands(tmp_path):
    recording = record(tmp_path, PUSH, duration=1.2)
    done = command(tmp_path, "thrust", recording.file, "line.svg")
    assert "stands at 1.2 s." in done.stderr
    rows = list(csv.DictReader(done.stdout.splitlines()))
    feet = [row for row in rows if "base" in row["body_a"]]
    weight = 18 * 0.2 * math.sin(math.pi / 18) * 0.5 * 2400 * G
    assert sum(float(row["normal_force"]) for row in feet) == pytest.approx(weight, rel=1e-4)
    assert len(rows) == len(ElementTree.parse(tmp_path / "line.svg").findall("{*}circle")) == 19
    assert ".svg" in command(tmp_path, "thrust", recording.file, "line.png", status=2).stderr


def test_a_support_that_moves_or_a_stray_ball_is_no_collapse(tmp_path):
    sinking = {"displacement": {"keyframes": [{"time": 0, "value": [0, 0, 0]}]}}
    sinking["displacement"]["keyframes"].append({"time": 1, "value": [0, 0, -1]})
    lift = box("lift", (1, 1, 0.2), (0, 0, -0.1), type="kinematic", motion=sinking)
    floor = GROUND | {"position": [0, 0, -5]}
    recording = record(tmp_path, scene(floor, lift, pier(), ball(position=(3, 0, 0))))
    assert masonry.verdict(recording, blocks="pier").stands
    assert masonry.verdict(recording).block == "ball"
    with pytest.raises(stiction.SceneError, match='Did you mean "pier"'):
        masonry.verdict(recording, blocks="peir")


def test_a_prop_that_is_taken_away_no_longer_counts_as_a_support(tmp_path):
    prop = box("prop", (0.2, 0.2, 1), (2, 0, 0.5), type="fixed", until=0.1)
    held = box("held", position=(2, 0, 1.05))
    for bodies in ([prop, held, pier(), GROUND], [GROUND, pier(), held, prop]):
        recording = record(tmp_path, scene(*bodies))
        assert masonry.verdict(recording, blocks="pier").stands
        assert masonry.verdict(recording).block == "held"


def test_a_pier_topples_at_its_width_over_its_height_and_a_short_run_is_doubted():
    given = scene(GROUND, pier(), gravity=[0, 0, -G], duration=4)
    found = masonry.collapse(given, "gravity[0]", 0, 4.5, tolerance=0.1)
    assert (found.low_outcome, found.high_outcome) == ("stands", "falls")
    assert found.low < 0.4 * G < found.high
    with pytest.warns(stiction.SceneWarning, match="still moving"):
        masonry.collapse(given | {"duration": 0.8}, "gravity[0]", 0, 20, tolerance=0.1)


def test_a_shaken_arch_repeats_from_a_pickle_and_set_gravity_ends_a_series():
    simulation = stiction.Simulation(stiction.example("arch_quake"), threads=1)
    simulation.step(300)
    twin = pickle.loads(pickle.dumps(simulation))
    stiction.step_all([simulation, twin], 20)
    assert twin.save_state() == simulation.save_state()

    pushed = stiction.Simulation(PUSH, threads=1)
    pushed.set_gravity(held := pushed.gravity)
    pushed.step(10)
    assert np.array_equal(pushed.gravity, held)
