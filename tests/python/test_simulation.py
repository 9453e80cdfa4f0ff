import copy
import gc
import json
import os
import pickle
import random
import signal
import struct
import threading
import zlib

import numpy as np
import pytest
from pytest import approx
from python_scenes import GROUND, G, ball, box, jelly, scene, skid, write_cube

import stiction
from stiction import SceneError, Simulation


def pile():
    grains = {"lattice": [3, 3, 3], "pitch": [0.21] * 3, "jitter": 0.004, "seed": 1}
    return scene(GROUND, ball("grain", position=[0, 0, 0.11], copies=grains))


def test_a_dict_and_its_file_give_the_same_summary(tmp_path):
    (tmp_path / "skid.json").write_text(json.dumps(skid()))
    from_dict, from_file = stiction.run(skid()), stiction.run(tmp_path / "skid.json")
    assert from_dict["bodies"] == from_file["bodies"]
    assert from_dict["bodies"]["box"]["center_of_mass"][0] == approx(1 / G, rel=0.02)


def test_a_dict_takes_numpy_values_paths_and_any_name(tmp_path):
    shape = {"mesh": {"file": write_cube(tmp_path / "würfel.obj"), "scale": np.float32(0.5)}}
    name = 'ça "va" 🧱'
    simulation = Simulation(scene(box(name, shape=shape, position=np.array([1, 2, 3e-7]))))
    assert simulation.body(name).mass == approx(125)
    assert simulation.body(name).center_of_mass == approx([1, 2, 3e-7], abs=1e-15)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("nowhere.yaml", "nowhere.yaml: there is no such file"),
        (scene(box(velocty=[1, 0, 0])), 'Did you mean "velocity"'),
        (scene(box(mass=float("nan"))), "mass"),
        (scene(box(mass=object())), "it holds <object"),
        ({}, "`duration` is missing"),
        (7, "a path, a dict or a Scene"),
    ],
)
def test_bad_input_raises_a_value_error(given, message):
    with pytest.raises(SceneError, match=message) as raised:
        Simulation(given)
    assert isinstance(raised.value, ValueError)


def test_overlaps_and_unconverged_steps_are_not_silent():
    with pytest.warns(stiction.SceneWarning, match="overlapped"):
        Simulation(scene(GROUND, box(position=[0, 0, 0])))
    starved = {"solver": {"method": "prox", "max_iterations": 1, "tolerance": 1e-12}}
    with pytest.warns(stiction.SceneWarning, match="did not converge"):
        stiction.run(skid(), overrides=starved)
    with pytest.raises(stiction.SimulationError, match="did not converge"):
        stiction.run(skid(), overrides=starved, strict=True)


def test_bulk_reads_agree_with_single_ones_and_outlive_the_simulation():
    simulation = Simulation(pile())
    simulation.step(10)
    bodies = simulation.bodies()
    singles = [simulation.body(name) for name in bodies.names]
    simulation.step(10)
    del simulation
    gc.collect()
    assert bodies.names[:2] == ["ground", "grain[0]"]
    assert [len(bodies), len(bodies.rows("grain")), *bodies.rows("grain[4]")] == [28, 27, 5]
    for key in ("mass", "center_of_mass", "orientation", "velocity", "contact_force"):
        assert np.array_equal(getattr(bodies, key), [getattr(one, key) for one in singles])


def test_contacts_carry_the_weight_and_the_friction():
    simulation = Simulation(skid(mass=2))
    assert simulation.contacts().point.shape == (0, 3)
    simulation.step(20)
    contacts = simulation.contacts()
    assert contacts.bodies.tolist() == [[0, 1]] * 4
    assert contacts.point[:, 2] == approx(0, abs=1e-6)
    assert contacts.normal_force.sum() == approx(2 * G, rel=1e-3)
    assert contacts.friction_force.sum(axis=0) == approx([G, 0, 0], abs=0.01)
    assert simulation.contact_force("box", "ground").friction == approx([-G, 0, 0], abs=0.01)


def test_soft_vertices_fall_freely_and_their_mesh_fills_the_body():
    simulation = Simulation(scene(jelly()))
    simulation.step(10)
    mesh = simulation.vertices("jelly")
    assert mesh.velocity == approx(np.tile([0, 0, -0.1 * G], (len(mesh.position), 1)), abs=1e-6)
    corners = mesh.position[mesh.tetrahedra]
    assert np.linalg.det(corners[:, 1:] - corners[:, :1]).sum() / 6 == approx(0.008)
    assert np.linalg.det(mesh.position[mesh.triangles]).sum() / 6 == approx(0.008)
    assert simulation.body("jelly").orientation is None


def test_a_pickled_simulation_goes_on_to_the_same_bits_without_its_files(tmp_path):
    file = write_cube(tmp_path / "cube.obj", 0.1)
    simulation = Simulation(skid(shape={"mesh": {"file": file}}))
    simulation.set_load("box", torque=[0, 0, 0.1])
    simulation.step(5)
    file.unlink()
    twins = [pickle.loads(pickle.dumps(simulation)), copy.deepcopy(simulation), simulation]
    saved = pickle.loads(pickle.dumps(simulation.save_state()))
    for twin in twins:
        twin.step(20)
    assert len({twin.save_state() for twin in twins} | {saved}) == 2
    simulation.restore_state(saved)
    assert simulation.time == approx(0.01)
    simulation.step(20)
    assert simulation.save_state() == twins[0].save_state()


@pytest.mark.parametrize(
    ("field", "offset", "value"),
    [
        (b"steps", 0, struct.pack("<q", -1)),
        (b"tags", 4, struct.pack("<I", 99)),
        (b"tags", 24, struct.pack("<I", 0)),
        (b"poses", 0, struct.pack("<d", float("nan"))),
        (b"poses", 24, struct.pack("<d", 3)),
    ],
)
def test_an_impossible_state_is_refused_though_its_checksum_is_right(field, offset, value):
    simulation = Simulation(pile())
    before = simulation.save_state()
    data = bytearray(before.to_bytes()[:-8])
    at = data.index(field) + len(field) + 16 + offset
    data[at : at + len(value)] = value
    state = stiction.State.from_bytes(bytes(data) + struct.pack("<Q", zlib.crc32(data)))
    with pytest.raises(SceneError, match="cannot be those of this scene"):
        simulation.restore_state(state)
    assert simulation.save_state() == before


def test_damaged_and_foreign_states_are_refused():
    simulation = Simulation(pile())
    simulation.step(5)
    data = simulation.save_state().to_bytes()
    chance = random.Random(1)
    for at in [*range(64), *chance.sample(range(len(data)), 100)]:
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]):
            with pytest.raises(SceneError):
                stiction.State.from_bytes(damaged)
    for change in ({"bodies.grain.copies.lattice[0]": 2}, {"time_step": 0.02}):
        with pytest.raises(SceneError, match="another scene"):
            Simulation(pile(), overrides=change).restore_state(simulation.save_state())
    slippery = Simulation(pile(), overrides={"materials.stuff.friction": 0})
    slippery.restore_state(simulation.save_state())
    assert slippery.steps == 5


def test_a_batch_gives_the_bits_of_single_steps():
    def make():
        return [Simulation(pile(), overrides={"materials.stuff.friction": f}) for f in (0, 0.1, 1)]

    batch, singles = make(), make()
    reports = stiction.step_all(batch, 25, threads=3)
    for one, other, report in zip(batch, singles, reports):
        steps = [other.step() for _ in range(25)]
        assert one.save_state() == other.save_state()
        assert report.iterations == sum(step.iterations for step in steps)
        assert report.residual == max(step.residual for step in steps)
    assert stiction.step_all([]) == []
    with pytest.raises(SceneError, match="twice"):
        stiction.step_all(batch + batch[:1])


def test_a_failure_in_a_batch_names_its_place_and_spares_the_others():
    sound = Simulation(scene(ball()))
    wild = Simulation(scene(ball(mass=1e-30, force=[1e30, 0, 0]), time_step=1e25, duration=1e25))
    with pytest.raises(stiction.SimulationError, match=r"simulation 0 of the batch: .*blew up"):
        stiction.step_all([wild, sound], 7)
    assert (wild.steps, sound.steps) == (0, 7)


def test_threads_may_share_a_simulation():
    shared, alone = Simulation(pile()), Simulation(pile())

    def work():
        for _ in range(10):
            shared.step()
            shared.contacts()

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    alone.step(40)
    assert shared.save_state() == alone.save_state()


def interrupt_soon():
    """The timer is a Python thread, so it fires only if the GIL has been released."""
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()


def test_ctrl_c_stops_a_batch_in_step():
    batch = [Simulation(skid()) for _ in range(3)]
    with pytest.raises(KeyboardInterrupt):
        interrupt_soon()
        stiction.step_all(batch, 10**12)
    assert len({simulation.steps for simulation in batch}) == 1


def test_ctrl_c_stops_a_run_and_leaves_a_recording(tmp_path):
    def interrupt(_taken, _planned):
        if not fired:
            fired.append(interrupt_soon())

    fired = []
    with pytest.raises(KeyboardInterrupt):
        stiction.run(skid() | {"duration": 1e9}, tmp_path / "a.stiction", on_progress=interrupt)
    recording = stiction.Recording(tmp_path / "a.stiction")
    assert recording.times[-1] == recording.summary["time"] > 0


def test_a_name_that_is_another_files_path_finds_its_own_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a" / "a").mkdir(parents=True)
    write_cube("a/x.obj", 0.1)
    write_cube("a/a/x.obj", 0.2)
    files = ["x.obj", "a/x.obj"]
    bodies = [box(f"b{x}", position=[x, 0, 0], shape={"mesh": {"file": files[x]}}) for x in (0, 1)]
    (tmp_path / "a" / "scene.json").write_text(json.dumps(scene(*bodies)))
    assert Simulation("a/scene.json").bodies().mass == approx([1, 8])
