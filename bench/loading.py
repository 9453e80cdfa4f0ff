"""Measures how the time and memory of `stiction check` grow from an input to ten times that input.

Run it as `python -m bench.loading [NAME...]`. It fails if either grows more than twelvefold.
"""

import argparse
import itertools
import math
import multiprocessing
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.session import ROOT, FailedError, NotRunError, Process, execute

MOST_GROWTH = 12
GROUND = "  - {name: ground, type: fixed, shape: {plane: {}}}\n"


def torus(triangles: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """A closed, concave surface whose ripples keep its faces apart."""
    across = round(math.sqrt(triangles / 5))
    along = triangles // (2 * across)
    i, j = np.divmod(np.arange(along * across), across)
    u, v = 2 * np.pi * i / along, 2 * np.pi * j / across
    tube = 0.4 + 0.02 * np.sin(7 * u) * np.cos(5 * v)
    reach = 1 + tube * np.cos(v)
    points = np.column_stack([reach * np.cos(u), reach * np.sin(u), tube * np.sin(v)])
    a, b, c, d = (
        (i + di) % along * across + (j + dj) % across for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))
    )
    return points, np.column_stack([a, b, c, a, c, d]).reshape(-1, 3)


def mesh_entry(file: str) -> str:
    return f"  - {{name: part, shape: {{mesh: {{file: {file}}}}}, position: [0, 0, 1]}}\n"


def write_stl(folder: Path, triangles: int) -> str:
    points, faces = torus(triangles)
    records = np.zeros(len(faces), [("normal", "<f4", 3), ("at", "<f4", (3, 3)), ("spare", "<u2")])
    records["at"] = points.astype("<f4")[faces]
    with (folder / "part.stl").open("wb") as file:
        file.write(bytes(80) + len(faces).to_bytes(4, "little"))
        records.tofile(file)
    return mesh_entry("part.stl")


def write_rows(file: Path, form: str, rows: NDArray[Any]) -> None:
    with file.open("a") as text:
        for block in np.array_split(rows, len(rows) // 100_000 + 1):
            text.write(form * len(block) % tuple(block.ravel().tolist()))


def write_obj(folder: Path, triangles: int) -> str:
    points, faces = torus(triangles)
    write_rows(folder / "part.obj", "v %.7f %.7f %.7f\n", points)
    write_rows(folder / "part.obj", "f %d %d %d\n", faces + 1)
    return mesh_entry("part.obj")


def places(count: int, pitch: float) -> NDArray[Any]:
    """In a cube above the ground, near the points of a lattice."""
    side = math.ceil(count ** (1 / 3))
    cells = np.column_stack(np.unravel_index(np.arange(count), (side,) * 3))
    return np.asarray(pitch * (cells + 1 + np.random.default_rng(1).uniform(0, 0.05, cells.shape)))


def write_grains(folder: Path, count: int) -> str:
    radii = np.random.default_rng(2).uniform(0.003, 0.004, count)
    (folder / "grains.csv").write_text("x,y,z,radius\n")
    rows = np.column_stack([places(count, 0.01), radii])
    write_rows(folder / "grains.csv", "%.6f,%.6f,%.6f,%.6f\n", rows)
    return "  - {name: grain, shape: {sphere: {radius: 0.004}}, copies: {file: grains.csv}}\n"


def write_bodies(_folder: Path, count: int) -> str:
    """Each has a name and a shape of its own."""
    forms = itertools.cycle(
        [
            "box: {{size: [0.1, 0.08, {:.9f}]}}",
            "sphere: {{radius: {:.9f}}}",
            "cylinder: {{radius: 0.04, length: {:.9f}}}",
        ]
    )
    sizes = np.random.default_rng(2).uniform(0.04, 0.08, count)
    return "".join(
        f"  - name: b{index}\n    shape: {{{form.format(size)}}}\n"
        f"    position: [{x:.4f}, {y:.4f}, {z:.4f}]\n"
        for index, (form, size, (x, y, z)) in enumerate(zip(forms, sizes, places(count, 0.2)))
    )


# What writes the files and gives the scene's bodies, and the larger count.
INPUTS: dict[str, tuple[Callable[[Path, int], str], int]] = {
    "stl": (write_stl, 5_000_000),
    "obj": (write_obj, 5_000_000),
    "grains": (write_grains, 1_000_000),
    "bodies": (write_bodies, 100_000),
}


def write_scene(name: str, scene: Path, count: int) -> None:
    scene.parent.mkdir()
    scene.write_text("duration: 1\nbodies:\n" + GROUND + INPUTS[name][0](scene.parent, count))


def measure(program: Path, name: str, count: int, rounds: int) -> list[Process]:
    """The run of least CPU time for a tenth of the count, and for all of it."""
    with tempfile.TemporaryDirectory() as folder:
        scenes = {size: Path(folder, str(size), "scene.yaml") for size in (count // 10, count)}
        # A child's peak of memory starts at its parent's, so another process writes the files.
        with multiprocessing.Pool(1) as writer:
            writer.starmap(write_scene, [(name, scene, size) for size, scene in scenes.items()])
        runs = [
            [execute([program, "check", scene]) for scene in scenes.values()] for _ in range(rounds)
        ]
    return [min(repeats, key=lambda run: run.cpu_seconds) for repeats in zip(*runs)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", metavar="NAME", nargs="*", help=f"among {', '.join(INPUTS)}")
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/stiction")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if not set(options.names) <= set(INPUTS) or options.rounds < 1:
        parser.error(f"give 1 round or more, and names among {', '.join(INPUTS)}")
    times = "CPU s, a tenth | CPU s | ratio | ratio outside the kernel"
    print(f"| input | count | {times} | MB, a tenth | MB | ratio |")
    print("|---" * 9 + "|")
    worst = 0.0
    for name in options.names or INPUTS:
        count = INPUTS[name][1]
        try:
            small, large = measure(options.program, name, count, options.rounds)
        except (FailedError, NotRunError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            return 1
        time, memory = large.cpu_seconds / small.cpu_seconds, large.peak_bytes / small.peak_bytes
        own_small, own_large = (run.cpu_seconds - run.system_seconds for run in (small, large))
        print(
            f"| {name} | {count:,} | {small.cpu_seconds:.2f} | {large.cpu_seconds:.2f} "
            f"| {time:.1f} | {own_large / own_small:.1f} "
            f"| {small.peak_bytes / 1e6:.0f} | {large.peak_bytes / 1e6:.0f} "
            f"| {memory:.1f} |",
            flush=True,
        )
        worst = max(worst, time, memory)
    return 0 if worst <= MOST_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
