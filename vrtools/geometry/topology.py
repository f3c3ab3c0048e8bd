"""Which vertices coincide, which faces meet, and what is connected to what."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrtools.geometry.arrays import BATCH, Ints
from vrtools.geometry.polygons import Polygons

_HASH_MULTIPLIER = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio, as in Fibonacci hashing.


class DistinctRows(NamedTuple):
    """The distinct rows of an array are `rows[firsts]`, and `rows[firsts][inverse]` is the array again."""

    firsts: Ints  # Where each first occurs, in rising order.
    inverse: Ints


class SharedEdges(NamedTuple):
    """Half-edges, each given as the position in `Polygons.indices` of the corner that it starts at."""

    one: Ints  # `one[i]` and `other[i]` are the halves of an edge that exactly two faces share.
    other: Ints
    unshared: Ints  # On a boundary, or where three or more faces meet.


def distinct_rows(rows: NDArray[Any]) -> DistinctRows:
    """Like `np.unique(axis=0)`, but several times faster, and in order of first occurrence."""
    first = _first_with_same_hash(rows)
    strays = _unlike_their_firsts(rows, first)  # Whose hashes collide with another row's.
    if len(strays):
        _, firsts, inverse = np.unique(_words(rows[strays]), axis=0, return_index=True, return_inverse=True)
        first[strays] = strays[firsts][inverse]
    is_first = first == np.arange(len(rows))
    ranks = np.cumsum(is_first) - 1
    return DistinctRows(np.flatnonzero(is_first), ranks.take(first))


def _words(rows: NDArray[Any]) -> NDArray[np.uint64]:
    return np.ascontiguousarray(rows + 0.0, np.float64).view(np.uint64)  # Adding zero makes -0.0 into 0.0.


def _unlike_their_firsts(rows: NDArray[Any], first: Ints) -> Ints:
    unlike = np.zeros(len(rows), bool)
    for at in range(0, len(rows), BATCH):
        batch = slice(at, at + BATCH)
        differences = _words(rows[batch]) != _words(rows.take(first[batch], axis=0))
        if differences.any():
            unlike[batch] = differences.any(axis=1)
    return np.flatnonzero(unlike)


def _hashes(rows: NDArray[Any]) -> NDArray[np.uint64]:
    hashes = np.zeros(len(rows), np.uint64)
    for at in range(0, len(rows), BATCH):
        batch = hashes[at : at + BATCH]
        for column in _words(rows[at : at + BATCH]).T:
            batch ^= column ^ (column >> 32)
            batch *= _HASH_MULTIPLIER
            batch ^= batch >> 29
    return hashes


def _first_with_same_hash(rows: NDArray[Any]) -> Ints:
    """For each row, the first that hashes alike. Sorting one hash is faster than sorting whole rows."""
    # And `sort` is several times faster than `argsort`, so each row's number replaces its hash's low bits.
    number_bits = len(rows).bit_length()
    keys = _hashes(rows)
    keys >>= number_bits
    keys <<= number_bits
    keys |= np.arange(len(rows), dtype=np.uint64)
    keys.sort()
    order = (keys & ((1 << number_bits) - 1)).view(np.int64)
    keys >>= number_bits
    run_offsets = _run_offsets(keys) if len(rows) else np.zeros(1, np.int64)
    first = np.empty(len(rows), np.int64)
    first[order] = np.repeat(order[run_offsets[:-1]], np.diff(run_offsets))
    return first


def _run_offsets(keys: NDArray[Any]) -> Ints:
    """Where each run of equal keys starts, and then where the last one ends."""
    return np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))


def distinct_values(values: Ints) -> tuple[Ints, Ints]:
    """Like `np.unique` with `return_inverse`, but at once where all are the same, as they often are."""
    if not np.count_nonzero(values != values[:1]):  # For a few values, `any` takes far longer.
        return values[:1], np.zeros(len(values), np.intp)
    return np.unique(values, return_inverse=True)


def pair_keys(high: Ints, low: Ints) -> Ints:
    """Each pair of 32-bit numbers as one integer, which sorts by `high` and then by `low`."""
    return (high.astype(np.int64, copy=False) << 32) | low


def components(count: int, one: Ints, other: Ints) -> Ints:
    """The connected components of a graph with edges from `one` to `other`: each node's lowest relative.

    This is union-find on whole arrays: hook each root to a lower one, and then compress the paths.
    """
    roots = np.arange(count, dtype=np.int32)
    while (apart := one != other).any():
        one, other = one[apart], other[apart]
        np.minimum.at(roots, np.maximum(one, other), np.minimum(one, other).astype(np.int32))
        grandparents = roots[roots]
        while (grandparents != roots).any():
            roots = grandparents
            grandparents = roots[roots]
        one, other = roots[one], roots[other]
    return roots


def shared_edges(polygons: Polygons) -> SharedEdges:
    """Pair up the faces' half-edges. Points, lines and edges of no length are left out."""
    starts = polygons.indices
    ends = starts.take(polygons.following)
    of_face = np.repeat(polygons.sizes > 2, polygons.sizes)
    corners = np.flatnonzero((starts != ends) & of_face).astype(np.int32)

    # Sorted by their ends, whichever way they run, the halves of one edge stand together.
    keys = pair_keys(np.minimum(starts, ends), np.maximum(starts, ends)).take(corners)
    order = np.argsort(keys)
    corners = corners.take(order)
    run_offsets = _run_offsets(keys.take(order))
    pairs = run_offsets[:-1][np.diff(run_offsets) == 2]
    is_unshared = np.ones(len(corners), bool)
    is_unshared[pairs] = is_unshared[pairs + 1] = False
    return SharedEdges(corners[pairs], corners[pairs + 1], corners[is_unshared])
