import contextlib
import sqlite3
import zlib

import numpy as np
import pytest
from cli_scenes import GROUND, ball, box, fountain, scene

TILT = {"axis": [1, 2, 3], "degrees": 37}
UPRIGHT = {"axis": [1, 0, 0], "degrees": 90}


def still(bodies, **more):
    """Four frames, of which `plant` makes all but the first whatever a test needs."""
    materials = {"stuff": {"young": 1e5, "poisson": 0.3}}
    bodies = [{"material": "stuff", **body} for body in bodies]
    return scene(bodies, 0.03, gravity=[0, 0, 0], frame_rate=100, materials=materials, **more)


def cloth(name, position, **more):
    shape = {"grid": {"size": [1, 1], "cells": [4, 4]}}
    sheet = {"name": name, "type": "cloth", "shape": shape, "thickness": 1e-3}
    return {**sheet, "position": position, **more}


def jelly(name, position, **more):
    return box(name, [1, 1, 1], position, type="soft", resolution=2, **more)


def plant(stiction, array, frames, change):
    """Gives each of the frames the first frame's points, changed."""
    with contextlib.closing(sqlite3.connect(stiction.folder / "scene.stiction")) as file, file:
        query = "SELECT data FROM arrays WHERE name = ? AND key = 0"
        points = np.frombuffer(file.execute(query, [array]).fetchone()[0]).reshape(-1, 3).copy()
        change(points)
        data = points.tobytes()
        for frame in frames:
            update = "UPDATE arrays SET data = ?, crc = ? WHERE name = ? AND key = ?"
            file.execute(update, [data, zlib.crc32(data), array, frame])


def shift(rows, by):
    def change(points):
        points[rows] += by

    return change


def verify(stiction, status):
    return stiction("verify", "scene.stiction", status=status).stdout


@pytest.mark.parametrize("far", [0, 1e4])
@pytest.mark.parametrize("upper", ["box", "ball", "jelly", "cloth"])
@pytest.mark.parametrize("lower", ["plane", "box", "sheet"])
def test_touching_is_not_crossing_but_a_micrometre_more_is(stiction, lower, upper, far):
    below = {
        "plane": {**GROUND, "name": "lower", "position": [far, 0, 0]},
        "box": box("lower", [1, 1, 1], [far, 0, -0.5], type="fixed"),
        "sheet": {
            "name": "lower",
            "type": "fixed",
            "shape": {"grid": {"size": [2, 2], "cells": [8, 8]}},
            "position": [far, 0, 0],
        },
    }[lower]
    above = {
        "box": box("upper", [1, 1, 1], [far, 0, 0.5]),
        "ball": ball("upper", 0.5, [far, 0, 0.5]),
        "jelly": jelly("upper", [far, 0, 0.5]),
        "cloth": cloth("upper", [far, 0, 0]),
    }[upper]
    stiction.run(still([below, above]))
    array, rows = {
        "jelly": ("vertex_positions", slice(None)),
        "cloth": ("vertex_positions", 12),
    }.get(upper, ("positions", 1))
    plant(stiction, array, [1, 2, 3], shift(rows, 0))
    assert verify(stiction, 0) == "No surfaces cross in 4 frames.\n"
    plant(stiction, array, [2], shift(rows, [0, 0, -1e-6]))
    if (lower, upper) == ("sheet", "cloth"):
        # A dent is all on one side of the sheet. With a bump beside it, the cloth is on both.
        plant(stiction, array, [2], shift([11, 12], [[0, 0, 1e-6], [0, 0, -1e-6]]))
    report = verify(stiction, 1)
    assert report.startswith('"lower" and "upper" cross in frame 2 (0.02 s)')
    assert report.endswith("1 new, 0 from the start.\n")


def test_the_faces_are_those_of_the_export(stiction):
    stiction.run(still([cloth("flag", [0, 0, 0.1]), GROUND]))
    plant(stiction, "vertex_positions", [1, 3], shift(0, [0, 0, -0.2]))
    rows = [
        line.split() for line in stiction.export("a.obj", "--frame", 1).read_text().splitlines()
    ]
    sunk = [float(row[3]) < 0 for row in rows if row[0] == "v"].index(True) + 1
    faces = [str(sunk) in row[1:] for row in rows if row[0] == "f"]
    named = " and ".join(map(str, np.flatnonzero(faces)))
    assert f'and 1 more, last in frame 3: faces {named} of "flag".' in verify(stiction, 1)


def test_a_cloth_that_passes_through_itself_is_caught(stiction):
    stiction.run(still([cloth("flag", [0, 0, 0], rotation=TILT)]))
    verify(stiction, 0)

    def fold(points):
        normal = np.cross(points[1] - points[0], points[5] - points[0])
        points[0] = 0.6 * points[18] + 0.3 * points[13] + 0.1 * points[17] - normal
        points[1] += normal

    plant(stiction, "vertex_positions", [3], fold)
    assert verify(stiction, 1).startswith('"flag" crosses itself in frame 3')


def test_a_new_crossing_is_told_from_one_at_the_start(stiction):
    # Fine enough to reach beyond the faces on both sides of the line where they cross.
    fine = {"shape": {"grid": {"size": [1, 1], "cells": [8, 8]}}}
    sheets = [cloth("a", [0, 0, 0], **fine), cloth("b", [0, 0, 0], rotation=UPRIGHT, **fine)]
    stiction.run(still(sheets))
    plant(stiction, "vertex_positions", [1, 2, 3], shift(0, 0))
    report = verify(stiction, 1)
    assert report.startswith('"a" and "b" cross from the start, last in frame 3: faces ')
    assert report.endswith("0 new, 1 from the start.\n")

    def curl(points):
        points[81:][points[81:, 2] < -0.3] += [0, 0.45, 0]
        points[81:][points[81:, 2] < -0.4] += [0, 0, 0.6]

    plant(stiction, "vertex_positions", [2], curl)
    assert verify(stiction, 1).endswith("1 new, 1 from the start.\n")


def test_what_the_scene_lets_overlap_is_skipped(stiction):
    bodies = [
        box("wall", [1, 1, 1], [0, 0, 0], type="fixed"),
        box("door", [1, 1, 1], [0.3, 0.2, 0.1], type="kinematic"),
        box("a", [1, 1, 1], [5, 0, 0]),
        box("b", [1, 1, 1], [5.3, 0.2, 0.1]),
    ]
    joint = {"name": "pin", "type": "weld", "bodies": ["a", "b"], "anchor": [5, 0, 0]}
    stiction.run(still(bodies, joints=[joint]))
    verify(stiction, 0)
    stiction.run(still(bodies, joints=[{**joint, "collide": True}]))
    assert verify(stiction, 1).startswith('"a" and "b" cross from the start')


def test_a_body_may_be_pinned_inside_another(stiction):
    pins = [{"min": [-9, -9, -9], "max": [9, 9, 0.5]}]
    base = box("base", [2, 2, 1], [0, 0, 0], type="fixed")
    stiction.run(still([base, jelly("bar", [0, 0, 0.9], pins=pins)]))
    verify(stiction, 0)


def test_bodies_may_come_and_go(stiction):
    stiction.run(fountain())
    assert verify(stiction, 0).startswith("No surfaces cross")


def test_a_file_that_is_no_recording_is_refused(stiction):
    assert "not a recording" in stiction.refuses("verify", stiction.write({}))
