"""What materials and the acceleration do to the motion: Figures 1, 4, 5 and 10."""

import numpy as np

from bench.papers.lab import Lab
from bench.papers.quasi_newton import measures, scenes


def anisotropy(lab: Lab) -> None:
    """Figure 4: a cube lands, with and without fibres."""
    rows = []
    for name, fibre in {"isotropic": None, "upright": [0, 0, 1], "slanted": [1, 0, 1]}.items():
        scene = scenes.dropped_cube(lab.pick(6, 10), fibre)
        run = lab.run(name, scene)
        converged = lab.run(f"{name}_converged", scenes.solved_by(scene))
        heights = measures.heights(run.recording)
        lowest = int(heights.argmin())
        points = measures.positions(run.recording)
        top, bottom = (
            points[0, :, 2] == points[0, :, 2].max(),
            points[0, :, 2] == points[0, :, 2].min(),
        )
        lean = points[lowest, top, 0].mean() - points[lowest, bottom, 0].mean()
        rows.append([name, heights.min(), measures.heights(converged.recording).min(), lean])
        lab.picture(name, run, frame=lowest, azimuth=-75, elevation=15)
    lab.table(["fibres", "least height, as a share", "the same, converged", "lean"], rows)


def splines(lab: Lab) -> None:
    """Figure 5: spline A resists compression more, and spline B tension."""
    runs = {name: lab.run(name, scenes.sphere(lab.pick(6, 12), name)) for name in scenes.SPLINES}
    pulls = {name: measures.pulls(run.recording) / scenes.UNIT for name, run in runs.items()}
    lab.table(
        ["material", "largest pull", "largest push"],
        ([name, pull.max(), -pull.min()] for name, pull in pulls.items()),
    )
    with lab.plot("splines", columns=2) as (curves, forces):
        for name, run in runs.items():
            curves.plot(*np.transpose(scenes.SPLINES[name]["curve"]), label=name)
            forces.plot(measures.heights(run.recording)[1:], pulls[name][1:])
        curves.set(xlabel="stretch", ylabel="stress over μ", xlim=(0.3, 1.8), ylim=(-8, 8))
        forces.set(xlabel="the sphere's height over its diameter", ylabel="pull")


def jiggle(lab: Lab) -> None:
    """Figure 1: a quartic material jiggles when shaken gently, yet keeps its shape when not."""
    materials = {
        "soft": scenes.lame("corotated", 20, 0),
        "stiff": scenes.lame("corotated", 2000, 0),
        "quartic": scenes.quartic(2000),
    }
    rows = []
    for name, material in materials.items():
        row: list[object] = [name]
        for motion, distance in {"gentle": 0.1, "hard": 5}.items():
            scene = scenes.jerked_squirrel(lab.pick(10, 23), material, distance)
            recording = lab.run(f"{name}_{motion}", scene).recording
            stretches = np.linalg.svd(measures.deformations(recording)[::3], compute_uv=False)
            strain = np.quantile(np.abs(stretches - 1).max(axis=2), 0.99, axis=1).max()
            row += [measures.sway(recording) / distance, strain]
        rows.append(row)
    lab.say("Sway is in travels of the neck. Strain is the most that 1% of elements exceed.")
    lab.table(["material", "gentle: sway", "strain", "hard: sway", "strain"], rows)


def wrinkles(lab: Lab) -> None:
    """Figure 10: mass-spring cloth with and without L-BFGS."""
    scene = scenes.cloth(lab.pick(40, 80))
    runs = {
        "projective": lab.run(
            "projective", scenes.solved_by(scene, iterations=10, descent="projective")
        ),
        "lbfgs": lab.run("lbfgs", scene),
        "converged": lab.run("converged", scenes.solved_by(scene)),
    }
    exact = measures.positions(runs["converged"].recording)
    rows = []
    for name, run in runs.items():
        folds = [measures.mean_fold(run.recording, frame) for frame in range(len(exact))]
        apart = np.linalg.norm(measures.positions(run.recording) - exact, axis=2).mean()
        rows.append([name, np.mean(folds), apart])
        lab.picture(name, run)
    lab.table(["solver", "mean fold, degrees", "mean distance from the converged cloth"], rows)
