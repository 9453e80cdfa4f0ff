import itertools
import math

import numpy as np
import pytest

from bench import conditions, world
from bench.races import RACES
from bench.session import SCENES

UPRIGHT = [1, 0, 0, 0]


def turned(axis, degrees):
    half = math.radians(degrees) / 2
    return [math.cos(half), *(math.sin(half) * np.eye(3)[axis])]


def overlap(scene, *poses):
    poses = np.array(poses, dtype=float)
    return conditions.deepest_overlap(world.load(SCENES / f"{scene}.yaml", poses), poses)


@pytest.mark.parametrize("seed", range(5))
def test_close_pairs_match_brute_force(seed):
    random = np.random.default_rng(seed)
    points = random.uniform(0, random.uniform(0.5, 3, 3), (150, 3))
    found = sorted(map(sorted, zip(*conditions.close_pairs(points, 0.3))))
    pairs = map(list, itertools.combinations(range(150), 2))
    assert found == [pair for pair in pairs if math.dist(*points[pair]) <= 0.3]


def test_spheres_against_each_other_and_each_wall():
    assert overlap("pile", [0, 0, 1, *UPRIGHT], [0, 0.061, 1, *UPRIGHT]) == 0
    assert overlap("pile", [0, 0, 1, *UPRIGHT], [0.03, 0.04, 1, *UPRIGHT]) == pytest.approx(0.01)
    for centre in [0, 0, 0.029], [0.651, 0, 1], [-0.651, 0, 1], [0, 0.651, 1], [0, -0.651, 1]:
        assert overlap("pile", [*centre, *UPRIGHT]) == pytest.approx(0.001)


def test_a_hopper_counts_what_left_it_and_measures_what_stayed():
    wall = np.array([-0.76, 0, 0.52]) / math.hypot(0.76, 0.52)
    centres = [[0, 0, 2], [0.56, 0, 0.38] + 0.028 * wall, [0, 0, -0.1], [math.nan] * 3]
    poses = np.array([[*centre, *UPRIGHT] for centre in centres])
    hopper = world.load(SCENES / "hopper.yaml", poses)
    assert RACES["hopper"].condition.error(hopper, poses) == pytest.approx(0.002)

    poses = np.tile(poses, (5000, 1))
    mass = 2500 * math.pi / 6 * 0.06**3
    assert conditions.discharge_rate(hopper, poses) == pytest.approx(10000 * mass / 3)
    assert conditions.hopper_overlap(hopper, poses[2:4]) == math.inf


def test_cubes_that_meet_edge_to_edge():
    height = 0.2 * math.sqrt(2) - 0.003
    depth = overlap("wall", [0, 0, 1, *turned(0, 45)], [0, 0, 1 + height, *turned(1, 45)])
    assert depth == pytest.approx(0.003)


def test_a_tilted_crate_dips_into_the_floor():
    lowest = 0.05 * math.sin(math.pi / 6) + 0.03 * math.cos(math.pi / 6)
    assert overlap("crates", [0, 0, lowest - 0.002, *turned(1, 30)]) == pytest.approx(0.002)


def test_jacks_nest_where_their_hulls_would_overlap():
    first = [0, 0, 0.3, *UPRIGHT]
    assert overlap("jacks", first, [0.021, 0.021, 0.321, *UPRIGHT]) == 0
    assert overlap("jacks", first, [0.099, 0, 0.3, *UPRIGHT]) == pytest.approx(0.001)
    assert overlap("jacks", [0, 0, -1, *UPRIGHT]) > 1


def test_the_jacks_pieces_weigh_and_turn_as_its_mesh_does():
    a, b, c = world.triangle_corners(SCENES / "jack.obj").reshape(-1, 3, 3).transpose(1, 0, 2)
    volumes = (np.cross(a, b) * c).sum(axis=1) / 6
    second = volumes @ (a**2 + b**2 + c**2 + (a + b + c) ** 2) / 20
    volume, inertia = world.load(SCENES / "jacks.yaml", np.empty((0, 7))).shape.moments()
    assert volume == pytest.approx(volumes.sum())
    assert inertia == pytest.approx(second.sum() - second)


def test_a_lost_body_misses_the_condition():
    start = np.array([[0, 0, 0.1, *UPRIGHT], [0, 0, 0.3, *UPRIGHT]])
    column = world.load(SCENES / "heavy_top.yaml", start)
    condition = RACES["heavy_top"].condition
    end = start.copy()
    end[:, 0] = [0.5, 0.002]
    assert condition.error(column, end) == pytest.approx(0.002)
    assert condition.error(column, end[:1]) == math.inf
    end[0, 0] = np.nan
    assert condition.error(column, end) == math.inf


def test_a_key_that_the_peers_would_ignore_is_refused(tmp_path):
    scene = tmp_path / "scene.yaml"
    scene.write_text((SCENES / "pile.yaml").read_text() + "gravity: [0, 0, -1]\n")
    with pytest.raises(ValueError, match="gravity"):
        world.load(scene, np.empty((0, 7)))
