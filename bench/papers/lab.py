"""What an experiment is given: a size, a folder, and ways to run scenes and to report."""

import contextlib
import json
import pickle
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import matplotlib.figure

import stiction
from bench.papers.runs import Keys, Run, run_apart
from bench.report import table

T = TypeVar("T")
PROBES = Path(__file__).parents[2] / "build" / "release" / "bench"
COSTS = ("run", "steps", "iterations a step", "unconverged", "CPU s a step", "MB", "crossings")


class MissingDataError(Exception):
    """The experiment needs a file of the data folder, and has no stand-in for it."""


def fingerprint(value: object) -> str:
    def plain(part: Any) -> object:
        if isinstance(part, stiction.Mesh):
            return sha256(part.to_bytes()).hexdigest()
        if isinstance(part, Path) and part.is_file():
            return sha256(part.read_bytes()).hexdigest()
        return part.tolist() if hasattr(part, "tolist") else str(part)

    return sha256(json.dumps(value, default=plain, sort_keys=True).encode()).hexdigest()


@dataclass
class Lab:
    folder: Path
    paper_size: bool = False
    most_steps: int | None = None
    data: Path | None = None
    threads: int = 0
    reuse: bool = False
    failures: list[str] = field(default_factory=list)
    report: list[str] = field(default_factory=list)
    costs: list[Sequence[object]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def pick(self, small: T, paper: T) -> T:
        return paper if self.paper_size else small

    def steps(self, planned: int) -> int:
        return min(planned, self.most_steps or planned)

    def find(self, name: str) -> Path | None:
        """A file of the data folder's `meshes`, if there is one."""
        file = self.data / "meshes" / name if self.data else None
        return file if file and file.exists() else None

    def need(self, name: str) -> Path:
        if file := self.find(name):
            return file
        raise MissingDataError(f"give --data a folder that has meshes/{name}.")

    def remember(self, name: str, inputs: object, compute: Callable[[], T]) -> T:
        """With `reuse`, an earlier result for the same inputs stands in for the work."""
        file, key = self.folder / f"{name}.pickle", fingerprint(inputs)
        if self.reuse and file.exists():
            stored: tuple[str, T] = pickle.loads(file.read_bytes())
            if stored[0] == key:
                return stored[1]
        result = compute()
        file.write_bytes(pickle.dumps((key, result)))
        return result

    def run(self, name: str, scene: Keys, verify: bool = False) -> Run:
        """With `verify`, every step is recorded and searched, and a crossing is a failure."""
        step = scene.get("time_step", 0.01)
        scene = scene | {"duration": self.steps(round(scene["duration"] / step)) * step}
        if verify:
            scene["frame_rate"] = 1 / step
        file = self.folder / f"{name}.stiction"
        run = self.remember(
            name, [scene, verify], lambda: run_apart(scene, file, self.threads, verify)
        )
        missed, seconds = run.summary["unconverged_steps"], run.cpu_seconds / run.steps
        crossings = None if run.crossings is None else len(run.crossings)
        self.costs.append(
            [
                name,
                run.steps,
                run.iterations_a_step,
                missed,
                seconds,
                run.peak_bytes / 1e6,
                crossings,
            ]
        )
        self.failures += run.crossings or []
        return run

    def probe(self, name: str, program: str, *arguments: object) -> Any:
        """The JSON that a program of bench/papers prints. Those see inside the solvers."""
        command = [str(part) for part in (PROBES / program, *arguments)]
        return self.remember(
            name, [program, arguments], lambda: json.loads(subprocess.check_output(command))
        )

    def write_scene(self, name: str, scene: Keys) -> Path:
        """For a probe to read. Meshes are saved beside it."""

        def plain(part: Any) -> object:
            if isinstance(part, stiction.Mesh):
                mesh = self.folder / f"{fingerprint(part)[:12]}.mesh"
                part.save(mesh)
                return mesh.name
            return str(part.absolute()) if isinstance(part, Path) else part.tolist()

        file = self.folder / f"{name}.json"
        file.write_text(json.dumps(scene, default=plain))
        return file

    def say(self, text: str) -> None:
        print(text, end="\n\n", flush=True)
        self.report.append(text)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.say(table(header, rows).rstrip())

    @contextlib.contextmanager
    def plot(self, name: str, columns: int = 1) -> Iterator[Any]:
        """Gives Matplotlib's axes, or an array of them, and saves the plot."""
        figure = matplotlib.figure.Figure((1 + 4 * columns, 3.2), layout="constrained")
        yield figure.subplots(1, columns)
        for axes in figure.axes:
            axes.grid(alpha=0.3)
            if axes.get_legend_handles_labels()[0]:
                axes.legend(fontsize="small")
        figure.savefig(self.folder / f"{name}.png", dpi=90)
        self.say(f"![{name}]({name}.png)")

    def picture(self, name: str, run: Run, **options: object) -> None:
        """Takes the options of `Recording.export`."""
        run.recording.export(self.folder / f"{name}.png", **{"size": "640x480"} | options)
        self.say(f"![{name}]({name}.png)")

    def finish(self) -> None:
        if self.costs:
            self.table(COSTS, self.costs)
        for failure in self.failures:
            self.say(f"FAILED: {failure}")
        (self.folder / "results.md").write_text("\n\n".join(self.report) + "\n")


Experiment = Callable[[Lab], None]
