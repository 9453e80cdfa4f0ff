"""The first inputs of each fuzz target.

They are the examples, the files that the tests of the readers use, those in seeds/, and each input
in findings/ that once broke something.
"""

import itertools
import struct
import tempfile
from pathlib import Path

from tests.cli import tet_files

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"
CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
REQUESTS = [
    "",
    "status/0",
    "run",
    "shapes",
    "staging",
    "steps/0",
    "track/1/0",
    "frame/1",
    "contacts/1",
]


def bundle(files):
    """As tests/fuzz/harness.hpp reads them."""
    return b"\n".join(
        b"==> %s <==\n%s" % (name.encode(), data if isinstance(data, bytes) else data.encode())
        for name, data in files.items()
    )


def rows(form, values):
    return "".join(form.format(*row) + "\n" for row in values)


def obj():
    return (
        "g pin\nvt 0 1\n"
        + rows("v {} {} {}", CORNERS)
        + rows("f {}/1 {}/1 {}/1", [[i - 4 for i in face] for face in FACES])
    )


def scenes():
    for file in sorted(EXAMPLES.glob("*.yaml")):
        text = file.read_text()
        named = {str(path.relative_to(EXAMPLES)): path for path in sorted(EXAMPLES.rglob("*.*"))}
        files = {
            name: obj() + obj().replace("pin", "other")
            if name.endswith(".obj")
            else path.read_bytes()
            for name, path in named.items()
            if f"file: {name}" in text
        }
        yield bundle({"scene.yaml": text, **files})
    yield bundle({"a.csv": (EXAMPLES / "quake.csv").read_text()[:400]})
    table = (
        'Grains\n# sieved\n"X (mm)";y;z;radius;t\r\n1,5;2;3;0,1;0\r\n\r\n1234,5;"5";6;1e-1;1\r\n'
    )
    for text in (
        table,
        table.encode("utf-16"),
        "x y z\n1 2 3\n",
        "time (ms)\tx (cm)\n0\t1.5\n9\t2\n",
    ):
        yield bundle({"a.csv": text})


def meshes():
    with tempfile.TemporaryDirectory() as folder:
        for name in tet_files.write_all(Path(folder)):
            pair = sorted(Path(folder).glob(Path(name).stem + ".*"))
            yield bundle({file.name: file.read_bytes() for file in pair})
    yield bundle({"a.obj": (EXAMPLES / "meshes/rim.obj").read_bytes()})
    triangles = [sum((CORNERS[i] for i in face), ()) for face in FACES]
    facet = "facet normal 0 0 0\nouter loop\n" + 3 * "vertex {} {} {}\n" + "endloop\nendfacet"
    yield bundle({"a.stl": f"solid a\n{rows(facet, triangles)}endsolid a\n"})
    yield bundle(
        {
            "a.stl": struct.pack("<80xI", 4)
            + b"".join(struct.pack("<12x9f2x", *t) for t in triangles)
        }
    )
    header = "ply\nformat {} 1.0\nelement vertex 4\n" + rows("property float {}", "xyz")
    header += "element face 4\nproperty list uchar int vertex_indices\nend_header\n"
    yield bundle(
        {"a.ply": header.format("ascii") + rows("{} {} {}", CORNERS) + rows("3 {} {} {}", FACES)}
    )
    for order, word in ("<", "little"), (">", "big"):
        body = [struct.pack(order + "3f", *c) for c in CORNERS] + [
            struct.pack(order + "B3i", 3, *f) for f in FACES
        ]
        yield bundle({"a.ply": header.format(f"binary_{word}_endian").encode() + b"".join(body)})
    yield bundle(
        {"cache.pc2": struct.pack("<12s2i2fi6f", b"POINTCACHE2", 1, 1, 0, 1, 2, *range(6))}
    )
    yield bundle({"cache09.obj": obj(), "cache10.obj": obj()})
    for padding in range(16):  # The length decides what kind of body is built.
        yield bundle({"a.obj": obj() + " " * padding})


def robots():
    yield bundle(
        {"robot.xml": (EXAMPLES / "robots/scara.xml").read_bytes(), "options": "keyframe: ready"}
    )


def recordings():
    """As tests/fuzz/recording.cpp reads them."""
    for use, original in itertools.product(range(24), range(4)):
        if use < 2 or use % 4 == original:
            yield bytes([original, use]) + b"\n"
            yield (
                bytes([original, use])
                + b"\n"
                + struct.pack("<BBHIq", 10 * use + 3, 1, 7 * use, 9, 1)
            )
    for number, request in enumerate(REQUESTS):
        yield bytes([number, 24]) + f"/{request}\n".encode() + struct.pack("<BBHIq", 6, 0, 50, 1, 1)


TARGETS = {"scene": scenes, "mesh": meshes, "robot": robots, "recording": recordings}


def write(folder):
    for target, inputs in TARGETS.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        kept = {file.name: file.read_bytes() for file in HERE.glob(f"*/*.{target}")}
        for name, data in (dict(enumerate(inputs())) | kept).items():
            (folder / target / str(name)).write_bytes(data)
