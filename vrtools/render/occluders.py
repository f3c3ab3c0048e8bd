"""Drawing the occlusion map, from the faces that are large on the screen.

choose_occluders     the objects that may have such faces
draw_geometry        their triangles, from just the clusters that do (`pipeline.py`)
draw_occlusion_map   for each strip of rows: depth sort, and cover tiles from near to far

These are the very triangles and spans that the picture will have, so no crack or clipped edge is missed. Each
tile gathers a bit for each covered pixel, and when it has them all, it takes the lowest rank that went to it.
"""

import math

from vrtools.render.binning import sort_strip, sorted_triangle
from vrtools.render.bitfields import CUT_OUT, TRANSLUCENT
from vrtools.render.buffers import Array, Batches, Frame, OcclusionMap, Record, Scene, StripScratch, View
from vrtools.render.cull import looks_large, out_of_view
from vrtools.render.edges import Gradient, depth_plane, edges_of, span, value_at
from vrtools.render.jit.compile import inline, int64, kernel, macro
from vrtools.render.occlusion import TILE_HEIGHT, TILE_WIDTH, depth_rank, hides
from vrtools.render.project import first_pixel
from vrtools.render.rasterize import strip_rows
from vrtools.render.simd.memory import atomic_next, load, store
from vrtools.render.simd.vector import (
    LANES,
    Lanes,
    greatest,
    lane_indices,
    least,
    mask_of,
    to_f64,
    vmax,
    vmin,
    where,
)
from vrtools.render.stamp import Box
from vrtools.render.transform import dot, matrix_of, transform_point, vector_of

_FULL_ROW = (1 << TILE_WIDTH) - 1


@kernel
def choose_occluders(frame: Frame, scene: Scene, pieces: Array, chunks: Array) -> None:
    """Fill in `pieces` and `chunks` as the scene's, with only what may look large to the first eye."""
    view = frame.views[0]
    to_camera = matrix_of(view.to_camera)
    count = 0
    for chunk in range(len(chunks) - 1):
        for number in range(scene.chunks[chunk], scene.chunks[chunk + 1]):
            obj = scene.objects[scene.pieces[number].object]
            in_node = transform_point(matrix_of(obj.geometry_matrix), vector_of(obj.centre))
            centre = transform_point(to_camera, transform_point(matrix_of(frame.poses[obj.node]), in_node))
            gap = vmax(math.sqrt(dot(centre, centre)) - obj.radius, 0.0)
            large = looks_large(view, obj.face_size * obj.max_scale, gap)
            if large and not out_of_view(view, centre, obj.radius):
                pieces[count] = scene.pieces[number]
                count += 1
        chunks[chunk + 1] = count


@kernel
def draw_occlusion_map(
    counter: Array, scratch: StripScratch, views: Array, batches: Batches, occlusion: OcclusionMap
) -> None:
    """Fill strips of each eye's map with the opaque triangles of the batches."""
    triangles = batches.triangles
    strips = batches.bin_starts.shape[1] - 1
    while True:
        eye, number = divmod(atomic_next(counter), strips)
        if eye >= len(views):
            return
        view = views[eye]
        tiles = OcclusionMap(occlusion.ranks[eye], occlusion.partial_ranks[eye], occlusion.masks[eye])
        top, bottom = strip_rows(view, number)
        _clear(tiles, top, bottom)
        order = sort_strip(batches, eye, len(views), number, scratch)
        for i in range(len(order) - 1, -1, -1):
            triangle = sorted_triangle(order, i)
            if not triangles.coverage[triangle].style & (TRANSLUCENT | CUT_OUT):
                corners = triangles.corners[triangle]
                box = _box_of(view, corners, top, bottom)
                _cover(view, tiles, box, corners, triangles.entries[triangle].key)


@macro
def _clear(tiles: OcclusionMap, top: int, bottom: int) -> None:
    for row in range(top // TILE_HEIGHT, (bottom + TILE_HEIGHT - 1) // TILE_HEIGHT):
        for column in range(tiles.ranks.shape[1]):
            tiles.ranks[row, column] = 0
            tiles.partial_ranks[row, column] = 0


@inline
def _box_of(view: View, corners: Record, top: int, bottom: int) -> Box:
    """The pixels that a triangle may cover between two rows."""
    x = corners.x
    y = corners.y
    return Box(
        left=first_pixel(to_f64(vmin(vmin(x[0], x[1]), x[2])), 0.0, float(view.width)),
        top=first_pixel(to_f64(vmin(vmin(y[0], y[1]), y[2])), float(top), float(bottom)),
        right=first_pixel(to_f64(vmax(vmax(x[0], x[1]), x[2])), 0.0, float(view.width)),
        bottom=first_pixel(to_f64(vmax(vmax(y[0], y[1]), y[2])), float(top), float(bottom)),
    )


@inline
def _cover(view: View, tiles: OcclusionMap, box: Box, corners: Record, key: int) -> None:
    """Add a triangle to the tiles of its box, unless they hide it already."""
    a, b, c = vector_of(corners.w)
    if hides(tiles.ranks, box, depth_rank(vmax(vmax(a, b), c)) if view.zbuffer else key):
        return
    deepest = vmin(vmin(a, b), c)
    edges = edges_of(vector_of(corners.x), vector_of(corners.y))
    depth, margin = depth_plane(vector_of(corners.x), vector_of(corners.y), (a, b, c))
    for row in range(box.top // TILE_HEIGHT, (box.bottom + TILE_HEIGHT - 1) // TILE_HEIGHT):
        y = lane_indices() + row * TILE_HEIGHT
        lefts, rights = span(edges, to_f64(y), view.width)
        crossed = (y >= box.top) & (y < box.bottom)
        lefts = where(crossed, lefts, view.width)
        rights = where(crossed, rights, 0)
        end_column = (greatest(rights) + TILE_WIDTH - 1) // TILE_WIDTH
        for column in range(least(lefts) // TILE_WIDTH, end_column):
            x = column * TILE_WIDTH
            rank = key
            if view.zbuffer:
                rank = depth_rank(vmax(_deepest_in_tile(depth, x, row * TILE_HEIGHT), deepest) - margin)
            if rank > tiles.ranks[row, column]:
                covered = _first_pixels(rights - x) & (_first_pixels(lefts - x) ^ _FULL_ROW)
                on_screen = _first_pixels(where(y < view.height, view.width - x, 0))
                _merge(tiles, row, column, covered | (on_screen ^ _FULL_ROW), rank)


@inline
def _deepest_in_tile(depth: Gradient, x: int, y: int) -> float:
    """The least w of a plane in the tile whose top left pixel is given."""
    across = vmin(depth.per_x * (TILE_WIDTH - 1), 0.0)
    down = vmin(depth.per_y * (TILE_HEIGHT - 1), 0.0)
    return value_at(depth, x, y) + across + down


@inline
def _first_pixels(count: Lanes) -> Lanes:
    """The bits of so many pixels in each row of a tile."""
    return (1 << vmin(vmax(count, 0), TILE_WIDTH)) - 1


@inline
def _merge(tiles: OcclusionMap, row: int, column: int, covered: Lanes, rank: int) -> None:
    """Add some pixels to a tile, at a higher rank than it has."""
    if not mask_of(covered != _FULL_ROW):
        tiles.ranks[row, column] = rank
        return
    masks = tiles.masks[row]
    partial_rank = int64(tiles.partial_ranks[row, column])
    if partial_rank > tiles.ranks[row, column]:
        together = covered | load(masks, column * LANES)
        if mask_of(together != _FULL_ROW):
            covered = together
            rank = vmin(rank, partial_rank)
        else:  # These pixels also begin the next mask, which may come to a higher rank.
            tiles.ranks[row, column] = vmin(rank, partial_rank)
    store(masks, column * LANES, covered)
    tiles.partial_ranks[row, column] = rank
