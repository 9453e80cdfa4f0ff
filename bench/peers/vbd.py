"""Newton's vertex block descent on the CPU: a soft cube dropped on a plane.

It runs in Newton's own environment, and takes and prints what mujoco_flex.cpp does. Its vertices
and tetrahedra come as JSON on standard input.
"""

import json
import sys
import time
from typing import Any

import newton
import warp


def build_model(settings: dict[str, float], mesh: dict[str, Any]) -> Any:
    young, poisson = settings["young"], settings["poisson"]
    builder = newton.ModelBuilder()
    contact = {"ke": settings["stiffness"], "kd": 0.0, "mu": settings["friction"]}
    builder.add_ground_plane(cfg=newton.ModelBuilder.ShapeConfig(**contact))
    builder.add_soft_mesh(
        pos=warp.vec3(0, 0, settings["height"]),
        rot=warp.quat_identity(),
        scale=1.0,
        vel=warp.vec3(),
        vertices=mesh["vertices"],
        indices=[corner for cell in mesh["cells"] for corner in cell],
        density=settings["density"],
        k_mu=young / (2 * (1 + poisson)),
        k_lambda=young * poisson / ((1 + poisson) * (1 - 2 * poisson)),
        k_damp=0.0,
        particle_radius=0.0,
        add_surface_mesh_edges=False,
    )
    builder.color()
    model = builder.finalize()
    for key, value in contact.items():
        setattr(model, f"soft_contact_{key}", value)
    return model


def main() -> None:
    settings = {key: float(value) for key, value in (word.split("=") for word in sys.argv[1:])}
    warp.set_device("cpu")
    model = build_model(settings, json.load(sys.stdin))
    solver = newton.solvers.SolverVBD(model, iterations=int(settings["iterations"]))
    pipeline = newton.CollisionPipeline(model, soft_contact_gap=0.02)
    contacts, control = pipeline.contacts(), model.control()
    now, after = model.state(), model.state()
    substeps = int(settings["substeps"])

    # A captured graph leaves Python's overhead, and compiling the kernels, out of the time.
    with warp.ScopedCapture() as capture:
        for _ in range(substeps):
            now.clear_forces()
            pipeline.collide(now, contacts)
            solver.step(now, after, control, contacts, settings["time_step"] / substeps)
            now.assign(after)

    seconds, heights = 0.0, []
    for _ in range(int(settings["steps"])):
        start = time.perf_counter()
        warp.capture_launch(capture.graph)
        seconds += time.perf_counter() - start
        z = now.particle_q.numpy()[:, 2]
        heights.append(f"{z.min()} {z.max()}")
    print("seconds", seconds, *heights, sep="\n")


if __name__ == "__main__":
    main()
