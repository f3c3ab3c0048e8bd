"""A triangle's geometry on the screen: the span that it covers in each row, and its planes.

A pixel is covered if its centre is inside the triangle, or on a top or left edge. Every edge is evaluated
from its upper end, so the two triangles that share it neither overlap nor leave a gap. That takes double
precision, unless the triangle is as small as a stamp: see `stamp.py`. Planes have their corners' precision.
"""

from typing import NamedTuple

from vrtools.render.buffers import Vector
from vrtools.render.jit.compile import inline
from vrtools.render.simd.vector import Lanes, ceil, to_i32, vabs, vmax, vmin, where

# Smaller than any true gap between an edge and a pixel centre, and larger than the rounding of an edge.
_TIE = 2.0**-32
# Snapping moves a corner up to 1/512 pixel, which on a steep slope is a real difference in depth.
_MARGIN_PIXELS = 1 / 128
_MAX_MARGIN = 1 / 256  # As a fraction of the nearest corner's w.


class Edges(NamedTuple):
    """A triangle's long edge, and the upper and lower edges opposite it. A slope is x for each y."""

    top_x: float
    top_y: float
    middle_x: float
    middle_y: float
    long_slope: float
    upper_slope: float
    lower_slope: float


class Gradient(NamedTuple):
    """A value that is linear across the screen."""

    per_x: Lanes
    per_y: Lanes
    at_origin: Lanes


@inline
def _upper_first(x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
    """The same two points, swapped if need be."""
    in_order = y0 < y1
    return where(in_order, x0, x1), vmin(y0, y1), where(in_order, x1, x0), vmax(y1, y0)


@inline
def edges_of(x: Vector, y: Vector) -> Edges:
    """From the corners, in any order."""
    x0, y0, x1, y1 = _upper_first(x[0], y[0], x[1], y[1])
    x1, y1, x2, y2 = _upper_first(x1, y1, x[2], y[2])
    x0, y0, x1, y1 = _upper_first(x0, y0, x1, y1)
    return Edges(
        top_x=x0 - _TIE,
        top_y=y0,
        middle_x=x1 - _TIE,
        middle_y=y1,
        long_slope=(x2 - x0) / (y2 - y0),
        upper_slope=(x1 - x0) / (y1 - y0),
        lower_slope=(x2 - x1) / (y2 - y1),
    )


@inline
def span(edges: Edges, y: Lanes, width: int) -> tuple[Lanes, Lanes]:
    """The first pixel of a row and the one past its last. Nonsense for a row that misses the triangle."""
    long_x = edges.top_x + (y - edges.top_y) * edges.long_slope
    upper_x = edges.top_x + (y - edges.top_y) * edges.upper_slope
    lower_x = edges.middle_x + (y - edges.middle_y) * edges.lower_slope
    short_x = where(y < edges.middle_y, upper_x, lower_x)
    one_end = vmin(vmax(to_i32(ceil(long_x)), 0), width)
    other_end = vmin(vmax(to_i32(ceil(short_x)), 0), width)
    return vmin(one_end, other_end), vmax(one_end, other_end)


@inline
def gradient(x: Vector, y: Vector, a: Lanes, b: Lanes, c: Lanes) -> Gradient:
    """The plane through a value at each corner."""
    bx = x[1] - x[0]
    by = y[1] - y[0]
    cx = x[2] - x[0]
    cy = y[2] - y[0]
    inverse_area = 1 / (bx * cy - cx * by)
    per_x = ((b - a) * cy - (c - a) * by) * inverse_area
    per_y = ((c - a) * bx - (b - a) * cx) * inverse_area
    return Gradient(per_x, per_y, a - per_x * x[0] - per_y * y[0])


@inline
def value_at(plane: Gradient, x: Lanes, y: Lanes) -> Lanes:
    """A plane's value at a place on the screen."""
    return plane.per_x * x + (plane.per_y * y + plane.at_origin)


@inline
def depth_plane(x: Vector, y: Vector, w: Vector) -> tuple[Gradient, Lanes]:
    """The plane of w, and the margin by which it may be out."""
    a, b, c = w
    plane = gradient(x, y, a, b, c)
    steepness = vabs(plane.per_x) + vabs(plane.per_y)
    nearest = vmax(vmax(a, b), c)
    return plane, vmin(steepness * _MARGIN_PIXELS, nearest * _MAX_MARGIN)
