"""Array types, and index arithmetic for lists of lists stored flat."""

from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Triple = tuple[float, float, float]

BATCH = 1 << 15  # Rows to work on at a time, so that temporary arrays stay in the processor's cache.


def frozen(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only array that no one else can change; one that is read-only already is shared."""
    shareable = isinstance(values, np.ndarray) and not values.flags.writeable and values.flags.owndata
    array = np.array(values, dtype, copy=None if shareable else True, order="C")
    array.setflags(write=False)
    return array


def triple(values: ArrayLike) -> Triple:
    """Three finite floats."""
    array = np.asarray(values, np.float64)
    if array.shape == (3,):
        x, y, z = array.tolist()
        if isfinite(x) and isfinite(y) and isfinite(z):
            return x, y, z
    raise ValueError(f"expected three finite numbers, not {values!r}")


def offsets_of(sizes: ArrayLike) -> Ints:
    """Where each of several runs starts when they are laid end to end, and then where the last one ends."""
    runs = np.asarray(sizes).ravel()
    offsets = np.zeros(len(runs) + 1, np.int64)
    runs.cumsum(dtype=np.int64, out=offsets[1:])
    return offsets


def any_in_runs(marks: ArrayLike, offsets: Ints) -> Mask:
    """Whether each run has a mark, which is true or a number over 0."""
    return np.diff(offsets_of(marks)[offsets]) > 0


def ranges(starts: ArrayLike, sizes: ArrayLike) -> Ints:
    """`range(start, start + size)` for each pair, end to end."""
    offsets = offsets_of(sizes)
    shifts = np.asarray(starts) - offsets[:-1]
    return shifts.repeat(offsets[1:] - offsets[:-1]) + np.arange(offsets[-1])


def dots(a: Floats, b: Floats) -> Floats:
    """The dot product of each pair of rows."""
    return np.einsum("ij,ij->i", a, b)


def unit(vectors: ArrayLike) -> Floats:
    """Vectors scaled to length 1. Zero stays zero."""
    vectors = np.asarray(vectors, np.float64)
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(length > 0, length, 1)
