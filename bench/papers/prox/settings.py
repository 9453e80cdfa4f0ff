"""What all of the paper's scenes share."""

from bench.papers.runs import Keys

TIME_STEP = 0.01
GROUND: Keys = {"name": "ground", "type": "fixed", "shape": {"plane": {}}}


def scene_of(bodies: list[Keys], duration: float = 4.5) -> Keys:
    """The friction of Table 1, and the threshold and limit of section 5."""
    return {
        "time_step": TIME_STEP,
        "duration": duration,
        "frame_rate": 20,
        "solver": {"method": "prox", "tolerance": 1e-3, "max_iterations": 1000},
        "materials": {"stone": {"density": 2500, "friction": 0.75, "spinning_friction": 0.01}},
        "bodies": [body | {"material": "stone"} for body in [GROUND, *bodies]],
    }


def solved_with(scene: Keys, **options: object) -> Keys:
    return scene | {"solver": scene["solver"] | options}
