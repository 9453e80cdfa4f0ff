import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("STICTION", "build/release/stiction")).parent
SCENE = """
duration: 1
bodies:
  - {name: ground, type: fixed, shape: {plane: {normal: [0, 0, 1]}}}
  - {name: ball, shape: {sphere: {radius: 0.1}}, position: [0, 0, 0.5], mass: 2}
"""


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_another_project_builds_on_the_installed_package(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    project, build = Path(__file__).parent / "project", tmp_path / "build"
    run("cmake", "-G", "Ninja", "-S", project, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)

    scene = tmp_path / "drop.yaml"
    scene.write_text(SCENE)
    height, force = map(float, run(build / "drop", scene).split())
    assert height == pytest.approx(0.1, rel=1e-4)
    assert force == pytest.approx(2 * 9.81, rel=1e-3)
    assert "ball" in run(prefix / "bin/stiction", "check", scene)
