"""Rasterizing: stamps and spans to pixels, eight at a time.

A loop whose length the processor cannot predict costs more than some pixels do. So a step takes two rows of a
stamp, or sixteen pixels of a span. It reads and rewrites them all, covered or not, so rows need spare pixels
at the end. `_fill_interpolated` is the general loop; flat, opaque triangles have two of their own, for speed.
"""

from typing import NamedTuple

from vrtools.render.bitfields import (
    SMOOTH,
    STAMP_COLUMN_MASK,
    STAMP_COLUMN_SHIFT,
    STAMP_ROW_SHIFT,
    TRANSLUCENT,
)
from vrtools.render.buffers import FIRST_TRIANGLE, SPAN_STEP, Array, Record, Strip, Triangles, View
from vrtools.render.edges import Edges, depth_plane, edges_of, span, value_at
from vrtools.render.fragment import (
    Paint,
    colour_planes,
    depth_test,
    row_colour,
    smooth_colour,
    write,
    write_all,
    write_translucent,
)
from vrtools.render.jit.compile import inline, int64, subroutine, uint64
from vrtools.render.project import first_pixel
from vrtools.render.simd.memory import load
from vrtools.render.simd.vector import (
    LANES,
    lane,
    lane_indices,
    splat,
    to_f32,
    to_f64,
    to_i32,
    vmax,
    vmin,
)
from vrtools.render.stamp import STAMP_SIDE
from vrtools.render.transform import vector_of

_SIGN_BIT = 31


class Scan(NamedTuple):
    """A triangle's edges, its first row in the strip, and the row past its last."""

    edges: Edges
    top: int
    bottom: int


@inline
def strip_rows(view: View, number: int) -> tuple[int, int]:
    """A strip's first row, and the row past its last."""
    top = number << view.strip_shift
    return top, vmin(top + (1 << view.strip_shift), view.height)


@inline
def rasterize(view: View, bands: Array, strip: Strip, triangles: Triangles, number: int) -> None:
    """Draw the part of a triangle that is in a strip."""
    coverage = triangles.coverage[number]
    corners = triangles.corners[number]
    owner = int64(number) + FIRST_TRIANGLE
    stamp_depth = triangles.stamp_depths[number]
    if coverage.stamp and view.zbuffer:  # Two calls make two loops, neither with a branch in it.
        _fill_stamp(strip, coverage, stamp_depth, owner, True)
    elif coverage.stamp:
        _fill_stamp(strip, coverage, stamp_depth, owner, False)
    elif coverage.style & (SMOOTH | TRANSLUCENT):
        _fill_interpolated(view, bands, strip, coverage, corners, owner)
    else:
        _fill_flat(view, bands, strip, coverage, corners, owner)


@inline
def fill_span(strip: Strip, row_start: int, x: int, right: int, paint: Paint) -> None:
    """Set the pixels of a row from `x` up to `right`."""
    while x + SPAN_STEP < right:
        for offset in range(0, SPAN_STEP, LANES):
            write_all(strip, row_start + x + offset, paint)
        x += SPAN_STEP
    for offset in range(0, SPAN_STEP, LANES):
        write(strip, row_start + x + offset, lane_indices() + offset < right - x, paint)


@inline
def _fill_stamp(strip: Strip, coverage: Record, depth: Record, owner: int, zbuffer: bool) -> None:
    style = int64(coverage.style)
    paint = Paint(int64(coverage.colour), owner)
    x = (style >> STAMP_COLUMN_SHIFT) & STAMP_COLUMN_MASK
    top = style >> STAMP_ROW_SHIFT
    y = vmax(top, strip.top)
    rows_inside = vmin(strip.bottom - y, STAMP_SIDE)
    stamp = uint64(coverage.stamp) >> uint64((y - top) * STAMP_SIDE)
    stamp &= ~uint64(0) >> uint64((STAMP_SIDE - rows_inside) * STAMP_SIDE)

    w_per_y = depth.per_y
    margin = depth.margin
    w = to_f32(lane_indices()) * depth.per_x + (depth.w + w_per_y * to_f32(y - top))
    upper = (y - strip.top) * strip.pitch + x
    lowest = (strip.bottom - 1 - strip.top) * strip.pitch + x
    while True:
        bits = to_i32(splat(stamp))
        lower = vmin(upper + strip.pitch, lowest)
        for at, first_bit in ((upper, 0), (lower, STAMP_SIDE)):
            covered = bits << (_SIGN_BIT - first_bit - lane_indices()) < 0
            if zbuffer:
                covered = depth_test(strip.depths, at, covered, w, style, margin)
                w += w_per_y
            write(strip, at, covered, paint)
        stamp >>= uint64(2 * STAMP_SIDE)
        if not stamp:
            return
        upper += 2 * strip.pitch


@inline
def start_scan(corners: Record, strip: Strip) -> Scan:
    """The edges of a triangle, and its rows in a strip."""
    y = vector_of(corners.y)
    a, b, c = y
    top = first_pixel(vmin(vmin(a, b), c), float(strip.top), float(strip.bottom))
    bottom = first_pixel(vmax(vmax(a, b), c), float(strip.top), float(strip.bottom))
    return Scan(edges_of(vector_of(corners.x), y), top, bottom)


@inline
def _fill_flat(view: View, bands: Array, strip: Strip, coverage: Record, corners: Record, owner: int) -> None:
    style = int64(coverage.style)
    flat_colour = int64(coverage.colour)
    zbuffer = view.zbuffer
    edges, top, bottom = start_scan(corners, strip)
    depth, margin = depth_plane(vector_of(corners.x), vector_of(corners.y), vector_of(corners.w))
    for first in range(top, bottom, LANES):
        lefts, rights = span(edges, to_f64(lane_indices() + first), view.width)
        for y in range(first, vmin(first + LANES, bottom)):
            x = int64(lane(lefts, y - first))
            right = int64(lane(rights, y - first))
            row_start = (y - strip.top) * strip.pitch
            paint = Paint(row_colour(view, bands, flat_colour, style, y), owner)
            if not zbuffer:
                fill_span(strip, row_start, x, right, paint)
                continue
            first_w = value_at(depth, x, y)  # Only this needs double precision, to cross the screen.
            while True:
                for offset in range(0, SPAN_STEP, LANES):
                    columns = lane_indices() + offset
                    at = row_start + x + offset
                    w = to_f32(columns) * depth.per_x + first_w
                    passed = depth_test(strip.depths, at, columns < right - x, w, style, margin)
                    write(strip, at, passed, paint)
                x += SPAN_STEP
                first_w += depth.per_x * SPAN_STEP
                if x >= right:
                    break


@subroutine
def _fill_interpolated(
    view: View, bands: Array, strip: Strip, coverage: Record, corners: Record, owner: int
) -> None:
    """Smooth and translucent triangles. Translucent ones leave the depth buffer alone."""
    style = int64(coverage.style)
    flat_colour = int64(coverage.colour)
    edges, top, bottom = start_scan(corners, strip)
    corner_x = vector_of(corners.x)
    corner_y = vector_of(corners.y)
    depth, margin = depth_plane(corner_x, corner_y, vector_of(corners.w))
    planes = colour_planes(corner_x, corner_y, corners.w, corners.colour)
    for y in range(top, bottom):
        left, right = span(edges, float(y), view.width)
        colour = to_i32(splat(row_colour(view, bands, flat_colour, style, y)))
        for first in range(left, right, LANES):
            at = (y - strip.top) * strip.pitch + first
            x = lane_indices() + first
            covered = x < right
            w = value_at(depth, to_f64(x), y)
            if style & SMOOTH:
                colour = smooth_colour(planes, to_f64(x), y, w)
            if style & TRANSLUCENT:
                if view.zbuffer:
                    covered &= w >= to_f64(load(strip.depths, at))
                write_translucent(view, strip.pixels, at, covered, colour, (x + y) & 1)
            else:
                if view.zbuffer:
                    covered = depth_test(strip.depths, at, covered, to_f32(w), style, margin)
                write(strip, at, covered, Paint(colour, owner))
