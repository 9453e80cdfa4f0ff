import numpy as np
import pytest

import stiction
from bench.papers.quasi_newton import measures, scenes
from bench.papers.quasi_newton.convergence import neo_hookean_slope
from bench.papers.quasi_newton.robustness import depth_in_torus

pytestmark = pytest.mark.filterwarnings("ignore::stiction.SceneWarning")


@pytest.fixture
def record(tmp_path):
    def run(scene, seconds):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.stiction"
        stiction.run(scene | {"duration": seconds}, file, threads=1)
        return stiction.Recording(file)

    return run


def test_the_fitted_slope_of_the_neo_hookean_stress():
    assert neo_hookean_slope(1, 0, 0.5, 1.5) == pytest.approx(2.184, abs=1e-3)
    assert neo_hookean_slope(0, 1, 0.5, 1.5) == pytest.approx(1.354, abs=1e-3)


def test_lbfgs_beats_chebyshev_which_beats_projective_dynamics():
    def iterations(**solver):
        scene = scenes.solved_by(scenes.twisting_bar(15), tolerance=1e-5, **solver)
        return stiction.run(scene | {"duration": 0.5}, threads=1)["iterations"]

    counts = [iterations(descent=name) for name in ("newton", "lbfgs", "chebyshev", "projective")]
    assert counts == sorted(set(counts))


def test_spline_a_resists_compression_and_spline_b_tension(record):
    plain, a, b = (measures.pulls(record(scenes.sphere(4, name), 1.6)) for name in scenes.SPLINES)
    assert a.min() < 2 * plain.min() < 0 < 2 * plain.max() < b.max()
    assert (a.max(), b.min()) == pytest.approx((plain.max(), plain.min()), rel=0.2)


def test_upright_fibres_keep_a_landing_cube_taller(record):
    plain, fibred = (
        measures.heights(record(scenes.dropped_cube(3, fibre), 1.2)).min()
        for fibre in (None, [0, 0, 1])
    )
    assert plain + 0.1 < fibred < 1


def test_lbfgs_leaves_cloth_nearer_to_the_converged_motion(record):
    plain, accelerated, exact = (
        measures.positions(record(scenes.solved_by(scenes.cloth(20), **solver), 1))
        for solver in ({"iterations": 10, "history": 0}, {"iterations": 10}, {"tolerance": 1e-4})
    )
    assert np.abs(accelerated - exact).mean() < 0.7 * np.abs(plain - exact).mean()


def test_the_bunny_passes_through_the_hole_and_not_through_the_torus(record):
    points = measures.positions(record(scenes.bunny(7), 2.5))
    assert points[-1, :, 2].max() < -scenes.TUBE_RADIUS
    assert 0 < depth_in_torus(points) < 0.1 * scenes.TUBE_RADIUS
