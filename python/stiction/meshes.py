"""Meshes in memory, other formats through meshio, and meshing through pytetwild."""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stiction import _core
from stiction.errors import SceneError, SimulationError, import_extra, require_extra
from stiction.results import Floats, Indices

# For each kind of cell, by meshio's name: its corners, and its heading in a Medit file.
KINDS = {
    "triangle": (3, "Triangles"),
    "quad": (4, "Quadrilaterals"),
    "tetra": (4, "Tetrahedra"),
    "pyramid": (5, "Pyramids"),
    "wedge": (6, "Prisms"),
    "hexahedron": (8, "Hexahedra"),
}

# On more threads than one, the mesh differs from run to run.
FILL_SCRIPT = """
import numpy, pytetwild
given = numpy.load("surface.npz")
edge, epsilon = given["shares"].tolist()
vertices, cells = pytetwild.tetrahedralize(
    given["vertices"], given["faces"], edge_length_fac=edge, epsilon=epsilon, num_threads=1
)
numpy.savez("solid.npz", vertices=vertices, cells=cells)
"""


class Mesh:
    """A surface or a solid, which can stand for a `file` in a scene's dict or in an override.

    Each keyword gives cells as rows of vertex indices, in VTK's order:
    `Mesh(vertices, triangle=faces)` or `Mesh(vertices, tetra=cells)`, and likewise `quad`,
    `pyramid`, `wedge` and `hexahedron`.
    """

    vertices: Floats
    cells: dict[str, Indices]

    def __init__(self, vertices: ArrayLike, **cells: ArrayLike) -> None:
        self.vertices = np.array(vertices, dtype=float)
        if self.vertices.shape[1:] != (3,) or not np.isfinite(self.vertices).all():
            raise SceneError("a mesh's vertices must be finite, and of shape (n, 3).")
        if not cells or not set(cells) <= set(KINDS):
            raise SceneError(f"give a mesh its cells by one of these keywords: {', '.join(KINDS)}.")
        self.cells = {kind: np.array(rows) for kind, rows in cells.items()}
        for kind, rows in self.cells.items():
            if rows.shape[1:] != (KINDS[kind][0],) or rows.dtype.kind not in "iu" or not rows.size:
                raise SceneError(f"`{kind}` must be integers of shape (n, {KINDS[kind][0]}).")
            if rows.min() < 0 or rows.max() >= len(self.vertices):
                raise SceneError(f"`{kind}` must hold indices from 0 to {len(self.vertices) - 1}.")

    def __repr__(self) -> str:
        counts = "".join(f", {len(rows)} {kind}" for kind, rows in self.cells.items())
        return f"<Mesh: {len(self.vertices)} vertices{counts}>"

    def to_bytes(self) -> bytes:
        """As a Medit file, which keeps every digit."""
        lines = ["MeshVersionFormatted 2", "Dimension 3", "Vertices", str(len(self.vertices))]
        lines += [f"{x!r} {y!r} {z!r} 0" for x, y, z in self.vertices.tolist()]
        for kind, rows in self.cells.items():
            lines += [KINDS[kind][1], str(len(rows))]
            lines += [" ".join(str(index + 1) for index in row) + " 0" for row in rows.tolist()]
        return "\n".join([*lines, "End", ""]).encode()

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes a Medit file, which scenes read. Its name must end in .mesh."""
        if Path(file).suffix.lower() != ".mesh":
            raise SceneError(f"{file}: a mesh is saved in Medit's format. End the name in .mesh.")
        Path(file).write_bytes(self.to_bytes())


def in_plain_text(file: Path, folder: Path) -> Path:
    """meshio reads only UTF-8 with no byte order mark. Other text is copied to the folder."""
    try:
        text = _core.read_text(os.fsencode(file))
    except SceneError:  # It is binary, or meshio will say what is wrong.
        return file
    given = file.read_bytes()
    is_wide = b"\0" in given[:4]
    if not is_wide and (b"\0" in given or text.rstrip() == given.replace(b"\r", b"").rstrip()):
        return file
    (folder / file.name).write_bytes(text)
    return folder / file.name


def read_mesh(file: str | os.PathLike[str], file_format: str | None = None) -> Mesh:
    """Reads any format that meshio does. Cells of a higher order keep their corners."""
    meshio = import_extra("meshio")
    printed = io.StringIO()
    try:
        # On a bad file meshio prints its reason and ends the process.
        with (
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
            tempfile.TemporaryDirectory() as folder,
        ):
            mesh = meshio.read(in_plain_text(Path(file), Path(folder)), file_format)
    except (Exception, SystemExit) as error:
        reason = " ".join(printed.getvalue().split()) or error
        raise SceneError(f"{file}: meshio cannot read it: {reason}") from None
    points = np.pad(mesh.points, ((0, 0), (0, 3 - mesh.points.shape[1])))
    return Mesh(points, **corners_by_kind(file, mesh.cells))


def corners_by_kind(file: object, blocks: list[Any]) -> dict[str, Indices]:
    cells: dict[str, list[Indices]] = {}
    for block in blocks:
        kind = block.type.rstrip("0123456789")
        if kind in KINDS:
            cells.setdefault(kind, []).append(block.data[:, : KINDS[kind][0]].astype(int))
        elif kind not in ("vertex", "line"):
            raise SceneError(f"{file}: {block.type} cells are not read. Use {', '.join(KINDS)}.")
    if not cells:
        raise SceneError(f"{file}: it has no faces and no solid cells.")
    return {kind: np.concatenate(rows) for kind, rows in cells.items()}


def tetrahedralize(
    surface: Mesh | str | os.PathLike[str],
    *,
    edge_length: float | None = None,
    tolerance: float | None = None,
) -> Mesh:
    """Fills a surface with tetrahedra by fTetWild, which copes with holes and crossing faces.

    Args:
        surface: A mesh, or a file that meshio reads.
        edge_length: Aimed at, in the mesh's units. By default 1/20 of its box's diagonal.
        tolerance: How far the boundary may stray. By default 1/1000 of that diagonal.
    """
    require_extra("pytetwild", "'pytetwild[all]'")
    mesh = surface if isinstance(surface, Mesh) else read_mesh(surface)
    if not set(mesh.cells) <= {"triangle", "quad"}:
        raise SceneError("this mesh has solid cells already. Give a surface.")
    diagonal = float(np.linalg.norm(np.ptp(mesh.vertices, axis=0)))
    edge_length = diagonal / 20 if edge_length is None else edge_length
    tolerance = diagonal / 1000 if tolerance is None else tolerance
    if not (diagonal / 1000 <= edge_length <= diagonal and 0 < tolerance < diagonal):
        raise SceneError(
            f"the mesh is {diagonal:.3g} across. Give an edge length from a thousandth of that up "
            "to it, and a tolerance above zero and under it."
        )
    fans = [
        rows[:, [0, k, k + 1]] for rows in mesh.cells.values() for k in range(1, rows.shape[1] - 1)
    ]
    faces = np.ascontiguousarray(np.concatenate(fans), dtype=np.int32)
    return filled_by_ftetwild(mesh.vertices, faces, [edge_length / diagonal, tolerance / diagonal])


def filled_by_ftetwild(vertices: Floats, faces: Indices, shares: list[float]) -> Mesh:
    """In a process of its own, since fTetWild takes over Ctrl-C and litters the working folder."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "surface.npz"), vertices=vertices, faces=faces, shares=shares)
        words = [sys.executable, "-c", FILL_SCRIPT]
        done = subprocess.run(words, cwd=folder, capture_output=True, errors="replace")
        if done.returncode != 0:
            reason = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
            raise SimulationError(f"pytetwild failed: {reason}")
        with np.load(Path(folder, "solid.npz")) as solid:
            if len(solid["cells"]) == 0:
                raise SceneError("the surface encloses no volume. Check that it is roughly closed.")
            return Mesh(solid["vertices"], tetra=solid["cells"])
