"""Rays against sphere tracing of each shape's own distance function."""

import numpy as np
import pytest
from pytest import approx
from python_scenes import CORNERS, GROUND, SIDES, ball, box, jelly, scene

import stiction
from stiction import Simulation

norm = np.linalg.norm
HALF = np.array([0.5, 0.3, 0.2])


def to_box(p, half=HALF):
    return norm(np.maximum(np.abs(p) - half, 0), axis=-1)


def to_cylinder(p):
    flat = np.stack([norm(p[:, :2], axis=1), p[:, 2]], axis=1)
    return to_box(flat, np.array([0.3, 0.4]))


def to_ell(p):
    return np.minimum(to_box(p), to_box(p - [0.3, 0, 0.4], np.array([0.2, 0.3, 0.2])))


def ell_mesh():
    outline = [(-0.5, -0.2), (0.5, -0.2), (0.5, 0.6), (0.1, 0.6), (0.1, 0.2), (-0.5, 0.2)]
    vertices = [(x, y, z) for y in (-0.3, 0.3) for x, z in outline]
    caps = [(4, 5, 0), (4, 0, 1), (4, 1, 2), (4, 2, 3)]
    walls = [(i, i + 6, (i + 1) % 6 + 6, (i + 1) % 6) for i in range(6)]
    return stiction.Mesh(
        vertices, triangle=caps + [(c + 6, b + 6, a + 6) for a, b, c in caps], quad=walls
    )


def part(size, position):
    return {"shape": {"box": {"size": size}}, "position": position}


SHAPES = {
    "sphere": ({"sphere": {"radius": 0.4}}, lambda p: norm(p, axis=1) - 0.4),
    "box": ({"box": {"size": 2 * HALF}}, to_box),
    "capsule": (
        {"capsule": {"radius": 0.2, "length": 0.8}},
        lambda p: to_box(p, np.array([0, 0, 0.4])) - 0.2,
    ),
    "cylinder": ({"cylinder": {"radius": 0.3, "length": 0.8}}, to_cylinder),
    "hull": (
        {"hull": {"points": np.vstack([np.eye(3), -np.eye(3)]) * 0.6}},
        lambda p: (np.abs(p).sum(axis=1) - 0.6) / 3**0.5,
    ),
    "compound": (
        {"compound": [part(2 * HALF, [0, 0, 0]), part([0.4, 0.6, 0.4], [0.3, 0, 0.4])]},
        to_ell,
    ),
    "mesh": ({"mesh": {"file": ell_mesh()}}, to_ell),
}


@pytest.mark.parametrize("name", SHAPES)
def test_rays_hit_where_the_distance_function_vanishes(name):
    shape, distance = SHAPES[name]
    # A third of a turn about the diagonal takes x to y, y to z and z to x.
    rotation, place = {"axis": [1, 1, 1], "degrees": 120}, np.array([100, -20, 3])
    body = box(shape=shape, position=place, rotation=rotation, type="fixed")
    chance = np.random.default_rng(1)
    origins = chance.normal(size=(2000, 3))
    origins *= 2 / norm(origins, axis=1, keepdims=True)
    ways = chance.uniform(-0.6, 0.6, origins.shape) - origins
    ways /= norm(ways, axis=1, keepdims=True)
    hits = Simulation(scene(body)).cast_rays(
        np.roll(origins, 1, 1) + place, 3 * np.roll(ways, 1, 1)
    )

    traced = np.zeros(len(ways))
    for _ in range(400):
        traced = np.minimum(traced + distance(origins + ways * traced[:, None]), 9)
    points = origins + ways * traced[:, None]
    hit, missed = distance(points) < 1e-12, traced == 9
    assert hit.sum() > 300 and missed.sum() > 300 and (hit | missed).mean() > 0.98
    assert (hits.body[missed] == -1).all() and np.isnan(hits.point[missed]).all()
    assert hits.distance[hit] == approx(traced[hit], abs=1e-9)
    assert hits.point[hit] == approx(np.roll(points[hit], 1, 1) + place, abs=1e-9)
    outside = points[hit] + 1e-5 * np.roll(hits.normal[hit], -1, 1)
    assert distance(outside) == approx(1e-5, rel=1e-3)


@pytest.mark.parametrize("name", SHAPES)
def test_a_ray_passes_out_of_the_solid_that_it_starts_in(name):
    body = box(shape=SHAPES[name][0], position=[0, 0, 0], type="fixed")
    ways = [[0.3, 0, 0.4], [0.6, 0.1, 0.41], [0, 0, -1], [1, 0, 0]]
    origin = [0.15, 0, 0]
    assert (Simulation(scene(body)).cast_rays(origin, ways).body == -1).all()


def test_the_nearest_of_many_bodies_is_found_and_others_can_be_ignored():
    copies = {"lattice": [6, 6, 6], "pitch": [0.3] * 3, "jitter": 0.04, "seed": 2}
    simulation = Simulation(scene(GROUND, ball("grain", position=[0, 0, 0.2], copies=copies)))
    chance = np.random.default_rng(2)
    origins = np.dstack([chance.uniform(0, 1.5, (40, 50, 2)), np.full((40, 50), 3)])
    hits = simulation.cast_rays(origins, [0, 0, -1])

    centres = simulation.bodies().center_of_mass[1:]
    room = 0.01 - ((origins[..., None, :2] - centres[:, :2]) ** 2).sum(axis=-1)
    tops = np.where(room > 0, centres[:, 2] + np.sqrt(np.abs(room)), 0)
    assert hits.distance == approx(3 - tops.max(axis=-1))
    assert np.array_equal(hits.body, np.where(tops.any(axis=-1), tops.argmax(axis=-1) + 1, 0))
    near = simulation.cast_rays(origins, [0, 0, -1], max_distance=1.5)
    assert np.array_equal(near.body >= 0, hits.distance < 1.5)
    assert not simulation.cast_rays(origins, [0, 0, -1], ignore="grain").body.any()


def test_rays_meet_a_soft_body_where_it_now_is_even_through_its_edges():
    simulation = Simulation(scene(jelly(position=[0, 0, 0])))
    simulation.step(10)
    top = simulation.body("jelly").bounds[1, 2]
    hits = simulation.cast_rays([[0, 0, 1], [0.05, 0.05, 1], [0.05, 0, 1]], [0, 0, -1])
    assert top < 0.06
    assert hits.point[:, 2] == approx(top)


def test_both_sides_of_a_sheet_face_the_ray():
    cup = stiction.Mesh(CORNERS, quad=SIDES[:5])
    simulation = Simulation(
        scene(box(shape={"mesh": {"file": cup}}, position=[0, 0, 0], type="fixed"))
    )
    hits = simulation.cast_rays([[0, 0, 2], [0, 0, -2]], [[0, 0, -1], [0, 0, 1]])
    assert hits.distance == approx([2.5, 1.5])
    assert hits.normal[:, 2] == approx([1, -1])
