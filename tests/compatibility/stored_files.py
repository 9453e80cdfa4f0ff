"""Files of each version, which every later one must open.

Run as a script, it writes this version's folder. That of a released version is never rewritten.
"""

import dataclasses
import lzma
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np

import stiction

HERE = Path(__file__).parent
SCENES = HERE.parents[1] / "bench" / "scenes" / "restarts"
DURATION = 0.2
LATER_STEPS = 3
RECORDINGS = [
    "grains-cone",
    "robot-auto",
    "robot-prox-killed",
    "soft-quasi_newton",
    "coupled-conjugate_residual",
    "coupled-augmented_lagrangian",
]


def scene_of(file):
    """Of a stored file, whose name starts with its scene and its method."""
    scene, method, *_ = file.name.split(".")[0].split("-")
    overrides = {"solver.method": method, "duration": DURATION, "frame_rate": 10}
    overrides["solver.max_iterations"] = None
    return stiction.Scene(file.parent / "scenes" / f"{scene}.yaml", overrides)


def arrays_of(source, *frame):
    """Of a simulation, or of a frame of a recording."""
    parts = {name: getattr(source, name)(*frame) for name in ("bodies", "joints", "contacts")}
    names = parts["bodies"].names
    parts |= {
        name: source.vertices(name, *frame) for name in ("block", "flag", "rag") if name in names
    }
    arrays = {"names": np.array(names)}
    arrays["sinks"] = np.array([[one.count, one.mass] for one in source.sinks(*frame).values()])
    for name, part in parts.items():
        for field in dataclasses.fields(part):
            if isinstance(value := getattr(part, field.name), np.ndarray):
                arrays[f"{name}.{field.name}"] = value
    return arrays


def all_in(recording):
    arrays = {f"steps.{name}": column for name, column in recording.steps().items()}
    for frame in range(len(recording)):
        arrays |= {f"{frame}.{name}": one for name, one in arrays_of(recording, frame).items()}
    return arrays | {"times": recording.times}


def places(arrays):
    return np.vstack(
        [arrays["bodies.center_of_mass"]]
        + [arrays.get(f"{name}.position", np.empty((0, 3))) for name in ("block", "flag", "rag")]
    )


def leave_as_killed(file, scene):
    """A copy that is taken in mid-run is what a kill leaves: steps beyond the checkpoint."""
    copies = []

    def copy(_taken, _planned):
        copies.append(file.read_bytes())
        time.sleep(0.3)  # The next step is then committed.

    stiction.resume(file, duration=DURATION + LATER_STEPS * scene.time_step, on_progress=copy)
    file.write_bytes(copies[1])


def store_recording(stem):
    scene = scene_of(stem)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "run.stiction"
        stiction.run(scene, file)
        if stem.name.endswith("-killed"):
            leave_as_killed(file, scene)
        stem.with_suffix(".stiction.xz").write_bytes(lzma.compress(file.read_bytes()))
        arrays = all_in(stiction.Recording(file))
        stiction.resume(file, duration=DURATION + LATER_STEPS * scene.time_step)
        later = places(arrays_of(stiction.Recording(file), -1))
    np.savez_compressed(stem.with_suffix(".npz"), later=later, **arrays)


def store_state(stem, control):
    simulation = stiction.Simulation(scene_of(stem))
    simulation.step(30)
    control(simulation)
    simulation.step(2)
    stem.with_suffix(".state").write_bytes(simulation.save_state().to_bytes())
    arrays = arrays_of(simulation)
    simulation.step(LATER_STEPS)
    np.savez_compressed(stem.with_suffix(".npz"), later=places(arrays_of(simulation)), **arrays)


# Each of these moves something by over a millimetre in the later steps.
def control_robot(simulation):
    simulation.set_gravity([0, 0, -30])
    simulation.set_load("wedge", force=[1, 0, 0])
    simulation.set_motor("arm/turn", position=-1)


def control_soft(simulation):
    simulation.move_body("table", [0, 0, -0.1], steps=20)
    simulation.move_pin("flag", 0, [0.225, 0, 0.2], steps=20)


if __name__ == "__main__":
    folder = HERE / stiction.__version__
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(SCENES, folder / "scenes")
    for name in RECORDINGS:
        store_recording(folder / name)
    store_state(folder / "robot-auto-controlled", control_robot)
    store_state(folder / "soft-quasi_newton-controlled", control_soft)
    print(f"Wrote {folder}.")
