"""Input past a limit is refused by name, in little memory."""

import base64
import json
import os
import resource
import struct
from pathlib import Path

import pytest
from cli_scenes import ball, scene
from robot_files import mjcf, urdf

MANUAL = (Path(__file__).parents[2] / "docs" / "limits.md").read_text()
SOFT = {"type": "soft", "material": "gel"}
MOST_MEMORY = 300_000_000


def of(body, **files):
    """A file is its text, or a count of bytes that take no room on the disk."""
    text = json.dumps(scene([body], materials={"gel": {"young": 1e5}}))
    return {"scene.json": text, **{name.replace("_", "."): file for name, file in files.items()}}


def grain(**keys):
    return ball("grain", 1, [0, 0, 0]) | keys


def mesh(file):
    return {"type": "fixed", "shape": {"mesh": {"file": file}}}


def robot(**files):
    return of({"name": "r", "robot": {"file": "r0.xml"}}, **files)


def includes(count, around=""):
    """A chain of files, each of which includes the next within those elements."""
    opening, _, closing = around.partition("|")
    text = f'<mujoco>{opening}<include file="r{{}}.xml"/>{closing}</mujoco>'
    return robot(**{f"r{at}_xml": text.format(at + 1) for at in range(count)})


def aliases(first, levels):
    lines = (f"a{at + 1}: &a{at + 1} [{f'*a{at},' * 10}]\n" for at in range(levels))
    return {"scene.json": f"a0: &a0 {first}\n" + "".join(lines)}


def merges(count):
    keys = ", ".join(f"k{at}: 0" for at in range(count))
    return {"scene.json": f"a: &a {{{keys}}}\nb:\n" + "- <<: *a\n" * count}


def packed_vtu():
    header = base64.b64encode(struct.pack("<3I", 5, 10**9, 0)).decode()
    return f"""<VTKFile compressor="vtkZLibDataCompressor"><UnstructuredGrid>
      <Piece NumberOfPoints="4" NumberOfCells="1"><Points>
      <DataArray type="Float32" format="binary">{header}</DataArray>
      </Points></Piece></UnstructuredGrid></VTKFile>"""


# The files, words of the refusal, and the limit as the manual writes it.
CASES = {
    "scene": (lambda: {"scene.json": 250_000_001}, "more than 250.0 MB", "250 MB"),
    "file": (lambda: of(mesh("a.stl"), a_stl=4_000_000_001), "more than 4.00 GB", "4 GB"),
    "unpacked": (lambda: of(mesh("a.vtu"), a_vtu=packed_vtu()), "unpack to more", "4 GB"),
    "nesting": (lambda: {"scene.json": "[" * 10**6}, "more than 64 deep", "64"),
    "aliases": (lambda: aliases("[1]", 30), "more than 20000000 values", "20 million"),
    "aliased text": (lambda: aliases("x" * 10**7, 3), "aliases repeat", "64 letters"),
    "merges": (lambda: merges(4000), "more than 100000 keys", "100,000"),
    "rows": (
        lambda: of(grain(copies={"file": "a.csv"}), a_csv="x,y,z\n" + "1\n" * 20_000_101),
        "more than 20,000,000 rows",
        "20 million",
    ),
    "corners": (
        lambda: of(mesh("a.obj"), a_obj="v 0 0 0\nf" + " 1" * 20_001),
        "the most is 20000",
        "20,000",
    ),
    "includes": (lambda: includes(300), "at most 200 files", "200"),
    "robot nesting": (
        lambda: includes(30, "<frame>" * 50 + "|" + "</frame>" * 50),
        "more than 1000 deep",
        "1,000",
    ),
    "URDF links": (
        lambda: robot(r0_xml=urdf(*(f'<link name="{at}"/>' for at in range(3001)))),
        "at most 3,000 links",
        "3,000",
    ),
    "MJCF bodies": (lambda: robot(r0_xml=mjcf("<body/>" * 3001)), "at most 3,000 links", "3,000"),
    "clump": (
        lambda: of(grain(shape={"clump": [{"radius": 1}] * 1001})),
        "at most 1000 spheres",
        "clump | 1,000",
    ),
    "bodies": (
        lambda: of(grain(copies={"lattice": [1000, 1000, 21], "pitch": 3})),
        "20000000",
        "20 million",
    ),
    "tetrahedra": (lambda: of(grain(**SOFT, resolution=1000)), "`resolution`", "10 million"),
    "copied elements": (
        lambda: of(grain(**SOFT, copies={"lattice": [100, 100, 100], "pitch": 3})),
        "elements",
        "10 million",
    ),
    "triangles": (
        lambda: of(grain(shape={"grid": {"size": [1, 1], "cells": [3000, 3000]}}, type="fixed")),
        "1e+07 triangles",
        "10 million",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_refused_in_little_memory_and_the_manual_says_so(stiction, case):
    files, words, stated = CASES[case]
    for name, content in files().items():
        (stiction.folder / name).write_text(content if isinstance(content, str) else "")
        if isinstance(content, int):
            os.truncate(stiction.folder / name, content)

    def limit():
        # A sanitizer reserves far more than it uses.
        if not any(name.endswith("SAN_OPTIONS") for name in os.environ):
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))

    assert words in stiction("check", "scene.json", status=2, preexec_fn=limit).stderr
    assert stated in MANUAL


def test_robots_share_their_materials_and_so_may_outnumber_them(stiction):
    (stiction.folder / "r.xml").write_text(mjcf('<body><geom size="1" friction="0.3"/></body>'))
    entry = {"robot": {"file": "r.xml"}}
    robots = [entry | {"name": f"r{at}", "position": [3 * at, 0, 0]} for at in range(2001)]
    assert "2,001 bodies" in stiction("check", stiction.write(scene(robots))).stdout
