"""A table of variants, as people and spreadsheets save it."""

import csv
import difflib
import io
import itertools
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from stiction import _core
from stiction.errors import SceneError, warn_caller
from stiction.scene import Overrides, Yaml
from stiction.sweeps.table import check_count

SEPARATORS = ",;\t|"
MOST_TITLE_LINES = 100
# Keys of a scene that more often head a column of labels.
LABELS = {"name", "time", "count", "value", "type", "group", "file", "version"}
DECIMAL = re.compile(r"[+-]?\d*([.,])\d+([eE][+-]?\d+)?")
SPREADSHEET_ERROR = re.compile(r"#([^a-z ]+[!?]|N/\w|NV|###+)")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


def read_value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return Yaml(text.strip())


def keys_within(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else []:
        yield from keys_within(part)


class Headings:
    """Tells the paths of keys from titles and notes."""

    def __init__(self) -> None:
        schema = json.loads(_core.scene_schema())
        self._top = set(schema["properties"]) - LABELS
        self._all = set(keys_within(schema)) - LABELS

    def starts_at_the_top(self, cell: str) -> bool:
        first, more = re.split(r"[.\[]|$", cell.lower(), maxsplit=1)
        # A separator in it means that the line was cut at the wrong one.
        return first in self._top and not set(more) & set(SEPARATORS)

    def is_meant_as_a_key(self, cell: str) -> bool:
        """A misspelt key must reach the scene's reader, which refuses it."""
        first = re.split(r"[.\[(]", cell.lower())[0].strip()
        near = difflib.get_close_matches(first, self._top, 1, 0.8)
        return bool(near or first in self._all or re.fullmatch(r"\w+(\.\w+|\[\d+\])+", cell))


def rows_of(text: str, separator: str, file: str, skipped: int) -> Iterator[Row]:
    lines = itertools.islice(io.StringIO(text), skipped, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield Row(skipped + reader.line_num, [cell.strip() for cell in cells])
    except csv.Error as error:
        raise SceneError(f"{file}:{skipped + reader.line_num}: {error}.") from None


def find_header(text: str, file: str, headings: Headings) -> tuple[int, str]:
    """The lines above it, and the separator. A title may be one word that is also a key."""
    candidates = []
    for index, line in enumerate(itertools.islice(io.StringIO(text), MOST_TITLE_LINES)):
        for separator in SEPARATORS:
            cells = next(rows_of(line, separator, file, 0)).cells
            if keys := sum(map(headings.starts_at_the_top, cells)):
                paths = any("." in cell for cell in cells)
                candidates.append(((keys, paths, len(cells), -index), index, separator))
    if not candidates:
        raise SceneError(
            f"{file}:1: no header names a key of the scene. Start the file with whole paths, as "
            "in: time_step,materials.stone.friction"
        )
    _, index, separator = max(candidates, key=lambda candidate: candidate[0])
    return index, separator


def check_decimal_marks(file: str, rows: list[Row], separator: str) -> None:
    """1,234 may be a thousand or about one. Only the other numbers of the file can tell."""
    decimal: set[str] = set()
    doubtful: dict[str, str] = {}
    for row in rows:
        for number in filter(None, map(DECIMAL.fullmatch, row.cells)):
            if GROUPED.fullmatch(number[0]):
                doubtful.setdefault(number[1], f'{file}:{row.line}: "{number[0]}"')
            else:
                decimal.add(number[1])
    commas = "," in decimal or (separator == ";" and not decimal and "," in doubtful)
    other = "." if commas else ","
    if other in doubtful and other not in decimal:
        raise SceneError(
            f"{doubtful[other]} may have a decimal mark or a thousands separator. Write every "
            "number with a decimal point and no separator."
        )


def read_cell(text: str) -> Any:
    text = re.sub("^\N{MINUS SIGN}", "-", text)
    return float(text.replace(",", ".")) if DECIMAL.fullmatch(text) else read_value(text)


def read_cases(file: str) -> list[Overrides]:
    """An empty cell keeps the scene's value, and an empty row is skipped."""
    text = _core.read_text(os.fsencode(file)).decode()
    headings = Headings()
    skipped, separator = find_header(text, file, headings)
    rows = rows_of(text, separator, file, skipped)
    header = next(rows)
    used = [at for at, cell in enumerate(header.cells) if headings.is_meant_as_a_key(cell)]
    keys = [header.cells[at] for at in used]
    if len({key.lower() for key in keys}) < len(keys):
        raise SceneError(f"{file}:{header.line}: a key is in the header twice.")
    kept: list[Row] = []
    for row in rows:
        if set(row.cells) <= {"", "-"} or row.cells == header.cells:
            continue
        if error := next(filter(SPREADSHEET_ERROR.fullmatch, row.cells), None):
            raise SceneError(f"{file}:{row.line}: {error} is a spreadsheet's error. Mend the cell.")
        if row.cells[0].startswith("#") and header.cells[0] != "#":
            continue
        if len(row.cells) <= used[-1] or any(row.cells[len(header.cells) :]):
            raise SceneError(
                f"{file}:{row.line}: {len(row.cells)} cells under {len(header.cells)} headings. "
                "Give each key a cell, and put a value that has commas in double quotes."
            )
        kept.append(Row(row.line, [row.cells[at] for at in used]))
        check_count(len(kept), file)
    if not kept:
        raise SceneError(f"{file}: it needs a header of keys, and a row for each run.")
    check_decimal_marks(file, kept, separator)
    if others := [f'"{cell}"' for cell in header.cells if cell and cell not in keys]:
        warn_caller([f"{file}: ignored the columns that name no key: {', '.join(others)}."])
    return [{key: read_cell(cell) for key, cell in zip(keys, row.cells) if cell} for row in kept]
