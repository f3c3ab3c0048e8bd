"""Scan conversion: triangles to spans, and spans to pixels.

A pixel is filled if its centre is inside the triangle, or on a top or left edge. Every edge is evaluated
from its upper end, so the two triangles that share it neither overlap nor leave a gap.
"""

from typing import NamedTuple

import numpy as np

from vrtools.render.colour import OPAQUE, blend, channel, pack
from vrtools.render.jit import float32, inline, int64, routine, uint64
from vrtools.render.lanes import LANES, STAMP_ROWS, paint, paint_nearer
from vrtools.render.light import band_colour
from vrtools.render.project import next_centre
from vrtools.render.records import BANDED, SMOOTH, STAMPED, TRANSLUCENT, YIELDS, Array, Record, Vector, View
from vrtools.render.stamp import least

# Smaller than any true gap between an edge and a pixel centre, and larger than the rounding of an edge.
_TIE = 2.0**-32
# The depth buffer records a surface this much farther than it is, so a later one wins a near-tie.
# Floors and walls that the world itself puts behind others (by a split or depth type) give more way.
_NEAR_TIE, _YIELD = 2.0**-16, 2.0**-9


class Strip(NamedTuple):
    """The rows being filled. `pixels` is the whole picture and `depths` only these rows; both are flat."""

    pixels: Array
    depths: Array
    pitch: int
    top: int
    bottom: int


class Edges(NamedTuple):
    """A triangle's long edge, and the upper and lower edges opposite it, as x for each y."""

    top_x: float
    top_y: float
    middle_x: float
    middle_y: float
    long: float
    upper: float
    lower: float


@inline
def _edges(triangle: Record, strip: Strip) -> tuple[Edges, int, int]:
    """The edges, and the first row and the one past the last."""
    x, y = triangle.x, triangle.y
    # Each corner's rank from the top, found without a branch.
    rank_1, rank_2 = (y[1] >= y[0]) + (y[1] > y[2]), (y[2] >= y[0]) + (y[2] >= y[1])
    order = uint64(1 << 2 * rank_1 | 2 << 2 * rank_2)
    top, middle, bottom = order & uint64(3), order >> uint64(2) & uint64(3), order >> uint64(4)
    x0, x1, x2 = np.float64(x[top]), np.float64(x[middle]), np.float64(x[bottom])
    y0, y1, y2 = np.float64(y[top]), np.float64(y[middle]), np.float64(y[bottom])
    edges = Edges(
        x0 - _TIE, y0, x1 - _TIE, y1, (x2 - x0) / (y2 - y0), (x1 - x0) / (y1 - y0), (x2 - x1) / (y2 - y1)
    )
    low, high = float(strip.top), float(strip.bottom)
    return edges, next_centre(y0, low, high), next_centre(y2, low, high)


@inline
def _span(edges: Edges, y: float, width: float) -> tuple[int, int]:
    """The first pixel of a row, and the one past its last."""
    one = edges.top_x + (y - edges.top_y) * edges.long
    upper = edges.top_x + (y - edges.top_y) * edges.upper
    lower = edges.middle_x + (y - edges.middle_y) * edges.lower
    other = upper if y < edges.middle_y else lower
    left, right = one if one < other else other, one if one > other else other
    return next_centre(left, 0.0, width), next_centre(right, 0.0, width)


@inline
def _gradient(triangle: Record, a: float, b: float, c: float) -> Vector:
    """The plane through a value at each corner: its change in x, its change in y, and its value at 0, 0."""
    x, y = np.float64(triangle.x[0]), np.float64(triangle.y[0])
    bx, by, cx, cy = triangle.x[1] - x, triangle.y[1] - y, triangle.x[2] - x, triangle.y[2] - y
    per_area = 1 / (bx * cy - cx * by)
    dx, dy = ((b - a) * cy - (c - a) * by) * per_area, ((c - a) * bx - (b - a) * cx) * per_area
    return dx, dy, a - dx * x - dy * y


@inline
def _depth_plane(triangle: Record) -> tuple[Vector, float, float]:
    """The plane of w, and the factor and the margin by which the depth buffer understates it."""
    w = triangle.w
    plane = _gradient(triangle, np.float64(w[0]), np.float64(w[1]), np.float64(w[2]))
    # Snapping moves a corner up to 1/512 pixel, which on a steep slope is a real difference in depth.
    margin = min((abs(plane[0]) + abs(plane[1])) * (1 / 128), max(w[0], w[1], w[2]) * (1 / 256))
    return plane, 1 - (_YIELD if triangle.style & YIELDS else _NEAR_TIE), margin


@inline
def _row_colour(view: View, bands: Array, triangle: Record, y: int) -> int:
    colour = int64(triangle.colour[0])
    if triangle.style & BANDED:
        return band_colour(bands, colour, int64(triangle.colour[1]), int(y * view.band_scale))
    return colour


@inline
def _first(count: int) -> int:
    """The mask for that many pixels, or for all LANES."""
    return (1 << min(count, LANES)) - 1


@inline
def _fill_stamp(view: View, strip: Strip, triangle: Record) -> None:
    """Always STAMP_ROWS steps, since a loop of varying length would cost more than the empty rows do."""
    x = int(np.ceil(least(triangle.x[0], triangle.x[1], triangle.x[2])))
    top = int(np.ceil(least(triangle.y[0], triangle.y[1], triangle.y[2])))
    colour, stamp = triangle.colour[0], int64(triangle.colour[2])
    (dx, dy, origin), factor, margin = _depth_plane(triangle)
    for row in range(STAMP_ROWS):
        y = min(max(top + row, strip.top), strip.bottom - 1)
        at, mask = y * strip.pitch + x, stamp >> LANES * row if y == top + row else 0
        if view.zbuffer:
            w, depth_at = origin + dx * x + dy * y, at - strip.top * strip.pitch
            tested, marked = _ramps(w, dx, factor, margin)
            paint_nearer(strip.pixels, at, mask, colour, strip.depths, depth_at, tested, marked)
        else:
            paint(strip.pixels, at, mask, colour)


@inline
def _ramps(w: float, dx: float, factor: float, margin: float) -> tuple[tuple[float, float], ...]:
    """Along a row: the w to test, and the w to record."""
    return (float32(w), float32(dx)), (float32(w * factor - margin), float32(dx * factor))


@inline
def _fill_flat(view: View, bands: Array, strip: Strip, triangle: Record) -> None:
    edges, top, bottom = _edges(triangle, strip)
    for y in range(top, bottom):
        x, right = _span(edges, float(y), float(view.width))
        colour = _row_colour(view, bands, triangle, y)
        while True:
            paint(strip.pixels, y * strip.pitch + x, _first(right - x), colour)
            x += LANES
            if x >= right:
                break


@inline
def _fill_flat_nearer(view: View, bands: Array, strip: Strip, triangle: Record) -> None:
    edges, top, bottom = _edges(triangle, strip)
    (dx, dy, origin), factor, margin = _depth_plane(triangle)
    for y in range(top, bottom):
        x, right = _span(edges, float(y), float(view.width))
        colour, w = _row_colour(view, bands, triangle, y), origin + dx * x + dy * y
        at, depth_at = y * strip.pitch, (y - strip.top) * strip.pitch
        while True:
            tested, marked = _ramps(w, dx, factor, margin)
            paint_nearer(
                strip.pixels, at + x, _first(right - x), colour, strip.depths, depth_at + x, tested, marked
            )
            x, w = x + LANES, w + dx * LANES
            if x >= right:
                break


@inline
def _channel_plane(triangle: Record, number: int) -> Vector:
    """Colour times w is linear on the screen, which keeps smooth shading right in perspective."""
    colour, w = triangle.colour, triangle.w
    return _gradient(
        triangle,
        channel(colour[0], number) * np.float64(w[0]),
        channel(colour[1], number) * np.float64(w[1]),
        channel(colour[2], number) * np.float64(w[2]),
    )


@inline
def _at(plane: Vector, x: int, y: int) -> float:
    return plane[0] * x + (plane[1] * y + plane[2])


@routine
def _fill_shaded(view: View, bands: Array, strip: Strip, triangle: Record) -> None:
    """Smooth and translucent triangles, a pixel at a time. Translucent ones leave the depth buffer alone."""
    edges, top, bottom = _edges(triangle, strip)
    depth, factor, margin = _depth_plane(triangle)
    smooth, translucent = triangle.style & SMOOTH != 0, triangle.style & TRANSLUCENT != 0
    red, green = _channel_plane(triangle, 0), _channel_plane(triangle, 1)
    blue, alpha = _channel_plane(triangle, 2), _channel_plane(triangle, 3)
    for y in range(top, bottom):
        left, right = _span(edges, float(y), float(view.width))
        colour = _row_colour(view, bands, triangle, y)
        for x in range(left, right):
            at, depth_at = uint64(y * strip.pitch + x), uint64((y - strip.top) * strip.pitch + x)
            w = _at(depth, x, y)
            if view.zbuffer and w < strip.depths[depth_at]:
                continue
            if smooth:
                z = 1 / w
                colour = pack(
                    _at(red, x, y) * z, _at(green, x, y) * z, _at(blue, x, y) * z, _at(alpha, x, y) * z
                )
            if not translucent:
                strip.pixels[at], strip.depths[depth_at] = colour, w * factor - margin
            elif not view.stipple:
                strip.pixels[at] = blend(int64(strip.pixels[at]), colour)
            elif (x + y) & 1 == 0 and colour & OPAQUE:
                strip.pixels[at] = colour | OPAQUE


@inline
def fill(view: View, bands: Array, strip: Strip, triangle: Record) -> None:
    """Draw the part of a triangle that is in a strip."""
    if triangle.style & ~YIELDS == STAMPED:
        _fill_stamp(view, strip, triangle)
    elif triangle.style & (SMOOTH | TRANSLUCENT):
        _fill_shaded(view, bands, strip, triangle)
    elif view.zbuffer:
        _fill_flat_nearer(view, bands, strip, triangle)
    else:
        _fill_flat(view, bands, strip, triangle)


@routine
def clear(view: View, strip: Strip, depths_too: bool) -> None:
    """Fill a strip with sky where the view ray does not point downward, and with ground where it does."""
    up_x, up_y, up_z = view.to_camera[0][1], view.to_camera[1][1], view.to_camera[2][1]
    slope, width = up_x / view.focal_x, float(view.width)
    for y in range(strip.top, strip.bottom):
        rise = up_y * (view.centre_y - y) / view.focal_y + up_z - slope * view.centre_x  # At the left edge.
        first, second = (view.sky, view.ground) if rise >= 0 else (view.ground, view.sky)
        change = (
            next_centre(-rise / slope, 0.0, width)
            if slope != 0 and (slope < 0) == (rise >= 0)
            else view.width
        )
        row = strip.pixels[y * strip.pitch :]
        for x in range(uint64(change)):
            row[x] = first
        for x in range(uint64(change), uint64(view.width)):
            row[x] = second
    for at in range((strip.bottom - strip.top) * strip.pitch if depths_too else 0):
        strip.depths[at] = 0
