"""The rows of the benchmark, as JSON and as Markdown."""

import json
import os
import platform
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bench.session import execute


@dataclass(frozen=True)
class Detail:
    """One of the runs behind a row."""

    engine: str
    settings: str
    seconds: float | None
    result: str


@dataclass(frozen=True)
class Row:
    """A larger ratio is better for us. There is none if we missed the row's condition."""

    scene: str
    baseline: str | None = None
    ours: float | None = None
    theirs: float | None = None
    unit: str = "s"
    ratio: float | None = None
    target: float | None = None
    note: str = ""
    details: list[Detail] = field(default_factory=list)

    def verdict(self) -> str:
        if self.ratio is None or self.target is None:
            return self.note
        met = "met" if self.ratio >= self.target else "missed"
        return f"{met}; {self.note}" if self.note else met


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else " ".join(str(value).split())


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, *([cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def machine() -> str:
    description = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", description)
    widest = [name for name in ("avx512f", "avx2", "asimd") if f" {name}" in description][:1]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return ", ".join(
        [
            model[1] if model else platform.machine(),
            *widest,
            f"{len(os.sched_getaffinity(0))} cores",
            f"{memory:.0f} GiB",
            platform.freedesktop_os_release()["PRETTY_NAME"],
            execute(["c++", "--version"]).output.splitlines()[0],
        ]
    )


def markdown(rows: Sequence[Row]) -> str:
    ratios = table(
        ["scene", "baseline", "ours", "theirs", "unit", "ratio", "target", "verdict"],
        (
            [r.scene, r.baseline, r.ours, r.theirs, r.unit, r.ratio, r.target, r.verdict()]
            for r in rows
        ),
    )
    runs = table(
        ["scene", "engine", "seconds", "result", "settings"],
        ([r.scene, d.engine, d.seconds, d.result, d.settings] for r in rows for d in r.details),
    )
    return f"Machine: {machine()}.\n\n{ratios}\n{runs}"


def write(rows: Sequence[Row], folder: Path) -> None:
    (folder / "results.json").write_text(json.dumps([asdict(row) for row in rows], indent=1) + "\n")
    (folder / "results.md").write_text(markdown(rows))
