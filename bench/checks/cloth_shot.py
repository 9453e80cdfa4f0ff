"""Runs examples/cloth, verifies it, and has Blender and USD read the exports back.

It needs `blender` on the path (Debian's will do), and `pip install numpy usd-core`.
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pxr import Usd, UsdGeom

EXAMPLE = Path(__file__).parents[2] / "examples" / "cloth"
PRE_ROLL_FRAMES = 15
METRES_PER_UNIT = 0.01
TOLERANCE = 1e-6  # m: single precision, on a body of this size.

# What an artist does by hand: import the garment, and give it a Mesh Cache modifier.
IN_BLENDER = """
import bpy, json
bpy.ops.wm.obj_import(filepath="skirt.obj")
skirt = bpy.context.selected_objects[0]
cache = skirt.modifiers.new("cloth", "MESH_CACHE")
cache.cache_format, cache.filepath = "PC2", "skirt.pc2"
frames = []
for frame in range({frames}):
    bpy.context.scene.frame_set(frame)
    moved = skirt.evaluated_get(bpy.context.evaluated_depsgraph_get())
    frames.append([list(moved.matrix_world @ vertex.co) for vertex in moved.data.vertices])
mesh = skirt.data
json.dump(dict(points=frames, corners=[loop.vertex_index for loop in mesh.loops],
               sizes=[face.loop_total for face in mesh.polygons],
               uvs=[list(corner.uv) for corner in mesh.uv_layers[0].data]), open("seen.json", "w"))
"""


def recorded_points(table: Path) -> NDArray[np.float64]:
    frames: dict[str, list[list[float]]] = {}
    with table.open(newline="") as file:
        for row in csv.DictReader(file):
            if row["body"] == "skirt":
                frames.setdefault(row["time"], []).append([float(row[axis]) for axis in "xyz"])
    return np.array(list(frames.values())[PRE_ROLL_FRAMES:])


def compare(folder: Path) -> bool:
    right = recorded_points(folder / "vertices.csv")
    script = IN_BLENDER.format(frames=len(right))
    blender = ["blender", "--background", "--python-exit-code", "1", "--python-expr", script]
    subprocess.check_output(blender, cwd=folder)
    seen = json.loads((folder / "seen.json").read_text())
    in_blender = np.abs(np.array(seen["points"]) * METRES_PER_UNIT - right).max()

    stage = Usd.Stage.Open(str(folder / "skirt.usda"))
    mesh = UsdGeom.Mesh(stage.GetPrimAtPath("/shot/skirt"))
    points = [mesh.GetPointsAttr().Get(frame) for frame in range(len(right))]
    in_usd = np.abs(np.array(points) - right).max()
    uvs = UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st").ComputeFlattened()
    same = (
        list(mesh.GetFaceVertexIndicesAttr().Get()) == seen["corners"]
        and list(mesh.GetFaceVertexCountsAttr().Get()) == seen["sizes"]
        and np.allclose(np.array(uvs), seen["uvs"])
    )
    print(
        f"{len(right)} frames of {right.shape[1]} vertices. Largest error: {in_blender:.2g} m in "
        f"Blender, {in_usd:.2g} m in USD. Faces and UVs {'agree' if same else 'DIFFER'}."
    )
    return bool(same and max(in_blender, in_usd) < TOLERANCE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/release/stiction"))
    parser.add_argument("--recording", type=Path, help="of the example, to spare running it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def stiction(*words: str) -> None:
            subprocess.check_call([options.program.resolve(), *words], cwd=folder)

        subprocess.check_call([sys.executable, EXAMPLE / "make_assets.py", folder])
        if options.recording:
            shutil.copy(options.recording, folder / "skirt.stiction")
        else:
            shutil.copy(EXAMPLE / "skirt.yaml", folder)
            stiction("run", "skirt.yaml", "--threads", "1")
        stiction("verify", "skirt.stiction")
        stiction("export", "skirt.stiction", "skirt.pc2")
        stiction("export", "skirt.stiction", "skirt.usda")
        stiction("export", "skirt.stiction", "vertices.csv", "--table", "vertices")
        return 0 if compare(folder) else 1


if __name__ == "__main__":
    sys.exit(main())
