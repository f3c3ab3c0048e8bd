"""Which vertices coincide, which faces meet, and what is connected to what."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrtools.geometry.arrays import Ints
from vrtools.geometry.polygons import Polygons


def distinct_rows(rows: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each distinct row first occurs, in rising order, and for every row the number of its kind."""
    words = np.ascontiguousarray(rows + 0.0, np.float64).view(np.uint64)  # Adding zero makes -0.0 into 0.0.
    keys = np.zeros(len(rows), np.uint64)
    for column in words.T:  # Sorting one hash is several times faster than sorting whole rows.
        keys = (keys ^ column ^ column >> 32) * 0x9E3779B97F4A7C15
        keys ^= keys >> 29
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=keys[order[:1]] + 1))
    first = np.empty(len(rows), np.int64)
    first[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(rows)))
    if any((column[first] != column).any() for column in words.T):  # Two rows share a hash.
        _, firsts, kinds = np.unique(words, axis=0, return_index=True, return_inverse=True)
        first = firsts[kinds]
    is_first = first == np.arange(len(rows))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]


def components(count: int, one: Ints, other: Ints) -> Ints:
    """For each of `count` things, the lowest number that it is linked to through the pairs given."""
    labels = np.arange(count, dtype=np.int32)
    while (apart := one != other).any():
        one, other = one[apart], other[apart]
        np.minimum.at(labels, np.maximum(one, other), np.minimum(one, other).astype(np.int32))
        while ((shorter := labels[labels]) != labels).any():
            labels = shorter
        one, other = labels[one], labels[other]
    return labels


def shared_edges(polygons: Polygons) -> tuple[Ints, Ints, Ints]:
    """The edges that exactly two faces share, as the two corners that they start at; then all others."""
    starts, ends = polygons.indices, polygons.indices[polygons.following]
    corners = np.flatnonzero((starts != ends) & np.repeat(polygons.sizes > 2, polygons.sizes)).astype(
        np.int32
    )
    keys = (np.minimum(starts, ends).astype(np.int64) << 32 | np.maximum(starts, ends))[corners]
    corners = corners[np.argsort(keys)]
    keys.sort()
    runs = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    pairs = runs[:-1][np.diff(runs) == 2]
    return corners[pairs], corners[pairs + 1], np.delete(corners, np.concatenate([pairs, pairs + 1]))
