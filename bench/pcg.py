"""The row of the block matrix's product, against the memory's bandwidth."""

from dataclasses import dataclass

from bench.report import Detail, Row
from bench.session import Session, execute, median_run


@dataclass(frozen=True)
class Traffic:
    size: float  # Bytes.
    seconds: float

    @property
    def rate(self) -> float:
        return self.size / self.seconds / 1e9

    def detail(self, engine: str, settings: str) -> Detail:
        result = f"{self.size / 1e6:.0f} MB at {self.rate:.3g} GB/s"
        return Detail(engine, settings, self.seconds, result)


def product_and_triad(session: Session, numbering: str) -> tuple[Traffic, Traffic]:
    output = execute([session.program.parent / "bench/pcg_probe", numbering, session.rounds]).output
    rounds = [[float(word) for word in line.split()] for line in output.splitlines()]
    return (
        median_run([Traffic(*numbers[:2]) for numbers in rounds]),
        median_run([Traffic(*numbers[2:]) for numbers in rounds]),
    )


def measure(session: Session) -> Row:
    ours, triad = product_and_triad(session, "ordered")
    shuffled, _ = product_and_triad(session, "shuffled")
    return Row(
        "pcg",
        baseline="STREAM's triad",
        ours=ours.rate,
        theirs=triad.rate,
        unit="GB/s",
        ratio=ours.rate / triad.rate,
        target=0.8,
        details=[
            ours.detail("stiction", "nodes numbered along the grid"),
            shuffled.detail("stiction", "nodes numbered at random"),
            triad.detail("STREAM's triad", ""),
        ],
    )
