import numpy as np
import pytest
from robot_files import TETRAHEDRON, axes_of, joint, link, rotation, scene, spaced, urdf

G = 9.81
BOX = '<box size="0.1 0.2 0.3"/>'
LIMIT = '<limit lower="-3" upper="3" effort="100"/>'
HOLD = {"velocity": 0, "max_force": 1e4}


def pendulum(more=LIMIT, **changes):
    arm = link("arm", **{"mass": 2, "centre": "0.5 0 0", **changes})
    return urdf(link("base"), arm, joint("pivot", "revolute", "base", "arm", more=more))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_chain_has_the_poses_and_holding_forces_of_its_matrices(stiction, seed):
    random = np.random.default_rng(seed)
    axes, origin = rotation([1, 2, 3], 0.7), np.array([1.0, 2, 3])
    entry = {"position": origin.tolist(), "rotation": {"axis": [1, 2, 3], "radians": 0.7}}
    elements, joints, expected = [link("l0")], {}, []
    for n in range(1, 7):
        xyz, rpy, axis, centre = random.uniform(-1, 1, (4, 3))
        axis /= np.linalg.norm(axis)
        angle, mass, slides = random.uniform(-3, 3), random.uniform(0.1, 5), n % 3 == 0
        kind = "prismatic" if slides else "revolute"
        where = map(spaced, (xyz, rpy, axis))
        elements.append(link(f"l{n}", mass, spaced(centre)))
        elements.append(joint(f"j{n}", kind, f"l{n - 1}", f"l{n}", *where, more=LIMIT))
        joints[f"j{n}"] = {"position": angle, "motor": HOLD}
        origin = origin + axes @ xyz
        for index in (2, 1, 0):
            axes = axes @ rotation(np.eye(3)[index], rpy[index])
        if slides:
            origin = origin + axes @ axis * angle
        else:
            axes = axes @ rotation(axis, angle)
        expected.append((origin, axes, axes @ axis, origin + axes @ centre, mass, slides))

    end = stiction.run(scene(stiction, urdf(*reversed(elements)), 0.01, entry, joints=joints))
    for n, (origin, axes, axis, centre, _, slides) in enumerate(expected):
        body = end["bodies"][f"r/l{n + 1}"]
        assert body["center_of_mass"] == pytest.approx(centre, abs=1e-9)
        assert axes_of(body) == pytest.approx(axes, abs=1e-9)
        lifts = [(c - origin, np.array([0, 0, m * G])) for _, _, _, c, m, _ in expected[n:]]
        effort = sum(axis @ (force if slides else np.cross(arm, force)) for arm, force in lifts)
        assert end["joints"][f"r/j{n + 1}"]["effort"] == pytest.approx(effort, rel=1e-6)


def test_a_servo_holds_the_start_and_without_it_dynamics_brake_the_fall(stiction):
    held = stiction.run(scene(stiction, pendulum(), 2, joints={"pivot": {"position": 1}}))
    sag = 0.002 * G * np.cos(1) / 100
    assert held["joints"]["r/pivot"]["position"] == pytest.approx(1 + sag, abs=1e-6)
    text = pendulum(LIMIT + '<dynamics damping="1000" friction="4"/>')
    falling = stiction.run(scene(stiction, text, 0.1, servos=False))
    assert falling["joints"]["r/pivot"]["velocity"] == pytest.approx((G - 4) / 1000, rel=1e-4)


def test_a_mimic_follows_its_leader_and_loads_it(stiction):
    follows = '<limit lower="-9" upper="9"/><mimic joint="a" multiplier="-2" offset="0.1"/>'
    text = urdf(
        *(link(name) for name in ("base", "x", "y")),
        joint("b", "prismatic", "base", "y", axis="0 0 1", more=follows),
        joint("a", "revolute", "base", "x", more=LIMIT),
    )
    joints = {"a": {"position": 0.3, "motor": {"velocity": 1, "max_force": 1e4}}}
    end = stiction.run(scene(stiction, text, 0.2, joints=joints))["joints"]
    assert end["r/b"]["position"] == pytest.approx(0.1 - 2 * 0.5, abs=1e-6)
    assert end["r/a"]["effort"] == pytest.approx(-2 * G, rel=1e-4)


def test_massless_links_keep_their_names_and_leave_the_motion_alone(stiction):
    text = urdf(
        *(link(name, 0) for name in ("world", "cross", "stub", "flange", "tool")),
        link("bob", 2),
        joint("yaw", "continuous", "world", "cross", axis="0 0 1"),
        joint("pitch", "continuous", "cross", "stub"),
        joint("one", "fixed", "stub", "flange", "0.2 0 0"),
        joint("two", "fixed", "flange", "bob", "0.3 0 0"),
        joint("three", "fixed", "bob", "tool", "0.1 0 0"),
    )
    end = stiction.run(scene(stiction, text, 0.02))
    pitch = end["joints"]["r/pitch"]
    assert pitch["velocity"] == pytest.approx(0.02 * G / 0.51, rel=1e-4)
    direction = np.array([np.cos(pitch["position"]), 0, -np.sin(pitch["position"])])
    for name, reach in {"stub": 0, "flange": 0.2, "tool": 0.6}.items():
        assert end["bodies"][f"r/{name}"]["center_of_mass"] == pytest.approx(
            reach * direction, abs=1e-7
        )
    assert end["unconverged_steps"] == 0


def test_a_planar_joint_slides_down_its_plane(stiction):
    text = urdf(link("a"), link("b"), joint("j", "planar", "a", "b", axis="1 0 1"))
    velocity = stiction.run(scene(stiction, text, 0.1))["bodies"]["r/b"]["velocity"]
    assert velocity == pytest.approx([0.05 * G, 0, -0.05 * G], abs=1e-4)


def test_the_base_is_fixed_floating_or_carried(stiction):
    def base(**entry):
        return stiction.run(scene(stiction, pendulum(), 0.1, entry))["bodies"]["r/base"]

    assert base()["velocity"] == [0, 0, 0]
    assert base(type="rigid")["velocity"] == pytest.approx([0, 0, -0.1 * G])
    path = {"keyframes": [{"time": 0, "position": [5, 0, 0]}, {"time": 1, "position": [7, 0, 0]}]}
    assert base(type="kinematic", motion=path)["center_of_mass"] == pytest.approx([5.2, 0, 0])


def test_impossible_inertia_is_refused_or_taken_from_the_shape(stiction):
    text = pendulum(moments=(1e-3, 1e-3, 3e-3), geometry=BOX)
    line = text[: text.index('izz="0.003"')].count("\n") + 1
    message = stiction.refuses("check", stiction.write(scene(stiction, text)))
    assert f'robot.xml:{line}: link "arm"' in message
    assert "inertia: repair" in message
    end = stiction.run(scene(stiction, text, inertia="repair", servos=False))
    inertia = 2 * (0.1**2 + 0.3**2) / 12 + 2 * 0.5**2
    assert end["joints"]["r/pivot"]["velocity"] == pytest.approx(0.002 * G / inertia, rel=1e-6)


@pytest.mark.parametrize(
    ("name", "folder", "packages"),
    [
        ("package://kit/meshes/t.obj", "ws/kit/meshes", {}),
        ("package://other/meshes/t.obj", "ws/other/meshes", {}),
        ("package://renamed/meshes/t.obj", "ws/kit/meshes", {}),
        ("package://far/t.obj", "elsewhere", {"far": "elsewhere"}),
        ("..\\meshes\\t.obj", "ws/kit/meshes", {}),
    ],
)
def test_meshes_are_found_and_travel_in_the_recording(stiction, name, folder, packages):
    mesh = stiction.folder / folder / "t.obj"
    mesh.parent.mkdir(parents=True)
    mesh.write_text(TETRAHEDRON)
    text = urdf(link("a", geometry=f'<mesh filename="{name}" scale="1 2 3"/>'))
    end = stiction.run(scene(stiction, text, file="ws/kit/urdf/r.urdf", packages=packages))
    assert end["bodies"]["r/a"]["bounds"]["max"] == pytest.approx([1, 2, 3])
    mesh.unlink()
    assert stiction.export("out.obj").read_text().count("\nf ") == 4


def test_what_is_left_out_or_replaced_is_listed(stiction):
    (stiction.folder / "open.obj").write_text(TETRAHEDRON[: TETRAHEDRON.index("f 1 4 3")])
    visual = '<visual><geometry><mesh filename="gone.obj"/></geometry></visual>'
    text = urdf(
        link("a", more=visual),
        link("b", geometry='<mesh filename="open.obj"/>', more="<colision/>"),
        joint("j", "revolute", "a", "b", more='<limit lower="-1" upper="1" velocity="2"/>'),
        "<gazebo/>",
    )
    warnings = stiction("check", stiction.write(scene(stiction, text))).stderr
    for words in ("gone.obj", "its hull stands in", "<colision>", "`velocity` of", "<gazebo>"):
        assert words in warnings


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('child link="arm"', 'child link="amr"', 'joint "pivot": unknown link "amr". Did you mean'),
        ('value="2"', 'value="2,5"', 'link "arm": `value` holds "2,5"'),
        ('value="2"', 'value="-2"', "zero or more"),
        ('value="2"', 'value="${m}"', "xacro"),
        ('xyz="0 1 0"', 'xyz="0 1"', "3 numbers"),
        ('xyz="0 1 0"', 'xyz="0 0 0"', "cannot be zero"),
        ("revolute", "revolve", 'Did you mean "revolute"'),
        ("</joint>", "", "robot.xml:"),
        ('parent link="base"', 'parent link="arm"', "loop"),
        ("</robot>", '<link name="lost"/></robot>', "one tree"),
        ("</joint>", '<mimic joint="ghost"/></joint>', 'unknown joint "ghost"'),
        ('lower="-3"', 'lower="4"', "[low, high]"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line(stiction, old, new, words):
    message = stiction.refuses(
        "check", stiction.write(scene(stiction, pendulum().replace(old, new)))
    )
    assert words in message
    assert message.partition("robot.xml:")[2][0].isdigit()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"joints": {"pivto": {}}}, 'Did you mean "pivot"'),
        ({"joints": {"pivot": {"axis": [0, 0, 1]}}}, 'unknown key "axis"'),
        ({"keyframe": "home"}, "only for MJCF"),
        ({"entry": {"type": "soft"}}, "fixed, rigid or kinematic"),
    ],
)
def test_a_wrong_entry_is_refused(stiction, options, words):
    assert words in stiction.refuses(
        "check", stiction.write(scene(stiction, pendulum(), **options))
    )
