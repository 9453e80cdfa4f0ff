import collections
import itertools
import math

import numpy as np
import pytest

from bench import rods


def test_the_rods_are_four_solid_prisms_of_the_papers_size():
    mesh = rods.rods_mesh()
    corners = np.array(mesh["vertices"])[mesh["cells"]]
    volumes = np.linalg.det(corners[:, 1:] - corners[:, :1]) / 6
    assert volumes.min() > 0
    assert volumes.sum() == pytest.approx(4 * 8 * 0.02**2 * math.sin(math.pi / 8))
    assert len(volumes) == pytest.approx(33600, rel=0.01)
    faces = collections.Counter(
        face for cell in mesh["cells"] for face in itertools.combinations(sorted(cell), 3)
    )
    # Prisms that split a shared side differently would leave more faces unmatched.
    assert sum(count == 1 for count in faces.values()) == 4 * (2 * 16 * rods.LAYERS + 2 * 22)
