"""Judges final poses, for every engine alike. Nothing here uses an engine's own geometry."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from bench.world import Array, Obstacle, World, rotations

Indices = npt.NDArray[np.intp]


@dataclass(frozen=True)
class Condition:
    name: str
    measure: Callable[[World, Array], float]
    limit: float  # m

    def error(self, world: World, poses: Array) -> float:
        complete = poses.shape == world.poses.shape
        complete &= world.sink is not None or bool(np.isfinite(poses).all())
        return self.measure(world, poses) if complete else math.inf

    def describe(self, error: float) -> str:
        verdict = "" if error <= self.limit else f", over {self.limit * 1e3:.3g} mm"
        return f"{self.name} {error * 1e3:.3g} mm{verdict}"


def close_pairs(centres: Array, distance: float) -> tuple[Indices, Indices]:
    """Every pair of points at most `distance` apart, by a sweep along the longest axis."""
    axis = np.ptp(centres, axis=0).argmax()
    order = np.argsort(centres[:, axis])
    points = centres[order]
    firsts, seconds = [order[:0]], [order[:0]]
    for shift in range(1, len(points)):
        offsets = points[shift:] - points[:-shift]
        if offsets[:, axis].min() > distance:
            break
        near = np.flatnonzero(np.einsum("ij,ij->i", offsets, offsets) <= distance**2)
        firsts.append(order[near])
        seconds.append(order[near + shift])
    return np.concatenate(firsts), np.concatenate(seconds)


def box_overlaps(offsets: Array, a: Array, b: Array) -> Array:
    """The least move that parts each pair of boxes, given by their half edges as rows.

    It lies along a face normal or across two edges: fifteen directions in all.
    """
    edges = np.concatenate([a, b], axis=1)
    directions = edges / np.linalg.norm(edges, axis=2, keepdims=True)
    crossed = np.cross(directions[:, :3, None], directions[:, None, 3:]).reshape(-1, 9, 3)
    axes = np.concatenate([directions, crossed], axis=1)
    spans = np.abs(np.einsum("nad,ned->nae", axes, edges)).sum(axis=2)
    depths = spans - np.abs(np.einsum("nad,nd->na", axes, offsets))
    lengths = np.linalg.norm(axes, axis=2)
    usable = lengths > 1e-9  # Parallel edges give no direction.
    return np.asarray(np.where(usable, depths / np.where(usable, lengths, 1), np.inf).min(axis=1))


def half_spaces(obstacle: Obstacle) -> tuple[Array, Array]:
    """Normals and offsets. The room inside a pen or a bowl is convex, so its faces bound it, and
    a body that has passed through a wall counts as deep in it."""
    axes, origin = rotations(obstacle.pose[None])[0], obstacle.pose[:3]
    if obstacle.shape.kind == "plane":
        return axes[2:], axes[2:] @ origin
    a, b, c = (obstacle.shape.points @ axes + origin).reshape(-1, 3, 3).transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return normals, (normals * a).sum(axis=1)


def deepest_overlap(world: World, poses: Array) -> float:
    """Between two bodies, or between a body and an obstacle."""
    centres, reach = poses[:, :3], world.shape.reach()
    first, second = close_pairs(centres, 2 * reach)
    offsets = centres[first] - centres[second]
    normals, levels = map(np.concatenate, zip(*map(half_spaces, world.obstacles)))
    heights = centres @ normals.T - levels
    if world.shape.kind == "sphere":
        depths = [2 * reach - np.linalg.norm(offsets, axis=1), reach - heights]
    else:
        pieces = [rotations(poses) * half[:, None] for half in world.shape.points]
        depths = [np.abs(piece @ normals.T).sum(axis=1) - heights for piece in pieces]
        for a, b in itertools.product(pieces, repeat=2):
            depths.append(box_overlaps(offsets, a[first], b[second]))
    return max(float(depth.max(initial=0)) for depth in depths)


def outlet_height(world: World) -> float:
    meshes = (o for o in world.obstacles if o.shape.kind == "triangles")
    return min(float(o.shape.points[:, 2].min() + o.pose[2]) for o in meshes)


def hopper_overlap(world: World, poses: Array) -> float:
    """Among the spheres that are left. One that is level with the outlet has passed the walls."""
    poses = poses[np.isfinite(poses).all(axis=1)]
    reach = world.shape.reach()
    inside = poses[:, 2] > outlet_height(world) + reach
    if not inside.any():
        return math.inf
    first, second = close_pairs(poses[:, :3], 2 * reach)
    depths = 2 * reach - np.linalg.norm(poses[first, :3] - poses[second, :3], axis=1)
    return max(float(depths.max(initial=0)), deepest_overlap(world, poses[inside]))


def discharge_rate(world: World, poses: Array) -> float:
    """kg/s through the outlet, over the whole run."""
    left = poses[:, 2] >= outlet_height(world)
    return float(world.masses[~left].sum()) / (world.steps * world.time_step)


def largest_move(world: World, poses: Array) -> float:
    return float(np.linalg.norm(poses[:, :3] - world.poses[:, :3], axis=1).max())


def top_move(world: World, poses: Array) -> float:
    top = world.poses[:, 2].argmax()
    return math.dist(poses[top, :3], world.poses[top, :3])
