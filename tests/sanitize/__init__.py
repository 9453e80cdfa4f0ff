"""Runs under the sanitizers. See docs/testing.md."""

import subprocess
from pathlib import Path


def build(preset, *targets):
    """Returns the folder of the preset's tests."""
    configure = ["cmake", "--preset", preset, "--log-level=WARNING"]
    subprocess.run(configure, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cmake", "--build", "--preset", preset, "--target", *targets], check=True)
    return Path("build", preset, "tests")
