"""An elevation of the blocks with their thrust line, as SVG."""

import html
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from stiction.errors import SceneError
from stiction.masonry.dry_joints import DryJoint, joints
from stiction.masonry.solids import Solid, solids_at
from stiction.recording import Recording
from stiction.results import Floats

WIDTH, MOST_HEIGHT, BORDER = 900, 700, 70  # Pixels.
RED = "#c4262e"


class Elevation:
    """Looks level at the points, across the direction in which they spread most."""

    def __init__(self, points: Floats) -> None:
        spread = np.cov(points[:, :2].T)
        # A plan that is nearly round is seen from the front.
        angle = math.atan2(2 * spread[0, 1], spread[0, 0] - 0.99 * spread[1, 1]) / 2
        self._axes = np.array([[math.cos(angle), math.sin(angle), 0], [0, 0, -1]])
        self.toward_eye = np.array([math.sin(angle), -math.cos(angle), 0])
        flat = points @ self._axes.T
        size = np.ptp(flat, axis=0)
        self.scale = float(np.min((np.array([WIDTH, MOST_HEIGHT]) - 2 * BORDER) / size))
        self.height = round(size[1] * self.scale) + 2 * BORDER
        middle = (flat.min(axis=0) + flat.max(axis=0)) / 2
        self._shift = np.array([WIDTH, self.height]) / 2 - middle * self.scale

    def pixels(self, points: Floats) -> Floats:
        return np.asarray(points @ self._axes.T * self.scale + self._shift)

    def path(self, lines: Iterable[Floats]) -> str:
        return "".join(
            "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in self.pixels(line)) for line in lines
        )


def solid_marks(solid: Solid, view: Elevation) -> Iterator[str]:
    for point, normal in solid.planes:
        along = np.cross(normal, view.toward_eye) * 1e4 / view.scale
        yield f'<path d="{view.path([np.array([point - along, point + along])])}" stroke="#555"/>'
    a, b, c = solid.vertices[solid.triangles].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)
    front = solid.triangles[areas @ view.toward_eye > 1e-4 * np.linalg.norm(areas, axis=1)]
    if len(front) == 0:
        return
    uses = Counter(tuple(sorted((t[i - 1], t[i]))) for t in front.tolist() for i in range(3))
    outline = [solid.vertices[list(edge)] for edge, count in uses.items() if count == 1]
    fill = "#eadfc8" if solid.type == "rigid" else "#c9ccd1"
    yield f'<path d="{view.path(solid.vertices[front])}" fill="{fill}"/>'
    yield f'<path d="{view.path(outline)}" stroke="#555"/>'


def thrust_marks(found: list[DryJoint], blocks: set[str], view: Elevation) -> Iterator[str]:
    """In a block with two joints the line is straight. With more, it branches at their mean."""
    by_block: dict[str, list[DryJoint]] = defaultdict(list)
    for joint in found:
        for name in blocks.intersection(joint.bodies):
            by_block[name].append(joint)
    largest = max((joint.normal_force for joint in found), default=0)
    for _, own in sorted(by_block.items()):
        centers = [joint.center_of_pressure for joint in own]
        hub = np.average(centers, axis=0, weights=[joint.normal_force for joint in own])
        for joint in own:
            line = view.path([np.array([joint.center_of_pressure, hub])])
            width = 0.5 + 4 * joint.normal_force / largest
            yield f'<path d="{line}" stroke="{RED}" stroke-width="{width:.1f}"/>'
    for joint in found:
        x, y = view.pixels(joint.center_of_pressure)
        look = f'r="7" fill="white" stroke="{RED}"' if joint.hinge else f'r="3" fill="{RED}"'
        note = html.escape(f"{' on '.join(joint.bodies)}: {joint.normal_force:.4g} N")
        circle = f'<circle cx="{x:.1f}" cy="{y:.1f}" {look} stroke-width="2">'
        yield f"{circle}<title>{note}</title></circle>"


def legend_marks(found: list[DryJoint], time: float, view: Elevation) -> Iterator[str]:
    hinges = sum(joint.hinge for joint in found)
    largest = max((joint.normal_force for joint in found), default=0)
    caption = f"Thrust line at {time:.4g} s. Largest normal force: {largest:,.5g} N."
    yield f'<text x="20" y="28" fill="#222">{caption} Hinges (rings): {hinges}.</text>'
    longest = WIDTH / 4 / view.scale
    decade = 10 ** math.floor(math.log10(longest))
    length = max((n * decade for n in (2, 5) if n * decade <= longest), default=decade)
    bar, y = length * view.scale, 52
    yield f'<path d="M20 {y - 5}v5h{bar:.1f}v-5" stroke="#222"/>'
    yield f'<text x="{28 + bar:.1f}" y="{y + 2}" fill="#222">{length:g} m</text>'


def draw(recording: Recording, file: str | os.PathLike[str], frame: int = -1) -> None:
    """Writes an SVG elevation of one frame, with the thrust line and the hinges."""
    if Path(file).suffix.lower() != ".svg":
        raise SceneError(f"{file}: a thrust line is drawn as SVG. End the name with .svg.")
    found, solids = joints(recording, frame), solids_at(recording, frame)
    names = recording.bodies(frame).names
    blocks = {name: solid for name, solid in zip(names, solids) if solid.type == "rigid"}
    if not blocks:
        raise SceneError(f"{recording.file}: this frame has no rigid body to draw.")
    view = Elevation(np.concatenate([solid.vertices for solid in blocks.values()]))

    def nearness(solid: Solid) -> tuple[bool, float]:
        return solid.type == "rigid", np.max(solid.vertices @ view.toward_eye, initial=-np.inf)

    drawn = sorted((solid for solid in solids if solid.type not in ("soft", "cloth")), key=nearness)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{view.height}" '
        f'viewBox="0 0 {WIDTH} {view.height}" fill="none" stroke-linecap="round" '
        'font-family="sans-serif" font-size="16">',
        '<rect width="100%" height="100%" fill="white"/>',
        *(mark for solid in drawn for mark in solid_marks(solid, view)),
        *thrust_marks(found, set(blocks), view),
        *legend_marks(found, recording.times[frame], view),
        "</svg>\n",
    ]
    Path(file).write_text("\n".join(lines), encoding="utf-8")
