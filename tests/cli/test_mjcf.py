import math

import numpy as np
import pytest
from robot_files import axes_of, mjcf, rotation, scene

G = 9.81
WEIGHTLESS = {"gravity": [0, 0, 0]}
SLIDE = """<body name="{0}" pos="0 {1} 0"><joint name="{0}" type="slide"/>
  <geom size=".1" mass="2"/></body>"""
SLIDES = SLIDE.format("a", 0) + SLIDE.format("b", 1)
# A parallelogram in the plane y = 0, closed by a ball joint that has a row to spare.
LINKAGE = """
<body name="left"><joint name="crank" axis="0 1 0"/>
  <geom type="capsule" size=".01" fromto="0 0 0 0 0 1"/>
  <body name="top" pos="0 0 1"><joint name="knee" axis="0 1 0"/>
    <geom type="capsule" size=".01" fromto="0 0 0 2 0 0"/></body></body>
<body name="right" pos="2 0 0"><joint name="rocker" axis="0 1 0"/>
  <geom type="capsule" size=".01" fromto="0 0 0 0 0 1"/></body>"""
CLOSED = """<equality><connect body1="right" body2="top" anchor="0 0 1"/></equality>
<contact><exclude body1="top" body2="right"/></contact>"""


@pytest.mark.parametrize(
    ("form", "compiler"),
    [
        ('quat="1 1 1 1"', ""),
        ('axisangle="1 1 1 120"', ""),
        ('euler="90 90 0"', ""),
        ('euler="90 0 90"', 'eulerseq="XYZ"'),
        (f'euler="{math.pi / 2} 0 {math.pi / 2}"', 'angle="radian" eulerseq="zyx"'),
        ('xyaxes="0 2 0 0 1 1"', ""),
    ],
)
def test_every_form_of_orientation_agrees(stiction, form, compiler):
    text = mjcf(f'<body name="a" {form}><geom size="1"/></body>', f"<compiler {compiler}/>")
    body = stiction.run(scene(stiction, text))["bodies"]["r/a"]
    assert axes_of(body) == pytest.approx(rotation([1, 1, 1], 2 * math.pi / 3), abs=1e-12)


def test_includes_frames_and_classes_give_masses_and_places(stiction):
    (stiction.folder / "parts").mkdir()
    (stiction.folder / "parts/classes.xml").write_text("""<mujocoinclude><default>
      <geom density="500" size="1 2 3"/>
      <default class="box"><geom type="box"/>
        <default class="slim"><geom size=".5"/></default></default>
    </default></mujocoinclude>""")
    bodies = """<frame pos="10 0 0" euler="0 0 90" childclass="box"><body name="a" pos="1 0 0">
      <freejoint/><geom/><geom class="slim" pos="3 0 0"/></body></frame>
      <body name="b"><freejoint/><geom type="ellipsoid"/></body>"""
    text = mjcf(bodies, '<include file="parts/classes.xml"/>')
    end = stiction.run(scene(stiction, text, top=WEIGHTLESS))["bodies"]
    assert end["r/a"]["mass"] == pytest.approx(500 * (48 + 24))
    assert end["r/a"]["center_of_mass"] == pytest.approx([10, 2, 0])
    assert end["r/b"]["mass"] == pytest.approx(500 * 8 * math.pi)


@pytest.mark.parametrize(
    ("actuators", "controls", "key", "value"),
    [
        ('<motor joint="a" gear="3"/>', "4", "velocity", 3 * 4 / 2 * 2),
        ('<motor joint="a" gear="-3" ctrlrange="-1 2"/>', "4", "velocity", -3 * 2 / 2 * 2),
        ('<motor joint="a" forcerange="-1 5"/>', "-4", "velocity", -1 / 2 * 2),
        ('<velocity joint="a" kv="50" gear="2"/>', "3", "velocity", 1.5),
        ('<position joint="a" kp="800" dampratio="1"/>', ".3", "position", 0.3),
        (
            '<general joint="a" gainprm="2" biastype="affine" biasprm="40 -800 -80"/>',
            "100",
            "position",
            (2 * 100 + 40) / 800,
        ),
        ('<position joint="a" kp="800" kv="80"/><motor joint="a"/>', ".3 80", "position", 0.4),
    ],
)
def test_actuators_obey_their_laws(stiction, actuators, controls, key, value):
    more = f'<actuator>{actuators}</actuator><keyframe><key name="k" ctrl="{controls}"/></keyframe>'
    end = stiction.run(scene(stiction, mjcf(SLIDES, more), 2, top=WEIGHTLESS, keyframe="k"))
    assert end["joints"]["r/a"][key] == pytest.approx(value, rel=1e-5)


def test_a_tendon_shares_its_force_and_an_equality_ties_its_joints(stiction):
    tendon = """<tendon><fixed name="t">
      <joint joint="a" coef="1"/><joint joint="b" coef="3"/></fixed></tendon>
      <actuator><motor tendon="t"/></actuator><keyframe><key ctrl="2"/></keyframe>"""

    def speeds(more):
        end = stiction.run(scene(stiction, mjcf(SLIDES, more), 1, top=WEIGHTLESS, keyframe="0"))
        return [end["joints"][f"r/{name}"]["velocity"] for name in "abt"]

    assert speeds(tendon) == pytest.approx([1, 3, 10])
    # With a = 2 b, a force of 2 * 5 acts on a mass of 2 * 5.
    tied = '<equality><joint joint1="a" joint2="b" polycoef="0 2"/></equality>'
    assert speeds(tendon + tied) == pytest.approx([2, 1, 5])


def test_a_loop_is_assembled_around_the_joint_that_is_given(stiction):
    joints = {"crank": {"position": 1.2, "motor": {"velocity": -1}}}
    entry = {"rotation": {"axis": [1, 2, 3], "degrees": 50}}
    end = stiction.run(scene(stiction, mjcf(LINKAGE, CLOSED), 2, entry, joints=joints))
    angles = [end["joints"][f"r/{name}"]["position"] for name in ("crank", "knee", "rocker")]
    assert angles == pytest.approx([-0.8, 0.8, -0.8], abs=1e-5)
    assert end["unconverged_steps"] == 0
    joints["rocker"] = {"position": 0}
    impossible = scene(stiction, mjcf(LINKAGE, CLOSED), joints=joints)
    assert '"connect" (robot.xml:' in stiction.refuses("check", stiction.write(impossible))


def test_a_keyframe_sets_free_ball_and_stacked_joints(stiction):
    bodies = """<body name="a"><freejoint/><geom size=".1"/>
      <body name="b" pos="1 0 0"><joint type="ball"/><geom size=".1"/>
        <body name="c" pos="1 0 0"><joint type="slide" axis="1 0 0" ref="1"/>
          <joint name="h" pos="-1 0 0"/>
          <geom size=".1"/></body></body></body>"""
    key = f'<keyframe><key name="k" qpos="0 0 5 1 0 0 1  1 0 0 1  3  {math.pi / 2}"/></keyframe>'
    end = stiction.run(scene(stiction, mjcf(bodies, key), top=WEIGHTLESS, keyframe="k"))
    assert end["bodies"]["r/c"]["center_of_mass"] == pytest.approx([-2, 0, 5])
    assert end["joints"]["r/h"]["position"] == pytest.approx(math.pi / 2)


def test_a_weld_holds_at_its_relative_pose(stiction):
    body = '<body name="a"><freejoint/><geom size=".1" mass="3"/></body>'
    weld = '<equality><weld name="w" body1="a" relpose="0 0 -2 1 0 0 0"/></equality>'
    end = stiction.run(scene(stiction, mjcf(body, weld), 0.1))
    assert end["bodies"]["r/a"]["center_of_mass"] == pytest.approx([0, 0, 2], abs=1e-9)
    assert end["joints"]["r/w"]["force"] == pytest.approx([0, 0, 3 * G])


@pytest.mark.parametrize(
    ("masks", "more", "height"),
    [
        ("", "", 3),
        ("", '<contact><exclude body1="low" body2="high"/></contact>', 1),
        ('contype="2" conaffinity="2"', "", 1),
        ('contype="0" conaffinity="0"', '<contact><pair geom1="l" geom2="h"/></contact>', 3),
    ],
)
def test_links_touch_as_the_file_says(stiction, masks, more, height):
    bodies = f"""<geom type="plane"/><body name="low" pos="0 0 1"><geom name="l" size="1"/></body>
      <body name="high" pos="0 0 3"><joint type="slide"/><geom name="h" size="1" {masks}/></body>"""
    end = stiction.run(scene(stiction, mjcf(bodies, more), 1))
    assert end["bodies"]["r/high"]["center_of_mass"][2] == pytest.approx(height, abs=1e-6)


def test_what_is_ignored_is_listed(stiction):
    more = """<option timestep="1"/><sensor/><tendon><spatial name="s"/></tendon>
      <equality><joint joint1="a" joint2="b" polycoef="0 1 1" solref="1 1"/></equality>
      <actuator><muscle joint="a"/><motor tendon="s"/></actuator>"""
    warnings = stiction("check", stiction.write(scene(stiction, mjcf(SLIDES, more)))).stderr
    for words in (
        "<option>",
        "<sensor>",
        "<spatial>",
        "<muscle>",
        "solref",
        "polycoef",
        "actuator",
    ):
        assert words in warnings


@pytest.mark.parametrize(
    ("bodies", "more", "words"),
    [
        ('<body name="a"><geom class="x"/></body>', "", 'link "a": unknown class "x"'),
        ('<body name="a"><geom type="mesh" mesh="m"/></body>', "", 'unknown mesh "m"'),
        ('<body name="a"><geom type="box" size="1"/></body>', "", "`size` must be above zero"),
        ('<body name="a"><inertial mass="1" diaginertia="1 1 3"/></body>', "", 'link "a": no body'),
        ("<body><body><freejoint/></body></body>", "", "free joint"),
        (SLIDES + SLIDES, "", "same name"),
        (SLIDES, '<include file="robot.xml"/>', "included twice"),
        (SLIDES, '<actuator><motor joint="c"/></actuator>', 'unknown joint "c"'),
        (SLIDES, '<actuator><motor tendon="c"/></actuator>', 'unknown tendon "c"'),
    ],
)
def test_a_wrong_file_is_refused_with_its_line(stiction, bodies, more, words):
    message = stiction.refuses("check", stiction.write(scene(stiction, mjcf(bodies, more))))
    assert words in message
    assert message.partition("robot.xml:")[2][0].isdigit()


def test_dampratio_damps_a_hinge_by_that_ratio(stiction):
    arm = '<body><joint name="j"/><geom size=".1" pos="1 0 0" mass="2"/></body>'
    more = '<actuator><position joint="j" kp="20" dampratio="1"/></actuator>'
    joints = {"j": {"motor": {"position": 0.1}}}
    end = stiction.run(scene(stiction, mjcf(arm, more), 0.5, joints=joints))
    phase = 0.5 * np.sqrt(20 / (2 + 0.4 * 2 * 0.01))
    expected = 0.1 * (1 - (1 + phase) * np.exp(-phase))
    assert end["joints"]["r/j"]["position"] == pytest.approx(expected, rel=0.01)
