import sys
import warnings

import gymnasium
import meshio
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pytest import approx
from python_scenes import CORNERS, SIDES, box, command, scene, write_cube

import stiction
import stiction.gym
from stiction import Mesh, SceneError, Simulation

BRICK = [0, 4, 6, 2, 1, 5, 7, 3]


def soft_volume(file):
    body = box(shape={"mesh": {"file": file}}, type="soft", material="gel")
    return Simulation(scene(body)).body("box").volume


def test_meshio_brings_a_format_that_scenes_do_not_read(tmp_path):
    meshio.write_points_cells(tmp_path / "part.inp", np.array(CORNERS), [("hexahedron", [BRICK])])
    assert soft_volume(stiction.read_mesh(tmp_path / "part.inp")) == approx(1)
    command(tmp_path, "mesh", "part.inp", "part.mesh")
    assert soft_volume(tmp_path / "part.mesh") == approx(1)


def test_bad_meshes_are_refused(tmp_path):
    (tmp_path / "bad.vtu").write_text("not a mesh")
    for name in ("bad.vtu", "absent.stl"):
        with pytest.raises(SceneError, match=name):
            stiction.read_mesh(tmp_path / name)
    with pytest.raises(SceneError, match="from 0 to 7"):
        Mesh(CORNERS, triangle=[[0, 1, 8]])
    with pytest.raises(SceneError, match=r"shape \(n, 3\)"):
        Mesh(CORNERS, triangle=SIDES)


def test_tetrahedra_fill_a_surface(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mesh = stiction.tetrahedralize(write_cube("cube.obj", 0.2), edge_length=0.1)
    assert soft_volume(mesh) == approx(0.008, rel=0.01)
    assert [path.name for path in tmp_path.iterdir()] == ["cube.obj"]


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "meshio", None)
    with pytest.raises(ModuleNotFoundError, match="pip install meshio"):
        stiction.read_mesh("part.inp")


def random_push(chance):
    return {"bodies.cart.velocity": [chance.uniform(-0.1, 0.1), 0, 0]}


@pytest.mark.parametrize("randomize", [None, random_push])
def test_the_environment_passes_gymnasiums_checker(randomize):
    made = gymnasium.make(
        "stiction/Scene-v0", scene=stiction.example("cart_pole"), randomize=randomize
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(made.unwrapped)


def test_an_action_spans_the_motors_range_and_an_episode_ends_on_time():
    environment = stiction.gym.Environment(
        stiction.Scene(stiction.example("cart_pole"), {"duration": 0.2}),
        observe=lambda sim: sim.bodies().mass[1:] @ sim.bodies().velocity[1:, 0],
        reward=lambda sim, _action: sim.time,
        steps_per_action=4,
    )
    environment.reset()
    steps = [environment.step(np.float32([-0.5])) for _ in range(10)]
    assert [truncated for *_, truncated, _info in steps] == [False] * 9 + [True]
    momentum, time = steps[-1][:2]
    assert momentum == approx([-5 * time], rel=1e-3)
    assert environment.reset()[0] == [0]


def test_a_motor_without_a_range_needs_one():
    with pytest.raises(SceneError, match='"drive" has no finite range'):
        stiction.gym.Environment(stiction.example("four_bar"))
    environment = stiction.gym.Environment(stiction.example("four_bar"), actions={"drive": (0, 4)})
    environment.step(np.float32([0.5]))
    assert environment.simulation.motors()["drive"].target == 3
