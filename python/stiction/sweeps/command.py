"""`stiction sweep`."""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from stiction.errors import SceneError
from stiction.scene import Overrides
from stiction.sweeps.cases import read_cases, read_value
from stiction.sweeps.table import check_count, list_cases, sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE", help="a scene file, in YAML or JSON")
    add(
        "--vary",
        metavar="KEY=VALUES",
        action="append",
        default=[],
        help="values as 1,2,5 or FIRST:LAST:COUNT; several of these make a grid",
    )
    add("--cases", metavar="FILE", help="a CSV file with keys as its header, and a row for a run")
    add("--set", metavar="KEY=VALUE", action="append", default=[], help="override in every run")
    add("--measure", metavar="PATH", action="append", help="a path into the summary; repeatable")
    add("-o", "--output", metavar="TABLE", help="a .csv file; by default standard output")
    add("--journal", metavar="FILE", help="keeps finished runs; by default TABLE.journal")
    add("--scheduler", metavar="ADDRESS", help="of a Dask cluster, such as tcp://HOST:8786")
    add("--workers", metavar="N", type=int, help="cores of this machine; by default all")
    add("--timeout", metavar="SECONDS", type=float, help="after which a run fails")
    parser.set_defaults(action=run_sweep)


def split_values(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    parts, depth, quote = [""], 0, ""
    for letter in text:
        if quote:
            quote = "" if letter == quote else quote
        elif letter in "\"'":
            quote = letter
        elif letter == "," and depth == 0:
            parts.append("")
            continue
        else:
            depth += (letter in "[{") - (letter in "]}")
        parts[-1] += letter
    return parts


def read_values(text: str) -> list[Any]:
    try:
        first, last, count = text.split(":")
        ends = float(first), float(last)
    except ValueError:
        parts = split_values(text)
        if not all(part.strip() for part in parts):
            raise SceneError(f'--vary: "{text}" has an empty value.') from None
        return [read_value(part) for part in parts]
    if not count.isdecimal() or int(count) < 2 or not np.isfinite(ends).all():
        raise SceneError(f'--vary: in "{text}", give finite ends and a whole count of 2 or more.')
    check_count(int(count), f'--vary "{text}"')
    values = [float(f"{value:.15g}") for value in np.linspace(*ends, int(count))]
    return [int(value) for value in values] if all(v.is_integer() for v in values) else values


def read_assignments(flag: str, assignments: list[str]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not key or key in texts:
            raise SceneError(f'{flag} "{assignment}": write KEY=VALUE, and give each key once.')
        texts[key] = text
    return texts


def chosen_cases(options: argparse.Namespace) -> list[Overrides]:
    if not options.vary and not options.cases:
        raise SceneError("give --vary KEY=VALUES or --cases FILE. See `stiction sweep --help`.")
    fixed = {key: read_value(text) for key, text in read_assignments("--set", options.set).items()}
    grid = {
        key: read_values(text) for key, text in read_assignments("--vary", options.vary).items()
    }
    listed = read_cases(options.cases) if options.cases else [{}]
    if twice := set(grid) & {*fixed, *(key for case in listed for key in case)}:
        raise SceneError(f'"{twice.pop()}" is both varied and set. Give it once.')
    points = list_cases(grid)
    check_count(len(listed) * len(points), "--cases with --vary")
    return [{**fixed, **case, **point} for case in listed for point in points]


def checked_output(options: argparse.Namespace) -> Path | None:
    if options.output in (None, "-"):
        return None
    output = Path(options.output)
    if output.suffix.lower() != ".csv" or output.is_dir() or not output.parent.is_dir():
        raise SceneError(f"{output}: name a .csv file in a folder that exists.")
    if options.cases and output.exists() and output.samefile(options.cases):
        raise SceneError(f"{output}: the table would replace the cases. Choose another name.")
    return output


class Progress:
    """A line that is rewritten on a terminal, and otherwise one now and then."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if sys.stderr.isatty():
            print(f"\r{done} of {total} runs", end="\n" * (done == total), file=sys.stderr)
        elif time.monotonic() - self._last > 10:
            self._last = time.monotonic()
            print(f"{done} of {total} runs", file=sys.stderr)


def run_sweep(options: argparse.Namespace) -> int:
    cases = chosen_cases(options)
    output = checked_output(options)
    journal = options.journal or (output and f"{output}.journal")
    try:
        table = sweep(
            options.scene,
            cases,
            options.measure,
            scheduler=options.scheduler,
            workers=options.workers,
            journal=journal,
            timeout=options.timeout,
            on_progress=Progress(),
        )
    except KeyboardInterrupt:
        if journal:
            print(f"\n{journal} holds the finished runs. Run this again to go on.", file=sys.stderr)
        raise
    if output:
        draft = output.with_name(f".{output.name}.draft")
        table.to_csv(draft, index=False)
        draft.replace(output)
        print(f"Wrote {len(table)} rows to {output}.", file=sys.stderr)
    else:
        table.to_csv(sys.stdout, index=False)
    return 1 if table["error"].notna().any() else 0
