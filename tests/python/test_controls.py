import math
import pickle

import numpy as np
import pytest
from pytest import approx
from python_scenes import GROUND, G, ball, box, jelly, scene

from stiction import MotorState, SceneError, Simulation

RIGID = ["auto", "cone", "prox", "conjugate_residual", "augmented_lagrangian"]
SOFT = ["quasi_newton", "conjugate_residual", "augmented_lagrangian"]
pytestmark = pytest.mark.filterwarnings("ignore::stiction.SceneWarning")


def by(method, given):
    return Simulation(given, overrides={"solver.method": method}, threads=1)


def wheel(**joint):
    """Its moment of inertia is 0.004."""
    hinge = {"name": "axle", "type": "hinge", "bodies": ["ball", "world"], "axis": [0, 0, 1]}
    return scene(ball(mass=1), joints=[hinge | {"anchor": [0, 0, 0]} | joint])


@pytest.mark.parametrize(
    ("method", "body"), [(m, ball(mass=2)) for m in RIGID] + [(m, jelly(mass=2)) for m in SOFT]
)
def test_gravity_and_loads_accelerate_a_body_until_they_are_set_again(method, body):
    name = body["name"]
    simulation = by(method, scene(body | {"force": [100, 0, 0]}))
    simulation.set_gravity([0, 1, 0])
    simulation.set_load(name, force=[4, 0, 0])
    simulation.step(10)
    assert simulation.body(name).velocity == approx([0.2, 0.1, 0], abs=1e-4)
    simulation.set_gravity([0, 0, 0])
    simulation.set_load(name)
    simulation.step(10)
    assert simulation.body(name).velocity == approx([0.2, 0.1, 0], abs=1e-4)
    assert simulation.energy() == approx(0.05, rel=1e-2)


def test_a_load_acts_on_one_copy_alone():
    copies = {"lattice": [3, 1, 1], "pitch": [1, 1, 1]}
    simulation = Simulation(scene(ball(mass=1, copies=copies), gravity=[0, 0, 0]))
    simulation.set_load("ball[2]", force=[0, 1, 0])
    simulation.set_load("ball[0]", torque=[0, 0, 0.004])
    simulation.step(100)
    assert simulation.bodies().velocity[:, 1] == approx([0, 0, 1])
    assert simulation.bodies().angular_velocity[:, 2] == approx([1, 0, 0])


def test_motors_follow_their_targets():
    spinning = Simulation(wheel(motor={"velocity": 1, "max_force": 10}))
    spinning.set_targets([-3])
    spinning.step(5)
    assert spinning.joint("axle").velocity == approx(-3, rel=1e-3)
    assert spinning.motors()["axle"] == MotorState("velocity", -3, None)

    servo = Simulation(wheel(motor={"position": 0, "stiffness": 4, "damping": 0.25}))
    servo.set_motor("axle", position=0.7)
    servo.set_load("ball", torque=[0, 0, 0.4])
    servo.step(100)
    assert servo.joint("axle").position == approx(0.7 + 0.4 / 4, rel=1e-3)
    assert servo.joint("axle").effort == approx(-0.4, rel=1e-3)


def test_a_force_turns_a_joint_that_has_no_motor():
    simulation = Simulation(wheel())
    simulation.set_motor("axle", force=0.008)
    simulation.step(50)
    assert simulation.joint("axle").velocity == approx(1, rel=1e-3)


@pytest.mark.parametrize("method", RIGID)
def test_a_tray_that_is_moved_step_by_step_carries_its_load(method):
    tray = box("tray", (1, 1, 0.1), (0, 0, -0.05), type="kinematic")
    simulation = by(method, scene(tray, box()))
    for step in range(1, 41):
        way = 0.05 * (1 - math.cos(math.pi * step / 40)) / 2
        simulation.move_body("tray", [way, 0, way - 0.05])
        simulation.step()
    simulation.step(5)
    assert simulation.body("tray").center_of_mass == approx([0.05, 0, 0], abs=1e-12)
    assert simulation.body("box").center_of_mass == approx([0.05, 0, 0.1], abs=1e-3)


def test_a_move_places_the_shapes_frame_and_keeps_what_is_left_out():
    arm = {"compound": [{"shape": {"sphere": {"radius": 0.1}}, "position": [1, 0, 0]}]}
    crane = box("crane", position=[0, 0, 2], shape=arm, type="kinematic", velocity=[5, 0, 0])
    simulation = Simulation(scene(crane))
    simulation.move_body("crane", rotation=[1, 0, 0, 1], steps=10)
    simulation.step(5)
    assert simulation.body("crane").angular_velocity == approx([0, 0, math.pi / 2 / 0.1])
    simulation.step(10)
    assert simulation.body("crane").center_of_mass == approx([0, 1, 2], abs=1e-12)
    assert not simulation.body("crane").velocity.any()


@pytest.mark.parametrize("method", SOFT)
def test_a_pin_takes_its_vertices_where_it_is_sent(method):
    pins = [{"min": [-1, -1, z - 0.001], "max": [1, 1, z + 0.001]} for z in (-0.1, 0.1)]
    simulation = by(method, scene(jelly(position=[0, 0, 0], pins=pins)))
    start = simulation.vertices("jelly").position
    low, high = start[:, 2] < -0.099, start[:, 2] > 0.099
    angle = 0.2
    turn = [math.cos(angle / 2), 0, 0, math.sin(angle / 2)]
    simulation.move_pin("jelly", 1, [0, 0, 0.12], turn, steps=4)
    simulation.step(6)
    end = simulation.vertices("jelly").position
    turned = (start[high, 0] + 1j * start[high, 1]) * np.exp(1j * angle)
    assert end[low] == approx(start[low], abs=1e-9)
    assert end[high, 2] == approx(0.12)
    assert end[high, 0] + 1j * end[high, 1] == approx(turned, abs=1e-9)


@pytest.mark.parametrize("method", RIGID[:3])
def test_a_fresh_simulation_at_every_step_gives_the_same_bits_under_random_controls(method):
    given = wheel(motor={"velocity": 0, "max_force": 1})
    given["bodies"] += [
        GROUND | {"position": [0, 0, -1]},
        box(position=[0, 0, -0.94]),
        box("pusher", position=[-0.21, 0, -0.94], type="kinematic"),
    ]
    chance = np.random.default_rng(1)
    running = by(method, given)
    for step in range(40):
        [
            lambda: running.set_gravity([0, 0, -G] + chance.normal(size=3) * 5),
            lambda: running.set_load("box", chance.normal(size=3) * 10),
            lambda: running.set_targets({"axle": chance.normal()}),
            lambda: running.move_body("pusher", [0.005 * running.steps - 0.2, 0, -0.94], steps=3),
        ][chance.integers(4)]()
        fresh = by(method, given)
        fresh.restore_state(running.save_state())
        running.step()
        fresh.step()
        assert fresh.save_state() == running.save_state(), step


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda s: s.set_gravity([0, 0]), "3 numbers"),
        (lambda s: s.set_gravity([0, 0, math.nan]), "finite"),
        (lambda s: s.set_load("bal", [1, 0, 0]), 'Did you mean "ball"'),
        (lambda s: s.set_load("ground", [1, 0, 0]), "no load moves"),
        (lambda s: s.set_load("ball", [1, 0, 0], [math.inf, 0, 0]), "finite"),
        (lambda s: s.set_motor("axel", velocity=1), 'Did you mean "axle"'),
        (lambda s: s.set_motor("axle", position=1), "to set a position"),
        (lambda s: s.set_targets([1, 2]), "1 numbers"),
        (lambda s: s.set_targets({"axle": 2, "other": 1}), 'motor "other"'),
        (lambda s: s.move_body("ball", [0, 0, 1]), "kinematic"),
        (lambda s: s.move_body("lid", rotation=[0, 0, 0, 0]), "rotation"),
        (lambda s: s.move_body("lid", [0, 0, 1], steps=0), "1 step or more"),
        (lambda s: s.move_pin("ball", 0, [0, 0, 1]), "no pin 0"),
        (lambda s: s.vertices("ball"), "no vertices"),
        (lambda s: s.step(-1), "0 or more"),
        (lambda s: s.cast_rays([0, 0, 0], [0, 0, 0]), "cannot be zero"),
        (lambda s: s.cast_rays(np.ones((2, 3)), np.ones((3, 3))), "do not broadcast"),
    ],
)
def test_a_wrong_control_is_refused_and_changes_nothing(act, message):
    given = wheel(motor={"velocity": 1})
    given["bodies"] += [
        GROUND | {"position": [0, 0, -1]},
        ball("lid", 1, [5, 0, 5], type="kinematic"),
    ]
    simulation = Simulation(given)
    before = simulation.save_state()
    with pytest.raises(SceneError, match=message):
        act(simulation)
    assert simulation.save_state() == before


@pytest.mark.parametrize("method", SOFT)
def test_a_pickled_twin_at_every_step_gives_the_same_bits_while_a_soft_body_is_driven(method):
    hung = jelly(position=[0, 0, 0], pins=[{"min": [-1, -1, 0.099], "max": [1, 1, 1]}])
    running = by(method, scene(hung, box("pusher", position=[-0.21, 0, -0.05], type="kinematic")))
    chance = np.random.default_rng(1)
    touched = False
    for step in range(16):
        [
            lambda: running.set_gravity(chance.normal(size=3) * 5),
            lambda: running.set_load("jelly", chance.normal(size=3)),
            lambda: running.move_pin("jelly", 0, chance.normal([0, 0, 0.1], 0.003), steps=2),
            lambda: running.move_body("pusher", [0.002 * running.steps - 0.21, 0, -0.05]),
        ][step % 4]()
        twin = pickle.loads(pickle.dumps(running))
        running.step()
        twin.step()
        assert twin.save_state() == running.save_state(), step
        touched = touched or len(running.contacts()) > 0
    assert touched
