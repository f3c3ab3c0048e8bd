"""Depth sort: the order of painting, as one integer key for each polygon.

From the top bit down, a key holds:

     1 bit   translucent (only with a depth buffer, where such polygons must follow all the rest)
    12 bits  the place of the object's group in a far-to-near walk of the split tree
     1 bit   not pushed behind by its depth type
    25 bits  w, of the polygon or of the object that is sorted as a unit
    10 bits  which unit, so that two at the same depth do not mingle
    14 bits  the polygon's depth within its unit

Equal keys keep the order of the file.
"""

import math

from vrtools.render.buffers import Array, Cluster, DrawCall, Record, Vector, View, VisibleFaces
from vrtools.render.jit.compile import inline, int64, subroutine, uint64
from vrtools.render.simd.vector import Lanes, float_bits, to_f32, to_f64, to_i32, to_i64, vmax, vmin, where
from vrtools.render.transform import dot, vector_of
from vrtools.scene.node import AS_UNIT, BEHIND, BY_AVERAGE

TRANSLUCENT_LAST = 1 << 62
_GROUP_SHIFT = 50
_NOT_BEHIND = 1 << 49
_W_SHIFT = 24
_UNIT_SHIFT = 14
_UNIT_MASK = (1 << 10) - 1
_NEAREST_IN_UNIT = float((1 << _UNIT_SHIFT) - 1)

_UNSIGNED_FLOAT = 0x7FFFFFFF
_DROPPED_FLOAT_BITS = 31 - 25

_PAST_YON = -1.0  # In place of a w to sort by: the polygon is not drawn.


@inline
def _side(split: Record, point: Vector) -> int:
    offset = point[0] - split.point[0], point[1] - split.point[1], point[2] - split.point[2]
    return 1 if dot(vector_of(split.normal), offset) >= 0 else 0


@subroutine
def _group_rank(splits: Array, own_split: int, centre: Vector, eye: Vector) -> int:
    """How many groups precede this object's. At each split: the far side, the plane, the near side."""
    if own_split >= 0:
        split = splits[own_split]
        far_side = 1 - _side(split, eye)
        rank = int64(split.groups[far_side])
        at = int64(split.parent)
        side = int64(split.side)
    else:  # Descend to the leaf that holds the centre.
        rank = 0
        at = 0
        side = _side(splits[at], centre)
        while splits[at].child[side] >= 0:
            at = int64(splits[at].child[side])
            side = _side(splits[at], centre)
    while at >= 0:  # Climb to the root, counting what lies behind.
        split = splits[at]
        if side == _side(split, eye):
            rank += split.groups[1 - side] + 1
        at = int64(split.parent)
        side = int64(split.side)
    return rank


@inline
def _w_field(w: Lanes) -> Lanes:
    """Positive floats are in the same order as their bits."""
    bits = float_bits(to_f32(w)) & _UNSIGNED_FLOAT
    return to_i64(bits >> _DROPPED_FLOAT_BITS) << _W_SHIFT


@inline
def object_key(view: View, splits: Array, obj: Record, centre: Vector, depth: float) -> int:
    """The part of the key that an object's polygons share. `centre` is in the world's frame."""
    key = 0 if obj.depth_type & BEHIND else _NOT_BEHIND
    if len(splits):
        key |= _group_rank(splits, int64(obj.split), centre, vector_of(view.eye)) << _GROUP_SHIFT
    if obj.depth_type & AS_UNIT:
        key |= _w_field(1 / vmax(depth, view.hither))
        key |= (obj.unit & _UNIT_MASK) << _UNIT_SHIFT
    return key


@inline
def polygon_key(call: DrawCall, w: Lanes) -> Lanes:
    """The whole key for a polygon that is sorted at this w."""
    _, obj, object_view = call
    if obj.depth_type & AS_UNIT:
        nearness = (object_view.far - 1 / to_f64(w)) / (2 * obj.radius) * _NEAREST_IN_UNIT
        return object_view.key | to_i64(to_i32(vmin(vmax(nearness, 0.0), _NEAREST_IN_UNIT)))
    return object_view.key | _w_field(w)


@inline
def line_depth(obj: Record, start_w: float, end_w: float) -> float:
    """The w to sort a line by."""
    if obj.depth_type & BY_AVERAGE:
        return 2 / (1 / start_w + 1 / end_w)
    return to_f64(vmin(start_w, end_w))


@inline
def triangle_depths(call: DrawCall, w: Vector) -> Lanes:
    """The w to sort triangles by: the deepest corner's, or the average depth's; negative past yon."""
    a, b, c = w
    if call.obj.depth_type & BY_AVERAGE:
        sort_w = to_f32(3 / (1 / to_f64(a) + 1 / to_f64(b) + 1 / to_f64(c)))
    else:
        sort_w = vmin(vmin(a, b), c)
    nearest = vmax(vmax(a, b), c)
    return where(nearest * call.eye_view.yon < 1, _PAST_YON, sort_w)


@inline
def find_outline_depths(
    call: DrawCall, cluster: Cluster, projected: Array, visible: VisibleFaces, count: int
) -> None:
    """Note the same for each visible face that is part of a larger polygon, and 0 for the others."""
    average = call.obj.depth_type & BY_AVERAGE != 0
    previous = uint64(0)
    depth = 0.0
    for at in range(uint64(count)):
        outline = uint64(cluster.faces[visible.numbers[at]].outline)
        if outline != previous:  # The triangles of one polygon come in a run.
            previous = outline
            depth = (
                _outline_depth(call.eye_view, average, projected, cluster.outlines, outline)
                if outline
                else 0.0
            )
        visible.outline_depths[at] = depth


@inline
def _outline_depth(view: View, average: bool, projected: Array, outlines: Array, outline: int) -> float:
    size = outlines[outline]
    first = outline + uint64(1)
    deepest = math.inf
    nearest = 0.0
    total_depth = 0.0
    for corner in range(first, first + size):
        w = to_f64(projected[outlines[corner]].w)
        deepest = vmin(deepest, w)
        nearest = vmax(nearest, w)
        if average:
            total_depth += 1 / w
    if nearest * view.yon < 1:
        return _PAST_YON
    return size / total_depth if average else deepest
