"""The forces between bodies, in the summary and the recording."""

import math

import numpy as np
import pytest
from cli_scenes import GROUND, G


def cube_on_a_slope(time_step, **more):
    slope = math.radians(20)
    shape = {"box": {"size": [0.1] * 3}}
    cube = {"name": "cube", "shape": shape, "position": [0, 0, 0.05], "mass": 1, **more}
    return {
        "duration": 1,
        "time_step": time_step,
        "gravity": [G * math.sin(slope), 0, -G * math.cos(slope)],
        "materials": {"stuff": {"friction": 0.5, "young": 1e6}},
        "bodies": [{**body, "material": "stuff"} for body in (GROUND, cube)],
    }


@pytest.mark.parametrize(
    ("method", "time_step", "more"),
    [
        ("auto", 0.01, {}),
        ("cone", 0.002, {}),
        ("prox", 0.05, {}),
        ("conjugate_residual", 0.01, {}),
        ("conjugate_residual", 0.02, {"type": "soft", "resolution": 2}),
        ("quasi_newton", 0.02, {"type": "soft", "resolution": 2}),
    ],
)
def test_slope_gives_normal_force_and_friction_apart(stiction, method, time_step, more):
    pairs = stiction.run(cube_on_a_slope(time_step, **more), "--method", method)["pairs"]
    assert pairs["cube"]["ground"]["normal"] == pytest.approx([0, 0, 9.2184], abs=2e-3)
    assert pairs["cube"]["ground"]["friction"] == pytest.approx([-3.3552, 0, 0], abs=2e-3)
    (row,) = stiction.rows("--table", "pairs", "--frame", -1)
    assert (row["body_a"], row["body_b"]) == ("ground", "cube")
    for part in ("normal", "friction"):
        assert [float(row[f"{part}_{axis}"]) for axis in "xyz"] == pairs["ground"]["cube"][part]


def test_copies_count_as_one_body(stiction):
    grains = {
        "name": "grain",
        "shape": {"sphere": {"radius": 0.01}},
        "position": [0, 0, 0.01],
        "mass": 0.5,
        "copies": {"lattice": [25, 25, 2], "pitch": [0.03, 0.03, 0.02]},
    }
    pairs = stiction.run({"duration": 0.05, "bodies": [GROUND, grains]})["pairs"]
    assert {name: list(others) for name, others in pairs.items()} == {
        "ground": ["grain"],
        "grain": ["ground"],
    }
    assert pairs["grain"]["ground"]["normal"][2] == pytest.approx(625 * G, rel=1e-3)


def test_pins_carry_a_hanging_bar(stiction):
    scene = cube_on_a_slope(0.05, type="soft", resolution=2)
    scene["bodies"] = [{**scene["bodies"][1], "pins": [{"min": [-1, -1, 0.099], "max": [1, 1, 1]}]}]
    force = stiction.run(scene)["bodies"]["cube"]["pin_force"]
    assert force == pytest.approx(-np.array(scene["gravity"]), abs=1e-2)
    (row,) = stiction.rows("--table", "pins", "--frame", -1)
    assert [float(row[key]) for key in ("fx", "fy", "fz")] == force
