"""Section 6.3, Figures 17 to 20: the algorithm as published, less one part at a time."""

import numpy as np

from bench.papers.augmented_lagrangian.condition_numbers import press_scene
from bench.papers.augmented_lagrangian.extremes import impact_scene
from bench.papers.augmented_lagrangian.forms import with_papers_keys
from bench.papers.augmented_lagrangian.probing import (
    PUBLISHED,
    Trace,
    follow,
    mean_and_peak,
    step_count,
)
from bench.papers.augmented_lagrangian.stress import creatures
from bench.papers.augmented_lagrangian.stress.passages import funnel_scene
from bench.papers.augmented_lagrangian.stress.presses import squishy_scene
from bench.papers.augmented_lagrangian.stress.well import well_scene
from bench.papers.lab import Lab
from bench.papers.runs import Keys

OFFSET = 1e-3
DECAYS = (0, 0.5, 0.9, 0.99, 1)


def published(scene: Keys) -> Keys:
    """The paper never tries a step again in parts, so no count of iterations may bring that on."""
    solver = {"method": "augmented_lagrangian", "offset": OFFSET, "max_iterations": 10_000}
    return with_papers_keys(scene | {"solver": solver})


def toys(lab: Lab) -> Keys:
    resolution, layers = lab.pick((6, 5), (12, 100))
    return published(well_scene(creatures.quadruped(resolution), layers))


def balls(lab: Lab) -> Keys:
    return published(squishy_scene(*lab.pick((100, 3), (6000, 31))))


def pig(lab: Lab) -> Keys:
    """The step of its impact, in which its surfaces would pass through many others."""
    return published(impact_scene(lab.pick(7, 28), 0.04))


def penalty_studies() -> dict[str, Keys]:
    """A step is given up before section 5.2 would raise the penalty, at 50 idle rounds."""
    plain = {
        f"penalty × {factor}": {"multipliers": False, "penalty": 0.1 * factor}
        for factor in (1, 10, 100, 1000)
    }
    studies: dict[str, Keys] = {"multipliers": {}, **plain}
    return {name: PUBLISHED | study | {"most_sweeps": 50} for name, study in studies.items()}


def outcome(trace: Trace) -> str:
    return "stalls" if trace.stalled else mean_and_peak(trace.newton)


def multipliers(lab: Lab) -> None:
    """Figure 17: a plain penalty leaves the trial state sunk in an obstacle, and stalls."""
    dolphin = creatures.dolphin(lab.pick(22, 46))
    scenes = {
        "funnel": published(funnel_scene(dolphin, *lab.pick((1.4, 2), (5.6, 0.5)))),
        "press": published(press_scene(lab.pick(5, 8), 0.9)),
    }
    studies, traces = penalty_studies(), []
    for name, scene in scenes.items():
        lab.run(name, scene, verify=True)
        first = lab.steps(step_count(scene))
        traces.append(follow(lab, name, scene, list(studies.values()), first, 5))
    # Only against a plane is a linearised distance the true one.
    rows = [
        [name, outcome(funnel), outcome(press), press.steps[-1]["violations"][-1] / OFFSET]
        for name, funnel, press in zip(studies, *traces)
    ]
    lab.table(["Newton a step", *scenes, "offsets sunk in the press; over 1 crosses"], rows)


def costs(trace: Trace) -> list[object]:
    newton, *others = trace.counts
    stall = f", and stalls in step {len(trace.steps)}" * trace.stalled
    return [newton + stall, *others, trace.mean_share, sum(trace.seconds)]


COSTS = ("Newton a step", "PCG a solve", "active pairs", "mean α", "CPU s")


def filtering(lab: Lab) -> None:
    """Figure 18, left: the active set with and without the filter."""
    studies = {"filtered": PUBLISHED, "every hit": PUBLISHED | {"admission": "all"}}
    rows = []
    with lab.plot("filtering", 2) as both:
        for axes, (name, scene) in zip(both, {"balls": balls(lab), "pig": pig(lab)}.items()):
            lab.run(name, scene, verify=True)
            traces = follow(lab, name, scene, list(studies.values()))
            for study, trace in zip(studies, traces):
                ratio = np.divide(trace.pairs, np.maximum(traces[0].pairs, 1)).max()
                rows.append([f"{name}, {study}", *costs(trace), ratio])
                axes.plot(trace.joined("pairs"), label=study)
            axes.set(title=name, xlabel="round", ylabel="active pairs")
    lab.table(["", *COSTS, "most times the pairs"], rows)


def decay(lab: Lab) -> None:
    """Figures 18, right, and 19: how fast idle pairs should fade, in the well of animals."""
    scene = toys(lab)
    lab.run("well", scene, verify=True)
    studies = {f"Γ = {rate}": PUBLISHED | {"decay": rate} for rate in DECAYS}
    studies["our rules"] = {"linear_tolerance": PUBLISHED["linear_tolerance"]}
    capped = [study | {"most_sweeps": 300} for study in studies.values()]
    first = lab.steps(lab.pick(step_count(scene) - 40, 0))  # The last toys land in these.
    traces = dict(zip(studies, follow(lab, "well", scene, capped, first)))
    lab.table(["", *COSTS], [[name, *costs(trace)] for name, trace in traces.items()])
    with lab.plot("decay", 2) as (left, right):
        for name, trace in traces.items():
            left.plot(trace.pairs, label=name)
            right.plot(np.cumsum(trace.newton))
        left.set(xlabel="step", ylabel="active pairs")
        right.set(xlabel="step", ylabel="Newton iterations so far")


def termination_studies() -> dict[str, Keys]:
    """The second stands in for IPC: like a barrier, it feels a pair only once that is near."""
    ours = PUBLISHED | {"min_iterations": 1}
    return {"every earliest hit": ours, "only near pairs": ours | {"admission": "reached"}}


def termination(lab: Lab) -> None:
    """Figure 20: a step gets on faster if it heeds the hits that it has not yet reached."""
    studies, rows = termination_studies(), []
    scenes = {"balls": (balls(lab), 0.15), "well": (toys(lab), 0.9), "pig": (pig(lab), 0.5)}
    with lab.plot("termination", 3) as plots:
        for axes, (name, (scene, share)) in zip(plots, scenes.items()):
            first = lab.steps(round(share * step_count(scene)))
            traces = follow(
                lab, name, scene, list(studies.values()), first, min(10, step_count(scene) - first)
            )
            hardest = int(np.argmax(traces[0].newton))
            for index, (study, trace) in enumerate(zip(studies, traces)):
                ratio = sum(trace.newton) / sum(traces[0].newton)
                rows.append([f"{name}, {study}", *costs(trace), ratio])
                shares = np.array(trace.steps[hardest]["shares"][1:])
                axes.plot(shares, f"C{index}", label=study)
                axes.plot(1 - np.cumprod(1 - shares), f"C{index}--")
            axes.set(title=name, xlabel="round", ylabel="α, and dashed 1 - β")
    lab.table(["", *COSTS, "times the iterations"], rows)
