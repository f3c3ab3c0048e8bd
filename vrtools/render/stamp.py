"""Scan conversion for triangles of a few pixels, which are nearly all the triangles of a detailed scene.

Such a triangle fits a stamp of 8 by 8 pixels, and what it covers is then one 64-bit word, a byte for each
row. Eight triangles are converted at once, and those that turn out to cover nothing go no further.

Corners are whole 256ths of a pixel. Counted from the stamp's first pixel, they are so small that their
products are exact in single precision, and a quotient never rounds to a whole number that it is not. So a
stamp has just the pixels that `edges.py` would give.
"""

from typing import NamedTuple

from vrtools.render.bitfields import CELL_COLUMN_MASK, CELL_ROW_SHIFT
from vrtools.render.buffers import Vector
from vrtools.render.jit.compile import inline
from vrtools.render.simd.memory import Rows
from vrtools.render.simd.vector import (
    LANES,
    Lanes,
    ceil,
    mask_of,
    splat,
    to_f32,
    to_i32,
    to_i64,
    vmax,
    vmin,
    where,
)

STAMP_SIDE = LANES


class Box(NamedTuple):
    """The first column and row that a triangle may cover, and those past the last."""

    left: Lanes
    top: Lanes
    right: Lanes
    bottom: Lanes


@inline
def bounding_box(a: Rows, b: Rows, c: Rows) -> Box:
    """From projected vertices."""
    a_column = a.cell & CELL_COLUMN_MASK
    b_column = b.cell & CELL_COLUMN_MASK
    c_column = c.cell & CELL_COLUMN_MASK
    return Box(
        left=vmin(vmin(a_column, b_column), c_column),
        top=vmin(vmin(a.cell, b.cell), c.cell) >> CELL_ROW_SHIFT,
        right=vmax(vmax(a_column, b_column), c_column),
        bottom=vmax(vmax(a.cell, b.cell), c.cell) >> CELL_ROW_SHIFT,
    )


@inline
def counted_from(places: Vector, first: Lanes) -> Vector:
    """The corners' x or y, with 0 at a box's first column or row."""
    origin = to_f32(first)
    return places[0] - origin, places[1] - origin, places[2] - origin


@inline
def fits_stamp(places: Vector) -> Lanes:
    """Whether corners that are so counted have no pixel centre between them but a stamp's."""
    a, b, c = places
    return (vmin(vmin(a, b), c) > -1) & (vmax(vmax(a, b), c) <= STAMP_SIDE)


@inline
def _past_edge(x0: Lanes, y0: Lanes, x1: Lanes, y1: Lanes, row: int) -> Lanes:
    """A bit for each pixel of a row from an edge on, or none if the edge does not cross the row."""
    crossing = (x0 * (y1 - y0) + (row - y0) * (x1 - x0)) / (y1 - y0)
    crosses = (y0 <= row) ^ (y1 <= row)
    return where(crosses, -1 << to_i32(ceil(crossing)), 0)


@inline
def stamps_of(x: Vector, y: Vector, width: Lanes, height: Lanes) -> Lanes:
    """What triangles that fit a stamp cover, in so many of its columns and rows.

    Two edges cross a row, and the pixels between them are those that are past just one.
    """
    columns = (1 << width) - 1
    stamps = splat(0)
    row = 0
    while mask_of(height > row):
        covered = _past_edge(x[0], y[0], x[1], y[1], row)
        covered ^= _past_edge(x[1], y[1], x[2], y[2], row)
        covered ^= _past_edge(x[2], y[2], x[0], y[0], row)
        stamps |= to_i64(where(height > row, covered & columns, 0)) << (STAMP_SIDE * row)
        row += 1
    return stamps
