"""Checks a gripper's slip, a soft ball's contact and nearly incompressible solids against theory.

Run it as `PYTHONPATH=build/release/python python -m bench.checks.gripper`.
"""

import itertools
import math
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

import stiction
from bench.checks.arch import Figure
from stiction import grip

G = 9.81
GRIP, FRICTION = 130, 0.3  # N on each pad of the example, and their coefficient.
# m, for 1 x 0.1 x 0.1 m at a Poisson's ratio of 0.3, by Young's modulus. From CalculiX 2.20, with
# quadratic elements, extrapolated.
CANTILEVER_SAG = {1e7: 0.14499, 1e8: 0.014735}
Keys = dict[str, Any]


def grid_mesh(size: tuple[float, ...], cells: tuple[int, ...], five: bool) -> stiction.Mesh:
    """A box from the origin. Each cell is five tetrahedra, or six round one and the same diagonal.

    The second kind locks as badly as an irregular mesh does.
    """
    shape = [count + 1 for count in cells]
    points = np.indices(shape).reshape(3, -1).T * np.divide(size, cells)
    origins = np.indices(cells).reshape(3, -1).T[:, None, None]
    steps = np.eye(3, dtype=int)
    if five:
        middle = np.array([[0, 0, 0], *(1 - steps)])
        local = np.array([middle, *([tip, *(tip ^ steps)] for tip in 1 - middle)])
        corners = origins + (local ^ origins % 2)
    else:
        paths = [np.cumsum([[0, 0, 0], *order], axis=0) for order in itertools.permutations(steps)]
        corners = origins + np.array(paths)
    numbers = np.ravel_multi_index(tuple(corners.reshape(-1, 3).T), shape)
    return stiction.Mesh(points, tetra=numbers.reshape(-1, 4))


def settled(scene: Keys, method: str, steps: int) -> stiction.Simulation:
    """Implicit steps far longer than a body's period end at rest."""
    scene = {"duration": 10, "solver": {"method": method, "tolerance": 1e-5}} | scene
    simulation = stiction.Simulation(scene, threads=1)
    if not simulation.step(steps).converged:
        raise RuntimeError(f"a step of {method} did not converge")
    return simulation


def cantilever_sag(
    mesh: stiction.Mesh, young: float, poisson: float, method: str = "auto"
) -> float:
    beam = {
        "name": "beam",
        "type": "soft",
        "shape": {"mesh": {"file": mesh}},
        "material": "stuff",
        "pins": [{"min": [-1, -1, -1], "max": [0, 1, 1]}],
    }
    materials = {"stuff": {"young": young, "poisson": poisson}}
    scene = {"time_step": 1, "materials": materials, "bodies": [beam]}
    position = settled(scene, method, 4).vertices("beam").position
    tip = np.isclose(mesh.vertices[:, 0], 1)
    return float((mesh.vertices[tip, 2] - position[tip, 2]).mean())


def beam_sag(young: float) -> float:
    """Euler and Bernoulli's, for the same cantilever. It does not depend on Poisson's ratio."""
    return 1.5 * 1000 * G / (young * 0.1**2)


def layer_stiffness(poisson: float, cells: tuple[int, int, int], method: str = "auto") -> float:
    """Of a square layer, ten times as wide as it is thick and bonded on both faces, over theory's.

    In a thin layer the bulge is a parabola, and at a strain e the pressure p obeys
    p / bulk - thickness^2 / (12 shear) * laplacian(p) = e, with p = 0 at the rim. The series solves
    that, and Young's modulus is added for the squeeze itself.
    """
    young, side, thickness, squeeze = 1e6, 0.02, 0.002, 1e-6
    top = {"min": [-1, -1, thickness], "max": [1, 1, 1]}
    layer = {
        "name": "layer",
        "type": "soft",
        "shape": {"mesh": {"file": grid_mesh((side, side, thickness), cells, five=False)}},
        "material": "rubber",
        "pins": [
            top | {"velocity": [0, 0, -squeeze]},
            {"min": [-1, -1, -1], "max": [1, 1, 0], "body": "base"},
        ],
    }
    base = {"name": "base", "type": "fixed", "shape": {"plane": {}}}
    materials = {"rubber": {"young": young, "poisson": poisson}}
    scene = {"time_step": 1, "gravity": [0, 0, 0], "materials": materials, "bodies": [layer, base]}
    force = -settled(scene, method, 1).body("base").contact_force[2]
    shear, bulk = young / (2 + 2 * poisson), young / (3 - 6 * poisson)
    odd = np.arange(1, 200, 2) * math.pi
    waves = (odd[:, None] ** 2 + odd**2) * (thickness / side) ** 2
    confined = (64 / (odd[:, None] * odd) ** 2 / (waves / (12 * shear) + 1 / bulk)).sum()
    return float(force / side**2 / (squeeze / thickness) / (young + confined))


def graded_ball(resolution: int, crowding: float) -> stiction.Mesh:
    """The mesher's ball of radius 1, with its elements drawn toward its lowest point.

    A Moebius map keeps the sphere and the elements' shapes, and shrinks those at that point by
    (1 - crowding) / (1 + crowding).
    """
    ball = {"type": "soft", "shape": {"sphere": {"radius": 1}}, "resolution": resolution}
    materials = {"stuff": {"young": 1e6}}
    scene = {"duration": 1, "materials": materials, "bodies": [ball | {"material": "stuff"}]}
    mesh = stiction.Simulation(scene, threads=1).vertices("body0")
    points, surface = mesh.position, np.unique(mesh.triangles)
    points[surface] /= np.linalg.norm(points[surface], axis=1, keepdims=True)
    pole = np.array([0, 0, -crowding])
    squares = (points**2).sum(axis=1, keepdims=True)
    along = 2 * points @ pole[:, None]
    moved = (1 + along + squares) * pole + (1 - crowding**2) * points
    return stiction.Mesh(moved / (1 + along + crowding**2 * squares), tetra=mesh.tetrahedra)


def hertz_ratios(shape: Keys, spread: float, poisson: float) -> dict[str, float]:
    """A ball of 20 mm radius on a smooth plane, over Hertz's values.

    Its load makes a circle of contact whose radius is `spread` times its own.
    """
    young, radius = 1e6, 0.02
    circle = spread * radius
    load = 4 / 3 * young / (1 - poisson**2) * circle**3 / radius
    ball = {"name": "ball", "type": "soft", "material": "rubber", "force": [0, 0, -load]}
    plane = {"type": "fixed", "shape": {"plane": {}}, "position": [0, 0, -radius]}
    # The room between surfaces would count against the approach.
    solver = {"tolerance": 1e-3, "offset": 1e-3 * circle**2 / radius}
    scene = {
        "duration": 1,
        "time_step": 0.03,
        "gravity": [0, 0, 0],
        "solver": solver,
        "materials": {"rubber": {"young": young, "poisson": poisson, "friction": 0}},
        "bodies": [plane, ball | shape],
    }
    simulation = stiction.Simulation(scene, threads=1)
    start = simulation.body("ball").center_of_mass[2]
    if not simulation.step(4).converged:
        raise RuntimeError("a step did not converge")
    found = grip.pad(simulation, "ball")
    assert found.map is not None and found.area is not None
    return {
        "radius of contact": math.sqrt(found.area / math.pi) / circle,
        "peak pressure": found.map.pressure.max() / (1.5 * load / (math.pi * circle**2)),
        "approach": (start - simulation.body("ball").center_of_mass[2]) / (circle**2 / radius),
    }


def rigid_pads() -> Keys:
    """Overrides that make the example's pads hard, and weld them to its fingers."""
    overrides: Keys = {"materials.rubber": {"friction": FRICTION}, "joints": []}
    for side in ("left", "right"):
        changes = {"type": "rigid", "pins": None, "resolution": None}
        overrides |= {f"bodies.{side}_pad.{key}": value for key, value in changes.items()}
        overrides["joints"].append({"type": "weld", "bodies": [f"{side}_pad", f"hand/{side}"]})
    return overrides


def holding(overrides: Keys) -> stiction.Simulation:
    """The example, with the cup off the table."""
    simulation = stiction.Simulation(stiction.example("gripper"), overrides=overrides, threads=1)
    simulation.step(30)
    return simulation


def pull(simulation: stiction.Simulation, load: float, steps: int = 1) -> float:
    """Returns how fast the cup sinks through the fingers. The load includes its weight."""
    simulation.set_load("cup", force=[0, 0, simulation.body("cup").mass * G - load])
    simulation.step(steps)
    return float(simulation.body("hand/left").velocity[2] - simulation.body("cup").velocity[2])


def slip_load(overrides: Keys) -> float:
    """N: the rising load at which the cup passes 10 mm/s. It gains that in a step from 0.11 N."""
    simulation = holding(overrides)
    for load in np.linspace(0, 70, 8):
        pull(simulation, load, 2)
    loads = np.arange(70, 90, 0.1)
    return next((float(load) for load in loads if pull(simulation, load) > 0.01), math.nan)


def slip_figures() -> Iterator[Figure]:
    limit = 2 * FRICTION * GRIP
    yield "load at slip, rigid pads, N", slip_load(rigid_pads()), limit, limit / 50
    yield "load at slip, soft pads, N", slip_load({}), limit, limit / 50


def hertz_figures() -> Iterator[Figure]:
    graded = {"shape": {"mesh": {"file": graded_ball(14, 0.8), "scale": 0.02}}}
    for poisson in (0.3, 0.49):
        for what, ratio in hertz_ratios(graded, 0.06, poisson).items():
            yield f"{what} over Hertz's, poisson {poisson}", ratio, 1, 0.1
    # Even elements resolve only a circle that is too wide for Hertz's half-space.
    plain = {"shape": {"sphere": {"radius": 0.02}}, "resolution": 16}
    ratios = hertz_ratios(plain, 0.2, 0.49)
    yield "radius of contact over Hertz's, even elements", ratios.pop("radius of contact"), 1, 0.1
    for what, ratio in ratios.items():
        print(f"     {what} over Hertz's, even elements: {ratio:.4g} (no target)")


def stiffness_figures() -> Iterator[Figure]:
    for cells, stiffer in (((40, 4, 4), 0.11), ((80, 8, 8), 0.03)):
        mesh = grid_mesh((1, 0.1, 0.1), cells, five=True)
        for young, sag in CANTILEVER_SAG.items():
            ratio = cantilever_sag(mesh, young, 0.3) / sag
            yield f"sag over CalculiX's, {cells} cells, young {young:g}", ratio, 1 - stiffer, 0.01
    mesh = grid_mesh((1, 0.1, 0.1), (80, 8, 8), five=False)
    for poisson in (0.3, 0.49):
        ratio = cantilever_sag(mesh, 1e8, poisson) / beam_sag(1e8)
        yield f"sag over beam theory's, poisson {poisson}", ratio, 1, 0.1
    yield "bonded layer over theory, poisson 0.49", layer_stiffness(0.49, (30, 30, 4)), 1, 0.1


def main() -> int:
    failed = False
    figures = itertools.chain(slip_figures(), hertz_figures(), stiffness_figures())
    for what, value, target, leeway in figures:
        good = abs(value - target) <= leeway
        verdict = "ok  " if good else "FAIL"
        print(f"{verdict} {what}: {value:.4g} (target {target:.4g} ± {leeway:.2g})", flush=True)
        failed = failed or not good
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
