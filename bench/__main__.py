"""Runs the benchmarks, prints their tables and writes them to build/bench."""

import argparse
import functools
import sys
from collections.abc import Callable
from pathlib import Path

from bench import (
    arm,
    ccd,
    curves,
    fclib,
    gpu,
    pcg,
    races,
    report,
    rings,
    rods,
    scaling,
    search,
    soft,
)
from bench.report import Row
from bench.session import ROOT, FailedError, NotRunError, Session, note

ROWS: dict[str, Callable[[Session], Row]] = {
    **{name: functools.partial(races.measure, race) for name, race in races.RACES.items()},
    "simd": scaling.simd,
    "threads": scaling.threads,
    "growth": scaling.growth,
    "million": scaling.million,
    "fclib": fclib.measure,
    "twisting_bar": soft.twisting_bar,
    "rings": rings.measure,
    "soft_cube": soft.soft_cube,
    "arm": arm.measure,
    "soft_cube_exact": soft.soft_cube_exact,
    "pcg": pcg.measure,
    "ccd": ccd.measure,
    "rods": rods.on_cpu,
    "cuda_rods": rods.on_gpu,
    "cuda_tetrahedra": gpu.tetrahedra,
    "cuda_grains": gpu.grains,
}
ONLY_BY_NAME = ["rods"]  # It takes over ten minutes.
DEFAULT_DATA = ROOT.parent / "shared/data"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add(
        "scenes",
        nargs="*",
        help=f"any of: {' '.join(ROWS)}. By default all but {' '.join(ONLY_BY_NAME)}",
    )
    add("--data", type=Path, help="a folder that holds fclib/ and robots/")
    add("--all-peers", action="store_true", help="also run the peers that lost the search clearly")
    add("--rounds", type=int, default=3, help="runs to take the median of (default: 3)")
    add("--search", action="store_true", help="find the peers' settings again, and store them")
    add("--curves", action="store_true", help="plot cost against error, in place of the rows")
    add("--program", type=Path, default=ROOT / "build/release/stiction")
    add("--output", type=Path, default=ROOT / "build/bench", help="a folder for the results")
    options = parser.parse_args()

    known = list(races.RACES if options.search else curves.LADDERS if options.curves else ROWS)
    if unknown := [scene for scene in options.scenes if scene not in known]:
        parser.error(f"no scene {unknown[0]}. Choose from: {' '.join(known)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.data and not options.data.is_dir():
        parser.error(f"--data: {options.data} is not a folder")
    options.scenes = options.scenes or [scene for scene in known if scene not in ONLY_BY_NAME]
    options.data = options.data or (DEFAULT_DATA if DEFAULT_DATA.is_dir() else None)
    return options


def main() -> int:
    options = parse_options()
    folder = options.output.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    program = options.program.resolve()
    session = Session(program, folder, options.data, options.rounds, options.all_peers)

    rows, failed = [], False
    for scene in options.scenes:
        note(scene)
        try:
            if options.search:
                search.search(session, races.RACES[scene])
            elif options.curves:
                curves.measure(session, races.RACES[scene])
            else:
                rows.append(ROWS[scene](session))
        except NotRunError as error:
            note(f"  not run: {error}")
            rows.append(Row(scene, note=f"not run: {error}"))
        except FailedError as error:
            note(f"  failed: {error}")
            rows.append(Row(scene, note="failed"))
            failed = True
        if rows:
            report.write(rows, folder)
    if rows:
        print(report.markdown(rows))
        note(f"Wrote results.json and results.md in {folder}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
