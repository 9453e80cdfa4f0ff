import numpy as np
import pytest

import stiction
from bench.papers.prox import masonry, piles
from bench.papers.prox.settings import solved_with


def start(scene):
    return stiction.Simulation(scene, threads=1)


@pytest.mark.parametrize(
    ("build", "objects"),
    [(masonry.tower, 49), (masonry.wall, 81), (masonry.temple, 639), (masonry.colosseum, 649)],
)
def test_the_structures_have_the_papers_counts(build, objects):
    assert len(build()["bodies"]) == objects


@pytest.mark.parametrize("strategy", ["local", "global", "blocked"])
def test_a_tower_stands_and_the_ground_carries_it(strategy):
    sim = start(solved_with(masonry.tower(3), r_factor=strategy))
    before = sim.bodies()
    assert sim.step(20).converged
    assert np.abs(sim.bodies().center_of_mass - before.center_of_mass).max() < 1e-4
    weight = 9.81 * before.mass.sum()
    assert sim.body("ground").contact_force[2] == pytest.approx(-weight, rel=1e-3)


def test_jacobi_takes_more_sweeps_than_gauss_seidel_for_the_same_answer():
    sweeps = {}
    for order in ("gauss_seidel", "jacobi"):
        sim = start(solved_with(masonry.wall(3, 3), sweep=order))
        report = sim.step()
        assert report.converged
        assert np.abs(sim.bodies().velocity).max() < 1e-3
        sweeps[order] = report.iterations
    assert sweeps["jacobi"] > sweeps["gauss_seidel"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("build", [piles.glasses, piles.jacks, piles.spheres, piles.chalices])
def test_a_pile_only_loses_energy(build):
    sim = start(build((2, 1, 2)))
    energies = [sim.energy()]
    for _ in range(80):
        assert sim.step().max_penetration < 2e-3
        energies.append(sim.energy())
    assert np.diff(energies).max() < 1e-4 * energies[0]
    assert energies[-1] < 0.9 * energies[0]
