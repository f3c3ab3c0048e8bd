"""Binning triangles into strips of rows, and sorting each strip's by their keys.

The picture is sorted and filled a strip at a time, so that both the list and the pixels stay in cache, and
threads share nothing.
"""

from typing import NamedTuple

from vrtools.render.buffers import Array, Batches, Record, StripScratch, Triangles
from vrtools.render.jit.compile import inline, int64, macro, subroutine, uint64
from vrtools.render.simd.memory import prefetch
from vrtools.render.simd.vector import LANES, trailing_zeros, vmax, vmin, where

# A sort word has a triangle's number in its low half, and up to 32 bits of its key in the high half.
_NUMBER_MASK = 0xFFFFFFFF
_HALF_BITS = 32
_KEY_BITS = 63
_LARGEST_KEY = (1 << _KEY_BITS) - 1
MAX_DIGIT_BITS = 11
_PREFETCH_DISTANCE = 12  # In triangles.
_CORNERS_DISTANCES = 2, 4  # Nearer, since the coverage says whether a triangle has corners.


class _Keys(NamedTuple):
    """A summary of a strip's keys."""

    length: int
    lowest: int
    highest: int
    varying_bits: int


@subroutine
def bin_by_strip(batches: Batches, cursor: Record) -> None:
    """Group a batch's triangles by the strips that they touch, if there is room, and note the room needed."""
    count = cursor.triangles
    entries = batches.triangles.entries[cursor.batch * batches.capacity :]
    bins = batches.bins[cursor.batch]
    starts = batches.bin_starts[cursor.batch]
    needed = batches.needed[cursor.batch]
    for strip in range(len(starts)):
        starts[strip] = 0
    needed.triangles = count + LANES
    needed.binned = count
    needed.hidden_faces = cursor.hidden_faces
    if needed.triangles > batches.capacity:
        return
    for i in range(uint64(count)):
        for strip in range(uint64(entries[i].first_strip), uint64(entries[i].last_strip + 1)):
            starts[strip] += 1
    for strip in range(1, len(starts)):
        starts[strip] += starts[strip - 1]
    needed.binned = starts[-1]
    if needed.binned > len(bins):
        return
    for i in range(count - 1, -1, -1):  # Backward, which leaves each count at the start of its group.
        entry = entries[uint64(i)]
        for strip in range(uint64(entry.first_strip), uint64(entry.last_strip + 1)):
            starts[strip] -= 1
            bins[uint64(starts[strip])] = i


@macro
def sort_strip(batches: Batches, eye: int, eyes: int, strip: int, scratch: StripScratch) -> Array:
    """The sort words of the triangles that touch a strip, in the order of painting."""
    row, length = _radix_sort(batches, eye, eyes, strip, scratch)
    return scratch.sort_words[row, :length]


@subroutine
def _radix_sort(batches: Batches, eye: int, eyes: int, strip: int, scratch: StripScratch) -> tuple[int, int]:
    """Returns which row of the sort words has the result, and its length.

    Only the bits that differ between keys need sorting. They are taken 32 at a time, from the lowest.
    """
    entries = batches.triangles.entries
    words = scratch.sort_words
    keys = _collect(batches, eye, eyes, strip, words[0])
    key_range = keys.highest - keys.lowest
    digit_bits = _digit_bits(keys.length)
    shift = trailing_zeros(keys.varying_bits)
    row = 0
    while shift < _KEY_BITS and key_range >> shift:
        bits = 1
        while bits < _HALF_BITS and (key_range >> shift) >> bits:
            bits += 1
        for i in range(keys.length):
            number = words[row, i] & _NUMBER_MASK
            key_part = (entries[uint64(number)].key - keys.lowest) >> shift
            words[row, i] = (key_part << _HALF_BITS) | number
        passes = (bits - 1) // digit_bits + 1
        for digit in range(passes):
            start = _HALF_BITS + bits * digit // passes
            end = _HALF_BITS + bits * (digit + 1) // passes
            _radix_pass(words[row, : keys.length], words[1 - row], scratch.digit_counts, start, end - start)
            row = 1 - row
        shift += _HALF_BITS
    return row, keys.length


@inline
def sorted_triangle(order: Array, at: int) -> int:
    """The number, through all the batches, of a triangle in what `sort_strip` returns."""
    return uint64(order[uint64(at)] & _NUMBER_MASK)


@inline
def fetch_triangle(triangles: Triangles, order: Array, at: int, zbuffer: bool) -> int:
    """The same, and start to bring a later one into the cache."""
    upcoming = sorted_triangle(order, vmin(at + _PREFETCH_DISTANCE, len(order) - 1))
    prefetch(triangles.coverage, upcoming)
    if zbuffer:
        prefetch(triangles.stamp_depths, upcoming)
    number = sorted_triangle(order, at)
    if not triangles.coverage[number].stamp:  # Larger triangles come in crowds.
        for distance in _CORNERS_DISTANCES:
            nearer = sorted_triangle(order, vmin(at + distance, len(order) - 1))
            prefetch(triangles.corners, where(triangles.coverage[nearer].stamp == 0, nearer, number))
    return number


@macro
def _collect(batches: Batches, eye: int, eyes: int, strip: int, numbers: Array) -> _Keys:
    """List the triangles in one strip's bin of each of an eye's batches."""
    entries = batches.triangles.entries
    length = int64(0)
    lowest = int64(_LARGEST_KEY)
    highest = int64(0)
    set_in_any = 0
    set_in_all = -1
    for batch in range(eye, len(batches.bin_starts), eyes):
        bins = batches.bins[batch]
        starts = batches.bin_starts[batch]
        first = batch * batches.capacity
        for at in range(uint64(starts[strip]), uint64(starts[strip + 1])):
            number = first + bins[at]
            key = entries[uint64(number)].key
            numbers[uint64(length)] = number
            length += 1
            lowest = vmin(lowest, key)
            highest = vmax(highest, key)
            set_in_any |= key
            set_in_all &= key
    return _Keys(length, lowest, highest, set_in_any & ~set_in_all)


@macro
def _digit_bits(length: int) -> int:
    """A longer digit saves passes, but each pass has more counts to clear and add up."""
    if length > 1500:
        return MAX_DIGIT_BITS
    return 8 if length > 60 else 5


@inline
def _radix_pass(words: Array, sorted_words: Array, counts: Array, shift: int, bits: int) -> None:
    """A stable counting sort on one digit."""
    mask = (1 << bits) - 1
    for digit in range(mask + 1):
        counts[digit] = 0
    for i in range(len(words)):
        counts[uint64((words[i] >> shift) & mask)] += 1
    total = 0
    for digit in range(mask + 1):  # Turn each count into the place of that digit's first word.
        count = counts[digit]
        counts[digit] = total
        total += count
    for i in range(len(words)):
        word = words[i]
        digit = uint64((word >> shift) & mask)
        place = counts[digit]
        sorted_words[place] = word
        counts[digit] = place + 1
