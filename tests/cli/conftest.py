import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("STICTION", "build/release/stiction")).resolve()


class Program:
    """The built program, run in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *args, **more):
        more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **more}
        return subprocess.Popen([PROGRAM, *map(str, args)], cwd=self.folder, text=True, **more)

    def __call__(self, *args, status=0, **more):
        process = self.start(*args, **more)
        try:
            out, err = process.communicate(timeout=300)
        finally:
            process.kill()
        assert status is None or process.returncode == status, err
        return subprocess.CompletedProcess(args, process.returncode, out, err)

    def refuses(self, *args):
        return self(*args, status=2).stderr

    def write(self, scene):
        (self.folder / "scene.json").write_text(json.dumps(scene))
        return "scene.json"

    def run(self, scene, *flags):
        """Returns the summary, and leaves scene.stiction."""
        return json.loads(self("run", self.write(scene), "--summary", "-", *flags).stdout)

    def export(self, name, *flags):
        self("export", "scene.stiction", name, *flags)
        return self.folder / name

    def rows(self, *flags):
        with self.export("rows.csv", *flags).open(newline="") as file:
            return list(csv.DictReader(file))

    def files(self):
        return {path.name for path in self.folder.iterdir()}


@pytest.fixture
def stiction(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def stiction_in():
    """For a fixture that outlasts a test: takes the folder."""
    return Program
