"""The paper's Table 2, and runs of a scene to set beside one of its rows."""

from dataclasses import dataclass

from bench.papers.lab import Lab
from bench.papers.runs import Keys, Run


@dataclass(frozen=True)
class Published:
    """Settings, and then figures as (mean, peak)."""

    offset: float  # m
    min_iterations: int
    elements: int
    newton: tuple[float, int]  # A step.
    pcg: tuple[float, int]  # A solve.
    contacts: tuple[int, int]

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
    "squishy_balls": Published(1e-3, 2, 2_250_000, (30.1, 47), (28.3, 146), (530_000, 1_450_000)),
    "chains": Published(2e-4, 2, 167_400, (16.1, 103), (67.1, 773), (42_600, 542_800)),
    "animal_well": Published(1e-3, 2, 1_340_000, (19.2, 37), (53.6, 669), (37_900, 102_600)),
    "noodles": Published(1e-3, 6, 95_800, (20.8, 51), (73.0, 179), (5_400, 26_600)),
    "rods": Published(2e-4, 2, 33_600, (13.4, 31), (82.5, 1520), (4_700, 6_700)),
    "rollers": Published(1e-3, 6, 55_000, (9.4, 29), (143.0, 719), (1_200, 5_100)),
    "hole": Published(1e-3, 2, 64_400, (16.9, 94), (171.2, 3800), (5_800, 22_900)),
    "funnel": Published(1e-3, 2, 20_600, (8.1, 36), (71.5, 1134), (1_300, 9_400)),
    "trapped_balls": Published(1e-3, 2, 900_000, (11.8, 34), (44.7, 238), (27_000, 187_400)),
    "twisted_easy": Published(2e-3, 2, 4_800, (2.0, 2), (24.9, 64), (530, 1_500)),
    "twisted_hard": Published(2e-3, 2, 4_800, (2.0, 2), (51.5, 217), (1_800, 4_100)),
    "stacked_easy": Published(2e-3, 6, 414_700, (23.3, 83), (40.6, 173), (146_100, 567_500)),
    "stacked_hard": Published(2e-3, 6, 414_700, (11.8, 43), (252.7, 1670), (27_700, 772_600)),
}


def compare(lab: Lab, name: str, scene: Keys) -> Run:
    """Runs and verifies the scene with the paper's settings."""
    row = TABLE[name]
    run = lab.run(name, scene | {"solver": row.solver()}, verify=True)
    steps = run.recording.steps()
    ours = [f"{steps[key].mean():.1f} ({steps[key].max()})" for key in ("iterations", "contacts")]
    lab.table(
        [name, "Newton a step", "contacts"],
        [["published", *(f"{a} ({b})" for a, b in (row.newton, row.contacts))], ["ours", *ours]],
    )
    return run
