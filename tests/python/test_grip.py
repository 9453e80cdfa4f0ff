"""Pads on fingers, what they report, and solids that keep their volume."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from python_scenes import GROUND, G, ball, box, jelly, scene

import stiction
from bench.checks import gripper as checks
from stiction import grip

METHODS = ("augmented_lagrangian", "quasi_newton", "conjugate_residual")
LIMIT = 2 * checks.FRICTION * checks.GRIP
COARSE = {f"bodies.{side}_pad.resolution": 5 for side in ("left", "right")}


@pytest.mark.parametrize("overrides", [checks.rigid_pads(), COARSE], ids=["rigid", "soft"])
def test_a_cup_holds_under_twice_the_friction_of_a_pad_and_slides_over_it(overrides):
    sim = checks.holding(overrides)
    for load in np.linspace(0, 0.98 * LIMIT, 8):
        checks.pull(sim, load, 2)
    assert abs(checks.pull(sim, 0.98 * LIMIT, 8)) < 1e-4
    pads = [grip.pad(sim, name, against="cup") for name in ("left_pad", "right_pad")]
    assert [pad.force[0] for pad in pads] == pytest.approx([-130, 130], rel=2e-3)
    assert sum(pad.friction_force[2] for pad in pads) == pytest.approx(-0.98 * LIMIT, rel=0.02)
    assert max(pad.slip_speed for pad in pads) < 1e-4

    speed = checks.pull(sim, 1.02 * LIMIT)
    pad = grip.pad(sim, "left_pad")
    assert speed > 0.05 and pad.slipping > 0.95
    assert pad.slip_speed == pytest.approx(speed, rel=0.1)
    assert (pad.map is None) == (pad.area is None) == (overrides is not COARSE)


def test_a_rubber_ball_on_a_plane_follows_hertz():
    shape = {"shape": {"mesh": {"file": checks.graded_ball(8, 0.8), "scale": 0.02}}}
    assert list(checks.hertz_ratios(shape, 0.08, 0.49).values()) == pytest.approx([1] * 3, abs=0.1)


def test_a_cantilever_of_five_tetrahedra_a_cell_sags_eleven_percent_too_little():
    mesh = checks.grid_mesh((1, 0.1, 0.1), (40, 4, 4), five=True)
    for young, sag in checks.CANTILEVER_SAG.items():
        found = checks.cantilever_sag(mesh, young, 0.3, "quasi_newton")
        assert found / sag == pytest.approx(0.89, abs=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_a_rubber_beam_does_not_lock(method):
    mesh = checks.grid_mesh((1, 0.1, 0.1), (16, 4, 4), five=False)
    ordinary = checks.cantilever_sag(mesh, 1e8, 0.3, "quasi_newton")
    rubber = checks.cantilever_sag(mesh, 1e8, 0.49, method)
    assert rubber == pytest.approx(ordinary, rel=0.1)  # Elements alone would give 0.4 of it.


def test_a_bonded_layer_of_rubber_is_as_stiff_as_theory_says():
    # Elements alone would give 1.19.
    assert checks.layer_stiffness(0.49, (20, 20, 3)) == pytest.approx(1, abs=0.07)


@pytest.mark.parametrize("method", METHODS)
def test_a_block_on_a_slope_presses_with_its_whole_face_live_and_recorded(method, tmp_path):
    tilted = scene(
        GROUND,
        box("jelly", (0.2, 0.2, 0.05), (0, 0, 0.025), type="soft", material="gel", resolution=4),
        gravity=[G * 0.6, 0, -G * 0.8],
        duration=0.3,
        record_contacts=True,
        solver={"method": method},
    )
    tilted["materials"]["gel"] |= {"young": 1e7, "poisson": 0, "damping": 0.01}
    stiction.run(tilted, tmp_path / "slope.stiction", threads=1)
    recording, sim = stiction.Recording(tmp_path / "slope.stiction"), stiction.Simulation(tilted)
    sim.step(30)
    weight = 2 * G * 0.8
    for source in (sim, recording):
        pad = grip.pad(source, "jelly")
        assert pad.normal_force == pytest.approx(weight, rel=0.01)
        assert pad.friction_force == pytest.approx([-weight / 2, 0, 0], abs=weight / 100)
        assert pad.area == pytest.approx(0.04, rel=0.02)
        assert pad.slipping == pytest.approx(1)
        assert pad.slip_speed == pytest.approx(source.bodies().velocity[1, 0], rel=0.01)
        assert pad.map.shear == pytest.approx(0.5 * pad.map.pressure, rel=0.05)
        assert grip.pad(source, "ground").force == pytest.approx(-pad.force)
        # Friction tips the load to the front, as in the bending of a beam.
        offset = pad.map.position[:, 0] - source.bodies().center_of_mass[1, 0]
        front, middle, back = (
            pad.map.pressure[(abs(offset - x) < 0.01) & (pad.map.pressure > 0)].mean()
            for x in (0.05, 0, -0.05)
        )
        assert front > middle > back
    untouched = grip.pad(recording, "jelly", frame=0)
    assert (untouched.normal_force, untouched.area, untouched.slipping) == (0, 0, 0)
    grip.draw([pad, untouched], tmp_path / "pads.svg")
    dots = ET.parse(tmp_path / "pads.svg").findall("{*}circle")
    assert len(dots) == np.count_nonzero(pad.map.pressure)


def test_a_rigid_block_presses_evenly_on_a_pad_of_another_mesh():
    pad = jelly(position=[0, 0, 0.1], pins=[{"body": "ground", "within": 0}]) | {"resolution": 5}
    lid = box("lid", (0.3, 0.3, 0.1), (0, 0, 0.25), rotation={"axis": [0, 0, 1], "degrees": 20})
    pressed = scene(GROUND, pad, lid, time_step=0.05)
    pressed["materials"]["gel"] |= {"young": 1e6, "poisson": 0}
    sim = stiction.Simulation(pressed, threads=1)
    sim.step(25)
    found = grip.pad(sim, "jelly")
    top = found.map.position[:, 2] > 0.19
    assert found.map.pressure[top] == pytest.approx(9 * G / 0.04, rel=0.03)
    assert not found.map.pressure[~top].any() and found.area == pytest.approx(0.04, rel=0.01)
    assert grip.pad(sim, "jelly", against="ground").normal_force == 0


def test_poses_compose_through_relative_bodies_in_any_order():
    turn = {"axis": [0, 0, 1], "degrees": 90}
    path = {"keyframes": [{"time": 0, "position": [0, 0, 5], "rotation": turn}]}
    sim = stiction.Simulation(
        scene(
            ball("tip", position=[1, 0, 0], relative_to="arm"),
            ball("arm", position=[2, 0, 0], rotation=turn, relative_to="base"),
            ball("base", type="kinematic", motion=path),
        )
    )
    assert sim.body("tip").center_of_mass == pytest.approx([-1, 2, 5])
    assert abs(sim.body("tip").orientation[3]) == pytest.approx(1)


@pytest.mark.parametrize(("within", "layers"), [(0, 2), (0.049, 2), (0.051, 3)])
@pytest.mark.parametrize("concave", [False, True])
def test_a_pin_holds_what_is_inside_a_body_or_near_it(concave, within, layers):
    """The block is sunk by one cell into the floor of a tray, and then turned with it."""
    shape = {"box": {"size": [1, 1, 1]}}
    if concave:
        outline = [(-1, -0.5), (1, -0.5), (1, 1), (0.5, 0.5), (-0.5, 0.5), (-1, 1)]
        points = [(x, y, z) for y in (-1, 1) for x, z in outline]
        walls = [(i, i + 6, (i + 1) % 6 + 6, (i + 1) % 6) for i in range(6)]
        ends = [(0, 1, 3, 4), (10, 9, 7, 6)]
        tips = [(1, 2, 3), (0, 4, 5), (9, 8, 7), (11, 10, 6)]
        shape = {"mesh": {"file": stiction.Mesh(points, quad=walls + ends, triangle=tips)}}
    tray = box("tray", shape=shape, type="fixed", rotation={"axis": [1, 2, 3], "degrees": 40})
    pins = [{"body": "tray", "within": within}]
    block = jelly(position=[0, 0, 0.55], relative_to="tray", pins=pins) | {"resolution": 4}
    sim = stiction.Simulation(scene(tray, block, solver={"method": "quasi_newton"}))
    start = sim.vertices("jelly").position
    sim.step()
    moved = np.linalg.norm(sim.vertices("jelly").position - start, axis=1)
    assert np.count_nonzero(moved < 1e-12) == 25 * layers


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"relative_to": "grund"}, 'Did you mean "ground"'),
        ({"relative_to": "jelly"}, "leads back"),
        ({"relative_to": "grain"}, "has `copies`"),
        ({"pins": [{"within": 0}]}, "Name one"),
        ({"pins": [{"within": -1, "body": "ground"}]}, "within"),
        ({"pins": [{"within": 0.1, "body": "ground"}]}, "no vertex is within 0.1 m"),
        ({"pins": [{"within": 9, "body": "ground", "max": [1, 1, 1]}]}, "takes no box"),
    ],
)
def test_bad_placing_and_bonding_are_named(keys, message):
    grains = ball("grain", position=[5, 0, 1], copies={"lattice": [2, 1, 1], "pitch": 1})
    with pytest.raises(stiction.SceneError, match=message):
        stiction.Simulation(scene(GROUND, grains, jelly(position=[0, 0, 1], **keys)))


def test_bad_reads_are_named(tmp_path):
    sim = stiction.Simulation(scene(ball(copies={"lattice": [2, 1, 1], "pitch": 1})))
    for call, message in [
        (lambda: grip.pad(sim, "bal"), "Did you mean"),
        (lambda: grip.pad(sim, "ball"), "stands for 2"),
        (lambda: grip.pad(sim, "ball[0]", against="cup"), "no body"),
        (lambda: grip.pad(sim, "ball[0]", frame=3), "recording"),
        (lambda: grip.draw(grip.pad(sim, "ball[0]"), tmp_path / "a.svg"), "no pressure map"),
        (lambda: grip.draw([], tmp_path / "a.png"), ".svg"),
    ]:
        with pytest.raises(stiction.SceneError, match=message):
            call()
