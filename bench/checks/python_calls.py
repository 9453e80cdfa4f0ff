"""Measures what calls from Python cost, in CPU time on one thread. It needs the package."""

import time
from collections.abc import Callable

import numpy as np

import stiction

ROUNDS = 15


def microseconds(call: Callable[[], object], count: int = 2000) -> float:
    """For one call, in the best of several rounds."""

    def one_round() -> float:
        start = time.thread_time()
        for _ in range(count):
            call()
        return time.thread_time() - start

    return min(one_round() for _ in range(ROUNDS)) / count * 1e6


def main() -> None:
    ball = {"name": "ball", "shape": {"sphere": {"radius": 0.1}}}
    lone = stiction.Simulation({"duration": 1, "gravity": [0, 0, 0], "bodies": [ball]}, threads=1)
    crowd = stiction.Simulation(
        lone.scene,
        overrides={"bodies.ball.copies": {"lattice": [10] * 3, "pitch": [0.3] * 3}},
        threads=1,
    )
    cart = stiction.Simulation(stiction.example("cart_pole"), threads=1)
    origins = np.random.default_rng(1).uniform([0, 0, 4], [3, 3, 4], (10_000, 3))
    single = microseconds(lone.step)
    inside = microseconds(lambda: lone.step(2000), 1) / 2000
    costs = {
        "`step()` of one free ball": single,
        "the same step inside `step(2000)`": inside,
        "the difference: what the call adds": single - inside,
        "`step()` of the cart and pole": microseconds(cart.step, 200),
        "`set_motor`": microseconds(lambda: cart.set_motor("slide", force=0)),
        "`joints()`": microseconds(cart.joints),
        "`body(name)`": microseconds(lambda: lone.body("ball")),
        "`bodies()` of 1,000 balls": microseconds(crowd.bodies, 200),
        "`cast_rays` at them, for each of 10,000 rays": (
            microseconds(lambda: crowd.cast_rays(origins, [0, 0, -1]), 1) / len(origins)
        ),
    }
    print("| call | µs |\n|---|---|")
    for name, cost in costs.items():
        print(f"| {name} | {float(f'{cost:.2g}'):g} |")


if __name__ == "__main__":
    main()
