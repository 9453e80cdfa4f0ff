"""Any scene with motors as a Gymnasium environment. Importing this registers stiction/Scene-v0."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stiction.arguments import numbers
from stiction.errors import SceneError, import_extra, unknown
from stiction.results import Floats
from stiction.scene import Overrides, SceneLike
from stiction.simulation import Simulation

if TYPE_CHECKING:
    import gymnasium
else:
    gymnasium = import_extra("gymnasium")

__all__ = ["Environment"]

Singles = NDArray[np.float32]
Ranges = Mapping[str, tuple[float, float]]


def joint_motion(simulation: Simulation) -> Floats:
    """The default observation: every joint's position, and then every joint's velocity."""
    joints = simulation.joints()
    return np.concatenate([joints.position, joints.velocity])


def action_ranges(simulation: Simulation, actions: Ranges | Iterable[str] | None) -> Ranges:
    motors = simulation.motors()
    ranges = {}
    for joint in motors if actions is None else actions:
        if joint not in motors:
            raise unknown("joint with a motor", joint, motors)
        given = actions[joint] if isinstance(actions, Mapping) else motors[joint].range
        if given is None or not np.isfinite(given).all():
            raise SceneError(
                f'the motor of "{joint}" has no finite range. Give it `range` in the scene, or '
                f'pass actions={{"{joint}": (low, high)}}.'
            )
        low, high = numbers(f"the range of {joint}", given, 2)
        ranges[joint] = (low, high)
    if not ranges:
        raise SceneError("an environment needs a motor to act on. Give a joint one.")
    return ranges


class Environment(gymnasium.Env[Singles, Singles]):
    """An action is a number from -1 to 1 for each motor, which spans the range of its main target.

    An episode is truncated at the scene's `duration`. `simulation` is the `Simulation` that runs.

    Args:
        scene: A path, a dict or a `Scene`.
        reward: From the simulation after an action, and that action. By default zero.
        observe: From the simulation to an array. By default joint positions and velocities.
        terminated: Whether the episode is over. By default never.
        actions: The joints to drive, or a dict from each to its range. By default every motor.
        randomize: From a random generator to the overrides of the scene for one episode.
        steps_per_action: Time steps in each of the environment's steps.
        threads: For the simulation.
    """

    simulation: Simulation
    joints: list[str]
    """Those that an action drives, in its order."""

    def __init__(
        self,
        scene: SceneLike,
        *,
        reward: Callable[[Simulation, Singles], float] | None = None,
        observe: Callable[[Simulation], ArrayLike] = joint_motion,
        terminated: Callable[[Simulation], bool] | None = None,
        actions: Ranges | Iterable[str] | None = None,
        randomize: Callable[[np.random.Generator], Overrides] | None = None,
        steps_per_action: int = 1,
        threads: int = 1,
        render_mode: None = None,
    ) -> None:
        if steps_per_action < 1:
            raise SceneError(f"`steps_per_action` is {steps_per_action}, but must be 1 or more.")
        if render_mode is not None:
            raise SceneError("this environment does not render. Leave `render_mode` out.")
        self.simulation = Simulation(scene, threads=threads)
        self._scene, self._start = self.simulation.scene, self.simulation.save_state()
        self._reward, self._observe, self._terminated = reward, observe, terminated
        self._randomize, self._steps, self._threads = randomize, steps_per_action, threads
        ranges = action_ranges(self.simulation, actions)
        self.joints = list(ranges)
        self._low, self._high = np.array(list(ranges.values())).T
        self.action_space = gymnasium.spaces.Box(-1, 1, (len(ranges),), np.float32)
        largest = float(np.finfo(np.float32).max)
        shape = self._observation().shape
        self.observation_space = gymnasium.spaces.Box(-largest, largest, shape, np.float32)

    def _observation(self) -> Singles:
        return np.array(self._observe(self.simulation), dtype=np.float32, ndmin=1)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        super().reset(seed=seed)
        if self._randomize:
            overrides = self._randomize(self.np_random)
            self.simulation = Simulation(self._scene, overrides=overrides, threads=self._threads)
        else:
            self.simulation.restore_state(self._start)
        return self._observation(), {}

    def step(self, action: Singles) -> tuple[Singles, float, bool, bool, dict[str, Any]]:
        simulation = self.simulation
        share = (np.clip(numbers("action", action, len(self.joints)), -1, 1) + 1) / 2
        targets = self._low + share * (self._high - self._low)
        simulation.set_targets(dict(zip(self.joints, targets)))
        report = simulation.step(self._steps)
        return (
            self._observation(),
            float(self._reward(simulation, action)) if self._reward else 0.0,
            bool(self._terminated(simulation)) if self._terminated else False,
            simulation.time > simulation.scene.duration - simulation.scene.time_step / 2,
            {"time": simulation.time, "converged": report.converged},
        )


gymnasium.register("stiction/Scene-v0", entry_point="stiction.gym:Environment")
