"""`--device cuda`. These pass on a build with CUDA and on one without."""

import json
import os

import pytest

FLOOR = {"name": "floor", "type": "fixed", "shape": {"plane": {}}}
BALL = {"name": "ball", "shape": {"sphere": {"radius": 0.1}}, "position": [0, 0, 0.15]}
CRATE = {"name": "crate", "shape": {"box": {"size": [0.2, 0.2, 0.2]}}, "position": [0, 0, 0.15]}


def run(stiction, body, *flags, status=0, backend=""):
    scene = stiction.write({"duration": 0.3, "time_step": 0.01, "bodies": [FLOOR, body]})
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": "", "STICTION_BACKEND": backend}
    return stiction("run", scene, "--device", "cuda", *flags, status=status, env=hidden)


@pytest.mark.parametrize("method", ["auto", "augmented_lagrangian"])
def test_with_no_gpu_nothing_runs_on_the_cpu(stiction, method):
    message = run(stiction, BALL, "--method", method, status=2).stderr
    assert "no GPU" in message or "no CUDA back end" in message
    assert "--device cpu" in message
    assert stiction.files() == {"scene.json"}


def test_a_scene_that_no_gpu_could_run_is_refused_with_the_reason(stiction):
    message = run(stiction, CRATE, status=2).stderr
    assert '"crate"' in message
    assert "augmented_lagrangian" in message


@pytest.mark.parametrize(("body", "method"), [(BALL, "cone"), (CRATE, "augmented_lagrangian")])
def test_a_stand_in_for_the_gpu_is_announced_and_records(stiction, body, method):
    done = run(stiction, body, "--method", method, "--summary", "-", backend="strict")
    assert "STICTION_BACKEND=strict" in done.stderr
    assert json.loads(done.stdout)["steps"] == 30
    (row,) = (row for row in stiction.rows("--frame", -1) if row["body"] == body["name"])
    assert float(row["z"]) == pytest.approx(0.1, abs=1e-3)


def test_an_unknown_stand_in_is_refused(stiction):
    assert "STICTION_BACKEND" in run(stiction, BALL, status=2, backend="tpu").stderr
