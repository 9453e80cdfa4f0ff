"""Figure 24: the condition of the Newton matrix as a ball is crushed, beside a barrier's.

No barrier method is run. Its matrix is built at our state, with each contact at the distance where
the barrier of Li and others would carry our force.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from bench.papers.augmented_lagrangian.forms import (
    Row,
    base,
    compare,
    ground,
    say_size,
    with_papers_keys,
)
from bench.papers.augmented_lagrangian.probing import PUBLISHED, follow
from bench.papers.lab import Lab
from bench.papers.runs import Keys
from stiction.results import Floats

RADIUS, DENSITY, OFFSET, STEP = 0.5, 100.0, 1e-3, 0.01
SPEED = 0.9  # m/s, of the plate.


def press_scene(resolution: int, duration: float = 1) -> Keys:
    ball = {
        "name": "ball",
        "type": "soft",
        "shape": {"sphere": {"radius": RADIUS}},
        "resolution": resolution,
        "position": [0, 0, RADIUS + 0.02],
    }
    plate = {
        "name": "plate",
        "type": "kinematic",
        "shape": {"plane": {"normal": [0, 0, -1]}},
        "position": [0, 0, 2 * RADIUS + 0.04],
        "velocity": [0, 0, -SPEED],
    }
    stuff = {"density": DENSITY, "young": 1e5, "model": "neo_hookean", "friction": 0}
    return base(STEP, duration, OFFSET, stuff, [ground(), plate, ball])


def matrix_of(entries: list[list[float]]) -> Any:
    rows, columns, values = entries
    return sparse.csc_matrix((values, (rows, columns)))


def condition(matrix: Any) -> float:
    start = np.cos(np.arange(matrix.shape[0]))
    options = {"k": 1, "v0": start, "tol": 1e-3, "return_eigenvectors": False}
    return float(eigsh(matrix, **options)[0] / eigsh(matrix, sigma=0, **options)[0])


def barrier_derivatives(distance: Floats) -> tuple[Floats, Floats]:
    """The first two, by the distance, of -(s - ŝ)² ln(s / ŝ), where s is its square."""
    s, below = distance**2, distance**2 - OFFSET**2
    log = np.log(s / OFFSET**2)
    first = -2 * below * log - below**2 / s
    second = -2 * log - 4 * below / s + below**2 / s**2
    return 2 * distance * first, 2 * first + 4 * s * second


def least_barrier_weight(vertices: int) -> float:
    """IPC's lower bound on kappa, over the step squared. Its upper bound is 100 times that."""
    mass = DENSITY * 4 / 3 * np.pi * RADIUS**3 / vertices
    near = np.array(1e-8 * 2 * RADIUS * np.sqrt(3))
    # So near, the second derivative by the distance is half of 4 s times that by s.
    return float(1e11 * mass / (2 * barrier_derivatives(near)[1]) / STEP**2)


def with_barriers(elasticity: Any, pushes: list[Keys], weight: float) -> Any:
    distances = OFFSET * np.geomspace(1 - 1e-6, 1e-9, 4000)
    slopes, curvatures = barrier_derivatives(distances)
    forces = [push["force"] for push in pushes]
    stiffnesses = weight * np.interp(forces, -weight * slopes, curvatures)
    gradients = sparse.lil_matrix((len(pushes), elasticity.shape[0]))
    for row, push in enumerate(pushes):
        for vertex, share in zip(push["vertices"], push["weights"]):
            gradients[row, 3 * vertex : 3 * vertex + 3] = share * np.array(push["normal"])
    return (elasticity + gradients.T @ sparse.diags(stiffnesses) @ gradients).tocsc()


def conditioning(lab: Lab) -> None:
    """Figure 24: the Newton matrix of a crushed ball is far better conditioned than a barrier's."""
    scene, every = press_scene(lab.pick(5, 8)), {"matrix_every": 10}
    runs = compare(lab, "press", scene, Row("2.1 (8)", "63.1 (202)", "282 (676)"))
    say_size(lab, runs["defaults"])
    lab.picture("press", runs["defaults"], frame=min(60, runs["defaults"].steps), colour="stress")
    (published,) = follow(lab, "published", with_papers_keys(scene), [PUBLISHED | every])
    (ours,) = follow(lab, "defaults", scene, [every])
    rows = []
    for index, (theirs, own) in enumerate(zip(published.steps, ours.steps), 1):
        if "matrix" not in theirs:
            continue
        elasticity = matrix_of(theirs["elasticity"])
        weight = least_barrier_weight(elasticity.shape[0] // 3)
        matrices = [elasticity, matrix_of(theirs["matrix"]), matrix_of(own["matrix"])]
        matrices += [with_barriers(elasticity, theirs["pushes"], weight * by) for by in (1, 100)]
        gap = 2 * RADIUS + 0.04 - SPEED * STEP * index
        rows.append([gap / (2 * RADIUS), *map(condition, matrices)])
    names = ["elasticity alone", "as published", "defaults", "barrier, least κ", "barrier, most κ"]
    lab.table(["gap over diameter", *names], rows)
    if rows:
        with lab.plot("conditioning") as axes:
            axes.semilogy(np.array(rows)[:, 0], np.array(rows)[:, 1:], label=names)
            axes.set(xlabel="the gap over the diameter", ylabel="condition number")
            axes.invert_xaxis()
