"""Bodies that walls crush and then let go: Figures 1, 3 and 21."""

import itertools
import math

import numpy as np

from bench.papers.augmented_lagrangian.stress import geometry
from bench.papers.augmented_lagrangian.stress.parts import (
    meshed,
    scene_of,
    side_walls,
    wall,
    weightless,
)
from bench.papers.augmented_lagrangian.stress.table import compare
from bench.papers.lab import Lab
from bench.papers.runs import Keys, Run
from stiction import Mesh
from stiction.results import Floats

BALL_RADIUS = 0.1
CHAINS = ((0.142, 28), (0.086, 16), (0.03, 6))  # Each one's radius, and its links.


def chain_links(section: geometry.Section, steps: int) -> list[list[Mesh]]:
    """Any section gets the area of a round wire of 5 mm, so the links fill 69% of the box."""
    corners = section[0][section[1]]
    area = np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])).sum() / 2
    wire = 0.0025 * math.sqrt(math.pi / area)
    return [geometry.closed_chain(radius, links, wire, section, steps) for radius, links in CHAINS]


def chains_scene(section: geometry.Section, steps: int, closing: float = 1) -> Keys:
    """A cube of 0.04 m³ shrinks to one of 216 cm³ in `closing` seconds, and springs open."""
    rings = [geometry.joined(links) for links in chain_links(section, steps)]
    bodies = [meshed(f"chain{n}", "soft", ring) for n, ring in enumerate(rings)]
    stops = [(0, 0.171), (0.3 * closing, 0.07), (closing, 0.03), (closing + 0.04, 0.171)]
    bodies += [wall(f"wall{n}", way, *stops) for n, way in enumerate([*np.eye(3), *-np.eye(3)])]
    rubber = {"model": "corotated", "density": 1e3, "young": 1e5, "poisson": 0.3}
    return weightless(scene_of(bodies, rubber, 1.4 * closing, 0.02))


def linking_number(a: Floats, b: Floats) -> int:
    """Gauss's integral over two closed polygons, by the midpoint rule."""
    step_a, step_b = np.roll(a, -1, 0) - a, np.roll(b, -1, 0) - b
    apart = (a + step_a / 2)[:, None] - (b + step_b / 2)
    turns = (np.cross(step_a[:, None], step_b) * apart).sum(2) / np.linalg.norm(apart, axis=2) ** 3
    return round(float(turns.sum()) / (4 * math.pi))


def linked_pairs(run: Run, steps: int, frame: int) -> set[tuple[int, int]]:
    """The links that pass through each other, judged by one loop of edges round each."""
    chains = [run.recording.vertices(f"chain{n}", frame).position for n in range(len(CHAINS))]
    corners = np.vstack(chains).reshape(sum(links for _, links in CHAINS), steps, -1, 3)[:, :, 0]
    shares = np.linspace(0, 1, math.ceil(120 / steps), endpoint=False)[:, None]
    sides = np.roll(corners, -1, axis=1) - corners
    loops = (corners[:, :, None] + shares * sides[:, :, None]).reshape(len(corners), -1, 3)
    pairs = itertools.combinations(range(len(loops)), 2)
    return {(a, b) for a, b in pairs if linking_number(loops[a], loops[b]) != 0}


def chains(lab: Lab) -> None:
    """Three closed chains are crushed into a 185th of their box, and stay linked (Figure 3)."""
    section, steps = lab.pick((geometry.disc(4, 0), 14), (geometry.disc(16, 4), 51))
    run = compare(lab, "chains", chains_scene(section, steps))
    before, after = linked_pairs(run, steps, 0), linked_pairs(run, steps, -1)
    lab.say(f"{len(before)} pairs are linked at the start, and {len(before ^ after)} change.")
    if before != after:
        lab.failures.append("the chains are not linked as they were.")
    lab.picture("chains", run, frame=min(20, run.steps), hide=[f"wall{n}" for n in range(6)])


def squishy_scene(points: int, segments: int, closing: float = 0.5) -> Keys:
    """A lid comes down until the space is no more than the balls' own volume, and springs up."""
    ball, r = geometry.squishy_ball(BALL_RADIUS, points, segments), BALL_RADIUS + 0.002
    places = [(x, y, r) for x in (-r, r) for y in (-r, r)] + [(0, 0, (1 + math.sqrt(2)) * r)]
    bodies = [meshed(f"ball{n}", "soft", ball, position=at) for n, at in enumerate(places)]
    top, least = (2 + math.sqrt(2)) * r, len(places) * geometry.volume(ball) / (4 * r) ** 2
    stops = [(0, top), (0.5 * closing, 3 * least), (closing, least), (closing + 0.03, 2 * top)]
    bodies += [
        *side_walls(2 * r),
        wall("floor", (0, 0, -1), (0, 0)),
        wall("lid", (0, 0, 1), *stops),
    ]
    rubber = {"model": "corotated", "density": 100, "young": 1e4, "poisson": 0.4}
    return scene_of(bodies, rubber, 1.4 * closing, 0.01)


def squishy_balls(lab: Lab) -> None:
    """Five hairy balls are pressed flat, and rebound (Figure 1)."""
    run = compare(lab, "squishy_balls", squishy_scene(*lab.pick((100, 3), (6000, 31))))
    lab.picture("squishy_balls", run, frame=min(10, run.steps), hide=[f"side{n}" for n in range(4)])


def trapped_scene(points: int, segments: int, closing: float = 0.4) -> Keys:
    """Twenty planes close in like a sphere, until the balls fill a third of it."""
    ball, r = geometry.squishy_ball(BALL_RADIUS, points, segments), BALL_RADIUS + 0.002
    bodies = [meshed(f"ball{n}", "soft", ball, position=[0, 0, z]) for n, z in enumerate((-r, r))]
    least = (3 * 2 * geometry.volume(ball) / (4 / 3 * math.pi)) ** (1 / 3)
    ways = geometry.spread_directions(20)
    bodies += [wall(f"wall{n}", way, (0, 2 * r), (closing, least)) for n, way in enumerate(ways)]
    return scene_of(bodies, {"density": 1e3, "young": 5e5, "poisson": 0.35}, closing, 0.01)


def trapped_balls(lab: Lab) -> None:
    """Two hairy balls are trapped in a shrinking sphere (Figure 21)."""
    run = compare(lab, "trapped_balls", trapped_scene(*lab.pick((150, 4), (6000, 31))))
    lab.picture("trapped_balls", run, hide=[f"wall{n}" for n in range(20)])
