"""Scan conversion for triangles of a few pixels, which are nearly all the triangles of a detailed scene.

Such a triangle fits a stamp of 8 by 4 pixels. Its three edges are tested at all 32 pixel centres at once,
before it is lit, and it is dropped if it covers none. The result is exactly that of `scan`: corners are
whole 256ths of a pixel, so at this size single precision does not round.
"""

import numpy as np

from vrtools.render.jit import float32, inline, int64
from vrtools.render.lanes import LANES, STAMP_ROWS, above
from vrtools.render.records import Workspace

TOO_LARGE = 0xFFFFFFFF  # No triangle that fits a stamp can fill it.
# A centre on an edge counts as a hair to the right and far less than a hair down: the top-left rule.
_RIGHT, _DOWN = float32(2.0**-20), float32(2.0**-32)


@inline
def least(a: float, b: float, c: float) -> float:
    """Unlike `min`, this spends nothing on NaN."""
    a = a if a < b else b
    return a if a < c else c


@inline
def most(a: float, b: float, c: float) -> float:
    """The same for `max`."""
    a = a if a > b else b
    return a if a > c else c


@inline
def _beside_edge(x0: float, y0: float, x1: float, y1: float) -> int:
    per_x, per_y = y0 - y1, x1 - x0
    return above((per_x, per_y, x0 * y1 - x1 * y0), -(per_x * _RIGHT + per_y * _DOWN))


@inline
def stamp_of(space: Workspace, a: int, b: int, c: int) -> int:
    """The pixels that a triangle covers, from the first centre in its box on; or TOO_LARGE."""
    ax, bx, cx, ay, by, cy = space.x[a], space.x[b], space.x[c], space.y[a], space.y[b], space.y[c]
    left, top = least(ax, bx, cx), least(ay, by, cy)
    fits = (most(ax, bx, cx) - left <= float32(LANES)) & (most(ay, by, cy) - top <= float32(STAMP_ROWS))
    x, y = np.ceil(left), np.ceil(top)
    first = _beside_edge(ax - x, ay - y, bx - x, by - y)
    second = _beside_edge(bx - x, by - y, cx - x, cy - y)
    third = _beside_edge(cx - x, cy - y, ax - x, ay - y)
    inside = int64(~((first ^ second) | (first ^ third))) & TOO_LARGE  # On one side of all three.
    return inside if fits & (left >= 0) else TOO_LARGE
