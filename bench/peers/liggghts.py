"""Drives LIGGGHTS, which takes spheres among meshes, and planes that face along the axes."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bench.ours import Outcome
from bench.session import FailedError, execute
from bench.world import GRAVITY, Array, World, numbers, rotations

# Open MPI otherwise starts a daemon and probes the network, for one process.
ALONE = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_btl": "self"}


def mesh_corners(world: World) -> Array:
    meshes = [o.shape.points + o.pose[:3] for o in world.obstacles if o.shape.kind == "triangles"]
    return np.concatenate([np.empty((0, 3)), *meshes])


def stl_file(corners: Array) -> str:
    lines = ["solid walls"]
    for triangle in corners.reshape(-1, 3, 3):
        vertices = [f"vertex {numbers(*corner)}" for corner in triangle]
        lines += ["facet normal 0 0 0", "outer loop", *vertices, "endloop", "endfacet"]
    return "\n".join([*lines, "endsolid walls\n"])


def data_file(world: World) -> str:
    centres, radius = world.poses[:, :3], world.shape.reach()
    densities = world.masses / world.shape.moments()[0]
    points = np.concatenate([centres, mesh_corners(world)])
    low, high = points.min(axis=0) - 4 * radius, points.max(axis=0) + 4 * radius
    if world.sink is not None:
        low[2] = world.sink
    lines = ["spheres", "", f"{len(centres)} atoms", "1 atom types"]
    lines += [f"{numbers(a, b)} {axis}lo {axis}hi" for a, b, axis in zip(low, high, "xyz")]
    lines += ["", "Atoms", ""]
    lines += [numbers(i + 1, 1, 2 * radius, densities[i], *x) for i, x in enumerate(centres)]
    return "\n".join(lines) + "\n"


def script(world: World, settings: Mapping[str, float | str], folder: Path) -> str:
    model = f"model {settings['model']} tangential history"
    substeps = int(settings["substeps"])
    walls = []
    for index, obstacle in enumerate(world.obstacles):
        if obstacle.shape.kind != "plane":
            continue
        axis = np.abs(rotations(obstacle.pose[None])[0, 2]).argmax()
        plane = f"{'xyz'[axis]}plane {obstacle.pose[axis]}"
        walls.append(f"fix wall{index} all wall/gran {model} primitive type 1 {plane}\n")
    if len(mesh_corners(world)):
        walls.append(f"fix mesh all mesh/surface file {folder}/walls.stl type 1\n")
        walls.append(f"fix meshes all wall/gran {model} mesh n_meshes 1 meshes mesh\n")
    # A spring and dashpot cannot have a restitution of zero.
    return f"""
        units si
        atom_style granular
        atom_modify map array sort {substeps * 10} 0
        hard_particles yes
        boundary f f f
        newton off
        communicate single vel yes
        read_data {folder}/spheres
        neighbor {settings["skin"]} bin
        neigh_modify delay 0
        fix young all property/global youngsModulus peratomtype {settings["young"]}
        fix poisson all property/global poissonsRatio peratomtype 0.3
        fix bounce all property/global coefficientRestitution peratomtypepair 1 0.1
        fix friction all property/global coefficientFriction peratomtypepair 1 {world.friction}
        fix speed all property/global characteristicVelocity scalar 1
        pair_style gran {model}
        pair_coeff * *
        fix gravity all gravity {GRAVITY} vector 0 0 -1
        {"".join(walls)}
        fix move all nve/sphere
        thermo_modify lost ignore
        timestep {world.time_step / substeps}
        run {world.steps * substeps}
        dump final all custom 1 {folder}/final id x y z
        dump_modify final first yes format "%d %.17g %.17g %.17g"
        run 0
    """


def run(world: World, settings: Mapping[str, float | str], cpu_limit: int | None) -> Outcome:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "spheres").write_text(data_file(world))
        (folder / "walls.stl").write_text(stl_file(mesh_corners(world)))
        process = execute(
            ["liggghts", "-log", "none"],
            text=script(world, settings, folder),
            environment=ALONE,
            cpu_limit=cpu_limit,
        )
        loop = re.search(r"Loop time of (\S+)", process.output)
        if not loop or not (folder / "final").exists():
            raise FailedError(f"liggghts did not finish: {process.output[-500:]}")
        dump = (folder / "final").read_text().rpartition("id x y z")[2]
    rows = np.array(dump.split(), dtype=float).reshape(-1, 4)
    # A sphere that left the box is not in the dump, and stays NaN.
    poses = world.poses.copy()
    poses[:, :3] = np.nan
    poses[rows[:, 0].astype(int) - 1, :3] = rows[:, 1:]
    return Outcome(float(loop[1]), poses, process)
