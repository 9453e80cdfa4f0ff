"""Every tetrahedral mesh and cloth of a collection loads with its listed volume or area, and Spot
keeps its volume when it is meshed.

usage: python3 bench/checks/soft_meshes.py DATA

DATA has a README.md with a "## FOLDER" section for each set of meshes, and in it a table whose
columns are the file, its vertices, elements, bounding box, whether it is closed, and its volume or
"area A". Spot is by Keenan Crane.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LISTED_PRECISION = 1e-6  # The table has seven digits.
MESHER_PRECISION = 0.02


@dataclass
class Case:
    group: str
    file: Path
    measure: float
    precision: float = LISTED_PRECISION


def cases(data: Path) -> Iterator[Case]:
    folder = data
    for line in (data / "README.md").read_text().splitlines():
        if line.startswith("## "):
            folder = data / line[3:].strip()
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if len(cells) != 7 or cells[0] in ("file", "---") or cells[5] == "-":
            continue
        file, elements, measure = folder / cells[0], cells[2], cells[5]
        if "tet" in elements:
            yield Case("tetrahedra", file, float(measure))
        elif file.parent.name == "cloth" and measure.startswith("area"):
            yield Case("cloth", file, float(measure.split()[1]))
        elif file.parent.name == "cloth":
            yield Case("cloth", file, area_of_obj(file))  # It is closed, so a volume is listed.
        elif file.name.startswith("spot"):
            yield Case("meshed", file, float(measure), MESHER_PRECISION)


def area_of_obj(file: Path) -> float:
    """By Heron's formula, for a file of triangles."""
    rows = [line.split() for line in file.read_text().splitlines() if line.strip()]
    points = [[float(word) for word in row[1:4]] for row in rows if row[0] == "v"]
    area = 0.0
    for row in (row for row in rows if row[0] == "f"):
        p, q, r = (points[int(word.split("/")[0]) - 1] for word in row[1:])
        a, b, c = math.dist(p, q), math.dist(q, r), math.dist(r, p)
        area += math.sqrt((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c)) / 4
    return area


def measured(program: str, case: Case) -> tuple[float, list[str]]:
    """The mass at a density and a thickness of one, and what the program says of the file."""
    kind = {"type": "cloth", "thickness": 1} if case.group == "cloth" else {"type": "soft"}
    body = {"name": "it", "shape": {"mesh": {"file": str(case.file)}}, "material": "unit", **kind}
    scene = {"duration": 0, "materials": {"unit": {"density": 1, "young": 1e6}}, "bodies": [body]}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.json").write_text(json.dumps(scene))
        command = [program, "run", "scene.json", "--summary", "-"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return math.nan, [done.stderr.strip()]
    notes = [line for line in done.stderr.splitlines() if f"{case.file.name}:" in line]
    return json.loads(done.stdout)["bodies"]["it"]["mass"], notes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/release/stiction"))
    options = parser.parse_args()
    errors: dict[str, list[float]] = {}
    failures = 0
    for case in cases(options.data.resolve()):
        measure, notes = measured(str(options.program.resolve()), case)
        error = abs(measure / case.measure - 1)
        errors.setdefault(case.group, []).append(error)
        passed = error <= case.precision
        failures += not passed
        if notes or not passed:
            print("ok  " if passed else "FAIL", case.file.name, f"{error:.2g}", *notes)
    for group, found in errors.items():
        print(f"{group}: {len(found)} files, with a relative error of at most {max(found):.2g}")
    return 1 if failures or not errors else 0


if __name__ == "__main__":
    sys.exit(main())
