"""The axes of file formats, and the conversion to and from the library's: left-handed, Y up, Z away.

A right-handed file's counter-clockwise faces keep their vertex order. The change of hand and PLG's
winding cancel, so the model is neither mirrored nor turned inside out.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from vrtools.geometry.arrays import Floats, frozen
from vrtools.geometry.transforms import affine

Up = Literal["x", "y", "z"]

# Rows give the library's x, y and z from a right-handed file's.
_FROM_RIGHT_HANDED = {
    "x": ((0, -1, 0), (1, 0, 0), (0, 0, -1)),
    "y": ((1, 0, 0), (0, 1, 0), (0, 0, -1)),
    "z": ((1, 0, 0), (0, 0, 1), (0, 1, 0)),
}


@dataclass(frozen=True)
class Axes:
    """Which way is up in a file, and which hand its axes are."""

    up: Up
    right_handed: bool = True

    @cached_property
    def matrix(self) -> Floats:
        """The 3x3 matrix from the file's frame to the library's."""
        matrix = np.array(_FROM_RIGHT_HANDED[self.up], np.float64)
        return frozen(matrix if self.right_handed else matrix * [[1], [1], [-1]], np.float64)

    def read(self, vectors: ArrayLike) -> Floats:
        """Points or normals from the file, in the library's frame."""
        return _permuted(vectors, self.matrix)

    def write(self, vectors: ArrayLike) -> Floats:
        """Points or normals from the library, in the file's frame."""
        return _permuted(vectors, self.matrix.T)

    def read_matrix(self, matrix: Floats) -> Floats:
        """A 4x4 transform from the file, in the library's frame."""
        change = affine(self.matrix)
        return change @ matrix @ change.T

    def write_matrix(self, matrix: Floats) -> Floats:
        """A 4x4 transform from the library, in the file's frame."""
        change = affine(self.matrix)
        return change.T @ matrix @ change


def _permuted(vectors: ArrayLike, matrix: Floats) -> Floats:
    """`vectors @ matrix.T`, which would wake BLAS's threads and leave them spinning."""
    rows, columns = np.nonzero(matrix)
    permuted = np.asarray(vectors, np.float64).take(columns, axis=-1)
    permuted *= matrix[rows, columns]
    permuted += 0.0  # No negative zero.
    return permuted


REND386 = Axes("y", right_handed=False)
Y_UP = Axes("y")
Z_UP = Axes("z")
