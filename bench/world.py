"""A benchmark scene as plain arrays: what the peers are given, and what the conditions judge."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import numpy.typing as npt
import yaml

Array = npt.NDArray[np.float64]

# Anything else in a scene would reach us and not the peers.
SCENE_KEYS = {"version", "time_step", "duration", "materials", "bodies", "sinks"}
MATERIAL_KEYS = {"density", "friction"}
BODY_KEYS = {"name", "type", "shape", "material", "position", "copies", "mass"}
GRAVITY = 9.81


@dataclass(frozen=True, eq=False)
class Shape:
    """`points` holds one row for a sphere (its radius, three times), the half sizes of one or more
    boxes about the origin, or the corners of triangles. A plane has none, and faces along z."""

    kind: Literal["plane", "sphere", "boxes", "triangles"]
    points: Array

    def reach(self) -> float:
        """The radius of a sphere about the origin that holds the shape."""
        lengths = self.points if self.kind == "sphere" else np.linalg.norm(self.points, axis=1)
        return float(lengths.max())

    def moments(self) -> tuple[float, Array]:
        """The volume, and the principal moments of inertia at unit density."""
        if self.kind == "sphere":
            volume = 4 / 3 * math.pi * self.reach() ** 3
            return volume, np.full(3, 0.4 * volume * self.reach() ** 2)
        # Bars that cross share one core, which is to be counted once.
        halves = np.vstack([self.points, self.points.min(axis=0)])
        volumes = 8 * halves.prod(axis=1) * np.r_[np.ones(len(self.points)), 1 - len(self.points)]
        second = volumes @ halves**2 / 3
        return float(volumes.sum()), second.sum() - second


@dataclass(frozen=True)
class Obstacle:
    shape: Shape
    pose: Array


@dataclass(frozen=True)
class World:
    """Moving bodies of one shape that start at rest. A pose is x, y, z, qw, qx, qy, qz."""

    time_step: float
    steps: int
    friction: float
    obstacles: list[Obstacle]
    shape: Shape
    masses: Array
    poses: Array
    sink: float | None = None  # The height below which bodies are taken away. Their poses are NaN.

    def keeping(self, chosen: npt.NDArray[np.bool_]) -> "World":
        return replace(self, masses=self.masses[chosen], poses=self.poses[chosen])

    def text(self, scale: float) -> str:
        """What bench/peers/world.hpp reads, with `scale` units of length to the metre."""
        volume, moments = self.shape.moments()
        gravity = GRAVITY * scale
        lines = [numbers(self.time_step, self.steps, gravity, self.friction, len(self.obstacles))]
        for obstacle in self.obstacles:
            lines += [shape_text(obstacle.shape, scale), numbers(*scaled(obstacle.pose, scale))]
        lines += [shape_text(self.shape, scale), numbers(len(self.poses))]
        for mass, pose in zip(self.masses, scaled(self.poses, scale)):
            lines.append(numbers(mass, *(moments * scale**2 * mass / volume), *pose))
        return "\n".join(lines) + "\n"


def scaled(poses: Array, scale: float) -> Array:
    return np.asarray(poses * ([scale] * 3 + [1] * 4))


def numbers(*values: float) -> str:
    return " ".join(f"{value:.17g}" for value in values)


def shape_text(shape: Shape, scale: float) -> str:
    return f"{shape.kind} {numbers(len(shape.points), *shape.points.ravel() * scale)}"


def rotations(poses: Array) -> Array:
    """For each pose, the body's three axes as rows."""
    quaternions = poses[:, 3:] / np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
    w, v = quaternions[:, None, :1], quaternions[:, None, 1:]
    twice = 2 * np.cross(v, np.eye(3))
    return np.asarray(np.eye(3) + w * twice + np.cross(v, twice))


def triangle_corners(file: Path) -> Array:
    records = [line.split() for line in file.read_text().splitlines()]
    vertices = np.array([record[1:] for record in records if record[:1] == ["v"]], dtype=float)
    faces = [[int(word) - 1 for word in record[1:]] for record in records if record[:1] == ["f"]]
    fans = [(face[0], *face[i : i + 2]) for face in faces for i in range(1, len(face) - 1)]
    return np.asarray(vertices[np.ravel(fans)])


def moving_shape(description: Mapping[str, Any], folder: Path) -> Shape:
    ((kind, keys),) = description.items()
    if kind == "sphere":
        return Shape("sphere", np.full((1, 3), keys["radius"]))
    if kind == "box":
        return Shape("boxes", np.array([keys["size"]]) / 2)
    # The only moving mesh is the jack, whose fewest convex pieces are its three bars.
    extents = np.abs(triangle_corners(folder / keys["file"]))
    return Shape("boxes", np.where(np.eye(3), extents.max(), extents.min()))


def obstacle(body: Mapping[str, Any], folder: Path) -> Obstacle:
    ((kind, keys),) = body["shape"].items()
    position = body.get("position", [0, 0, 0])
    if kind == "mesh":
        corners = triangle_corners(folder / keys["file"])
        return Obstacle(Shape("triangles", corners), np.r_[position, 1.0, 0, 0, 0])
    x, y, z = keys["normal"] / np.linalg.norm(keys["normal"])
    turn = np.array([1 + z, -y, x, 0])
    return Obstacle(Shape("plane", np.empty((0, 3))), np.r_[position, turn / np.linalg.norm(turn)])


def moving_names(scene: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for body in scene["bodies"]:
        if "copies" in body:
            count = math.prod(body["copies"]["lattice"])
            yield from ((f"{body['name']}[{index}]", body) for index in range(count))
        elif body.get("type") != "fixed":
            yield body["name"], body


def in_order(file: Path, poses: Mapping[str, Array]) -> Array:
    """The poses of a scene's moving bodies, in the order of its World."""
    names = moving_names(yaml.safe_load(file.read_text()))
    return np.array([poses.get(name, np.full(7, np.nan)) for name, _ in names])


def load(file: Path, start: Array) -> World:
    """`start` comes from stiction itself, so that every engine begins with the same bits."""
    scene = yaml.safe_load(file.read_text())
    (material,) = scene["materials"].values()
    moving = [body for _, body in moving_names(scene)]
    unknown = (scene.keys() - SCENE_KEYS) | (material.keys() - MATERIAL_KEYS)
    unknown |= {key for body in scene["bodies"] for key in body} - BODY_KEYS
    if unknown:
        raise ValueError(f"{file}: the peers' drivers cannot follow {', '.join(sorted(unknown))}")
    if any(body["shape"] != moving[0]["shape"] for body in moving):
        raise ValueError(f"{file}: the peers' drivers take one shape for all moving bodies")

    shape = moving_shape(moving[0]["shape"], file.parent)
    mass = material["density"] * shape.moments()[0]
    return World(
        time_step=scene["time_step"],
        steps=round(scene["duration"] / scene["time_step"]),
        friction=material["friction"],
        obstacles=[obstacle(b, file.parent) for b in scene["bodies"] if b.get("type") == "fixed"],
        shape=shape,
        masses=np.array([body.get("mass", mass) for body in moving], dtype=float),
        poses=start,
        sink=max((sink["max"][2] for sink in scene.get("sinks", [])), default=None),
    )
