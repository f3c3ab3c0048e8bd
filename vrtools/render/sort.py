"""Depth sort: the order of painting, as one integer key for each polygon, and a radix sort on it.

From the top bit down, a key holds:

     1 bit   translucent (only with a depth buffer, where such polygons must follow all the rest)
    12 bits  the place of the object's group in a far-to-near walk of the split tree
     1 bit   not pushed behind by its depth type
    25 bits  w, of the polygon or of the object that is sorted as a unit
    10 bits  which unit, so that two at the same depth do not mingle
    14 bits  the polygon's depth within its unit

Equal keys keep the order of the file. The picture is sorted and filled a strip of rows at a time, so
that both the list and the pixels stay in cache, and threads share nothing.
"""

import numpy as np

from vrtools.render.jit import inline, int64, routine, uint64
from vrtools.render.records import Array, Batches, Placed, Record, SortSpace, Vector, View
from vrtools.render.transform import dot, vector_of
from vrtools.scene.node import AS_UNIT, BEHIND, BY_AVERAGE

TRANSLUCENT_LAST = 1 << 62
MOST_DIGIT_BITS = 11


@inline
def _side(split: Record, point: Vector) -> int:
    offset = point[0] - split.point[0], point[1] - split.point[1], point[2] - split.point[2]
    return 1 if dot(vector_of(split.normal), offset) >= 0 else 0


@routine
def _group_rank(splits: Array, own_split: int, centre: Vector, eye: Vector) -> int:
    """How many groups precede this object's. At each split: the far side, the plane, the near side."""
    if own_split >= 0:
        rank = int64(splits[own_split].groups[1 - _side(splits[own_split], eye)])
        at, side = int64(splits[own_split].parent), int64(splits[own_split].side)
    else:
        rank, at, side = 0, 0, _side(splits[0], centre)
        while splits[at].child[side] >= 0:
            at = int64(splits[at].child[side])
            side = _side(splits[at], centre)
    while at >= 0:
        if side == _side(splits[at], eye):
            rank += splits[at].groups[1 - side] + 1
        at, side = int64(splits[at].parent), int64(splits[at].side)
    return rank


@inline
def _depth_bits(w: float) -> int:
    """Positive floats are in the same order as their bits."""
    return (int64(np.float32(w).view(np.int32)) & 0x7FFFFFFF) >> 6 << 24


@inline
def object_order(view: View, splits: Array, item: Record, centre: Vector, depth: float) -> int:
    """The part of the key that an object's polygons share. `centre` is in the world's frame."""
    order = 0 if item.depth_type & BEHIND else 1 << 49
    if len(splits):
        order |= _group_rank(splits, int64(item.split), centre, view.eye) << 50
    if item.depth_type & AS_UNIT:
        order |= _depth_bits(1 / max(depth, view.hither)) | (item.unit & 1023) << 14
    return order


@inline
def polygon_key(placed: Placed, w: float) -> int:
    """The whole key for a polygon that is sorted at this w."""
    if placed.depth_type & AS_UNIT:
        return placed.order | min(max(int((placed.far - 1 / w) / placed.diameter * 16383), 0), 16383)
    return placed.order | _depth_bits(w)


@inline
def triangle_depths(placed: Placed, a: float, b: float, c: float) -> tuple[float, float]:
    """From the w of its corners, the w to sort a triangle by (deepest or average), and the nearest."""
    by = 3 / (1 / a + 1 / b + 1 / c) if placed.depth_type & BY_AVERAGE else min(a, b, c) * 1.0
    return by, max(a, b, c) * 1.0


@inline
def line_depth(placed: Placed, a: float, b: float) -> float:
    """The w to sort a line by."""
    return 2 / (1 / a + 1 / b) if placed.depth_type & BY_AVERAGE else min(a, b) * 1.0


@inline
def outline_depths(placed: Placed, ws: Array, outlines: Array, at: int) -> tuple[float, float]:
    """The same for a polygon of any size."""
    size, deepest, nearest, total = outlines[at], np.inf, 0.0, 0.0
    for corner in range(at + uint64(1), at + uint64(1) + size):
        w = np.float64(ws[outlines[corner]])
        deepest, nearest = min(deepest, w), max(nearest, w)
        if placed.depth_type & BY_AVERAGE:
            total += 1 / w
    return size / total if placed.depth_type & BY_AVERAGE else deepest, nearest


@routine
def list_by_strip(batches: Batches, chunk: int, count: int) -> None:
    """Group a chunk's triangles by the strips that they touch, if there is room, and note the room needed."""
    triangles, listed, starts = batches.triangles[chunk], batches.listed[chunk], batches.starts[chunk]
    for strip in range(len(starts)):
        starts[strip] = 0
    for i in range(min(count, len(triangles))):
        for strip in range(triangles[i].strips[0] + 0, triangles[i].strips[1] + 1):
            starts[strip] += 1
    for strip in range(1, len(starts)):
        starts[strip] += starts[strip - 1]
    batches.needed[chunk, 0], batches.needed[chunk, 1] = count, starts[-1]
    if count > len(triangles) or starts[-1] > len(listed):
        return
    for i in range(count - 1, -1, -1):  # Backward, which leaves each count at the start of its group.
        triangle = triangles[uint64(i)]
        for strip in range(triangle.strips[0] + 0, triangle.strips[1] + 1):
            starts[strip] -= 1
            listed[uint64(starts[strip])] = i


@inline
def _radix_pass(space: SortSpace, row: int, count: int, shift: int, bits: int) -> None:
    """A stable counting sort on one digit, from one row of the scratch to the other."""
    keys, numbers, counts, mask = space.keys[row], space.numbers[row], space.counts, (1 << bits) - 1
    sorted_keys, sorted_numbers = space.keys[1 - row], space.numbers[1 - row]
    for digit in range(mask + 1):
        counts[digit] = 0
    for i in range(count):
        counts[uint64(keys[i] >> shift & mask)] += 1
    total = 0
    for digit in range(mask + 1):
        counts[digit], total = total, total + counts[digit]
    for i in range(count):
        digit = uint64(keys[i] >> shift & mask)
        to = counts[digit]
        sorted_keys[to], sorted_numbers[to], counts[digit] = keys[i], numbers[i], to + 1


@routine
def sort_strip(batches: Batches, strip: int, space: SortSpace) -> tuple[int, int]:
    """List the triangles that touch a strip in the order of painting, numbered through all the chunks.

    Returns the row of `space.numbers` that holds them, and how many there are.
    """
    count, any_set, all_set = 0, 0, -1
    for chunk in range(len(batches.starts)):
        triangles, listed = batches.triangles[chunk], batches.listed[chunk]
        for at in range(batches.starts[chunk, strip], batches.starts[chunk, strip + 1]):
            number = listed[uint64(at)]
            key = triangles[number].key
            space.keys[0, uint64(count)] = key
            space.numbers[0, uint64(count)] = chunk * len(triangles) + number
            count, any_set, all_set = count + 1, any_set | key, all_set & key

    # Only the bits that differ between keys need sorting: in a plain world, two or three digits.
    varying, shift, row = any_set & ~all_set, 0, 0
    bits = MOST_DIGIT_BITS if count > 1500 else 8 if count > 60 else 5
    while shift < 63 and varying >> shift:
        if varying >> shift & 1:
            _radix_pass(space, row, count, shift, bits)
            shift, row = shift + bits, 1 - row
        else:
            shift += 1
    return row, count
