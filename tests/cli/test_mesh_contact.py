"""Mechanisms that work only if concave meshes touch exactly."""

import math

import pytest

PITCH = 0.02
SECTORS = 24


def write_tube(path, loops):
    """Joins each loop of points to the next, and the last to the first."""
    count = len(loops[0])
    lines = ["v {!r} {!r} {!r}".format(*point) for loop in loops for point in loop]
    for i in range(len(loops)):
        here, there = i * count + 1, (i + 1) % len(loops) * count + 1
        for j in range(count):
            k = (j + 1) % count
            lines += [
                f"f {here + j} {here + k} {there + k}",
                f"f {here + j} {there + k} {there + j}",
            ]
    path.write_text("\n".join(lines))
    return {"mesh": {"file": path.name}}


def circle(radius, z, count=SECTORS, thread=0.0):
    """With a thread, a section of one: a circle off the axis, which turns once a pitch."""
    angles = [math.tau * j / count for j in range(count)]
    radii = [radius + thread * math.cos(angle - math.tau * z / PITCH) for angle in angles]
    return [(r * math.cos(a), r * math.sin(a), z) for r, a in zip(radii, angles, strict=True)]


def threaded(path, radius, other_radius, low, high):
    layers = [PITCH * k / SECTORS for k in range(low * SECTORS, high * SECTORS + 1)]
    loops = [circle(radius, z, thread=0.004) for z in layers]
    return write_tube(
        path, [*loops, circle(other_radius, layers[-1]), circle(other_radius, layers[0])]
    )


@pytest.mark.parametrize("friction", [0, 0.5])
def test_a_nut_runs_down_at_the_pitch_unless_friction_holds_it(stiction, friction):
    bolt = threaded(stiction.folder / "bolt.obj", 0.02, 0.005, -2, 2)
    nut = threaded(stiction.folder / "nut.obj", 0.0203, 0.035, 0, 2)
    stiction.run(
        {
            "duration": 0.4,
            "time_step": 0.004,
            "materials": {"steel": {"friction": friction}},
            "bodies": [
                {"name": "bolt", "type": "fixed", "shape": bolt, "material": "steel"},
                {"name": "nut", "shape": nut, "material": "steel"},
            ],
        }
    )
    rows = [row for row in stiction.rows() if row["body"] == "nut" and float(row["time"]) > 0.09]
    first, last = (2 * math.atan2(float(r["qz"]), float(r["qw"])) for r in (rows[0], rows[-1]))
    drop = float(rows[0]["z"]) - float(rows[-1]["z"])
    if friction:
        assert abs(drop) < 1e-3 * PITCH
    else:
        assert drop > 0.3 * PITCH
        assert drop == pytest.approx(PITCH * ((first - last) % math.tau) / math.tau, rel=0.02)


def gear(path, teeth, module=0.01):
    """Involute teeth at a pressure angle of 20 degrees, with backlash. One points along x."""
    pitch_radius = module * teeth / 2
    base = pitch_radius * math.cos(math.radians(20))

    def involute(radius):
        angle = math.acos(min(1, base / radius))
        return math.tan(angle) - angle

    radii = [pitch_radius + module * height for height in (-1.25, -0.5, 0, 0.5, 0.9)]
    flank = [(r, 0.47 * math.pi / teeth + involute(pitch_radius) - involute(r)) for r in radii]
    tooth = [(r, -angle) for r, angle in flank] + flank[::-1]
    outline = [(r, angle + math.tau * i / teeth) for i in range(teeth) for r, angle in tooth]

    def loop(z, radius=None):
        return [((radius or r) * math.cos(a), (radius or r) * math.sin(a), z) for r, a in outline]

    return write_tube(path, [loop(-0.01), loop(0.01), loop(0.01, 0.02), loop(-0.01, 0.02)])


def test_meshing_gears_turn_in_the_ratio_of_their_teeth(stiction):
    axle = {"type": "hinge", "axis": [0, 0, 1]}
    motor = {"velocity": 4, "max_force": 5}
    summary = stiction.run(
        {
            "duration": 1.5,
            "bodies": [
                {"name": "pinion", "shape": gear(stiction.folder / "pinion.obj", 18)},
                {
                    "name": "wheel",
                    "shape": gear(stiction.folder / "wheel.obj", 27),
                    "position": [0.225, 0, 0],
                    "torque": [0, 0, 0.2],
                },
            ],
            "joints": [
                {
                    **axle,
                    "name": "in",
                    "bodies": ["pinion", "world"],
                    "anchor": [0, 0, 0],
                    "motor": motor,
                },
                {**axle, "name": "out", "bodies": ["wheel", "world"], "anchor": [0.225, 0, 0]},
            ],
        }
    )
    turned = summary["joints"]["in"]["position"]
    assert turned == pytest.approx(6, rel=0.02)
    assert summary["joints"]["out"]["position"] == pytest.approx(-turned * 18 / 27, abs=0.015)
    assert summary["max_penetration"] < 3e-4
