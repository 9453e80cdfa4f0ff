"""Figures 8 to 10: momentum in a collision with friction, sliding, and sticking."""

import itertools
import math

import numpy as np

import stiction
from bench.papers.augmented_lagrangian.forms import Row, base, compare, ground, run_both, say_size
from bench.papers.lab import Lab
from bench.papers.runs import Keys, Run
from stiction.results import Floats

GRAVITY = 9.81
SLOPE = math.radians(30)
FRICTIONS = (0.45, 0.5, 0.55, 0.57, 0.58, 0.6)  # The last two hold: tan 30° is 0.577.


def collision_scene(resolution: int) -> Keys:
    """A ball strikes a cube off its centre, in free space."""
    ball = {"name": "ball", "shape": {"sphere": {"radius": 0.5}}, "velocity": [3, 0, 0]}
    cube = {
        "name": "cube",
        "shape": {"box": {"size": [0.8, 0.8, 0.8]}},
        "position": [1.1, 0.25, 0.1],
        "rotation": {"axis": [0, 0, 1], "degrees": 20},
    }
    bodies = [body | {"type": "soft", "resolution": resolution} for body in (ball, cube)]
    stuff = {"young": 1e6, "poisson": 0.3, "friction": 0.1}
    return base(0.02, 0.8, 1e-3, stuff, bodies) | {"gravity": [0, 0, 0]}


def momenta(run: Run) -> Floats:
    """By frame, body and axis."""
    recording = run.recording
    return recording.trajectories().velocity * recording.bodies(0).mass[:, None]


def momentum_drift(run: Run) -> float:
    """The most that the total strays, as a share of itself."""
    total = momenta(run).sum(axis=1)
    return float(np.linalg.norm(total - total[0], axis=1).max() / np.linalg.norm(total[0]))


def momentum(lab: Lab) -> None:
    """Figure 8: two soft bodies collide with friction, and keep their total momentum."""
    row = Row("6.0 (6)", "33.6 (619)", "35.8 (803)", 1e-3)
    runs = compare(lab, "collision", collision_scene(lab.pick(7, 19)), row)
    run = runs["defaults"]
    say_size(lab, run)
    lab.table(["form", "drift"], [[form, momentum_drift(one)] for form, one in runs.items()])
    with lab.plot("momentum") as axes:
        for index, axis in enumerate("xyz"):
            parts = momenta(run)[:, :, index]
            axes.plot(run.recording.times, parts.sum(axis=1), f"C{index}", label=f"total, {axis}")
            axes.plot(run.recording.times, parts, f"C{index}:")
        axes.set(xlabel="s", ylabel="kg m/s; each body dotted")
    lab.picture("collision", run, frame=min(6, run.steps), colour="stress")


def slope_scene(resolution: int, duration: float = 1) -> Keys:
    normal = np.array([math.sin(SLOPE), 0, math.cos(SLOPE)])
    side, offset = 0.2, 1e-3
    cubes = [
        {
            "name": f"cube {friction}",
            "type": "soft",
            "shape": {"box": {"size": [side] * 3}},
            "resolution": resolution,
            "material": f"cube {friction}",
            "position": normal * (side / 2 + offset) + [0, 1.5 * side * index, 0],
            "rotation": {"axis": [0, 1, 0], "radians": SLOPE},
        }
        for index, friction in enumerate(FRICTIONS)
    ]
    scene = base(0.01, duration, offset, {}, [ground(shape={"plane": {"normal": normal}}), *cubes])
    scene["materials"] |= {f"cube {mu}": {"young": 1e6, "poisson": 0.4} for mu in FRICTIONS}
    pairs = [{"materials": ["stuff", f"cube {mu}"], "friction": mu} for mu in FRICTIONS]
    return scene | {"pairs": pairs}


def exact_acceleration(friction: float) -> float:
    return max(0, GRAVITY * (math.sin(SLOPE) - friction * math.cos(SLOPE)))


def speeds_downhill(run: Run) -> Floats:
    """By frame and cube."""
    paths = run.recording.trajectories([f"cube {friction}" for friction in FRICTIONS])
    return np.asarray(paths.velocity @ [math.cos(SLOPE), 0, -math.sin(SLOPE)])


def accelerations(run: Run) -> Floats:
    """Over the second half of the run."""
    speeds, times = speeds_downhill(run), run.recording.times
    half = len(times) // 2
    return np.asarray((speeds[-1] - speeds[half]) / (times[-1] - times[half]))


def slope(lab: Lab) -> None:
    """Figure 9: cubes on a slope of 30 degrees, with frictions near the least that holds."""
    row = Row("6.0 (6)", "30.4 (47)", "435 (600)", 1e-5)
    runs = compare(lab, "slope", slope_scene(lab.pick(3, 6)), row)
    say_size(lab, runs["defaults"])
    columns = [FRICTIONS, [exact_acceleration(friction) for friction in FRICTIONS]]
    found = [accelerations(run) for run in runs.values()]
    last = [speeds_downhill(run)[-1] for run in runs.values()]
    header = ["friction", "exact m/s²", *runs, *(f"last m/s, {form}" for form in runs)]
    lab.table(header, zip(*columns, *found, *last))
    with lab.plot("slope-speeds", 2) as both:
        for axes, (form, run) in zip(both, runs.items()):
            times = run.recording.times
            axes.plot(times, speeds_downhill(run), label=[f"μ = {mu}" for mu in FRICTIONS])
            axes.plot(times, np.outer(times, columns[1]), "k:")
            axes.set(title=form, xlabel="s", ylabel="m/s; exact ones dotted")
    lab.picture("slope", runs["defaults"])


def arch_stones(count: int) -> list[stiction.Mesh]:
    """Of equal length along a catenary 6 m wide and 6 m high, tapering from 1 m to 0.7 m."""
    across = np.linspace(-3, 3, 2001)
    heights = 6 * (math.cosh(2.1) - np.cosh(0.7 * across)) / (math.cosh(2.1) - 1)
    line = np.c_[across, heights]
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))]
    tangents = np.gradient(line, along, axis=0)
    gap = 1e-4  # m, between stones.

    def joint(place: float, shift: float) -> list[list[float]]:
        x, z, dx, dz = (float(np.interp(place, along, column)) for column in (*line.T, *tangents.T))
        half = 0.5 - 0.15 * z / 6
        x, z = x + shift * dx, z + shift * dz
        square = ((1, -1), (1, 1), (-1, 1), (-1, -1))
        return [[x + dz * half * inward, half * y, z - dx * half * inward] for inward, y in square]

    places = np.linspace(0, along[-1], count + 1)
    return [
        stiction.Mesh(joint(low, gap / 2) + joint(high, -gap / 2), hexahedron=[range(8)])
        for low, high in itertools.pairwise(places)
    ]


def arch_scene(friction: float, duration: float, count: int = 25) -> Keys:
    stones: list[Keys] = [
        {
            "name": f"stone {index}",
            "type": "fixed" if index in (0, count - 1) else "soft",
            "shape": {"mesh": {"file": mesh, "scale": 1}},
        }
        for index, mesh in enumerate(arch_stones(count))
    ]
    stuff = {"young": 1e8, "poisson": 0.3, "friction": friction}
    return base(0.002, duration, 1e-6, stuff, [ground(position=[0, 0, -0.2]), *stones])


def largest_shifts(run: Run) -> Floats:
    """By frame: how far the stone that has moved most is from its start."""
    places = run.recording.trajectories().center_of_mass
    return np.asarray(np.linalg.norm(places - places[0], axis=2).max(axis=1))


def arch(lab: Lab) -> None:
    """Figure 10: an arch of 25 stiff stones stands with friction, and falls without."""
    duration = lab.pick(1.0, 3.0)
    row = Row("28.4 (102)", "303 (600)", "155 (246)", 1e-6)
    rough = compare(lab, "arch", arch_scene(0.5, duration), row)
    smooth = run_both(lab, "frictionless", arch_scene(0, duration + 0.8))
    say_size(lab, rough["defaults"])
    lab.table(
        ["a stone's largest shift, m", "friction 0.5, halfway", "at the end", "no friction"],
        [
            [form, *largest_shifts(run)[[run.steps // 2, -1]], largest_shifts(smooth[form])[-1]]
            for form, run in rough.items()
        ],
    )
    lab.picture("arch", rough["defaults"], azimuth=-75, elevation=10)
    lab.picture("frictionless", smooth["defaults"], azimuth=-75, elevation=10)
