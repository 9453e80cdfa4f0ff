"""What an earlier version wrote gives the numbers that it gave then, and its runs go on."""

import lzma

import numpy as np
import pytest
from stored_files import DURATION, HERE, LATER_STEPS, all_in, arrays_of, places, scene_of

import stiction

DRIFT = 2e-4  # m, over the later steps, since solvers may improve.

pytestmark = pytest.mark.filterwarnings("ignore::stiction.SceneWarning")


def each(pattern):
    files = sorted(HERE.glob(f"*/{pattern}"))
    assert files
    return pytest.mark.parametrize("file", files, ids=lambda file: str(file.relative_to(HERE)))


def stored_beside(file):
    with np.load(file.with_name(file.name.split(".")[0] + ".npz")) as arrays:
        return dict(arrays)


def assert_same(found, stored, share=1e-9):
    """A later version may give more."""
    for name, array in stored.items():
        if array.dtype.kind == "f":
            np.testing.assert_allclose(found[name], array, rtol=share, atol=1e-12, err_msg=name)
        else:
            np.testing.assert_array_equal(found[name], array, err_msg=name)


def test_this_version_has_its_files():
    assert (HERE / stiction.__version__).is_dir(), "run `make stored-files`"


@each("*.stiction.xz")
def test_a_recording_opens_and_resumes(file, tmp_path):
    stored = stored_beside(file)
    later = stored.pop("later")
    copy = tmp_path / "run.stiction"
    copy.write_bytes(lzma.decompress(file.read_bytes()))
    assert_same(all_in(stiction.Recording(copy)), stored)
    assert (stiction.Recording(copy).summary is None) == ("killed" in file.name)

    scene = scene_of(file)
    steps = []
    summary = stiction.resume(
        copy,
        duration=DURATION + LATER_STEPS * scene.time_step,
        on_progress=lambda taken, _planned: steps.append(taken),
    )
    assert steps[0] == summary["steps"] - LATER_STEPS + 1, "it starts from the checkpoint"
    assert places(arrays_of(stiction.Recording(copy), -1)) == pytest.approx(later, abs=DRIFT)


@each("*.stiction.xz")
def test_the_scene_of_a_recording_builds_the_same_bodies(file):
    start = {name[2:]: one for name, one in stored_beside(file).items() if name.startswith("0.")}
    del start["joints.effort"]  # A recording has none, and has vertices' velocities as floats.
    assert_same(arrays_of(stiction.Simulation(scene_of(file))), start, share=1e-7)


@each("*.state")
def test_a_saved_state_restores_with_its_controls(file):
    stored = stored_beside(file)
    later = stored.pop("later")
    simulation = stiction.Simulation(scene_of(file))
    simulation.restore_state(stiction.State.from_bytes(file.read_bytes()))
    assert_same(arrays_of(simulation), stored)
    simulation.step(LATER_STEPS)
    assert places(arrays_of(simulation)) == pytest.approx(later, abs=DRIFT)
