"""Small robot files, written as text."""

import numpy as np


def link(name, mass=1, centre="0 0 0", moments=(0.01, 0.01, 0.01), geometry="", more=""):
    xx, yy, zz = moments
    inertial = f"""<inertial><origin xyz="{centre}"/><mass value="{mass}"/>
      <inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/></inertial>"""
    collision = f"<collision><geometry>{geometry}</geometry></collision>" if geometry else ""
    return f'<link name="{name}">\n{inertial if mass else ""}{collision}{more}</link>\n'


def joint(name, kind, parent, child, xyz="0 0 0", rpy="0 0 0", axis="0 1 0", more=""):
    return f"""<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>
      <origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="{axis}"/>{more}</joint>\n"""


def urdf(*elements):
    return '<robot name="test">\n' + "".join(elements) + "</robot>\n"


def mjcf(bodies, more=""):
    return f"<mujoco>\n<worldbody>{bodies}</worldbody>\n{more}</mujoco>\n"


def scene(stiction, text, duration=0.002, entry=None, file="robot.xml", top=None, **options):
    (stiction.folder / file).parent.mkdir(parents=True, exist_ok=True)
    (stiction.folder / file).write_text(text)
    body = {"name": "r", "robot": {"file": file, **options}, **(entry or {})}
    return {"time_step": 0.002, "duration": duration, "bodies": [body], **(top or {})}


def rotation(axis, angle):
    cross = np.cross(np.eye(3), np.divide(axis, np.linalg.norm(axis)))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def axes_of(body):
    w, *axis = body["orientation"]
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def spaced(values):
    return " ".join(map(str, values))


TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
