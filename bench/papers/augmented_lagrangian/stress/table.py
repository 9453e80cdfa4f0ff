"""The paper's Table 2, and runs of a scene to set beside one of its rows."""

from dataclasses import dataclass

from bench.papers.augmented_lagrangian import probing
from bench.papers.lab import Lab
from bench.papers.runs import Keys, Run

STUDY = probing.PUBLISHED | {"most_sweeps": 300}


@dataclass(frozen=True)
class Published:
    """Settings, and then figures as (mean, peak)."""

    offset: float  # m
    min_iterations: int
    newton: tuple[float, int]  # A step.
    pcg: tuple[float, int]  # A solve.
    contacts: tuple[int, int]
    early_weight: float = 1e-3  # Its epsilon.

    def solver(self) -> Keys:
        return {
            "method": "augmented_lagrangian",
            "stop": "paper",
            "offset": self.offset,
            "min_iterations": self.min_iterations,
            "penalty": 0.1,
            "friction_smoothing": 1e-3,
        }


TABLE = {
    "squishy_balls": Published(1e-3, 2, (30.1, 47), (28.3, 146), (530_000, 1_450_000)),
    "chains": Published(2e-4, 2, (16.1, 103), (67.1, 773), (42_600, 542_800)),
    "animal_well": Published(1e-3, 2, (19.2, 37), (53.6, 669), (37_900, 102_600)),
    "noodles": Published(1e-3, 6, (20.8, 51), (73.0, 179), (5_400, 26_600)),
    "rods": Published(2e-4, 2, (13.4, 31), (82.5, 1520), (4_700, 6_700)),
    "rollers": Published(1e-3, 6, (9.4, 29), (143.0, 719), (1_200, 5_100)),
    "hole": Published(1e-3, 2, (16.9, 94), (171.2, 3800), (5_800, 22_900)),
    "funnel": Published(1e-3, 2, (8.1, 36), (71.5, 1134), (1_300, 9_400)),
    "trapped_balls": Published(1e-3, 2, (11.8, 34), (44.7, 238), (27_000, 187_400)),
    "twisted_easy": Published(2e-3, 2, (2.0, 2), (24.9, 64), (530, 1_500), 0.99),
    "twisted_hard": Published(2e-3, 2, (2.0, 2), (51.5, 217), (1_800, 4_100), 0.99),
    "stacked_easy": Published(2e-3, 6, (23.3, 83), (40.6, 173), (146_100, 567_500)),
    "stacked_hard": Published(2e-3, 6, (11.8, 43), (252.7, 1670), (27_700, 772_600)),
}


def figures(label: str, run: Run) -> list[str]:
    steps = run.recording.steps()
    newton, contacts = (probing.mean_and_peak(list(steps[k])) for k in ("iterations", "contacts"))
    return [label, newton, "", contacts]


def compare(lab: Lab, name: str, scene: Keys) -> Run:
    """Tables the method as published, the nearest that a scene's keys come to it, and at the small
    size our defaults. Returns the second. The first runs in the probe, which records nothing, so
    only the others are verified."""
    row, solver, label = TABLE[name], TABLE[name].solver(), "the paper's keys"
    rows = [["Table 2", *(f"{a:,} ({b:,})" for a, b in (row.newton, row.pcg, row.contacts))]]
    # A run of a few steps is for time and memory alone.
    if lab.steps(probing.step_count(scene)) >= 10:
        study = STUDY | {"early_weight": row.early_weight}
        (trace,) = probing.follow(lab, name, scene | {"solver": solver}, [study])
        outcome = f", until it stalls in step {len(trace.steps)}" * trace.stalled
        rows.append([f"as published{outcome}", *trace.counts])
        if trace.stalled:
            solver, label = solver | {"penalty": None}, "the paper's keys but `penalty`"
    run = lab.run(name, scene | {"solver": solver}, verify=True)
    rows.append(figures(label, run))
    if not lab.paper_size:
        rows.append(figures("defaults", lab.run(f"{name}-defaults", scene, verify=True)))
    lab.table([name, "Newton a step", "PCG a solve", "contacts"], rows)
    return run
