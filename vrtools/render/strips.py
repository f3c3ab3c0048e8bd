"""Sorting triangles into strips of rows, and each strip's by their keys.

The picture is sorted and filled a strip at a time, so that both the list and the pixels stay in cache, and
threads share nothing.
"""

from vrtools.render.jit import inline, int64, routine, uint64
from vrtools.render.lanes import LANES
from vrtools.render.records import Array, Batches, SortSpace

MOST_DIGIT_BITS = 11


@routine
def list_by_strip(entries: Array, count: int, listed: Array, starts: Array, needed: Array) -> None:
    """Group a batch's triangles by the strips that they touch, if there is room, and note the room needed."""
    for strip in range(len(starts)):
        starts[strip] = 0
    needed[0], needed[1] = count + LANES, count
    if needed[0] > len(entries):
        return
    for i in range(uint64(count)):
        for strip in range(uint64(entries[i].first_strip), uint64(entries[i].last_strip + 1)):
            starts[strip] += 1
    for strip in range(1, len(starts)):
        starts[strip] += starts[strip - 1]
    needed[1] = starts[-1]
    if needed[1] > len(listed):
        return
    for i in range(count - 1, -1, -1):  # Backward, which leaves each count at the start of its group.
        entry = entries[uint64(i)]
        for strip in range(uint64(entry.first_strip), uint64(entry.last_strip + 1)):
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
def sort_strip(batches: Batches, eye: int, eyes: int, strip: int, space: SortSpace) -> tuple[int, int]:
    """List the triangles that touch a strip in the order of painting, numbered through all the batches.

    Returns the row of `space.numbers` that holds them, and how many there are.
    """
    count, any_set, all_set = int64(0), 0, -1
    for batch in range(eye, len(batches.starts), eyes):
        for at in range(batches.starts[batch, strip], batches.starts[batch, strip + 1]):
            number = uint64(batch * batches.room + batches.listed[batch, uint64(at)])
            key = batches.triangles.entries[number].key
            space.keys[0, uint64(count)], space.numbers[0, uint64(count)] = key, number
            count, any_set, all_set = count + 1, any_set | key, all_set & key

    # Only the bits that differ between keys need sorting: in a plain world, two or three digits.
    varying, shift, row = any_set & ~all_set, int64(0), int64(0)
    bits = int64(MOST_DIGIT_BITS if count > 1500 else 8 if count > 60 else 5)
    while shift < 63 and varying >> shift:
        if varying >> shift & 1:
            _radix_pass(space, row, count, shift, bits)
            shift, row = shift + bits, 1 - row
        else:
            shift += 1
    return row, count
