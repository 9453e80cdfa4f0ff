"""A few random scenes, those that once broke a law, and proof that each law can be broken."""

import copy

import numpy as np
import pytest

from tests.random_scenes import laws
from tests.random_scenes.generate import FAMILIES, draw
from tests.random_scenes.history import simulate

# The time step is drawn last, so it shows whether a seed still gives the scene that it gave.
FINDINGS = {
    "crossing edges stopped the scene": (89, "conjugate_residual", 0.06957),
    "a stalled solve stressed a loop": (181, "conjugate_residual", 0.05277),
    "a rough solve stiffened links": (211, "conjugate_residual", 0.00869),
    "turning rubber gained energy": (309, "conjugate_residual", 0.003751),
    "a pinned sheet is compressed as it turns": (370, "conjugate_residual", 0.1921),
    "a whipping link kept a rough solve's error": (631, "conjugate_residual", 0.1707),
    "a struck stack gained energy": (192, "cone", 0.06004),
    "a free mechanism lost momentum": (1207, "augmented_lagrangian", 0.002917),
}


@pytest.mark.parametrize("seed", range(len(FAMILIES)))
def test_a_scene_of_each_family_keeps_the_laws(seed, tmp_path):
    case = draw(seed)
    for method in case.methods:
        assert laws.breaches(case, method, tmp_path)[1] == [], method


@pytest.mark.parametrize("finding", FINDINGS)
def test_a_past_finding_keeps_the_laws(finding, tmp_path):
    seed, method, time_step = FINDINGS[finding]
    case = draw(seed)
    assert case.scene["time_step"] == pytest.approx(time_step, rel=1e-3)
    assert laws.breaches(case, method, tmp_path)[1] == []


def test_each_law_sees_a_small_planted_fault(tmp_path):
    cases = map(draw, range(0, 600, len(FAMILIES)))
    case = next(c for c in cases if c.closed and not c.scene["gravity"].any())
    sound = simulate(case, "auto", tmp_path)

    def spoilt(field, change):
        run = copy.deepcopy(sound)
        getattr(run, field)[1:] *= change
        return run

    assert not any(list(law(sound)) for law in laws.LAWS)
    assert list(laws.stays_finite(spoilt("position", np.nan)))
    assert list(laws.keeps_momentum(spoilt("velocity", 1 + 1e-9)))
    assert list(laws.gains_no_energy(spoilt("energy", 1.001)))
    assert laws.first_jump(sound, sound) is None
    assert laws.first_jump(sound, spoilt("point_velocity", 1.001))
