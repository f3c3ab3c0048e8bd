"""Handing triangles to the raster stages, in the order of the file.

Each function returns the batch's new count. That rises even when there is no room, so that the caller learns
how much is needed.
"""

from vrtools.render.backface import frontness, must_clip
from vrtools.render.clip import clip, projected, put
from vrtools.render.colour import OPAQUE
from vrtools.render.edges import depth_plane, edges_of, value_at
from vrtools.render.jit import inline, int64, routine, uint64
from vrtools.render.lanes import (
    LANES,
    Lanes,
    count_bits,
    double,
    first_lanes,
    lane,
    lanes_in,
    mask_of,
    single,
    where,
)
from vrtools.render.memory import deposit, fetch, load, pick
from vrtools.render.project import next_centre
from vrtools.render.records import (
    BANDED,
    DETAIL_SHIFT,
    ROW_SHIFT,
    SMOOTH,
    TRANSLUCENT,
    UNSEEN,
    YIELDS,
    Array,
    Cluster,
    Corner,
    Record,
    Triangles,
    View,
    Workspace,
)
from vrtools.render.sort import TRANSLUCENT_LAST, polygon_key
from vrtools.render.stamp import STAMP_SIDE, box_of, stamps_of
from vrtools.render.transform import matrix_of, move, vertex_of
from vrtools.scene.node import BEHIND


@inline
def with_opacity(view: View, style: Lanes, key: Lanes, a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    """A triangle's style and key, given the colours of its corners."""
    translucent = a & b & c & OPAQUE != OPAQUE
    last = TRANSLUCENT_LAST if view.zbuffer else 0
    return where(translucent, style | TRANSLUCENT, style), where(translucent, key | last, key)


@inline
def emit_kept(
    out: Triangles,
    count: int,
    view: View,
    item: Record,
    sight: Record,
    cluster: Cluster,
    space: Workspace,
    kept: int,
) -> int:
    """Add the faces that have been kept, coloured and given depths."""
    yields = YIELDS if item.split >= 0 or item.depth_type & BEHIND else 0
    stride = len(space.kept) if cluster.smooth else 0
    for first in range(0, kept, LANES):
        i, j, k, _ = pick(cluster.faces, load(space.kept, first))
        a, b, c = fetch(space.points, i), fetch(space.points, j), fetch(space.points, k)
        x, y, w = (a[0], b[0], c[0]), (a[1], b[1], c[1]), (a[2], b[2], c[2])
        colours = (
            load(space.colours, first),
            load(space.colours, stride + first),
            load(space.colours, 2 * stride + first),
        )
        style, depth = load(space.styles, first), load(space.depths, first)
        waiting = first_lanes(kept - first) & mask_of((style != UNSEEN) & (depth >= 0))
        style, key = with_opacity(view, style | yields, polygon_key(item, sight, depth), *colours)

        clipped, (left, top, right, bottom) = must_clip(a, b, c) & waiting, box_of(a, b, c)
        small = mask_of((right - left <= STAMP_SIDE) & (bottom - top <= STAMP_SIDE)) & waiting & ~clipped
        stamp = stamps_of(edges_of(x, y), left, top, where(lanes_in(small), bottom - top, 0), view.width)
        waiting &= ~(small & mask_of(stamp == 0))
        stamped = small & mask_of(style & (SMOOTH | TRANSLUCENT | BANDED) == 0)
        placed = where(lanes_in(stamped), style | left << DETAIL_SHIFT | top << ROW_SHIFT, style)
        entry = key, top >> view.strip_shift, bottom - 1 >> view.strip_shift

        while waiting:
            batch = waiting & (clipped & -clipped) - 1  # All before the next that must be clipped.
            at = min(count, len(out.entries) - LANES)
            deposit(out.entries, at, batch, entry)
            deposit(out.marks, at, batch, (where(lanes_in(stamped), stamp, 0), colours[0], placed))
            if batch & stamped and view.zbuffer:
                plane, margin = depth_plane(x, y, w)
                start = single(value_at(plane, double(left), double(top)))
                deposit(out.planes, at, batch, (start, single(plane[0]), single(plane[1]), single(margin)))
            if batch & ~stamped:
                deposit(out.shapes, at, batch, (*x, *y, *w, *colours))
            count += count_bits(batch)
            if not clipped:
                break
            number = count_bits((clipped & -clipped) - 1)
            face, to_camera = space.kept[first + number], matrix_of(sight.to_camera)
            for corner, vertex in enumerate((lane(i, number), lane(j, number), lane(k, number))):
                colour = space.colours[corner * stride + first + number]
                put(space.ring, corner, move(to_camera, vertex_of(cluster, vertex)), int64(colour))
            turn = -1.0 if item.mirrored != (item.two_sided and space.backs[face] != 0) else 1.0
            count = _emit_clipped(
                out, count, view, space.ring, turn, lane(key, number), int64(lane(style, number))
            )
            waiting, clipped = waiting & -2 << number, clipped & clipped - 1
    return count


@routine
def _emit_clipped(
    out: Triangles, count: int, view: View, ring: Array, turn: float, key: int, style: int
) -> int:
    """Clip the triangle in `ring`, and add what is left as a fan. `turn` is the sign of its frontness."""
    for at in range(2, clip(view, ring, 3)):
        a, b, c = projected(view, ring, 0), projected(view, ring, at - 1), projected(view, ring, at)
        if frontness(a, b, c) * turn > 0:
            count = emit_one(out, count, view, (a, b, c), key, style)
    return count


@routine
def emit_one(
    out: Triangles, count: int, view: View, corners: tuple[Corner, Corner, Corner], key: int, style: int
) -> int:
    """Add one triangle that is inside the guard band."""
    a, b, c = corners
    top = next_centre(min(a[1], b[1], c[1]), 0.0, float(view.height))
    bottom = next_centre(max(a[1], b[1], c[1]), 0.0, float(view.height))
    if top >= bottom:
        return count
    at = uint64(min(count, len(out.entries) - 1))
    entry, mark, shape = out.entries[at], out.marks[at], out.shapes[at]
    entry.key, entry.first_strip, entry.last_strip = (
        key,
        top >> view.strip_shift,
        bottom - 1 >> view.strip_shift,
    )
    mark.stamp, mark.colour, mark.style = 0, a[3], style
    for i in range(3):
        shape.x[i], shape.y[i], shape.w[i], shape.colour[i] = corners[i]
    return count + 1
