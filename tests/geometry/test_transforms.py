import numpy as np
from pytest import approx

from vrtools.geometry import transforms


def test_many_turns_at_once_are_the_same_as_one_at_a_time():
    angles = np.vstack([np.random.default_rng(1).uniform(-180, 180, (30, 3)), (90, 20, 30), (-90, 20, 30)])
    matrices = transforms.rotations(angles)
    assert matrices == approx(np.array([transforms.rotation(row) for row in angles.tolist()]))
    assert transforms.angles_of_each(matrices) == approx(
        np.array([transforms.angles_of(m) for m in matrices])
    )
