"""A scene with our defaults and with the paper's settings, beside its row of Table 2."""

from dataclasses import dataclass

from bench.papers.augmented_lagrangian.probing import PUBLISHED, follow, mean_and_peak
from bench.papers.lab import Lab
from bench.papers.runs import Keys, Run


@dataclass(frozen=True)
class Row:
    """Of Table 2. Counts are a mean, with the peak in brackets."""

    newton: str
    linear: str
    pairs: str
    smoothing: float | None = None  # m/s, if the scene has friction.


def base(step: float, duration: float, offset: float, stuff: Keys, bodies: list[Keys]) -> Keys:
    """All the bodies are of one material unless they name another."""
    return {
        "time_step": step,
        "duration": duration,
        "solver": {"method": "augmented_lagrangian", "offset": offset},
        "materials": {"stuff": stuff},
        "bodies": [{"material": "stuff"} | body for body in bodies],
    }


def ground(**keys: object) -> Keys:
    return {"name": "ground", "type": "fixed", "shape": {"plane": {}}} | keys


def with_papers_keys(scene: Keys, smoothing: float | None = None) -> Keys:
    keys = {"stop": "paper", "penalty": 0.1, "min_iterations": 6 if smoothing else 2}
    friction = {"friction_smoothing": smoothing} if smoothing else {}
    return scene | {"solver": scene["solver"] | keys | friction}


def run_both(lab: Lab, name: str, scene: Keys, smoothing: float | None = None) -> dict[str, Run]:
    return {
        "defaults": lab.run(f"{name}-defaults", scene, verify=True),
        "paper's keys": lab.run(f"{name}-keys", with_papers_keys(scene, smoothing), verify=True),
    }


def compare(lab: Lab, name: str, scene: Keys, row: Row) -> dict[str, Run]:
    """Runs both forms, and tabulates their counts and those of the algorithm as published."""
    runs = run_both(lab, name, scene, row.smoothing)
    rows = [["the paper", row.newton, row.linear, row.pairs, ""]]
    studies = [("as published", f"{name}-published", PUBLISHED)]
    if not lab.paper_size:
        studies.append(
            ("with PCG to 1e-4 of the norm", name, PUBLISHED | {"linear_tolerance": 1e-4})
        )
    for label, file, study in studies:
        (trace,) = follow(lab, file, with_papers_keys(scene, row.smoothing), [study])
        pushing = [step["pushing"] for step in trace.steps]
        rows.append([label, *trace.counts, mean_and_peak(pushing)])
    for form, run in runs.items():
        steps = run.recording.steps()
        newton, contacts = steps["iterations"].tolist(), steps["contacts"].tolist()
        rows.append([form, mean_and_peak(newton), "", "", mean_and_peak(contacts)])
    lab.table([name, "Newton a step", "PCG a solve", "active pairs", "pairs that push"], rows)
    return runs


def say_size(lab: Lab, run: Run) -> None:
    recording = run.recording
    soft = [name for name, body in run.summary["bodies"].items() if "volume" in body]
    meshes = [recording.vertices(name, 0) for name in soft]
    vertices = sum(len(mesh.position) for mesh in meshes)
    lab.say(f"{vertices:,} vertices, {sum(len(mesh.tetrahedra) for mesh in meshes):,} tetrahedra.")
