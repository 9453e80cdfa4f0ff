"""Checks a command without running it: its targets, options, files and names must exist."""

import functools
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest import mock

from manual_pages import ROOT

import stiction.cli

PROGRAM = Path(os.environ.get("STICTION", "build/release/stiction")).resolve()
BUILD = PROGRAM.parent


def split(command):
    """The words, without the variables that are set before them."""
    words = shlex.split(command, comments=True)
    while words and re.match(r"[A-Z_]+=", words[0]):
        words.pop(0)
    return words


def options(words):
    return {word.partition("=")[0] for word in words if re.match(r"--?[a-z]", word)}


@functools.cache
def help_of(subcommand):
    if parser := stiction.cli.own_commands().get(subcommand):
        return parser.format_help()
    text = subprocess.check_output([PROGRAM, subcommand, "--help"], text=True)
    assert f"stiction {subcommand}" in text, f"there is no subcommand {subcommand}"
    return text


def check_stiction(words):
    if words:
        known = set(re.findall(r"--?[a-z][\w-]*", help_of(words[0])))
        assert options(words) <= known


def check_make(words):
    """Asks make what it would do, and checks the commands of that which take the user's words."""
    makefile = (ROOT / "Makefile").read_text()
    targets = re.search(r"^\.PHONY:((?:.*\\\n)*.*)", makefile, re.MULTILINE)[1].split()
    for word in words:
        name, is_variable, _ = word.partition("=")
        assert f"$({name})" in makefile if is_variable else name in targets, f"make has no {name}"
    plain = {"PATH": os.environ["PATH"]}
    recipe = subprocess.check_output(["make", "--dry-run", *words], cwd=ROOT, env=plain, text=True)
    for line in recipe.replace("\\\n", " ").splitlines():
        if re.search(r"^cmake | -m bench(\.papers)? ", line):
            check(line)


def check_cmake(words):
    sources = [ROOT / "CMakeLists.txt", *ROOT.glob("cmake/*.cmake")]
    declared = "".join(path.read_text() for path in sources)
    for option in re.findall(r"-D(STICTION_\w+)", " ".join(words)):
        assert re.search(rf"(option|set)\({option}\b", declared), f"CMake has no option {option}"
    if "--preset" in words:
        preset = words[words.index("--preset") + 1]
        assert f'"name": "{preset}"' in (ROOT / "CMakePresets.json").read_text()
    if "--target" in words:
        for target in words[words.index("--target") + 1 :]:
            assert target in built_targets(), f"CMake has no target {target}"


@functools.cache
def built_targets():
    return set(re.findall(r"^build (\S+):", (BUILD / "build.ninja").read_text(), re.MULTILINE))


def check_pip(words):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    source = re.fullmatch(r"install \.(?:\[(.*)\])?", " ".join(words))
    assert source, "only `pip install .` and its extras can be checked"
    assert set(re.findall(r"\w+", source[1] or "")) <= set(project["optional-dependencies"])


def check_python(words):
    if not words:
        return
    if words[0] == "-m":
        module, *words = words[1:]
        path = ROOT / module.replace(".", "/")
        script = path / "__main__.py" if path.is_dir() else path.with_suffix(".py")
    else:
        module, script, words = None, ROOT / words[0], words[1:]
    source = script.read_text()
    assert {option for option in options(words) if f'"{option}"' not in source} == set()

    if "--data" in words:
        words[words.index("--data") + 1] = str(ROOT)
    if module == "bench":
        from bench.__main__ import parse_options

        with mock.patch.object(sys, "argv", [module, *words]):
            parse_options()
    elif module == "bench.papers" and words:
        from bench.papers.__main__ import main

        with mock.patch.object(sys, "argv", [module, *words, "--list"]):
            main()


CHECKS = {
    "stiction": check_stiction,
    "make": check_make,
    "cmake": check_cmake,
    "pip": check_pip,
    "python": check_python,
    "python3": check_python,
}


def is_command(span):
    """Whether words between backticks call a program that `check` knows."""
    found = re.match(r"(?:[A-Z_]+=\S+ )*(?:\S*/)?(\w+) \S", span)
    return bool(found) and found[1] in CHECKS


def check(command):
    program, *words = split(command)
    if Path(program).name in CHECKS:
        CHECKS[Path(program).name](words)
    else:
        built = re.fullmatch(r"build/release/(.*)", program)
        assert built and built[1] in built_targets(), f"teach tests/manual to run {program}"
