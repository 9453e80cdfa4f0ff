import collections
import itertools
import math

import numpy as np
import pytest

import stiction
from bench.papers.augmented_lagrangian.stress import (
    cloth,
    creatures,
    geometry,
    passages,
    presses,
    well,
)
from bench.papers.augmented_lagrangian.stress.table import TABLE

pytestmark = pytest.mark.filterwarnings("ignore:.*steps did not converge")


def verified(scene, row, folder):
    file = folder / "run.stiction"
    keys = {"solver": TABLE[row].solver(), "frame_rate": 1 / scene["time_step"]}
    stiction.run(scene | keys, file, threads=1)
    recording = stiction.Recording(file)
    assert not recording.verify().crossings
    return recording


def boundary(solid):
    cells = solid.cells["tetra"].tolist()
    faces = collections.Counter(f for c in cells for f in itertools.combinations(sorted(c), 3))
    return [face for face, count in faces.items() if count == 1]


@pytest.mark.parametrize(("rim", "inner"), [(4, 0), (6, 1), (16, 4)])
@pytest.mark.parametrize("steps", [12, 13])
def test_a_ring_is_solid_through_its_seam(rim, inner, steps):
    path = np.column_stack([geometry.circle(steps), np.zeros(steps)])
    ring = geometry.tube(path, (0, 0, 1), 0.1, geometry.disc(rim, inner), closed=True)
    assert len(boundary(ring)) == 2 * rim * steps


def test_a_squishy_ball_has_an_outside_and_an_inside():
    faces = boundary(geometry.squishy_ball(0.1, 60, 3))
    assert len(np.unique(faces)) - len(faces) / 2 == 4  # Euler's number for two spheres.


def test_only_neighbours_in_a_chain_are_linked():
    links = geometry.closed_chain(0.03, 6, 0.0025, geometry.disc(4, 0), 60)
    loops = [link.vertices[::4] for link in links]
    assert [abs(presses.linking_number(loops[0], loop)) for loop in loops[1:]] == [1, 0, 0, 0, 1]


@pytest.mark.parametrize(("friction", "drawn"), [(0.5, True), (0, False)])
def test_rollers_draw_a_stiff_figure_in_by_friction_alone(friction, drawn, tmp_path):
    scene = passages.rollers_scene(creatures.biped(14), 48)
    scene["materials"]["all"]["friction"] = friction
    height = verified(scene, "rollers", tmp_path).vertices("figure").position[:, 2]
    assert (height.mean() < 0) == drawn


def test_a_wrung_sheet_is_flat_again(tmp_path):
    recording = verified(cloth.twisted_scene(8, 1, math.pi), "twisted_easy", tmp_path)
    assert recording.steps()["contacts"].max() > 0
    assert np.abs(recording.vertices("sheet").position[:, 2]).max() < 0.02


def test_toys_that_move_more_than_their_size_in_a_step_stay_in_the_well(tmp_path):
    scene = well.well_scene(creatures.quadruped(5), 2, drop=0.4) | {"duration": 0.06}
    scene["bodies"][0]["velocity"] = [0, 0, -19.7]
    assert verified(scene, "animal_well", tmp_path).bodies().center_of_mass[:8, 2].min() > 0


def test_a_chuck_that_touches_nothing_leaves_the_papers_rule_as_it_is():
    """The rule may end a step short of its trial state, unless a body must arrive exactly."""
    scene = cloth.twisted_scene(8, 1) | {"solver": TABLE["twisted_easy"].solver()}
    sheet, *chucks = scene["bodies"]
    spins = [{"angular_velocity": [6 * sign, 0, 0], "body": None} for sign in (-1, 1)]
    sheet["pins"] = [pin | spin for pin, spin in zip(sheet["pins"], spins)]
    ends = []
    for bodies in ([sheet], [sheet, *chucks]):
        simulation = stiction.Simulation(scene | {"bodies": bodies}, threads=1)
        simulation.step(40)
        ends.append(simulation.vertices("sheet").position)
    assert np.array_equal(*ends)
