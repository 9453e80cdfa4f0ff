"""Runs clang-tidy on every source file, or on those under the given paths.

Nearly all of clang-tidy's time goes on system headers, so files with the same flags are checked in
batches that parse those once. A file that passed is skipped until it, a header of the project that
it includes, its flags, the checks or clang-tidy change.
"""

import argparse
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.includes import ROOT, members, reachable

BUILD = ROOT / "build/release"
DRIVERS = ROOT / "build/bench/drivers"
PASSED = ROOT / "build/tidy"
CONFIG = ROOT / ".clang-tidy"
BATCH_SIZE = 12

Flags = tuple[str, ...]


def compile_flags() -> dict[Path, Flags]:
    """One command for each file: of a kernel's several, that for the baseline SIMD target."""
    flags: dict[Path, Flags] = {}
    databases = [BUILD / "compile_commands.json", *DRIVERS.glob("*/compile_commands.json")]
    for entry in (entry for path in databases for entry in json.loads(path.read_text())):
        words = shlex.split(entry["command"])
        # Warnings are the compiler's job, and clang's differ from GCC's.
        wanted = tuple(word for word in words[1 : words.index("-o")] if word[:2] != "-W")
        for file in members(Path(entry["file"])):
            ours = file.is_relative_to(ROOT) and not file.is_relative_to(BUILD.parent)
            if ours and (file not in flags or "-DSTICTION_TARGET=baseline" in words):
                flags[file] = wanted
    return flags


@functools.cache
def stamp(file: Path, flags: Flags, version: bytes) -> Path:
    inputs = [path.read_bytes() for path in [CONFIG, *sorted(reachable(file))]]
    key = b"\0".join([version, shlex.join([str(file), *flags]).encode(), *inputs])
    return PASSED / hashlib.sha256(key).hexdigest()


def clean_files(files: list[Path], flags: Flags) -> list[Path]:
    """Prints what is wrong with the batch, and returns the files known to be clean."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=PASSED) as batch:
        batch.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
        batch.flush()
        command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", batch.name, "--", "-w"]
        done = subprocess.run([*command, *flags], cwd=BUILD, capture_output=True, text=True)
    if done.returncode == 0:
        return files
    errors = [line for line in done.stdout.splitlines() if "[clang-diagnostic-error]" in line]
    if errors and len(files) > 1:
        # Two files may each have a private name that the other has too.
        apart = [file for file in files if any(line.startswith(f"{file}:") for line in errors)]
        if len(apart) in (0, len(files)):
            apart = files[::2]
        rest = [file for file in files if file not in apart]
        return clean_files(apart, flags) + clean_files(rest, flags)
    print(done.stdout or done.stderr, end="", flush=True)
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT])
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    flags = compile_flags()
    files = [f for f in flags if any(f.is_relative_to(path.resolve()) for path in options.paths)]
    if not files:
        parser.error("the build has no source file there. Run `make configure` if it is new")
    version = subprocess.check_output(["clang-tidy", "--version"])
    PASSED.mkdir(parents=True, exist_ok=True)

    waiting: dict[Flags, list[Path]] = defaultdict(list)
    for file in sorted(files):
        if not stamp(file, flags[file], version).exists():
            waiting[flags[file]].append(file)
    with ThreadPoolExecutor(options.jobs) as pool:
        batches = [
            pool.submit(clean_files, group[start : start + BATCH_SIZE], shared)
            for shared, group in waiting.items()
            for start in range(0, len(group), BATCH_SIZE)
        ]
        for batch in batches:
            for file in batch.result():
                stamp(file, flags[file], version).touch()

    clean = all(stamp(file, flags[file], version).exists() for file in files)
    print(f"clang-tidy: {len(files)} files, {'no findings' if clean else 'see the findings above'}")
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
