"""What the project's C++ files include."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIRECTIVE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


@dataclass(frozen=True)
class Include:
    line: int
    name: str
    file: Path | None  # None for a header from outside the project.


def includes(file: Path, root: Path = ROOT) -> Iterator[Include]:
    folders = [file.parent, *(root / name for name in ("include", "src", "app", "tests", "bench"))]
    for number, line in enumerate(file.read_text().splitlines(), start=1):
        if match := DIRECTIVE.match(line):
            candidates = (folder / match[1] for folder in folders)
            found = next((path.resolve() for path in candidates if path.is_file()), None)
            yield Include(number, match[1], found)


def reachable(file: Path) -> set[Path]:
    """The file and every header of the project that it includes, directly or not."""
    seen, waiting = {file}, [file]
    while waiting:
        fresh = {include.file for include in includes(waiting.pop()) if include.file} - seen
        seen |= fresh
        waiting += fresh
    return seen


def members(file: Path) -> list[Path]:
    """The sources in a batch that the build made (cmake/batches.cmake), or else the file itself."""
    if not (file.is_relative_to(ROOT / "build") and "batches" in file.parts):
        return [file]
    names = re.findall(r'"(.+\.cpp)"', file.read_text())
    return [(file.parent / name).resolve() for name in names]
