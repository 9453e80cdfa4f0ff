"""Gravity and supports that change with time."""

import os

import numpy as np
import pytest
from cli_scenes import GROUND, G, ball, box, scene

METHODS = ["auto", "cone", "prox", "quasi_newton", "conjugate_residual", "augmented_lagrangian"]


def keyframes(times, values):
    return {"keyframes": [{"time": t, "value": list(v)} for t, v in zip(times, values)]}


def cart(motion, duration=1):
    return scene([box("cart", [1, 1, 1], [0, 0, 2], type="kinematic", motion=motion)], duration)


def jagged(seed):
    """Sampled unevenly, and more finely than the step."""
    random = np.random.default_rng(seed)
    times = np.sort(np.r_[0, random.uniform(0, 0.2, 60), 0.2])
    return times, random.uniform(-5, 5, (len(times), 3))


def impulse(times, values):
    return np.diff(times) @ (values[1:] + values[:-1]) / 2


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_the_whole_impulse_of_extra_gravity(stiction, method):
    times, values = jagged(1)
    soft = {"type": "soft", "resolution": 1} if method in METHODS[3:] else {}
    given = scene(
        [box("box", [0.1] * 3, [0, 0, 0], material="gel", **soft)],
        0.2,
        materials={"gel": {"young": 1e5}},
        solver={"tolerance": 1e-8},
        extra_gravity=keyframes(times, values) | {"scale": -2},
    )
    velocity = stiction.run(given, "--method", method)["bodies"]["box"]["velocity"]
    assert velocity == pytest.approx([0, 0, -0.2 * G] - 2 * impulse(times, values), abs=1e-5)


def test_grains_on_the_device_take_it_too(stiction):
    times, values = jagged(2)
    given = scene([ball("ball", 0.1, [0, 0, 0])], 0.2, extra_gravity=keyframes(times, values))
    flags = ["--device", "cuda", "--method", "cone", "--summary", "end.json"]
    stiction("run", stiction.write(given), *flags, env=os.environ | {"STICTION_BACKEND": "strict"})
    row = stiction.rows("--frame", -1)[0]
    assert float(row["vx"]) == pytest.approx(impulse(times, values)[0], abs=1e-9)


def test_an_acceleration_is_integrated_exactly_and_ends_with_its_record(stiction):
    ramp = keyframes([-1, 0.123, 0.5], [(-6, 0, 0), (0.738, 0, 0), (3, 0, 0)])  # 6 t, so x = t^3.
    end = stiction.run(cart({"acceleration": ramp}))["bodies"]["cart"]
    assert end["center_of_mass"] == pytest.approx([0.125 + 0.75 * 0.5, 0, 2], abs=1e-12)
    assert end["velocity"] == pytest.approx([0.75, 0, 0], abs=1e-12)


def test_shaking_the_ground_is_the_opposite_of_shaking_gravity(stiction):
    # Newmark's block: a pulse a, of length t, slides it by a (a - mu g) t^2 / (2 mu g).
    pulse = keyframes([0, 0.2, 0.2 + 1e-9], [(G, 0, 0), (G, 0, 0), (0, 0, 0)])
    slab = box("slab", [1, 1, 0.1], [0, 0, 0.05])
    table = GROUND | {"type": "kinematic", "motion": {"acceleration": pulse}}
    for bodies, more in [([table], {}), ([GROUND], {"extra_gravity": pulse | {"scale": -1}})]:
        end = stiction.run(scene([*bodies, slab], 0.6, time_step=0.001, **more))["bodies"]
        slip = end["ground"]["center_of_mass"][0] - end["slab"]["center_of_mass"][0]
        assert slip == pytest.approx(G * 0.2**2 / 2, rel=0.005)


@pytest.mark.parametrize(
    ("key", "text", "columns", "travel"),
    [
        ("acceleration", "time,x\n0,2\n1,2\n", {}, [1, 0, 0]),
        ("acceleration", "t [ms];Y (cm/s²);note\n0;200,0;a\n1000;200,0;b\n", {}, [0, 1, 0]),
        (
            "acceleration",
            "Time history of station A\n\nTime(sec)  NS(g)  UD(gal)\n0  1  200\n1  1  200\n",
            {"y": "NS", "z": "ud"},
            [0, 9.80665 / 2, 1],
        ),
        ("displacement", "# time (s),z (mm)\n0,0\n0.5,-30\n", {"scale": 2}, [0, 0, -0.06]),
    ],
)
def test_a_record_is_read_in_its_units(stiction, key, text, columns, travel):
    (stiction.folder / "record.csv").write_text(text, encoding="utf-8")
    end = stiction.run(cart({key: {"file": "record.csv", **columns}}))["bodies"]["cart"]
    assert end["center_of_mass"] == pytest.approx(np.add([0, 0, 2], travel), abs=1e-12)


@pytest.mark.parametrize(
    ("text", "more", "words"),
    [
        ("0,1\n1,2\n", {}, "record.csv:1: no header names the column time"),
        ("time,east\n0,1\n", {}, "as in `x: east`"),
        ("time,east\n0,1\n", {"x": "esat"}, 'Did you mean "east"'),
        ("time,x,X\n0,1,1\n", {}, "two columns"),
        ("time,x (mm)\n0,1\n", {}, 'cannot be in "mm"'),
        ("time,x\n0,1\n1,1\n1,2\n", {}, "record.csv:4: the times must rise"),
        ("time,x\n0,1\n1,nan\n", {}, 'record.csv:3: x is "nan"'),
        ("time,x\n0,1\n", keyframes([0], [(0, 0, 0)]), "either `keyframes` or a `file`"),
        ("", keyframes([1, 0], [(0, 0, 0)] * 2) | {"file": None}, "must rise, but 0 follows 1"),
    ],
)
def test_a_wrong_record_is_refused(stiction, text, more, words):
    (stiction.folder / "record.csv").write_text(text)
    given = cart({"acceleration": {"file": "record.csv", **more}})
    assert words in stiction.refuses("check", stiction.write(given))
