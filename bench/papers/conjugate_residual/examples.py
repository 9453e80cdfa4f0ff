"""The scenes of Figures 1, 2, 7 and 8, each with a measure of whether it behaves."""

import numpy as np

from bench.papers.conjugate_residual import scenes
from bench.papers.lab import Lab
from bench.papers.runs import Run


def describe_solids(lab: Lab, run: Run) -> None:
    solids = [body for body in run.summary["bodies"].values() if "inverted" in body]
    names = [name for name, body in run.summary["bodies"].items() if "inverted" in body]
    elements = sum(len(run.recording.vertices(name, 0).tetrahedra) for name in names)
    row = [len(solids), elements, sum(body["inverted"] for body in solids)]
    row += [run.summary["max_contacts"], run.summary["max_residual"]]
    lab.table(("solids", "tetrahedra", "inverted", "most contacts", "worst residual"), [row])


def wedge(lab: Lab) -> None:
    """Figure 2a: rings are dragged into a wedge whose sides move."""
    lattice, duration = lab.pick(([3, 1, 4], 1.2), ([5, 3, 8], 2.0))
    run = lab.run("wedge", scenes.wedge(lattice, duration), verify=not lab.paper_size)
    describe_solids(lab, run)
    lab.picture("scene", run, azimuth=-80, hide=["south", "north"], zoom=1.3)


def orbit_rates(run: Run) -> tuple[float, float]:
    """rad/s: the balls' mean rate round the axis in the run's last half, and rolling's."""
    balls = [f"ball{index}" for index in range(9)]
    paths = run.recording.trajectories(balls)
    half = len(paths.time) // 2
    centres = paths.center_of_mass[half:]
    angles = np.unwrap(np.arctan2(centres[..., 1], centres[..., 0]), axis=0)
    measured = (angles[-1] - angles[0]).mean() / (paths.time[-1] - paths.time[half])
    # In the plane through the axis: a ball's centre and the hub's.
    ball = np.array([np.hypot(centres[..., 0], centres[..., 1]).mean(), centres[..., 2].mean()])
    hub = np.array([0, -0.07])
    on_hub = hub + 0.125 * (ball - hub) / np.linalg.norm(ball - hub)
    # A ball that rolls with no spin about the line between its contacts goes half as fast as the
    # hub's surface.
    return float(measured), float(
        run.summary["joints"]["drive"]["velocity"] * on_hub[0] / 2 / ball[0]
    )


def bearing(lab: Lab) -> None:
    """Figure 7: nine soft balls roll between a fixed ring and a driven sphere."""
    scene = scenes.example("bearing")
    scene["duration"] = lab.pick(1.0, 2.0)
    for body in scene["bodies"]:
        if "resolution" in body:
            body["resolution"] = lab.pick(5, 8)
    run = lab.run("bearing", scene, verify=not lab.paper_size)
    lab.table(("the balls go round at (rad/s)", "rigid balls that roll"), [orbit_rates(run)])
    describe_solids(lab, run)
    lab.picture("scene", run, elevation=40)


def rollers(lab: Lab) -> None:
    """Figures 1 and 10: a Neo-Hookean armadillo is drawn through two pairs of rollers."""
    file = lab.find("ipc/tet/Armadillo13K.msh")
    # 200,000 degrees of freedom in the paper.
    scene = scenes.rollers(file, lab.pick(14, 88), 2.0, lab.pick(0.002, 0.001))
    run = lab.run("rollers", scene, verify=not lab.paper_size)
    describe_solids(lab, run)
    top = run.summary["bodies"]["armadillo"]["bounds"]["max"][2]
    lab.say(f"It has come through: {top < scenes.LOWER_ROLLERS - scenes.ROLLER_RADIUS}.")
    steps = run.recording.steps()
    with lab.plot("rollers", columns=2) as (work, contacts):
        work.plot(np.cumsum(steps["iterations"]))
        work.set(xlabel="step", ylabel="iterations so far")
        contacts.plot(steps["contacts"])
        contacts.set(xlabel="step", ylabel="contacts")
    frames = len(run.recording.times)
    lab.picture("scene", run, frame=frames * 2 // 5, azimuth=-75, colour="strain")


def bunnies(lab: Lab) -> None:
    """Figure 8b: stiff bunnies, with nodes inside them, fall into a pile."""
    lattice, resolution, duration = lab.pick(([2, 2, 2], 8, 0.5), ([4, 5, 6], 10, 0.8))
    scene = scenes.bunnies(lab.find("ipc/tet/bunny.msh"), lattice, resolution, duration)
    run = lab.run("bunnies", scene, verify=not lab.paper_size)
    describe_solids(lab, run)
    lab.picture("scene", run, zoom=0.9)


def farthest_move(run: Run) -> float:
    """m: of any body's centre, from the first frame to the last."""
    centres = run.recording.trajectories().center_of_mass
    return float(np.linalg.norm(centres[-1] - centres[0], axis=1).max())


def stacking(lab: Lab) -> None:
    """Figure 2c: rigid bodies stand, as a house of cards and as pyramids of cubes."""
    cards = scenes.example("cards")
    slippery = cards | {"materials": {"card": cards["materials"]["card"] | {"friction": 0.1}}}
    rows = []
    for name, scene in {
        "cards": cards,
        "slippery_cards": slippery | {"duration": 0.3},
        "cubes": scenes.bricks(lab.pick(5, 11), 0.5, joint=0.001),
        "touching_cubes": scenes.bricks(lab.pick(5, 11), 0.5),
    }.items():
        run = lab.run(name, scene, verify=True)
        iterations = run.recording.steps()["iterations"]
        rows.append([name, farthest_move(run), int(iterations[0]), float(np.median(iterations))])
        lab.picture(name, run, zoom=0.85)
    lab.table(("run", "farthest move (m)", "iterations of the first step", "median"), rows)
