"""The pressure maps of pads, side by side, as SVG."""

import html
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from stiction.errors import SceneError
from stiction.grip.pads import Pad
from stiction.grip.pressure import PressureMap, vector_areas
from stiction.results import Floats, Indices

SIDE, BORDER, TITLE, LEGEND = 320, 30, 64, 84  # Pixels.
COLOURS = np.array([[255, 244, 200], [253, 190, 90], [236, 104, 48], [176, 30, 52], [80, 10, 60]])
UNTOUCHED = "#dfe2e6"


def colour(share: float) -> str:
    stops = np.linspace(0, 1, len(COLOURS))
    return "#" + "".join(f"{round(float(np.interp(share, stops, part))):02x}" for part in COLOURS.T)


def face_on(found: PressureMap) -> tuple[Floats, Indices]:
    """Metres right and down, seen from what presses on it; and its triangles, farthest first."""
    areas = vector_areas(found.position[found.triangles])
    eye = found.pressure[found.triangles].sum(axis=1) @ areas
    if not eye.any():
        eye = np.linalg.svd(areas, full_matrices=False)[2][0]
    eye = eye / np.linalg.norm(eye)
    right = np.cross([0, 0, 1] if abs(eye[2]) < 0.9 else [0, 1, 0], eye)
    right /= np.linalg.norm(right)
    flat = found.position @ np.array([right, np.cross(right, eye)]).T
    front = found.triangles[areas @ eye > 0]
    depth = found.position[front].sum(axis=1) @ eye
    return flat - (flat.min(axis=0) + flat.max(axis=0)) / 2, front[np.argsort(depth)]


def map_marks(found: PressureMap, pixels: Floats, front: Indices, peak: float) -> Iterator[str]:
    """Each vertex colours its third of each of its triangles."""
    cells: dict[int, str] = {}
    for triangle in front.tolist():
        for turn in range(3):
            own, after, before = pixels[np.roll(triangle, -turn)]
            outline = own, (own + after) / 2, (own + after + before) / 3, (own + before) / 2
            path = "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in outline) + "z"
            cells[triangle[turn]] = cells.pop(triangle[turn], "") + path
    for vertex, path in cells.items():
        fill = colour(found.pressure[vertex] / peak) if found.pressure[vertex] > 0 else UNTOUCHED
        yield f'<path d="{path}" fill="{fill}" stroke="{fill}"/>'
    for x, y in pixels[[vertex for vertex in cells if found.slip_speed[vertex] > 0]]:
        yield f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3" fill="white" stroke="#222"/>'


def title_marks(pad: Pad, left: float) -> Iterator[str]:
    friction = np.linalg.norm(pad.friction_force)
    lines = (
        f"{html.escape(pad.name)}: {pad.normal_force:.4g} N on {(pad.area or 0) * 1e6:.4g} mm²",
        f"friction {friction:.3g} N; {pad.slipping:.0%} of the load slips",
    )
    for row, line in enumerate(lines):
        yield f'<text x="{left}" y="{26 + 22 * row}">{line}</text>'


def legend_marks(peak: float, width: float) -> Iterator[str]:
    top, steps = TITLE + SIDE + 14, 32
    for step in range(steps):
        x, fill = BORDER + step * SIDE // steps, colour((step + 0.5) / steps)
        yield f'<rect x="{x}" y="{top}" width="{SIDE // steps + 1}" height="14" fill="{fill}"/>'
    yield f'<text x="{BORDER}" y="{top + 32}">0</text>'
    yield f'<text x="{BORDER + SIDE}" y="{top + 32}" text-anchor="end">{peak / 1e3:.4g} kPa</text>'
    note = f"This bar is {width * 1e3:.3g} mm long. Dots slip."
    yield f'<text x="{BORDER}" y="{top + 56}">{note}</text>'


def draw(pads: Pad | Iterable[Pad], file: str | os.PathLike[str]) -> None:
    """Writes an SVG with each pad's pressure, to one scale, and marks where it slips."""
    if Path(file).suffix.lower() != ".svg":
        raise SceneError(f"{file}: a pressure map is drawn as SVG. End the name with .svg.")
    chosen = [pads] if isinstance(pads, Pad) else list(pads)
    maps = [pad.map for pad in chosen if pad.map is not None]
    if not chosen or len(maps) < len(chosen):
        raise SceneError(
            f"{file}: give one pad or more, all soft. A rigid one has no pressure map."
        )
    views = [face_on(found) for found in maps]
    extent = 2 * max(float(flat.max()) for flat, _ in views)
    peak = max(float(found.pressure.max()) for found in maps)
    width, height = len(maps) * (SIDE + BORDER) + BORDER, TITLE + SIDE + LEGEND
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" fill="#222" stroke-linejoin="round" '
        'font-family="sans-serif" font-size="15">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for column, (pad, found, (flat, front)) in enumerate(zip(chosen, maps, views)):
        left = BORDER + column * (SIDE + BORDER)
        pixels = flat * (SIDE / extent) + [left + SIDE / 2, TITLE + SIDE / 2]
        lines += [*title_marks(pad, left), *map_marks(found, pixels, front, peak)]
    lines += [*legend_marks(peak, extent), "</svg>\n"]
    Path(file).write_text("\n".join(lines), encoding="utf-8")
