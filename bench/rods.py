"""The rows of the four twisted rods of Zheng, Luo and Li, against the figures in their Table 2."""

import itertools
import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench import gpu
from bench.meshes import Mesh, scene_with, upright
from bench.report import Detail, Row
from bench.session import Session, execute

PAPER = "Zheng, Luo and Li's Table 2"
PAPER_ITERATIONS = 13.4
PAPER_SECONDS = 0.18  # A step, on an RTX 4090.
RADIUS = 0.02
AXES = list(itertools.product((-0.1, 0.1), repeat=2))
LAYERS = 127


def cross_section() -> tuple[list[tuple[float, float]], list[list[int]]]:
    """Sixteen points on the rim and four inside, and their triangles."""
    points = [
        (radius * math.cos(math.tau * n / count), radius * math.sin(math.tau * n / count))
        for radius, count in ((RADIUS, 16), (0.45 * RADIUS, 4))
        for n in range(count)
    ]
    triangles = [[n, (n + 1) % 16, 16 + (n + 2) // 4 % 4] for n in range(16)]
    triangles += [[4 * n + 2, 16 + n, 16 + (n + 1) % 4] for n in range(4)]
    return points, [*triangles, [16, 17, 18], [16, 18, 19]]


def rods_mesh() -> Mesh:
    """Rods of 1 m along x: 10,240 vertices and 33,528 tetrahedra."""
    points, triangles = cross_section()
    places = itertools.product(AXES, range(LAYERS + 1), points)
    vertices = np.array([(n / LAYERS - 0.5, y + dy, z + dz) for (y, z), n, (dy, dz) in places])
    cells = []
    for rod, layer, triangle in itertools.product(range(len(AXES)), range(LAYERS), triangles):
        # Sorted corners make neighbouring prisms agree. Every other layer is a mirror image.
        near = np.sort(triangle) + (rod * (LAYERS + 1) + layer) * len(points)
        ends = (near, near + len(points))
        corners = np.concatenate(ends[::-1] if layer % 2 else ends)
        cells += [upright(vertices, corners[first : first + 4]) for first in range(3)]
    return {"vertices": vertices.tolist(), "cells": cells}


def write_scene(session: Session) -> Path:
    return scene_with(session, "rods", rods_mesh())


@dataclass(frozen=True)
class Twist:
    steps: int
    seconds: float
    iterations: int
    unconverged: int

    @staticmethod
    def of(session: Session, name: str, *flags: object) -> "Twist":
        """Fails if any surfaces cross."""
        recording = session.folder / f"{name}.stiction"
        command = [session.program, "run", write_scene(session), "-o", recording, "--summary", "-"]
        summary = json.loads(execute([*command, *flags]).output)
        execute([session.program, "verify", recording])
        seconds = summary["seconds"]["total"] - summary["seconds"]["output"]
        return Twist(summary["steps"], seconds, summary["iterations"], summary["unconverged_steps"])

    def row(self, name: str, ours: float, theirs: float, unit: str, target: float) -> Row:
        result = (
            f"{self.iterations / self.steps:.3g} Newton iterations and"
            f" {self.seconds / self.steps:.3g} s a step, {self.unconverged} of {self.steps} steps"
            " unconverged, nothing crosses"
        )

        return Row(
            name,
            baseline=PAPER,
            ours=ours / self.steps,
            theirs=theirs,
            unit=unit,
            ratio=theirs * self.steps / ours,
            target=target,
            details=[Detail("stiction", "stop=paper min_iterations=2", self.seconds, result)],
        )


def on_cpu(session: Session) -> Row:
    """On every core, since the count of iterations is the same on any number."""
    twist = Twist.of(session, "rods")
    return twist.row("rods", twist.iterations, PAPER_ITERATIONS, "iterations a step", 1.3)


def on_gpu(session: Session) -> Row:
    gpu.require_gpu(session)
    twist = Twist.of(session, "cuda_rods", *gpu.FLAGS)
    return twist.row("cuda_rods", twist.seconds, PAPER_SECONDS, "s a step", 2)
