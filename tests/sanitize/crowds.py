"""Scenes just large enough for their loops to be shared among threads, with few iterations."""

GROUND = {"name": "ground", "type": "fixed", "shape": {"plane": {}}, "material": "stuff"}


def copies(name, shape, position, counts):
    more = {"copies": {"lattice": counts, "pitch": 0.0999}, "velocity": [0.1, 0, -0.3]}
    return {"name": name, "shape": shape, "position": position, "material": "stuff"} | more


GRAINS = copies("grain", {"sphere": {"radius": 0.05}}, [0, 0, 0.05], [22, 22, 3])
POSTS = copies("post", {"box": {"size": [0.05, 0.05, 0.1]}}, [-2, 0, 0.05], [6, 6, 2])
BALLS = copies("ball", {"sphere": {"radius": 0.045}}, [0, 0, 0.049], [2, 2, 1])
CLOTH = {
    "name": "cloth",
    "type": "cloth",
    "shape": {"grid": {"size": [1, 1], "cells": [33, 33]}},
    "position": [0, 0, 0.0012],
    "thickness": 0.002,
    "material": "gel",
}
JELLY = {
    "name": "jelly",
    "type": "soft",
    "shape": {"box": {"size": [0.2, 0.2, 0.2]}},
    "resolution": 6,
    "position": [2, 0, 0.101],
    "velocity": [0, 0, -0.2],
    "material": "gel",
}


def crowds():
    """Yields a name, a scene and the extensions to export."""
    rigid = {"restitution": 0.3, "rolling_friction": 0.001}
    for solver, bodies, extensions in [
        ({"method": "auto"}, [GRAINS, POSTS], [".png", ".html"]),
        ({"method": "cone", "sweep": "jacobi"}, [GRAINS], []),
        ({"method": "prox"}, [GRAINS], []),
        ({"method": "quasi_newton"}, [CLOTH, JELLY], [".pvd"]),
        ({"method": "augmented_lagrangian"}, [CLOTH, JELLY, BALLS], []),
        ({"method": "conjugate_residual"}, [CLOTH, JELLY, BALLS], []),
    ]:
        stuff = {} if solver["method"] == "quasi_newton" else rigid
        materials = {"stuff": stuff, "gel": {"young": 1e5}}
        scene = {"duration": 0.01, "record_contacts": True, "materials": materials}
        scene |= {"solver": solver | {"max_iterations": 3}, "bodies": [GROUND, *bodies]}
        yield solver["method"], scene, extensions
