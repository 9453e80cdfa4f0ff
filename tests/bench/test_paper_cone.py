import numpy as np
import pytest

import stiction
from bench.papers.cone import lift, segregation, shaker, silo
from stiction import granular

pytestmark = pytest.mark.filterwarnings("ignore:.*steps did not converge")


def test_relaxed_friction_alone_carries_a_slab_on_a_layer_that_shrinks_with_the_step():
    for step in (0.01, 0.002):
        expected = shaker.FRICTION * lift.BELT_SPEED * step
        assert lift.layer("relaxed", step) == pytest.approx(expected, rel=1e-3)
    assert abs(lift.layer("exact", 0.01)) < 1e-8


def test_more_sweeps_leave_less_overlap():
    def overlap(sweeps):
        scene = shaker.shaker(150, 2) | {"solver": shaker.solver("relaxed", sweeps)}
        return stiction.run(scene, threads=1)["max_penetration"] / shaker.DIAMETER

    few, some, many = overlap(10), overlap(40), overlap(320)
    assert few > some > many
    assert many < 0.002


def test_the_crank_shakes_an_intruder_up_through_the_bed(tmp_path):
    file = tmp_path / "shaker.stiction"
    stiction.run(shaker.cranked(shaker.shaker(200, 50, intruders=1)), file, threads=1)
    rise = segregation.heights(stiction.Recording(file)).intruders[:, 0]
    assert rise[0] < -1 and np.mean(rise[-10:]) > 0.5


def test_the_silo_drains_through_its_outlet_alone(tmp_path):
    vessel, file = silo.Silo(300, 0.4, 0.15), tmp_path / "silo.stiction"
    summary = stiction.run(vessel.scene(silo.SOLVERS["relaxed"], 0.6), file, threads=1)
    recording = stiction.Recording(file)
    assert granular.mass_flow(recording, [0, 0, 0]).mass[-1] > 10
    assert not granular.census(recording, vessel.holds).escaped
    assert summary["max_penetration"] < 0.003 * silo.DIAMETER
