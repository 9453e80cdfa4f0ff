"""Verschoor and Jalba's findings, on tiny forms of their scenes."""

import collections
import itertools

import numpy as np
import pytest

import stiction
from bench.papers.conjugate_residual import scenes


def iterations(scene, **solver):
    summary = stiction.run(scene | {"solver": scene["solver"] | solver}, threads=1)
    assert summary["unconverged_steps"] == 0
    return summary["iterations"]


@pytest.mark.parametrize(
    ("scene", "body", "elements", "faces"),
    [
        (scenes.rings([1, 1, 1], 5e5, 1), "ring[0]", 108, 144),
        (scenes.pyramid(1, 5e5, 1), "layer0[0]", 408, 528),
    ],
)
def test_the_stand_ins_have_the_papers_faces(scene, body, elements, faces):
    cells = stiction.Simulation(scene).vertices(body).tetrahedra.tolist()
    sides = collections.Counter(
        side for cell in cells for side in itertools.combinations(sorted(cell), 3)
    )
    assert (len(cells), list(sides.values()).count(1)) == (elements, faces)


def test_the_full_preconditioner_halves_the_iterations_on_rings():
    scene = scenes.rings([1, 1, 3], 5e5, 0.35)
    assert iterations(scene, preconditioner="diagonal") > 2 * iterations(scene)


def test_the_total_of_iterations_hardly_depends_on_the_time_step():
    short, long = (iterations(scenes.pyramid(2, 5e6, 0.12, step)) for step in (0.0005, 0.002))
    assert 0.5 < long / short < 2


def test_rings_in_a_moving_wedge_never_cross(tmp_path):
    file = tmp_path / "wedge.stiction"
    summary = stiction.run(scenes.wedge([1, 1, 2], 0.4) | {"frame_rate": 200}, file, threads=1)
    assert summary["max_contacts"] > 4
    assert not stiction.Recording(file).verify().crossings


def test_a_pyramid_of_touching_cubes_stands():
    simulation = stiction.Simulation(scenes.bricks(3, 1), threads=1)
    start = simulation.bodies().center_of_mass
    simulation.step(10)
    assert simulation.step().converged
    assert np.abs(simulation.bodies().center_of_mass - start).max() < 1e-3 * scenes.BRICK
