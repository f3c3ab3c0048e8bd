"""Triangle setup: adding a cluster's visible faces to a batch, in the order of the file.

A batch's count rises even when there is no room, so that the caller learns how much is needed.
"""

from typing import NamedTuple

from vrtools.render.backface import must_clip, signed_area
from vrtools.render.bitfields import (
    CUT_OUT,
    DEPTH_BIASED,
    NEEDS_SPANS,
    NOT_DRAWN,
    STAMP_COLUMN_SHIFT,
    STAMP_ROW_SHIFT,
    TRANSLUCENT,
)
from vrtools.render.buffers import Array, Batch, Cluster, Corner, DrawCall, GeometryScratch, Vector, View
from vrtools.render.clip import clip, projected_corner, set_corner
from vrtools.render.colour import OPAQUE
from vrtools.render.edges import depth_plane
from vrtools.render.jit.compile import inline, int64, subroutine, uint64
from vrtools.render.project import first_pixel
from vrtools.render.simd.memory import compress_store, gather_fields, gather_rows, load
from vrtools.render.simd.vector import (
    LANES,
    Lanes,
    first_lanes,
    lane,
    lanes_in,
    mask_of,
    popcount,
    splat,
    trailing_zeros,
    vmax,
    vmin,
    where,
)
from vrtools.render.sort_keys import TRANSLUCENT_LAST, polygon_key, triangle_depths
from vrtools.render.stamp import Box, bounding_box, counted_from, fits_stamp, stamps_of
from vrtools.render.transform import matrix_of, transform_point, vertex_of
from vrtools.scene.node import BEHIND


class FillState(NamedTuple):
    """When a triangle is filled, how, and which face of the cluster it shows."""

    key: Lanes
    style: Lanes
    face: Lanes


class _Corners(NamedTuple):
    """Eight triangles, in the order of a CORNERS record: each field has lanes for each of three corners."""

    x: Vector
    y: Vector
    w: Vector
    colour: tuple[Lanes, Lanes, Lanes]


@inline
def mark_translucent(view: View, state: FillState, colours: tuple[Lanes, Lanes, Lanes]) -> FillState:
    """A triangle is translucent if its texture or any of its corners is, unless it is a cut-out."""
    key, style, face = state
    a, b, c = colours
    has_alpha = ((a & b & c & OPAQUE) != OPAQUE) | (style & TRANSLUCENT != 0)
    translucent = has_alpha & (style & CUT_OUT == 0)
    last = TRANSLUCENT_LAST if view.zbuffer else 0
    return FillState(
        where(translucent, key | last, key), where(translucent, style | TRANSLUCENT, style), face
    )


@inline
def set_up_triangles(
    batch: Batch, call: DrawCall, cluster: Cluster, scratch: GeometryScratch, count: int
) -> None:
    """Add the visible faces eight at a time, stopping for each one that must be clipped."""
    view, obj, _ = call
    visible = scratch.visible
    projected = scratch.vertices.projected
    bias = DEPTH_BIASED if obj.split >= 0 or obj.depth_type & BEHIND else 0
    stride = visible.corner_stride if cluster.smooth else 0
    first = int64(0)
    while first < count:
        numbers = load(visible.numbers, first)
        face = gather_fields(cluster.faces, numbers)
        a = gather_rows(projected, face.a)
        b = gather_rows(projected, face.b)
        c = gather_rows(projected, face.c)
        colours = (
            load(visible.colours, first),
            load(visible.colours, stride + first),
            load(visible.colours, 2 * stride + first),
        )
        corners = _Corners((a.x, b.x, c.x), (a.y, b.y, c.y), (a.w, b.w, c.w), colours)

        depth = triangle_depths(call, corners.w)
        if cluster.outlined:
            outline_depth = load(visible.outline_depths, first)
            depth = where(outline_depth != 0, outline_depth, depth)
        style = load(visible.styles, first)
        wanted = first_lanes(count - first) & mask_of((style != NOT_DRAWN) & (depth >= 0))
        state = mark_translucent(view, FillState(polygon_key(call, depth), style | bias, numbers), colours)

        to_clip = must_clip(a, b, c) & wanted
        before_clipped = (to_clip & -to_clip) - 1  # Every lane, if none is.
        _add_unclipped(batch, view, wanted & before_clipped, corners, bounding_box(a, b, c), state)
        if to_clip:
            index = trailing_zeros(to_clip)
            winding = _load_clipper(call, cluster, scratch, first + index, stride)
            its_face = int64(lane(numbers, index))
            its_state = FillState(lane(state.key, index), int64(lane(state.style, index)), its_face)
            _add_clipped(batch, view, scratch.clipper, winding, its_state)
            first += index + 1
        else:
            first += LANES


@inline
def _add_unclipped(
    batch: Batch, view: View, wanted: int, corners: _Corners, box: Box, state: FillState
) -> None:
    """Add the triangles in the mask `wanted`, as stamps where they are small and of one opaque colour."""
    out, cursor, capacity = batch
    x, y, w, colours = corners
    stamp_x = counted_from(x, box.left)
    stamp_y = counted_from(y, box.top)
    small = wanted & mask_of(fits_stamp(stamp_x) & fits_stamp(stamp_y))
    height = where(lanes_in(small), box.bottom - box.top, 0)
    stamp = stamps_of(stamp_x, stamp_y, box.right - box.left, height)
    empty = small & mask_of(stamp == 0)
    wanted &= ~empty
    stamped = 0 if view.occluder_size else small & mask_of((state.style & NEEDS_SPANS) == 0)
    stamp_place = (box.left << STAMP_COLUMN_SHIFT) | (box.top << STAMP_ROW_SHIFT)
    style = where(lanes_in(stamped), state.style | stamp_place, state.style)

    count = cursor.triangles
    at = vmin(count, capacity - LANES)
    first_strip = box.top >> view.strip_shift
    last_strip = (box.bottom - 1) >> view.strip_shift
    compress_store(out.entries, at, wanted, (state.key, first_strip, last_strip))
    compress_store(out.coverage, at, wanted, (where(lanes_in(stamped), stamp, 0), colours[0], style))
    if wanted & stamped and view.zbuffer:
        plane, margin = depth_plane(stamp_x, stamp_y, w)
        compress_store(out.stamp_depths, at, wanted, (plane.at_origin, plane.per_x, plane.per_y, margin))
    if wanted & ~stamped:
        compress_store(out.corners, at, wanted, (*x, *y, *w, *colours))
    if view.shaded:
        source = splat(cursor.object), splat(cursor.first_vertex), splat(cursor.first_face), state.face
        compress_store(out.sources, at, wanted, source)
    cursor.triangles = count + popcount(wanted)


@inline
def _load_clipper(call: DrawCall, cluster: Cluster, scratch: GeometryScratch, at: int, stride: int) -> float:
    """Put one visible face in the clipper, and return the sign that its area on screen should have."""
    number = scratch.visible.numbers[at]
    face = cluster.faces[number]
    to_camera = matrix_of(call.object_view.to_camera)
    for corner, vertex in enumerate((face.a, face.b, face.c)):
        point = transform_point(to_camera, vertex_of(cluster, int64(vertex)))
        set_corner(scratch.clipper, corner, point, int64(scratch.visible.colours[corner * stride + at]))
    shows_back = call.obj.two_sided and scratch.faces.shows_back[number] != 0
    return -1.0 if call.obj.mirrored != shows_back else 1.0


@subroutine
def _add_clipped(batch: Batch, view: View, clipper: Array, winding: float, state: FillState) -> None:
    """Clip the triangle in `clipper`, and add what is left as a fan."""
    size = clip(view, clipper, int64(3))
    for at in range(2, size):
        a = projected_corner(view, clipper, int64(0))
        b = projected_corner(view, clipper, at - 1)
        c = projected_corner(view, clipper, at)
        if signed_area(a, b, c) * winding > 0:
            add_triangle(batch, view, (a, b, c), state)


@subroutine
def add_triangle(batch: Batch, view: View, corners: tuple[Corner, Corner, Corner], state: FillState) -> None:
    """Add one triangle that is inside the guard band, to be filled by spans."""
    out, cursor, capacity = batch
    a, b, c = corners
    top = first_pixel(vmin(vmin(a.y, b.y), c.y), 0.0, float(view.height))
    bottom = first_pixel(vmax(vmax(a.y, b.y), c.y), 0.0, float(view.height))
    if top >= bottom:
        return
    at = uint64(vmin(cursor.triangles, capacity - 1))
    cursor.triangles += 1

    entry = out.entries[at]
    entry.key = state.key
    entry.first_strip = top >> view.strip_shift
    entry.last_strip = (bottom - 1) >> view.strip_shift

    coverage = out.coverage[at]
    coverage.stamp = 0
    coverage.colour = a.colour
    coverage.style = state.style

    if view.shaded:
        source = out.sources[at]
        source.object = cursor.object
        source.first_vertex = cursor.first_vertex
        source.first_face = cursor.first_face
        source.face = state.face

    stored = out.corners[at]
    for i in range(3):
        stored.x[i], stored.y[i], stored.w[i], stored.colour[i] = corners[i]
