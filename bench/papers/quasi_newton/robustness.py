"""Hard cases: Figures 2, 3 and 14."""

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection

import stiction
from bench.papers.lab import Lab
from bench.papers.quasi_newton import measures, scenes
from bench.papers.quasi_newton.probing import PRINTED, Floats, follow


def depth_in_torus(points: Floats) -> float:
    off_circle = np.hypot(points[..., 0], points[..., 1]) - scenes.RING_RADIUS
    return float(scenes.TUBE_RADIUS - np.hypot(off_circle, points[..., 2]).min())


def passage(recording: stiction.Recording) -> list[object]:
    points = measures.positions(recording)
    through = points[:, :, 2].max(axis=1) < -scenes.TUBE_RADIUS
    volumes = np.linalg.det(measures.deformations(recording))
    return [
        recording.times[through.argmax()] if through.any() else "never",
        depth_in_torus(points),
        (volumes <= 0).sum(axis=1).max(),
        (volumes[-1] <= 0).sum(),
    ]


def torus(lab: Lab) -> None:
    """Figure 3: a nearly incompressible bunny squeezes through a torus."""
    scene = scenes.bunny(lab.pick(12, 23))
    runs = {"ten_iterations": lab.run("ten_iterations", scene)}
    if not lab.paper_size:
        runs["converged"] = lab.run("converged", scenes.solved_by(scene))
    lab.table(
        ["run", "through at, s", "deepest vertex", "most elements inverted", "at the end"],
        ([name, *passage(run.recording)] for name, run in runs.items()),
    )
    run = runs["ten_iterations"]
    levels = run.recording.trajectories("body").center_of_mass[:, 0, 2]
    lab.picture("torus", run, frame=int(np.abs(levels).argmin()), elevation=12)


def draw(axes: Any, points: Floats, triangles: Any) -> None:
    """A shaded view from the side and a little above, painted from the back."""
    view = np.array([[0.94, 0.34, 0], [-0.09, 0.24, 0.97], [0.33, -0.91, 0.26]])
    corners = ((points - points.mean(axis=0)) @ view.T)[triangles]
    corners = corners[np.argsort(corners[:, :, 2].mean(axis=1))]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    light = np.abs(normals @ [0.3, 0.5, 0.81]) / (np.linalg.norm(normals, axis=1) + 1e-12)
    colours = np.outer(0.35 + 0.65 * light, [0.55, 0.7, 0.95])
    axes.add_collection(PolyCollection(corners[:, :, :2], color=colours, linewidths=0.2))
    axes.set(xlim=(-7, 7), ylim=(-5, 5), aspect="equal")
    axes.set_axis_off()


def recovery(lab: Lab) -> None:
    """Figure 14: a hippo whose vertices start at random returns to its shape."""
    scene = scenes.floating_hippo(lab.pick(12, 17))
    rows = []
    for name, recipe in {"engine": [], "printed": [PRINTED]}.items():
        for seed in range(1, 4):
            found = follow(lab, f"{name}_{seed}", scene, *recipe, seed=seed, every=5)
            states = found["states"]
            inverted = [state["inverted"] for state in states]
            settled = len(inverted) - int(np.argmax(np.array(inverted[::-1]) > 0))
            left = f"{states[-1]['elastic'] / states[0]['elastic']:.1e}"
            rows.append(
                [name, seed, inverted[0], inverted[-1], None if inverted[-1] else settled, left]
            )
            if seed > 1:
                continue
            shown = [step for step, state in enumerate(states) if state["positions"]]
            with lab.plot(name, columns=3) as panels:
                for axes, step in zip(panels, [0, *shown[1:2], shown[-1]]):
                    draw(axes, np.array(states[step]["positions"]), found["triangles"])
                    axes.set_title(f"step {step}")
    lab.table(
        ["solver", "seed", "inverted at first", "at the end", "none from step", "energy left"], rows
    )


def line_search(lab: Lab) -> None:
    """Figure 2: without its line search, the method blows up on the quartic material."""
    rows = []
    for amplitude in (1, 2):
        scene = scenes.squirrel(lab.pick(12, 23), amplitude=amplitude)
        for search in ("yes", "no"):
            for history in (0, 5):
                recipe = f"history={history},search={search}"
                states = follow(lab, f"{amplitude}_{search}_{history}", scene, recipe)["states"]
                most = max(state["elastic"] for state in states) / scenes.UNIT
                rows.append([amplitude, search, history, len(states) - 1, most])
    lab.table(
        ["amplitude", "line search", "history", "steps survived", "most elastic energy"], rows
    )
