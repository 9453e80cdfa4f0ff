import numpy as np
import pytest

from bench.papers.augmented_lagrangian import (
    ablations,
    condition_numbers,
    elastic_bar,
    extremes,
    friction,
)
from bench.papers.augmented_lagrangian.forms import with_papers_keys
from bench.papers.augmented_lagrangian.probing import PUBLISHED, follow
from bench.papers.lab import Lab
from bench.papers.runs import measure

pytestmark = pytest.mark.filterwarnings("ignore::stiction.SceneWarning")


@pytest.fixture
def run(tmp_path):
    def verified(scene):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.stiction"
        result = measure(scene | {"frame_rate": 1 / scene["time_step"]}, file, 1, True)
        assert result.crossings == []
        return result

    return verified


def test_the_bars_error_halves_with_the_step(run):
    thrown = elastic_bar.THROWN
    coarse, fine = (
        elastic_bar.errors_of(run(elastic_bar.bar_scene(thrown, step)), thrown)
        for step in (0.00125, 0.000625)
    )
    assert coarse[0] / fine[0] == pytest.approx(2, rel=0.15)
    assert coarse[1] / fine[1] > 1.5


def test_a_collision_with_friction_keeps_momentum(run):
    result = run(with_papers_keys(friction.collision_scene(3), 1e-3) | {"duration": 0.3})
    assert friction.momenta(result)[-1, 1, 0] > 500
    assert friction.momentum_drift(result) < 1e-3


def test_cubes_slide_down_the_slope_as_coulomb_says(run):
    result = run(with_papers_keys(friction.slope_scene(1, 0.4), 1e-5))
    exact = [friction.exact_acceleration(mu) for mu in friction.FRICTIONS[:4]]
    assert friction.accelerations(result)[:4] == pytest.approx(exact, rel=0.02)


def test_an_offset_wider_than_the_cells_adds_no_contacts(run):
    narrow, wide = (run(extremes.ball_scene(4, offset, 0.05)) for offset in (1e-3, 2e-2))
    counts = [result.recording.steps()["contacts"].max() for result in (narrow, wide)]
    assert 0 < counts[1] <= 1.2 * counts[0]


def test_a_plain_penalty_stalls_where_multipliers_get_on(tmp_path):
    studies = ablations.penalty_studies()
    scene = with_papers_keys(condition_numbers.press_scene(3))
    chosen = [studies["multipliers"], studies["penalty × 10"]]
    ours, plain = follow(Lab(tmp_path), "press", scene, chosen, 50, 3)
    assert plain.stalled and not ours.stalled


def test_the_filter_and_early_hits_each_help(tmp_path):
    scene = ablations.published(extremes.impact_scene(4, 0.04))
    studies = [PUBLISHED | {"admission": rule} for rule in ("earliest", "all", "reached")]
    ours, unfiltered, near = follow(Lab(tmp_path), "pig", scene, studies)
    assert max(ours.pairs) < max(unfiltered.pairs)
    assert 1.5 * sum(ours.newton) < sum(near.newton)


def test_contacts_leave_the_condition_as_it_was_and_a_barrier_does_not(tmp_path):
    scene = with_papers_keys(condition_numbers.press_scene(3))
    (trace,) = follow(Lab(tmp_path), "press", scene, [PUBLISHED | {"matrix_every": 1}], 40, 1)
    (step,) = trace.steps
    elastic, ours = (condition_numbers.matrix_of(step[key]) for key in ("elasticity", "matrix"))
    weight = condition_numbers.least_barrier_weight(elastic.shape[0] // 3)
    barrier = condition_numbers.with_barriers(elastic, step["pushes"], weight)
    found = np.array([condition_numbers.condition(one) for one in (elastic, ours, barrier)])
    assert found[1] < 2 * found[0] < found[2] / 10
