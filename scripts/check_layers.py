"""Checks that each part of the project includes only what it may."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.includes import ROOT, Include, includes

# A folder of src/ may include those before it.
LAYERS = [
    "base",
    "math",
    "exec",
    "geometry",
    "linalg",
    "elasticity",
    "collision",
    "model",
    "dynamics",
    "solvers",
    "simulation",
    "io",
]
STANDARD_HEADER = re.compile(r"[a-z_]+")


def layer_fault(source: tuple[str, ...], target: tuple[str, ...]) -> str | None:
    """Both are paths inside src/."""
    if target[0] not in LAYERS[: LAYERS.index(source[0]) + 1]:
        return f"{source[0]}/ may not include {target[0]}/. Move what it needs to an earlier layer"
    if source[0] == target[0] == "solvers" and source[1] != target[1]:
        return "no solver includes another. Move what they share to dynamics/"
    return None


def fault(source: Path, include: Include, root: Path) -> str | None:
    area, *inner = source.relative_to(root).parts
    if include.file is None:
        allowed = area != "include" or STANDARD_HEADER.fullmatch(include.name)
        return None if allowed else "a public header includes the standard library alone"
    target_area, *target = include.file.relative_to(root).parts
    if target_area not in (area, "include"):
        return f"{area}/ may not include {target_area}/. Use the public headers"
    return layer_fault(tuple(inner), tuple(target)) if area == target_area == "src" else None


def faults(root: Path) -> Iterator[str]:
    for area in ("include", "src", "app", "python"):
        for source in sorted((root / area).rglob("*.[ch]pp")):
            name = source.relative_to(root)
            if area == "src" and name.parts[1] not in LAYERS:
                yield f"{name}: is in no layer. Add its folder to scripts/check_layers.py."
                continue
            for include in includes(source, root):
                if message := fault(source, include, root):
                    yield f"{name}:{include.line}: {include.name}: {message}."


if __name__ == "__main__":
    sys.exit("\n".join(faults(ROOT)) or 0)
