"""`transforms.angles_of` for all the limbs at once, which is far quicker."""

import numpy as np

from vrtools.geometry.arrays import Floats


def angles_of(matrices: Floats) -> Floats:
    """From (N, 3, 3) matrices to (N, 3) degrees. Looking straight up or down, roll is zero."""
    m = matrices.transpose(1, 2, 0)
    level = np.hypot(m[0, 2], m[2, 2])
    usual = level > 1e-8
    pan = np.where(usual, np.arctan2(m[0, 2], m[2, 2]), np.arctan2(-m[2, 0], m[0, 0]))
    return (
        np.degrees([np.arctan2(-m[1, 2], level), pan, np.arctan2(m[1, 0], m[1, 1]) * usual]).T.round(12) + 0.0
    )
