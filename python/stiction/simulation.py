"""Stepping, reading and driving a scene."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stiction import _core
from stiction.arguments import Names, names_of, numbers, wants_cuda
from stiction.errors import SceneError, unknown, warn_caller
from stiction.results import (
    BodyArrays,
    BodyState,
    ContactArrays,
    Floats,
    JointArrays,
    JointState,
    MotorState,
    PairForce,
    RayHits,
    SinkState,
    StepReport,
    VertexArrays,
    sinks_from,
)
from stiction.scene import Overrides, Scene, SceneLike, as_scene


def pose(
    position: ArrayLike | None, rotation: ArrayLike | None
) -> tuple[list[float] | None, list[float] | None]:
    return (
        None if position is None else numbers("position", position),
        None if rotation is None else numbers("rotation", rotation, 4),
    )


class State:
    """All that can change the result of later steps, controls included. It can be pickled.

    It comes from `Simulation.save_state` or from `from_bytes`.
    """

    def __init__(self, _state: _core.State, /) -> None:
        self._core = _state

    def to_bytes(self) -> bytes:
        return self._core.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "State":
        """Raises `SceneError` if the bytes are damaged, or come from a newer version."""
        return cls(_core.State.from_bytes(bytes(data)))

    def __reduce__(self) -> tuple[Any, ...]:
        return State.from_bytes, (self.to_bytes(),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return self._core.hash()

    def __repr__(self) -> str:
        return f"<State {self._core.hash():016x}>"


class Simulation:
    """A scene in motion. It can be pickled and copied, and shared among threads.

    What a `set_` or `move_` method gives holds until it is set again, and is part of the state.

    Args:
        scene: A path, a dict or a `Scene`.
        overrides: Values by key path, such as `{"bodies.brick.mass": 2}`.
        threads: Zero uses every core. Results do not depend on it.
        device: "cpu" or "cuda".
    """

    scene: Scene

    def __init__(
        self,
        scene: SceneLike,
        *,
        overrides: Overrides | None = None,
        threads: int = 0,
        device: str = "cpu",
    ) -> None:
        self._start(as_scene(scene, overrides), threads, device)
        warn_caller(self.warnings)

    def _start(self, scene: Scene, threads: int, device: str) -> None:
        self.scene = scene
        self._options = (threads, device)
        self._core = _core.Simulation(scene._parsed, threads, wants_cuda(device))
        self._drives = {joint: motor.drive for joint, motor in self.motors().items()}

    def __getstate__(self) -> dict[str, Any]:
        threads, device = self._options
        own = ("scene", "_options", "_core", "_drives")
        return {
            "version": 1,
            "scene": self.scene,
            "threads": threads,
            "device": device,
            "state": self.save_state(),
            "attributes": {name: value for name, value in vars(self).items() if name not in own},
        }

    def __setstate__(self, kept: dict[str, Any]) -> None:
        if kept["version"] != 1:
            raise SceneError("this simulation was pickled by a later version of stiction.")
        vars(self).update(kept["attributes"])
        self._start(kept["scene"], kept["threads"], kept["device"])
        self.restore_state(kept["state"])

    def __repr__(self) -> str:
        return f"<Simulation by {self.method} at {self.time:g} s of {self.scene!r}>"

    def step(self, steps: int = 1) -> StepReport:
        """Advances without the GIL. A step that fails raises, and leaves the state as it was."""
        if steps == 1:
            return StepReport(*self._core.step())
        return step_all([self], steps)[0]

    @property
    def time(self) -> float:
        return self._core.time()

    @property
    def steps(self) -> int:
        """How many have been taken."""
        return self._core.steps()

    @property
    def method(self) -> str:
        """The one that runs: never "auto"."""
        return self._core.method()

    @property
    def warnings(self) -> list[str]:
        """Repairs, suspicious units and bodies that start overlapped."""
        return self._core.warnings()

    @property
    def gravity(self) -> Floats:
        return np.array(self._core.gravity())

    def energy(self) -> float:
        """J: kinetic, gravitational (zero at the origin) and elastic."""
        return self._core.energy()

    def body(self, name: str) -> BodyState:
        return BodyState(**self._core.body(name))

    def bodies(self) -> BodyArrays:
        return BodyArrays(**self._core.bodies())

    def joint(self, name: str) -> JointState:
        return self.joints()[name]

    def joints(self) -> JointArrays:
        return JointArrays(**self._core.joints())

    def motors(self) -> dict[str, MotorState]:
        """By the joint's name."""
        return {
            joint: MotorState(drive, target, (ends[0], ends[1]) if ends else None)
            for joint, drive, target, ends in self._core.motors()
        }

    def sinks(self) -> dict[str, SinkState]:
        return sinks_from(self._core.sinks())

    def contacts(self) -> ContactArrays:
        return ContactArrays(**self._core.contacts())

    def contact_force(self, on: str, by: str) -> PairForce:
        """In the last step. The name of a body with copies stands for all of them."""
        return PairForce(*self._core.contact_force(on, by))

    def vertices(self, body: str) -> VertexArrays:
        """Of a soft body or a cloth."""
        return VertexArrays(**self._core.vertices(body))

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        max_distance: float = math.inf,
        ignore: Names = (),
    ) -> RayHits:
        """Finds where each ray first enters a solid or meets a sheet.

        A ray passes out of a solid that it starts in. Cast many at once: each call sorts the
        bodies into a tree.

        Args:
            origins: Of shape (..., 3). They broadcast against the directions.
            directions: Of shape (..., 3), and of any length but zero.
            max_distance: Nothing farther is hit.
            ignore: Bodies to pass through. A name with copies stands for all of them.
        """
        starts, ways = np.asarray(origins, dtype=float), np.asarray(directions, dtype=float)
        shapes = f"{starts.shape} and {ways.shape}"
        if starts.shape[-1:] != (3,) or ways.shape[-1:] != (3,):
            raise SceneError(f"origins and directions must be of shape (..., 3), not {shapes}.")
        try:
            rays = np.concatenate(np.broadcast_arrays(starts, ways), axis=-1)
        except ValueError:
            raise SceneError(f"origins and directions of {shapes} do not broadcast.") from None
        rows = np.ascontiguousarray(rays.reshape(-1, 6))
        body, distance, point, normal = self._core.cast_rays(rows, max_distance, names_of(ignore))
        point[body < 0] = normal[body < 0] = np.nan
        shape = rays.shape[:-1]
        return RayHits(
            body.reshape(shape),
            distance.reshape(shape),
            point.reshape(*shape, 3),
            normal.reshape(*shape, 3),
        )

    def set_gravity(self, gravity: ArrayLike) -> None:
        self._core.set_gravity(numbers("gravity", gravity))

    def set_load(
        self, body: str, force: ArrayLike = (0, 0, 0), torque: ArrayLike = (0, 0, 0)
    ) -> None:
        """Replaces the body's `force` and `torque`, which act at its centre of mass."""
        self._core.set_load(body, numbers("force", force), numbers("torque", torque))

    def set_motor(
        self,
        joint: str,
        *,
        position: float | None = None,
        velocity: float | None = None,
        force: float | None = None,
    ) -> None:
        """Sets the targets that are given, and ends the motor's keyframes.

        A position needs a motor that has one, and a velocity needs a motor. A force, in N or N m,
        acts on any joint with a coordinate.
        """
        self._core.set_motor(joint, position, velocity, force)

    def set_targets(self, targets: Mapping[str, float] | ArrayLike) -> None:
        """Sets motors' main targets: by joint name, or all of them in the order of `motors`."""
        joints = list(targets if isinstance(targets, Mapping) else self._drives)
        given = list(targets.values()) if isinstance(targets, Mapping) else targets
        values = numbers("targets", given, len(joints))
        for joint, value in zip(joints, values):
            if joint not in self._drives:
                raise unknown("joint with a motor", joint, self._drives)
            if not math.isfinite(value):
                raise SceneError(f'the target of "{joint}" must be a finite number, not {value}.')
        for joint, value in zip(joints, values):
            drive = self._drives[joint]
            self._core.set_motor(
                joint,
                value if drive == "position" else None,
                value if drive == "velocity" else None,
                value if drive == "force" else None,
            )

    def move_body(
        self,
        body: str,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        *,
        steps: int = 1,
    ) -> None:
        """Moves a kinematic body steadily over the next steps, and then holds it.

        The position and the quaternion place the shape's own frame, as in the scene. The body
        pushes and drags what it touches on the way.
        """
        self._core.move_body(body, *pose(position, rotation), steps)

    def move_pin(
        self,
        body: str,
        pin: int,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        *,
        steps: int = 1,
    ) -> None:
        """Moves one of a body's `pins` steadily over the next steps, and then holds it.

        The position is that of the pinned vertices' centroid, and the quaternion turns them from
        how they started.
        """
        if pin < 0:
            raise SceneError(f"there is no pin {pin}: they are counted from 0.")
        self._core.move_pin(body, pin, *pose(position, rotation), steps)

    def save_state(self) -> State:
        return State(self._core.save_state())

    def restore_state(self, state: State) -> None:
        """Takes a state of this scene, or of one that differs only in materials and loads."""
        if not isinstance(state, State):
            raise SceneError(f"expected what save_state returns, not {state!r:.60}.")
        self._core.restore_state(state._core)


def step_all(
    simulations: Iterable[Simulation], steps: int = 1, *, threads: int = 0
) -> list[StepReport]:
    """Steps simulations side by side, on every core by default and without the GIL.

    Ctrl-C leaves all of them the same number of steps on. If a step fails, the others still take
    theirs, and then the first error is raised.
    """
    reports = _core.step_all([simulation._core for simulation in simulations], steps, threads)
    return [StepReport(*report) for report in reports]
