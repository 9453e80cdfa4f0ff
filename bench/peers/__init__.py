"""The other engines: how each is installed, built and run."""

import functools
import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.ours import Outcome
from bench.peers import liggghts
from bench.session import FailedError, NotRunError, Session, execute, note
from bench.world import World, scaled

Settings = Mapping[str, float | str]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "stiction"


@dataclass(frozen=True)
class Package:
    name: str
    environment: str | None = None  # The conda environment that holds it; None for Debian's.
    version: str = ""  # Of a conda package: the series that the driver was written for.

    def prefix(self) -> Path:
        return CACHE / self.environment if self.environment else Path("/usr")

    def installed_version(self) -> str | None:
        if self.environment:
            records = self.prefix().glob(f"conda-meta/{self.name}-{self.version}.*.json")
            return next((record.name.rsplit("-", 2)[1] for record in records), None)
        try:
            version = execute(["dpkg-query", "-W", "-f", "${Version}", self.name]).output
        except (FailedError, NotRunError):
            return None
        return re.split(r"[-+~]", version)[0] or None

    def install(self) -> None:
        if self.installed_version():
            return
        if not self.environment:
            raise NotRunError(f"Debian's {self.name} is missing")
        tool = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
        if not tool:
            raise NotRunError(f"installing {self.name} needs micromamba, mamba or conda")
        note(f"  installing {self.name} in {self.prefix()}")
        verb = "install" if (self.prefix() / "conda-meta").exists() else "create"
        channel = ["--override-channels", "-c", "conda-forge"]
        try:
            execute(
                [tool, verb, "-y", "-p", self.prefix(), *channel, f"{self.name}={self.version}"]
            )
        except FailedError as error:
            raise NotRunError(f"{self.name} could not be installed: {error}") from error


class Wheel(Package):
    """From PyPI, in an environment of its own, since it wants a newer NumPy than Debian's."""

    def installed_version(self) -> str | None:
        records = self.prefix().glob(f"lib/*/site-packages/{self.name}-{self.version}.*.dist-info")
        return next((record.stem.partition("-")[2] for record in records), None)

    def install(self) -> None:
        if self.installed_version():
            return
        note(f"  installing {self.name} in {self.prefix()}")
        try:
            execute([sys.executable, "-m", "venv", self.prefix()])
            execute([self.prefix() / "bin/pip", "install", f"{self.name}=={self.version}.*"])
        except FailedError as error:
            raise NotRunError(f"{self.name} could not be installed: {error}") from error


PACKAGES = {
    "Bullet": Package("libbullet-dev"),
    "Chrono": Package("chrono", "chrono", "10"),
    "IPC_Toolkit": Wheel("ipctk", "ipctk", "1.6"),
    "Jolt": Package("jolt-physics", "peers", "5.5"),
    "LIGGGHTS": Package("liggghts"),
    "MuJoCo": Package("libmujoco", "peers", "3.12"),
    "MuJoCo_arm": Package("libmujoco", "peers", "3.12"),
    "MuJoCo_flex": Package("libmujoco", "peers", "3.12"),
    "Newton_VBD": Package("newton", "newton", "1.6"),
    "Siconos": Package("libsiconos-numerics-dev"),
}


def configure_driver(folder: Path, peer: str) -> Path:
    build = folder / "drivers" / peer.lower()
    options = [f"-DPEER={peer.lower()}", f"-DPEER_PREFIX={PACKAGES[peer].prefix()}"]
    execute(["cmake", "-G", "Ninja", "-S", Path(__file__).parent, "-B", build, *options])
    return build


def build_driver(session: Session, peer: str) -> Path:
    PACKAGES[peer].install()
    build = configure_driver(session.folder, peer)
    execute(["cmake", "--build", build])
    return build / "driver"


def run_driver(driver: Path, world: World, settings: Settings, cpu_limit: int | None) -> Outcome:
    # The manuals of Jolt and Bullet advise a smaller unit of length for bodies under 0.1 m.
    scale = float(settings.get("scale", 1))
    arguments = [f"{key}={value}" for key, value in settings.items() if key != "scale"]
    process = execute([driver, *arguments], text=world.text(scale), cpu_limit=cpu_limit)
    # An engine may print warnings of its own before the driver's report.
    seconds, *words = process.output.rpartition("seconds")[2].split()
    poses = np.array(words, dtype=float).reshape(-1, 7)
    return Outcome(float(seconds), scaled(poses, 1 / scale), process)


@functools.cache
def prepare(session: Session, peer: str) -> Callable[[World, Settings, int | None], Outcome]:
    """Returns what runs a world on the peer. Its last argument limits the CPU seconds."""
    if peer == "LIGGGHTS":
        PACKAGES[peer].install()
        return liggghts.run
    return functools.partial(run_driver, build_driver(session, peer))


def title(peer: str) -> str:
    return f"{peer.replace('_', ' ')} {PACKAGES[peer].installed_version() or ''}".strip()


def describe(settings: Settings) -> str:
    return " ".join(f"{key}={value}" for key, value in settings.items()) or "defaults"
