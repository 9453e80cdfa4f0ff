"""Follows a page from the top, in a folder that stands for a clone that has been built."""

import contextlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import urllib.request
import warnings
from pathlib import Path

from manual_commands import BUILD, PROGRAM, check, split
from manual_pages import ROOT
from manual_scenes import load, parts, quotes, scene_around, supply_files

import stiction

# Overrides for the scenes that would run for long, by the name of their file.
SHORTER = {
    "arch_push.yaml": ["duration=2.1"],
    "bearing.yaml": ["duration=0.005"],
    "outlet.yaml": ["bodies.pellets.copies.fill.mass=0.03"],
    "silo.yaml": [f"bodies.tier{tier}.copies.lattice=[1, 1, 1]" for tier in range(1, 7)],
    "skirt.yaml": ["duration=0.08", "pre_roll=0.04"],
    "wall.yaml": ["duration=0.04"],
}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(*words, **more):
    done = subprocess.run(words, capture_output=True, text=True, timeout=600, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def build_programs(sources, folder):
    """Builds each source, by its name, as a user's project would: on the installed package."""
    call("cmake", "--install", BUILD, "--prefix", folder / "prefix")
    lines = ["cmake_minimum_required(VERSION 3.25)", "project(manual LANGUAGES CXX)"]
    lines.append("find_package(stiction REQUIRED)")
    for name, source in sources.items():
        (folder / f"{name}.cpp").write_text(source)
        lines.append(f"add_executable({name} {name}.cpp)")
        lines.append(f"target_link_libraries({name} PRIVATE stiction::stiction)")
    (folder / "CMakeLists.txt").write_text("\n".join(lines))
    prefix = f"-DCMAKE_PREFIX_PATH={folder / 'prefix'}"
    call("cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build", prefix)
    call("cmake", "--build", folder / "build")
    return {name: folder / "build" / name for name in sources}


def is_quoted_from_sources(code):
    """Whether the lines stand in this order in one file, but for indentation and `// ...`."""

    def bare(text):
        return "\n".join(line.strip() for line in text.splitlines() if line.strip())

    pieces = [re.escape(bare(piece)) for piece in re.split(r"(?m)^\s*// \.\.\.$", code)]
    pattern = re.compile(".*?".join(pieces), re.DOTALL)
    folders = ("app", "examples", "include", "python", "src", "tests")
    files = (path for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp"))
    return any(pattern.search(bare(path.read_text())) for path in files)


class Reader(contextlib.ExitStack):
    """The working folder must be empty. Leaving the context ends what still runs."""

    def __init__(self, page):
        super().__init__()
        self.page, self.folder = page, Path.cwd()
        self.names, self.programs, self.output, self.scheduler = {}, {}, "", None
        shutil.copytree(ROOT / "examples", "examples")
        for preset in ("release", "cuda"):
            Path("build", preset).mkdir(parents=True)
            Path("build", preset, "stiction").symlink_to(PROGRAM)
        path = [self.folder / "build" / "release", Path(sys.executable).parent, os.environ["PATH"]]
        self.environment = os.environ | {
            "PATH": os.pathsep.join(map(str, path)),
            "PYTHONPATH": str(Path(stiction.__file__).parents[1]),
            "STICTION_BACKEND": "threads",
        }

    def follow(self, block):
        ways = {
            "sh": self.shell,
            "yaml": self.scene,
            "json": self.scene,
            "python": self.python,
            "cpp": self.cpp,
            "cmake": self.cmake,
            "text": self.text,
        }
        assert block.language in ways, f"mark the block as one of: {', '.join(ways)}"
        ways[block.language](block)

    def python(self, block):
        exec(compile("\n" * block.line + block.code, self.page.path, "exec"), self.names)

    def text(self, block):
        """Straight after commands, it is what they print, but for the numbers."""
        if not block.lead:
            assert re.sub(r"\d+", "0", block.code) in re.sub(r"\d+", "0", self.output)

    def cpp(self, block):
        if "int main(" not in block.code:
            assert is_quoted_from_sources(block.code), "neither a program nor a part of the sources"
            return
        if not self.programs:
            whole = [one for one in self.page.blocks if "int main(" in one.code]
            sources = {f"line{one.line}": one.code for one in whole if one.language == "cpp"}
            self.programs = build_programs(sources, self.folder / "project")
        call(self.programs[f"line{block.line}"])

    def cmake(self, block):
        """tests/package builds this file."""
        assert block.code in (ROOT / "tests/package/project/CMakeLists.txt").read_text()

    def scene(self, block):
        """A file that the lead names is an example that it quotes, or else is to be written."""
        if block.language == "json":
            json.loads(block.code)
        folder = self.folder / "examples"
        for name in re.findall(r"`([\w/]+\.(?:yaml|json))`", block.lead)[-1:]:
            if Path(name).parent == Path():
                Path(name).write_text(block.code)
            else:
                assert quotes(load(block.code), load(Path(name).read_text())), f"not as in {name}"
                folder = self.folder / Path(name).parent
        supply_files(block.code, folder)
        with contextlib.chdir(folder), warnings.catch_warnings():
            warnings.simplefilter("error", stiction.SceneWarning)
            for part in parts(block.code):
                stiction.Simulation(scene_around(part)).step()

    def shell(self, block):
        self.output = ""
        supply_files(block.code, self.folder)
        for line in block.code.replace("\\\n", " ").splitlines():
            for command in re.sub(r"(^|\s)# .*", "", line).split(" && "):
                if command.strip():
                    self.command(command)

    def command(self, command):
        if self.scheduler:
            command = command.replace("tcp://HOST:8786", self.scheduler)
        program, *words = split(command)
        match Path(program).name, *words:
            case "stiction", "view", *_:
                self.view(program, *words)
            case "stiction", "run" | "sweep", scene, *_:
                overrides = SHORTER.get(Path(scene).name, [])
                self.run(command + "".join(f" --set {shlex.quote(one)}" for one in overrides))
            case "stiction", *_:
                self.run(command)
            case "python3", script, *_ if script.startswith("examples/"):
                self.run(command)
            case "dask", *_:
                self.dask(*words)
            case "ffmpeg", "-i", frames, _:
                assert Path(frames % 0).exists() and Path(frames % 1).exists()
            case _:
                check(command)

    def run(self, command):
        self.output += call("bash", "-o", "pipefail", "-c", command, env=self.environment)

    def start(self, *words, **more):
        process = subprocess.Popen(words, env=self.environment, text=True, **more)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def view(self, *words):
        server = self.start(*words, "--port", "0", "--no-browser", stdout=subprocess.PIPE)
        with NO_PROXY.open(server.stdout.readline(), timeout=60) as page:
            assert b"<canvas" in page.read()

    def dask(self, role, *words):
        """The whole cluster is on this machine, at a port that is free."""
        dask = [sys.executable, "-m", "dask", role, *words, *LOOPBACK]
        if role == "worker":
            self.start(*dask, "--no-nanny", "--local-directory", "scratch")
            return
        scheduler = self.start(*dask, "--port", "0", stderr=subprocess.PIPE)
        said = (re.search(r"Scheduler at: +(\S+)", line) for line in scheduler.stderr)
        self.scheduler = next(found[1] for found in said if found)
