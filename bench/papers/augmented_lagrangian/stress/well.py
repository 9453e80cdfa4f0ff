"""The well of toy animals of Figure 4."""

from bench.papers.augmented_lagrangian.stress import creatures
from bench.papers.augmented_lagrangian.stress.parts import meshed, scene_of, side_walls, wall
from bench.papers.augmented_lagrangian.stress.table import compare
from bench.papers.lab import Lab
from bench.papers.runs import Keys
from stiction import Mesh

DROP = 19.7**2 / (2 * 9.81)  # m: the fall that gives the paper's top speed.


def well_scene(toy: Mesh, layers: int, drop: float = DROP) -> Keys:
    """Layers of four toys of 0.15 m start at rest, evenly spaced up a well."""
    size, pitch = 0.15, 0.19
    copies = {
        "lattice": [2, 2, layers],
        "pitch": [pitch, pitch, drop / (layers - 1)],
        "random_rotation": True,
        "seed": 1,
    }
    first = [-pitch / 2, -pitch / 2, pitch / 2]
    bodies = [meshed("toy", "soft", toy, size, position=first, copies=copies)]
    bodies += [*side_walls(pitch), wall("floor", (0, 0, -1), (0, 0))]
    rubber = {"density": 1e3, "young": 5e5, "poisson": 0.3}
    return scene_of(bodies, rubber, round((2 * drop / 9.81) ** 0.5 + 0.1, 2), 0.01)


def animal_well(lab: Lab) -> None:
    """Toys fall down a well at up to 19.7 m/s, more than their size in a step (Figure 4)."""
    resolution, layers = lab.pick((6, 5), (12, 100))
    run = compare(lab, "animal_well", well_scene(creatures.quadruped(resolution), layers))
    lab.picture("animal_well", run, hide=[f"side{n}" for n in range(4)])
