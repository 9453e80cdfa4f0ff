"""One L-shaped solid in every format of tetrahedra. VTK writes its own."""

import itertools
import locale
import struct

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkUnstructuredGrid
from vtkmodules.vtkIOLegacy import vtkUnstructuredGridWriter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridWriter

CUBES = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
SIDE = 0.125
VOLUME = 3 * SIDE**3
CENTRE = np.array([5 / 6, 5 / 6, 1 / 2]) * SIDE
ROUND = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]


def solid(cells_of_a_cube):
    cells = [np.add(cell, cube) for cube in CUBES for cell in cells_of_a_cube]
    points, corners = np.unique(np.concatenate(cells), axis=0, return_inverse=True)
    return points * SIDE, corners.reshape(len(cells), -1)


PATHS = [np.cumsum([[0, 0, 0], *steps], axis=0) for steps in itertools.permutations(np.eye(3))]
EDGES = [(0, 1), (1, 2), (0, 2), (0, 3), (1, 3), (2, 3)]
TETRAHEDRA = solid(PATHS)  # Half of them are inside out.
QUADRATIC = solid([[*path, *((path[a] + path[b]) / 2 for a, b in EDGES)] for path in PATHS])
HEXAHEDRA = solid([ROUND])
VOXELS = solid([[corner[::-1] for corner in itertools.product((0, 1), repeat=3)]])
PRISMS = solid([[ROUND[i] for i in half] for half in ([0, 1, 2, 4, 5, 6], [0, 2, 3, 4, 6, 7])])


def gmsh(mesh, kind, version, order=None):
    """Text, or binary in the byte order < or >. Node numbers have gaps."""
    points, cells = mesh[0].tolist(), (2 * mesh[1] + 5).tolist()
    tags = [2 * i + 5 for i in range(len(points))]

    def row(form, *values):
        if order:
            return struct.pack(order + form, *values)
        return " ".join(map(str, values)).encode() + b"\n"

    if version == "2.2":
        nodes = b"%d\n" % len(tags) + b"".join(row("i3d", t, *p) for t, p in zip(tags, points))
        elements = b"%d\n" % len(cells) + (row("3i", kind, len(cells), 1) if order else b"")
        for number, cell in enumerate(cells, 1):
            values = [number, *([] if order else [kind, 1]), 7, *cell]
            elements += row(f"{len(values)}i", *values)
    else:
        nodes = row("4Q", 1, len(tags), 5, tags[-1]) + row("3iQ", 3, 1, 0, len(tags))
        nodes += b"".join([row("Q", t) for t in tags] + [row("3d", *p) for p in points])
        elements = row("4Q", 2, len(cells) + 1, 1, 99) + row("3iQ", 0, 1, 15, 1) + row("2Q", 99, 5)
        elements += row("3iQ", 3, 1, kind, len(cells))
        elements += b"".join(row(f"{len(c) + 1}Q", n, *c) for n, c in enumerate(cells, 1))
    head = f"{version} {int(bool(order))} 8\n".encode() + (row("i", 1) if order else b"")
    parts = {b"MeshFormat": head, b"Odd": b"1 2", b"Nodes": nodes, b"Elements": elements}
    return b"".join(b"$%s\n%s\n$End%s\n" % (name, body, name) for name, body in parts.items())


def lines(rows, first=None, last=""):
    numbered = (([] if first is None else [first + i]) + row for i, row in enumerate(rows.tolist()))
    return "".join(" ".join(map(str, row)) + last + "\n" for row in numbered)


def write_tetgen(file, mesh, first):
    points, cells = mesh
    nodes = f"# an L\n{len(points)} 3 0 1\n" + lines(points, first, " 1")
    file.with_suffix(".node").write_text(nodes)
    elements = f"{len(cells)} {cells.shape[1]} 0\n" + lines(cells + first, first) + "# the end"
    file.with_suffix(".ele").write_text(elements)


def medit(mesh, keyword):
    points, cells = mesh
    text = f"MeshVersionFormatted 2\nDimension\n3\n# an L\nVertices {len(points)}\n"
    text += lines(points, last=" 0") + "Edges\n1\n1 2 0\n"
    return (text + f"{keyword}\n{len(cells)}\n" + lines(cells + 1, last=" 1") + "End\n").encode()


def write_vtk(file, mesh, kind, **settings):
    grid, points = vtkUnstructuredGrid(), vtkPoints()
    points.SetData(numpy_to_vtk(mesh[0], deep=True))
    points.GetData().GetRange(-1)  # A known range is written as metadata.
    grid.SetPoints(points)
    time = numpy_to_vtk(np.array([1.5]), deep=True)
    time.SetName("time")
    grid.GetFieldData().AddArray(time)
    grid.InsertNextCell(3, 2, [0, 1])
    for cell in mesh[1].tolist():
        grid.InsertNextCell(kind, len(cell), cell)
    legacy = file.suffix == ".vtk"
    writer = vtkUnstructuredGridWriter() if legacy else vtkXMLUnstructuredGridWriter()
    writer.SetInputData(grid)
    writer.SetFileName(str(file))
    for name, value in settings.items():
        getattr(writer, f"Set{name}")(value)
    before = locale.setlocale(locale.LC_ALL)  # The legacy writer changes it for good.
    assert writer.Write()
    locale.setlocale(locale.LC_ALL, before)


def write_all(folder):
    """Returns each file's name, with a word that a warning about it must hold."""
    files = {}

    def named(name, word=None):
        files[name] = word
        return folder / name

    for version, order in itertools.product(("2.2", "4.1"), (None, "<", ">")):
        named(f"{len(files)}.msh").write_bytes(gmsh(TETRAHEDRA, 4, version, order))
    windows = gmsh(TETRAHEDRA, 4, "4.1").replace(b"\n", b"\r\n").decode()
    named("windows.MSH").write_bytes(windows.encode("utf-16"))
    named("quadratic.msh", "reduced 18").write_bytes(gmsh(QUADRATIC, 11, "4.1", "<"))
    named("bricks.msh", "split 3").write_bytes(gmsh(HEXAHEDRA, 5, "2.2"))
    named("plain.mesh").write_bytes(medit(TETRAHEDRA, "Tetrahedra"))
    named("prisms.mesh", "split 6").write_bytes(medit(PRISMS, "Prisms"))
    write_tetgen(named("zero.node"), TETRAHEDRA, 0)
    write_tetgen(named("one.ele", "reduced 18"), QUADRATIC, 1)
    for version, binary in itertools.product((42, 51), (1, 2)):
        write_vtk(named(f"{len(files)}.vtk"), TETRAHEDRA, 10, FileVersion=version, FileType=binary)
    write_vtk(named("voxels.vtk", "split 3"), VOXELS, 11)
    write_vtk(named("quadratic.vtu", "reduced 18"), QUADRATIC, 24)
    modes = [(0, 0), (1, 0), (2, 0), (2, 1)]  # Text, base64, appended raw and appended base64.
    for (mode, encoded), packed, wide in itertools.product(modes, (0, 1), (0, 1)):
        settings = {"DataMode": mode, "EncodeAppendedData": encoded, "CompressorType": packed}
        settings |= {"HeaderType": 32 << wide, "ByteOrder": wide, "BlockSize": 128}
        write_vtk(named(f"{len(files)}.vtu"), TETRAHEDRA, 10, **settings)
    return files
