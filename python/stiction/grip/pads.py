"""The contacts of one body, summed as a sensor in its skin would report them."""

from dataclasses import dataclass

import numpy as np

from stiction.errors import SceneError
from stiction.grip.pressure import PressureMap, Touches, spread
from stiction.recording import Recording
from stiction.results import BodyArrays, ContactArrays, Floats, VertexArrays
from stiction.simulation import Simulation


@dataclass(eq=False, slots=True)
class Pad:
    """What touched one body in the last step. Its bond to a finger does not count."""

    name: str
    force: Floats
    """N: all that its contacts exert on it."""
    normal_force: float
    """N: the pressure summed over its surface, whichever way that faces."""
    friction_force: Floats
    """N: friction's part of `force`."""
    slipping: float
    """The share of `normal_force` that is borne by points that slip, from 0 to 1."""
    slip_speed: float
    """m/s: the mean over its points, weighted by their normal force."""
    area: float | None
    """m^2, to within an element round its outline. None for a body that does not deform."""
    map: PressureMap | None
    """None for a body that does not deform, whose pressure is indeterminate."""


def touches_of(
    contacts: ContactArrays, bodies: BodyArrays, name: str, against: str | None
) -> Touches:
    own = bodies.rows(name)
    if len(own) != 1:
        raise SceneError(f'a pad is one body, but "{name}" stands for {len(own)}.')
    others = np.arange(len(bodies)) if against is None else bodies.rows(against)
    first, second = contacts.bodies.T
    sign = 1.0 * ((first == own) & np.isin(second, others))
    sign -= (second == own) & np.isin(first, others)
    rows = np.flatnonzero((sign != 0) & (contacts.normal_force > 0))
    return Touches(
        contacts.point[rows],
        contacts.normal[rows] * sign[rows, None],
        contacts.normal_force[rows],
        contacts.friction_force[rows] * sign[rows, None],
        contacts.slip_speed[rows],
    )


def mesh_of(source: Simulation | Recording, name: str, frame: int) -> VertexArrays | None:
    try:
        return (
            source.vertices(name, frame) if isinstance(source, Recording) else source.vertices(name)
        )
    except SceneError:  # The name and the frame are known to be good, so it does not deform.
        return None


def pad(
    source: Simulation | Recording, name: str, *, against: str | None = None, frame: int = -1
) -> Pad:
    """Reads one body, soft or rigid, as a pad.

    Args:
        source: A simulation, or the recording of a scene with `record_contacts: true`.
        name: Of the body.
        against: Count only its contacts with this body, or with its copies.
        frame: Of a recording.
    """
    if isinstance(source, Recording):
        # A run that is still going may gain a frame between two reads.
        frame = frame + len(source) if -len(source) <= frame < 0 else frame
        contacts, bodies = source.contacts(frame), source.bodies(frame)
    elif frame == -1:
        contacts, bodies = source.contacts(), source.bodies()
    else:
        raise SceneError("a simulation has only its last step. Read a `frame` from a recording.")
    touches = touches_of(contacts, bodies, name, against)
    mesh = mesh_of(source, bodies.names[bodies.rows(name)[0]], frame)
    found, area = (None, None) if mesh is None else spread(touches, mesh)
    total = float(touches.load.sum())
    shares = touches.load / (total or 1)
    friction = touches.friction.sum(axis=0)
    return Pad(
        name,
        touches.load @ touches.normal + friction,
        total,
        friction,
        float(touches.load[touches.slip_speed > 0].sum() / (total or 1)),
        float(shares @ touches.slip_speed),
        area,
        found,
    )
