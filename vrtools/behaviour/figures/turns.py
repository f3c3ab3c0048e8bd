"""`transforms.rotation` and `transforms.angles_of` for all the limbs at once, which is far quicker."""

import numpy as np

from vrtools.geometry.arrays import Floats


def rotations(angles: Floats) -> Floats:
    """From (N, 3) degrees to (N, 3, 3) matrices."""
    radians = np.radians(angles.T)
    (sx, sy, sz), (cx, cy, cz) = np.sin(radians), np.cos(radians)
    rows = [
        [cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx],
        [cx * sz, cx * cz, -sx],
        [cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx],
    ]
    return np.array(rows).transpose(2, 0, 1)


def angles_of(matrices: Floats) -> Floats:
    """The inverse. Looking straight up or down, roll is zero."""
    m = matrices.transpose(1, 2, 0)
    level = np.hypot(m[0, 2], m[2, 2])
    usual = level > 1e-8
    pan = np.where(usual, np.arctan2(m[0, 2], m[2, 2]), np.arctan2(-m[2, 0], m[0, 0]))
    return (
        np.degrees([np.arctan2(-m[1, 2], level), pan, np.arctan2(m[1, 0], m[1, 1]) * usual]).T.round(12) + 0.0
    )
