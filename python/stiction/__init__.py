"""Contact with exact Coulomb friction, for rigid bodies, soft bodies, cloth and robots.

Units are SI, z is up, angles are radians, and quaternions are [w, x, y, z].

The public names are those in the `__all__` of this module, `granular`, `grip`, `gym` and `masonry`.
The other modules are private, and may change.
"""

from stiction._core import version as __version__
from stiction.errors import SceneError, SceneWarning, SimulationError
from stiction.meshes import Mesh, read_mesh, tetrahedralize
from stiction.recording import Crossing, Recording, Trajectories, Verification
from stiction.resources import example
from stiction.results import (
    BodyArrays,
    BodyState,
    ContactArrays,
    JointArrays,
    JointState,
    MotorState,
    PairForce,
    RayHits,
    SinkState,
    StepReport,
    VertexArrays,
)
from stiction.running import resume, run
from stiction.scene import Scene
from stiction.simulation import Simulation, State, step_all
from stiction.sweeps.bisection import Bracket, bisect
from stiction.sweeps.table import sweep

__all__ = [
    "BodyArrays",
    "BodyState",
    "Bracket",
    "ContactArrays",
    "Crossing",
    "JointArrays",
    "JointState",
    "Mesh",
    "MotorState",
    "PairForce",
    "RayHits",
    "Recording",
    "Scene",
    "SceneError",
    "SceneWarning",
    "Simulation",
    "SimulationError",
    "SinkState",
    "State",
    "StepReport",
    "Trajectories",
    "Verification",
    "VertexArrays",
    "__version__",
    "bisect",
    "example",
    "read_mesh",
    "resume",
    "run",
    "step_all",
    "sweep",
    "tetrahedralize",
]
