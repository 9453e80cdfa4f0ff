"""Draws a tiny valid scene from a seed.

Every quantity is drawn relative to the bodies' size and to the time in which gravity moves them by
that, so that a scene of millimetres is as hard as one of hundreds of metres.
"""

import itertools

import numpy as np

from .case import Case, matrix_of

G = 9.81
UP = np.array([0.0, 0, 1])
UNTURNED = np.array([1.0, 0, 0, 0])
RIGID_METHODS = ["auto", "cone", "prox"]
COUPLED_METHODS = ["augmented_lagrangian", "conjugate_residual"]
SOLID_MODELS = [
    "stable_neo_hookean",
    "neo_hookean",
    "corotated",
    "stvk",
    "mooney_rivlin",
    "polynomial",
]


def obj_text(points, faces):
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in np.asarray(points, dtype=float).tolist()]
    return "\n".join(lines + ["f " + " ".join(str(i + 1) for i in face) for face in faces])


class Draft:
    """A scene that is being drawn."""

    def __init__(self, seed, family):
        self.rng = np.random.default_rng(seed)
        self.size = self.spread(1e-3, 300)
        self.time = (self.size / G) ** 0.5
        self.speed = self.size / self.time
        self.density = self.spread(200, 8000)
        self.bodies, self.joints, self.materials = [], [], {}
        self.balls = []  # The centre and radius of the room that each body takes.
        scene = {"bodies": self.bodies, "joints": self.joints, "materials": self.materials}
        self.case = Case(seed, family, self.size, scene, RIGID_METHODS + COUPLED_METHODS)
        self.grounded = self.chance(0.7)
        scene["gravity"] = -G * UP * (self.grounded or self.chance(0.3))
        self.case.closed = not self.grounded
        self.bouncy = self.chance(0.3)

    def chance(self, share):
        return bool(self.rng.random() < share)

    def spread(self, low, high):
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def unit(self, count=3):
        vector = self.rng.normal(size=count)
        return vector / np.linalg.norm(vector)

    def material(self, **more):
        name = f"material{len(self.materials)}"
        friction = self.pick([0, *self.rng.uniform(0.05, 1.2, 5)])
        self.materials[name] = {
            "density": self.density * self.spread(0.3, 3),
            "friction": friction,
            **more,
        }
        return name

    def rigid_material(self):
        more = {"restitution": self.pick([1, *self.rng.random(3)])} if self.bouncy else {}
        if self.chance(0.2) and self.case.family not in ("soft", "cloth"):
            more["rolling_friction"] = self.size * self.spread(0.003, 0.1)
        return self.material(**more)

    def elastic_material(self, models, **more):
        young = self.density * G * self.size * self.spread(30, 3000)
        damping = self.pick([0, 0, self.time * self.spread(0.001, 0.05)])
        return self.material(
            young=young,
            poisson=self.pick([0.49, *self.rng.uniform(0, 0.45, 7)]),
            model=self.pick(models),
            damping=damping,
            **more,
        )

    def primitive(self, radius, kind):
        """Within a ball of that radius."""
        half = np.array([self.spread(0.25, 1) for _ in range(3)])
        if kind == "sphere":
            return {kind: {"radius": radius}}
        if kind == "box":
            return {kind: {"size": 2 * radius * half / np.linalg.norm(half)}}
        if kind == "hull":
            corners = np.array(list(itertools.product((-1, 1), repeat=3))) * half
            corners *= self.rng.uniform(0.6, 1, (8, 3))
            return {kind: {"points": radius * corners / np.linalg.norm(half)}}
        thick, long = radius * half[:2] / np.linalg.norm(half[:2], 1 if kind == "capsule" else 2)
        return {kind: {"radius": thick, "length": 2 * long}}

    def solid(self, radius):
        convex = ["sphere", "box", "box", "capsule", "cylinder", "hull"]
        kind = self.pick([*convex, "compound", "clump", "mesh"])
        if kind == "clump":
            places = [self.unit() * 0.45 * radius for _ in range(self.rng.integers(2, 5))]
            return {kind: [{"radius": 0.55 * radius, "position": place} for place in places]}
        if kind == "compound":
            way = self.unit() * 0.4 * radius
            return {
                kind: [
                    {
                        "shape": self.primitive(0.6 * radius, self.pick(convex)),
                        "position": place,
                        "rotation": {"quaternion": self.unit(4)},
                    }
                    for place in (way, -way)
                ]
            }
        if kind != "mesh":
            return self.primitive(radius, kind)
        # A prism on a three-pointed star, which is concave.
        angles = np.arange(6) * np.pi / 3
        star = (
            np.c_[np.cos(angles), np.sin(angles)]
            * np.tile([0.9, self.rng.uniform(0.25, 0.4)], 3)[:, None]
        )
        points = [[*point, z] for z in (-0.3, 0.3) for point in star]
        sides = [(i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6) for i in range(6)]
        return self.mesh(points, [range(5, -1, -1), range(6, 12), *sides], radius)

    def mesh(self, points, faces, scale):
        name = f"mesh{len(self.case.files)}.obj"
        self.case.files[name] = obj_text(points, faces)
        return {"mesh": {"file": name, "scale": scale}}

    def add(self, shape, material, position, rotation=UNTURNED, **more):
        name = f"body{len(self.bodies)}"
        self.bodies.append(
            {
                "name": name,
                "shape": shape,
                "material": material,
                "position": position,
                "rotation": rotation,
                **more,
            }
        )
        return self.bodies[-1]

    def free_place(self, radius):
        """Above the ground, and as near to an earlier body as their balls allow."""
        place = UP * 1.02 * radius
        while (
            any(
                np.linalg.norm(place - centre) < 1.01 * (radius + taken)
                for centre, taken in self.balls
            )
            or place[2] < 1.01 * radius
        ):
            centre, taken = self.pick(self.balls)
            place = centre + self.unit() * 1.02 * (radius + taken)
        self.balls.append((place, radius))
        return place

    def throw(self, shape, material, radius, **more):
        """Adds a body that heads for the first, or for the ground if it is the first."""
        place = self.free_place(radius)
        aim = self.balls[0][0] - place if len(self.balls) > 1 else -UP
        velocity = (
            (aim / np.linalg.norm(aim) + 0.3 * self.unit())
            * self.rng.uniform(0.3, 1.5)
            * self.speed
        )
        spin = self.unit() * self.rng.uniform(0, 1.5) / self.time
        return self.add(
            shape, material, place, self.unit(4), velocity=velocity, angular_velocity=spin, **more
        )

    def radius(self):
        return self.size * self.spread(0.5, 1.5)

    def add_ground(self):
        """Its top is at z = 0 near the origin."""
        reach, depth = 30 * self.size, 0.0
        kind = self.pick(["plane", "plane", "box", "grid", "mesh"])
        if kind == "plane":
            shape = {"plane": {}}
        elif kind == "box":
            depth = self.size * self.spread(0.05, 2)
            shape = {"box": {"size": [reach, reach, 2 * depth]}}
        elif kind == "grid":
            shape = {"grid": {"size": [reach, reach], "cells": [2, 3]}}
        else:  # A flat roof with sloping sides.
            square = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
            points = [(r * x, r * y, z) for r, z in ((1.5, 0), (15, -3)) for x, y in square]
            sides = [(i, i + 4, (i + 1) % 4 + 4, (i + 1) % 4) for i in range(4)]
            shape = self.mesh(points, [range(4), *sides], self.size)
        ground = self.add(shape, self.rigid_material(), -depth * UP, type="fixed")
        if self.chance(0.15):
            self.case.driven = True
            slide = self.unit() * [1, 1, 0] * 0.5 * self.speed
            if self.chance(0.5):
                ground["surface_velocity"] = slide
            else:
                ground |= {"type": "kinematic", "velocity": slide + 0.2 * self.speed * UP}

    def add_rigid(self):
        radius = self.radius()
        return self.throw(self.solid(radius), self.rigid_material(), radius)

    def add_stack(self):
        """Boxes that start exactly touching."""
        self.case.touching, top = True, 0.0
        for _ in range(self.rng.integers(2, 4)):
            size = self.size * self.rng.uniform([0.9, 0.9, 0.4], [1.5, 1.5, 0.8])
            place = np.array([*self.rng.uniform(-0.1, 0.1, 2) * self.size, top + size[2] / 2])
            self.add({"box": {"size": size}}, self.rigid_material(), place)
            self.balls.append((place, np.linalg.norm(size) / 2))
            top += size[2]

    def add_soft(self):
        radius = self.radius()
        kind = self.pick(["box", "box", "box", "sphere"])
        shape = self.primitive(radius, kind)
        resolution = 2 if kind == "sphere" else self.pick([1, 2, 3])
        body = self.throw(
            shape,
            self.elastic_material(SOLID_MODELS),
            1.5 * radius if kind == "sphere" else radius,
            type="soft",
            resolution=resolution,
        )
        if kind == "box" and self.grounded and self.chance(0.3):
            corner = body["position"] + matrix_of(body["rotation"]) @ shape["box"]["size"] / 2
            body["pins"] = [{"at": corner}]

    def add_cloth(self):
        radius = 1.3 * self.radius()
        sides = self.rng.uniform(0.5, 1, 2)
        grid = {
            "size": 2 * radius * sides / np.linalg.norm(sides),
            "cells": self.rng.integers(2, 6, 2),
        }
        material = self.elastic_material(["shell", "shell", "mass_spring"])
        thickness = radius * self.spread(0.002, 0.02)
        body = self.throw(
            {"grid": grid}, material, radius + thickness, type="cloth", thickness=thickness
        )
        if self.grounded and self.chance(0.4):
            body["pins"] = [{"vertices": [0, 1]}]

    def add_joint(self, first, second):
        kind = self.pick(["ball", "hinge", "hinge", "slider", "weld", "distance"])
        here = first["position"]
        there = second["position"] if second else here + self.size * (UP + 0.5 * self.unit())
        joint = {"name": f"joint{len(self.joints)}", "type": kind, "anchor": (here + there) / 2}
        joint["bodies"] = [first["name"], second["name"] if second else "world"]
        self.joints.append(joint)
        if kind == "distance":
            joint |= {"anchor": here + 0.2 * self.size * self.unit(), "other_anchor": there}
        elif kind in ("hinge", "slider"):
            joint["axis"] = self.unit()
        else:
            return
        stroke = 1 if kind == "hinge" else self.size
        effort = self.density * self.size**4 * G / stroke
        if self.chance(0.4):
            joint["limits"] = stroke * self.rng.uniform([-0.4, 0], [0, 0.4])
        if self.chance(0.25):
            joint["stiffness"] = effort / stroke * self.spread(0.3, 1000)
        if self.chance(0.2):
            joint["damping"] = effort / stroke * self.time * self.spread(0.03, 10)
        if self.chance(0.2):
            joint["friction"] = effort * self.spread(0.03, 3)
        if kind != "distance" and self.chance(0.15):
            self.case.driven = True
            joint["motor"] = {
                "velocity": self.rng.uniform(-1, 1) * stroke / self.time,
                "max_force": effort * self.spread(0.3, 10),
            }

    def finish(self, steps, shortest, longest):
        step = self.time * self.spread(shortest, longest)
        self.case.scene |= {
            "time_step": step,
            "duration": steps * step,
            "frame_rate": 1 / step,
            "record_contacts": True,
        }
        if self.grounded and self.chance(0.05):  # The ground is a gate.
            self.bodies[0]["until"] = (steps // 2 + 0.5) * step
        held = sum("pins" in body or body.get("type") == "fixed" for body in self.bodies[1:])
        held += sum("world" in joint["bodies"] for joint in self.joints)
        if self.bodies[0].get("type") == "kinematic" and held:
            # Rising, it could crush what is held, and sliding, wedge it: neither has a solution.
            self.bodies[0]["velocity"] *= -UP
        types = {body.get("type", "rigid") for body in self.bodies}
        if types & {"soft", "cloth"}:
            self.case.methods = COUPLED_METHODS + ["quasi_newton"] * ("rigid" not in types)
        if self.chance(0.25):
            sweep = {"sweep": self.pick(["symmetric", "jacobi"])}
            self.case.options = {
                "cone": sweep,
                "prox": self.pick([sweep, {"r_factor": "global"}, {"r_factor": "blocked"}]),
                "quasi_newton": {
                    "descent": self.pick(["lbfgs", "projective", "chebyshev", "newton"])
                },
                "conjugate_residual": {"preconditioner": "diagonal"},
            }
        return self.case


def rigid(draft):
    if draft.grounded and draft.chance(0.3):
        draft.add_stack()
    for _ in range(1 if draft.balls else draft.rng.integers(2, 4)):
        body = draft.add_rigid()
    if draft.chance(0.1):
        draft.case.driven, draft.case.closed = True, False
        weight = draft.density * draft.size**3 * G
        body |= {
            "force": 0.3 * weight * draft.unit(),
            "torque": 0.01 * weight * draft.size * draft.unit(),
        }
    return draft.finish(20, 0.03, 0.15)


def joints(draft):
    links = [draft.add_rigid() for _ in range(draft.rng.integers(2, 5))]
    if draft.chance(0.7):  # They start as one body, and otherwise with a jolt.
        velocity, spin = links[0]["velocity"], 0.5 * links[0]["angular_velocity"]
        for link in links:
            arm = link["position"] - links[0]["position"]
            link |= {"velocity": velocity + np.cross(spin, arm), "angular_velocity": spin}
    for index, link in enumerate(links[1:], 1):
        draft.add_joint(link, draft.pick(links[:index]))
    if len(links) > 2 and draft.chance(0.2):
        draft.add_joint(links[0], links[-1])
    if draft.grounded and draft.chance(0.5):
        draft.add_joint(links[0], None)
    return draft.finish(20, 0.02, 0.1)


def grains(draft):
    material = draft.rigid_material()
    sphere = {"sphere": {"radius": 0.5 * draft.size}}
    fall = -UP * draft.speed * draft.rng.uniform(0.3, 1.5)
    if draft.chance(0.2):
        draft.case.driven, draft.case.closed = True, False
        emitter = {"size": [3 * draft.size] * 2 + [0], "rate": 6 / draft.time, "count": 8}
        draft.add(sphere, material, draft.size * UP, velocity=fall, copies={"emitter": emitter})
        if draft.chance(0.5):
            draft.bodies[-1]["sizes"] = {"classes": [[0.6 * draft.size, 1], [draft.size, 2]]}
    else:
        radii = [draft.size * draft.spread(0.3, 0.7) for _ in range(draft.rng.integers(4, 13))]
        rows = [np.array([*draft.free_place(radius), radius]) for radius in radii]
        draft.add(sphere, material, np.zeros(3), velocity=0.3 * fall, copies={"rows": rows})
        if draft.chance(0.15):  # The pull is from a tenth to ten times a grain's weight.
            draft.case.driven, draft.case.methods = True, RIGID_METHODS
            work = draft.density * G * draft.size**2 * draft.spread(0.03, 3)
            for table in draft.materials.values():
                table["cohesion"] = work
        else:
            draft.add_rigid()
    return draft.finish(16, 0.03, 0.15)


def soft(draft):
    for _ in range(draft.rng.integers(1, 3)):
        draft.add_soft()
    return draft.finish(10, 0.05, 0.2)


def cloth(draft):
    if draft.grounded and draft.chance(0.5):
        shape = draft.solid(0.6 * draft.size)
        draft.add(
            shape, draft.material(), draft.free_place(0.6 * draft.size), draft.unit(4), type="fixed"
        )
    for _ in range(draft.rng.integers(1, 3)):
        draft.add_cloth()
    return draft.finish(10, 0.05, 0.2)


def mixed(draft):
    draft.pick([draft.add_soft, draft.add_cloth])()
    body = draft.add_rigid()
    if draft.chance(0.4):
        draft.add_joint(draft.add_rigid(), body)
    return draft.finish(10, 0.05, 0.2)


FAMILIES = [rigid, joints, grains, soft, cloth, mixed]


def draw(seed):
    family = FAMILIES[seed % len(FAMILIES)]
    draft = Draft(seed, family.__name__)
    if draft.grounded:
        draft.add_ground()
    return family(draft)
