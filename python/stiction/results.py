"""What is read from a simulation or a recording. Every array is a copy that the caller owns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stiction.errors import unknown

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]


@dataclass(slots=True)
class StepReport:
    """How well a step was solved. Of several steps: the worst, with work and seconds summed."""

    converged: bool
    residual: float
    """Of the worst island: 0 is exact, and doing nothing scores 1."""
    velocity_error: float
    """m/s: the largest error before it is divided by its scale."""
    relaxed_residual: float
    """What `friction: relaxed` stops on; otherwise the residual."""
    iterations: int
    max_penetration: float
    """m: measured on the geometry after the step."""
    contacts: int
    """Points that carry force."""
    collision_seconds: float
    solve_seconds: float


@dataclass(eq=False, slots=True)
class BodyState:
    """One body, with the names of the summary."""

    name: str
    type: str
    mass: float
    center_of_mass: Floats
    orientation: Floats | None
    """[w, x, y, z]. None for soft bodies and cloth."""
    velocity: Floats
    angular_velocity: Floats
    contact_force: Floats
    """Summed over the last step's contacts, friction included."""
    bounds: Floats | None
    """(2, 3): the lowest and the highest corner. None for a plane."""
    volume: float | None
    """Of soft bodies and cloth."""
    inverted: int | None
    """Their elements that are inside out."""
    pin_force: Floats | None
    """What their pins exert on them."""


@dataclass(eq=False)
class BodyArrays:
    """Every body, one to a row. Emitters and sinks change the rows; ids and names last."""

    entry_names: list[str]
    """Of the scene's `bodies`."""
    id: Indices
    entry: Indices
    """Into `entry_names`."""
    copy: Indices
    """The n of "name[n]", or -1 for a body without copies."""
    mass: Floats
    center_of_mass: Floats
    orientation: Floats
    velocity: Floats
    angular_velocity: Floats
    contact_force: Floats

    def __len__(self) -> int:
        return len(self.id)

    @cached_property
    def names(self) -> list[str]:
        return [
            self.entry_names[entry] + (f"[{copy}]" if copy >= 0 else "")
            for entry, copy in zip(self.entry.tolist(), self.copy.tolist())
        ]

    def rows(self, name: str) -> Indices:
        """The rows of a body, of one copy such as "grain[3]", or of all copies of "grain"."""
        if name in self.entry_names:
            return np.flatnonzero(self.entry == self.entry_names.index(name))
        stem, _, copy = name.removesuffix("]").rpartition("[")
        if stem not in self.entry_names or not (name.endswith("]") and copy.isdecimal()):
            raise unknown("body", name, self.entry_names)
        rows = self.rows(stem)
        return np.asarray(rows[self.copy[rows] == int(copy)])


@dataclass(eq=False, slots=True)
class JointState:
    """One joint, with the names of the summary."""

    name: str
    position: float
    velocity: float
    force: Floats
    """On the first body, in the last step."""
    torque: Floats
    """On the first body, about the anchor."""
    effort: float
    """N or N m: what its motor exerted along the coordinate. NaN in a recording."""


@dataclass(eq=False, slots=True)
class JointArrays:
    """Every joint, one to a row. `joints[name]` is a `JointState`."""

    names: list[str]
    position: Floats
    velocity: Floats
    force: Floats
    torque: Floats
    effort: Floats

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, key: str | int) -> JointState:
        if isinstance(key, str) and key not in self.names:
            raise unknown("joint", key, self.names)
        row = self.names.index(key) if isinstance(key, str) else key
        return JointState(
            self.names[row],
            float(self.position[row]),
            float(self.velocity[row]),
            self.force[row],
            self.torque[row],
            float(self.effort[row]),
        )


@dataclass(slots=True)
class MotorState:
    drive: str
    """Its main target: "position", "velocity" or "force"."""
    target: float
    range: tuple[float, float] | None
    """Its own. Without one, the joint's limits for a position, and the motor's for a force."""


@dataclass(slots=True)
class SinkState:
    """What a sink has taken."""

    count: int
    mass: float


@dataclass(eq=False, slots=True)
class ContactArrays:
    """The points that carried force in the last step, to about seven digits."""

    bodies: Indices
    """(n, 2): rows of the `BodyArrays` of the same moment."""
    point: Floats
    normal: Floats
    """From the second body to the first."""
    normal_force: Floats
    friction_force: Floats
    """On the first body."""
    slip_speed: Floats
    """m/s; zero where friction is below its limit."""

    def __len__(self) -> int:
        return len(self.point)


@dataclass(eq=False, slots=True)
class PairForce:
    """The contact force on one body from another."""

    normal: Floats
    friction: Floats


@dataclass(eq=False, slots=True)
class VertexArrays:
    """The mesh of one soft body or cloth."""

    position: Floats
    velocity: Floats
    triangles: Indices
    """A solid's boundary, or the cloth."""
    tetrahedra: Indices


@dataclass(eq=False, slots=True)
class RayHits:
    """In the shape of the rays. A miss has body -1, an infinite distance and NaN elsewhere."""

    body: Indices
    """Rows of the `BodyArrays` of the same moment."""
    distance: Floats
    point: Floats
    normal: Floats
    """Unit, and facing the ray's origin."""


def sinks_from(tallies: dict[str, tuple[int, float]]) -> dict[str, SinkState]:
    return {name: SinkState(*tally) for name, tally in tallies.items()}
