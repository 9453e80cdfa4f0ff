"""What every run must keep. Each law yields a sentence for each breach.

A solver states its error as a speed. The bounds are what an error of that speed can do, and what
the manual says of each integrator and of the room that it leaves between surfaces.
"""

import numpy as np

from .generate import RIGID_METHODS, G
from .history import lengths, simulate

TOLERANCES = {"augmented_lagrangian": 1e-2, "quasi_newton": 1e-2, "conjugate_residual": 1e-4}
EPSILON = np.finfo(float).eps


def over_step(values):
    """The larger of those before and after each step."""
    return np.maximum(values[1:], values[:-1])


def top_speed(run):
    return over_step(lengths(run.point_velocity).max(axis=1))


def speed_error(run):
    """For each step: the tolerance as a speed, or the reported error where that was not met."""
    case, error, residual = run.case, run.steps["velocity_error"], run.steps["residual"]
    scale = np.divide(error, residual, out=np.zeros_like(error), where=residual > 0)
    # A position is rounded where it is, which is an error of speed too.
    rounding = 16 * EPSILON * (lengths(case.shift) + 30 * case.size) / case.scene["time_step"]
    # A joint may part by a millionth of its smaller body.
    parting = 1e-6 * case.size / case.scene["time_step"] * bool(case.scene["joints"])
    return np.maximum(error, TOLERANCES.get(run.method, 1e-6) * scale) + rounding + parting


def room(run):
    """m: a gap may be off by the flush tolerance, or by the offset where there is one."""
    return run.case.size * (1e-3 if run.method in RIGID_METHODS else 1e-2)


def misplacement(run):
    """m: what the conjugate residual method's linear model of elasticity may be off by."""
    deforms = any(body.get("type") in ("soft", "cloth") for body in run.case.scene["bodies"])
    return 2e-3 * run.case.size * (deforms and run.method == "conjugate_residual")


def stays_finite(run):
    for name, values in {**vars(run), **run.steps}.items():
        if isinstance(values, np.ndarray) and not np.isfinite(values).all():
            yield f"finite: {name} is not"


def does_not_cross(run):
    # The conjugate residual method may end an unconverged step with a sphere's skin entered.
    if run.crossings and (run.method == "augmented_lagrangian" or run.steps["converged"].all()):
        yield f"crossing: {run.crossings[0].description}"


def keeps_momentum(run):
    if not run.case.closed:
        return
    mass, scene = run.mass[0], run.case.scene
    fall = scene["gravity"] * scene["time_step"]
    change = lengths(np.diff(mass @ run.velocity, axis=0) / mass.sum() - fall)
    # The rigid methods apply equal and opposite impulses, whatever their error.
    allowed = 1e-12 * top_speed(run) + (0 if run.method in RIGID_METHODS else speed_error(run))
    step = np.argmax(change / allowed)
    if change[step] > allowed[step]:
        yield f"momentum: step {step + 1} gives {change[step]:.3g} m/s, not {allowed[step]:.3g}"


def work_allowed(run):
    """J, for each step."""
    scene, mass, speed = run.case.scene, run.mass[0].sum(), top_speed(run)
    # An error of speed does work against each impulse, and on the bodies themselves.
    work = speed_error(run) * (run.impulse + mass * speed)
    if run.method not in RIGID_METHODS:
        # These hold a gap at the end of the step, by when it has curved by h/2 times: w^2 r for
        # each of two points 1.5 sizes out, and 2 w times their relative speed.
        work += run.impulse * (2 * 1.5 + 2 * 2) * speed**2 / run.case.size * scene["time_step"] / 2
    # Parting an overlap lifts bodies.
    overlap = over_step(np.array([0, *run.steps["max_penetration"]]))
    return work + mass * lengths(scene["gravity"]) * overlap + 16 * EPSILON * abs(run.energy[1:])


def waver_allowed(run):
    """J that the energy may rise by once, without a trend."""
    case, scene, mass = run.case, run.case.scene, run.mass[0]
    step, gravity = scene["time_step"], lengths(scene["gravity"])
    waver = 0 if run.method in RIGID_METHODS else mass.sum() * gravity * room(run)
    # A velocity lies half a step from its position, so the energy is off by what a step turns from
    # potential to kinetic. An inelastic contact only ever takes energy.
    bouncy = any(material.get("restitution") for material in scene["materials"].values())
    if scene["joints"] or bouncy or run.method == "prox":
        springs = np.array([joint.get("stiffness", 0) for joint in scene["joints"]])
        waver += (step * gravity * lengths(run.velocity) @ mass).max()
        waver += (abs(np.diff(run.coordinate**2, axis=0)) @ springs / 2).max()
    if scene["joints"]:  # It is also that along a chord, which varies by the square of the turn.
        speed = top_speed(run).max()
        waver += mass.sum() * speed**2 / 2 * (speed * step / case.size) ** 2
    return waver


def gains_no_energy(run):
    """Over any stretch of the run, so that an early loss hides no later gain."""
    if run.case.driven:
        return
    unexplained = np.cumsum([0, *(np.diff(run.energy) - work_allowed(run))])
    excess = unexplained - np.minimum.accumulate(unexplained) - waver_allowed(run)
    if (step := np.argmax(excess)) and excess[step] > 0:
        share = excess[step] / (run.mass[0].sum() * G * run.case.size)
        yield f"energy: step {step} has {share:.2g} of m g size too much"


def first_jump(here, there):
    """Contact is chaotic, so two runs may drift apart. Returns the step, counted from 0, in which
    they jump apart, and how far apart they are before and after, over the typical speed."""
    typical = (G * here.case.size) ** 0.5
    apart = lengths(here.point_velocity - there.point_velocity).max(axis=1)
    # A light body or a slender one magnifies an error a hundredfold. Vertices have seven digits.
    errors = speed_error(here) + speed_error(there) + 1e-7 * typical
    drift = np.maximum.accumulate(apart[:-1] + errors)
    # A gap that is off moves a far corner by several times as much.
    off = touched(here, there) * room(here) + misplacement(here)
    allowed = 100 * drift + 5 * off / here.case.scene["time_step"]
    for step in np.flatnonzero(apart[1:] > allowed):
        return step, drift[step] / typical, apart[step + 1] / typical
    return None


def touched(*runs):
    return sum(run.steps["contacts"] for run in runs) > 0


def is_the_same_elsewhere(here, there, folder):
    if here.point_velocity.shape != there.point_velocity.shape:
        yield "frame: the counts of bodies or vertices differ"
    elif jump := first_jump(here, there):
        step, before, after = jump
        # A graze or a buckling can go either way. If a nudge no larger than the drift decides it
        # in one frame, the jump is the scene's own, and says nothing about frames.
        for trial in range(6 * touched(here, there)[step]):
            run = (here, there)[trial % 2]
            nudged = simulate(run.case.nudged(before, trial), run.method, folder)
            apart = lengths(nudged.point_velocity[step + 1] - run.point_velocity[step + 1]).max()
            if apart / (G * here.case.size) ** 0.5 > after / 2:
                return
        yield f"frame: step {step + 1} goes from {before:.2g} to {after:.2g} of the typical speed"


LAWS = [stays_finite, does_not_cross, keeps_momentum, gains_no_energy]


def breaches(case, method, folder):
    """Runs the case where it was drawn and elsewhere. Returns the runs, and what they break."""
    runs = [simulate(placed, method, folder) for placed in (case, case.elsewhere())]
    found = [
        f"{breach} ({place})"
        for place, run in zip(("here", "elsewhere"), runs)
        for law in LAWS
        for breach in law(run)
    ]
    return runs, found + list(is_the_same_elsewhere(*runs, folder))
