"""Prints what ptxas reports of each kernel, as a table. Run `make configure CUDA=1` first."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.includes import ROOT, members

BUILD = ROOT / "build/cuda"
REPORT = re.compile(
    r"Compiling entry function '(?P<symbol>\w+)'.*?(?P<stack>\d+) bytes stack frame,"
    r" (?P<stores>\d+) bytes spill stores, (?P<loads>\d+) bytes spill loads"
    r".*?Used (?P<registers>\d+) registers",
    re.DOTALL,
)
LAUNCHER = re.compile(r"gpu::(?:run_indices|run_teams|fold_groups)<(.*)>\(")


def kernel_name(signature: str) -> str | None:
    """The struct that a launcher runs. None for what only folds stored values."""
    match = LAUNCHER.search(signature.replace("(anonymous namespace)::", ""))
    if match is None:
        return None
    arguments, depth = [""], 0
    for letter in re.sub(r"\w+::", "", match[1]):
        depth += (letter == "<") - (letter == ">")
        if letter == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += letter
    return arguments[1 if "fold_groups" in signature else 0].strip().replace(" >", ">")


def rows_of(source: Path, command: str, target: str) -> list[str]:
    words = [word for word in shlex.split(command) if not word.startswith("-gencode")]
    words[words.index("-c")] = "-cubin"
    words[words.index("-o") + 1] = os.devnull
    words += [f"-gencode=arch=compute_80,code=sm_{target}", "-Xptxas=-v"]
    done = subprocess.run(words, cwd=BUILD, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    rows = []
    for kernel in REPORT.finditer(done.stderr):
        if name := kernel_name(subprocess.check_output(["c++filt", kernel["symbol"]], text=True)):
            figures = " | ".join(kernel.group("registers", "stack", "stores", "loads"))
            rows.append(f"| {source.relative_to(ROOT / 'src')} | `{name}` | {figures} |")
    return sorted(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / "src"])
    parser.add_argument("--target", default="90", help="the GPU: 80, 89 or 90 (the default)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    database = BUILD / "compile_commands.json"
    if not database.exists():
        parser.error("build/cuda is not configured. Run `make configure CUDA=1`")
    commands = {
        source: entry["command"].replace(entry["file"], str(source))
        for entry in json.loads(database.read_text())
        if "-gencode" in entry["command"]
        for source in members(Path(entry["file"]))
        if source.is_relative_to(ROOT / "src")
        and any(source.is_relative_to(path.resolve()) for path in options.paths)
    }
    if not commands:
        parser.error("no file there launches kernels")
    print("| file | kernel | registers | stack, bytes | spill stores | spill loads |")
    print("|---|---|---|---|---|---|")
    with ThreadPoolExecutor(options.jobs) as pool:
        for rows in pool.map(lambda s: rows_of(s, commands[s], options.target), sorted(commands)):
            print("".join(f"{row}\n" for row in rows), end="", flush=True)


if __name__ == "__main__":
    main()
