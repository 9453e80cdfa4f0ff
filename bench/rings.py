"""The row of the conjugate residual method: what its full preconditioner saves on 120 rings."""

import math

from bench.meshes import Mesh, box_mesh, scene_with
from bench.report import Detail, Row
from bench.session import Session, execute

RADIUS = 0.1
TUBE = 0.025
SECTORS = 18
SAMPLE_EVERY = 20  # Steps.


def ring_mesh() -> Mesh:
    """A bar of 18 cells bent into a ring: 108 tetrahedra and 144 faces, as the paper's have."""
    bar = box_mesh([SECTORS, 1, 1], [SECTORS, 1, 1])
    vertices = []
    for along, a, b in bar["vertices"][:-4]:
        angle, radius = math.tau * along / SECTORS, RADIUS + TUBE * (a + b)
        vertices.append([radius * math.cos(angle), radius * math.sin(angle), TUBE * (a - b)])
    cells = [[corner % len(vertices) for corner in cell] for cell in bar["cells"]]
    return {"vertices": vertices, "cells": cells}


def measure(session: Session) -> Row:
    scene = scene_with(session, "rings", ring_mesh())
    probe = session.program.parent / "bench/preconditioner_probe"
    iterations, details = {}, []
    for line in execute([probe, scene, SAMPLE_EVERY]).output.splitlines():
        name, *numbers = line.split()
        steps, iterations[name], unconverged, contacts, seconds = map(float, numbers)
        result = (
            f"{iterations[name]:.1f} iterations and {contacts:.0f} contacts a step; "
            f"{unconverged:.0f} of {steps:.0f} steps unconverged"
        )
        details.append(Detail("stiction", f"preconditioner: {name}", seconds, result))
    ours, theirs = iterations["full"], iterations["diagonal"]
    baseline = "our diagonal preconditioner"
    return Row("rings", baseline, ours, theirs, "iterations", theirs / ours, 4, details=details)
