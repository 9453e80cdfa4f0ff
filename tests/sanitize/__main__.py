"""Builds the sanitized presets, and runs each on what it can find faults in."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.fuzz import corpus
from tests.random_scenes.generate import FAMILIES, draw

from . import build
from .crowds import crowds


def address(folder, seeds):
    """Every first input of the fuzzers, their past findings too, and random scenes."""
    programs = build("address", "run_scenes", *(f"fuzz_{target}" for target in corpus.TARGETS))
    corpus.write(folder)
    for target in corpus.TARGETS:
        command = [programs / f"fuzz/fuzz_{target}", *sorted((folder / target).iterdir())]
        yield f"inputs of fuzz_{target}", command
    for case in map(draw, range(seeds)):
        for method in case.methods:
            command = [programs / "sanitize/run_scenes", "1", case.write(folder, method)]
            yield f"random scene {case.seed}, {method}", command


def thread(folder, _seeds):
    program = build("thread", "run_scenes") / "sanitize/run_scenes"
    for name, scene, extensions in crowds():
        (folder / "scene.json").write_text(json.dumps(scene))
        yield name, [program, "3", folder / "scene.json", *extensions]


def main():
    presets = {"address": address, "thread": thread}
    parser = argparse.ArgumentParser(prog="python -m tests.sanitize", description=__doc__)
    parser.add_argument("presets", nargs="*", default=list(presets))
    parser.add_argument("--seeds", type=int, default=len(FAMILIES), help="of random scenes")
    options = parser.parse_args()
    failed = 0
    for preset in options.presets:
        with tempfile.TemporaryDirectory() as folder:
            for name, command in presets[preset](Path(folder), options.seeds):
                done = subprocess.run(command, capture_output=True, errors="replace", timeout=600)
                print(f"{preset}: {name}: {'FAILED' if done.returncode else 'clean'}", flush=True)
                if done.returncode:
                    print(done.stderr[-8000:])
                    failed = 1
    return failed


if __name__ == "__main__":
    sys.exit(main())
