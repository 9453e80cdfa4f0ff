"""Fuzzes each target in turn, from the inputs that earlier runs left in build/fuzz."""

import argparse
import subprocess
import sys
from pathlib import Path

from tests.sanitize import build

from . import corpus

FOLDER = Path("build/fuzz")
# A sanitized build without optimisation is about a hundred times slower than a release.
LIMITS = ["-timeout=60", "-rss_limit_mb=4000", "-max_len=8192"]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(corpus.TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    options = parser.parse_args()
    programs = build("address", *(f"fuzz_{target}" for target in options.targets)) / "fuzz"
    corpus.write(FOLDER)
    failed = 0
    for target in options.targets:
        flags = [f"-max_total_time={options.seconds}", f"-artifact_prefix={FOLDER / target}-"]
        command = [programs / f"fuzz_{target}", *LIMITS, *flags, FOLDER / target]
        failed |= subprocess.run(command).returncode != 0
    return failed


if __name__ == "__main__":
    sys.exit(main())
