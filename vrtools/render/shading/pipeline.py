"""The second half of the pipeline, for a world with textures, highlights, shadows or fog.

draw_shadow_maps     for each cascade that is out of date: draw the casters (`shadow_casting.py`)
set_up_planes        for each triangle: the planes of its attributes (`planes.py`)
draw_shaded_strips   for each strip of rows: depth sort, clear, rasterize with owners, shade what shows

Shading is deferred, so it costs the same however small the triangles are and however many overlap. Only a
see-through triangle is shaded as it is drawn, since its alpha decides what it covers.
"""

from vrtools.render.backdrop import start_strip
from vrtools.render.binning import fetch_triangle, sort_strip
from vrtools.render.bitfields import CUT_OUT, SMOOTH, TRANSLUCENT
from vrtools.render.buffers import FIRST_TRIANGLE, SHADED, Array, Batches, RasterPass, Strip, Triangles
from vrtools.render.colour import OPAQUE, channel
from vrtools.render.edges import depth_plane, span, value_at
from vrtools.render.fragment import (
    Paint,
    colour_planes,
    depth_test,
    row_colour,
    smooth_colour,
    write,
    write_translucent,
)
from vrtools.render.jit.compile import int64, kernel, macro
from vrtools.render.rasterize import rasterize, start_scan
from vrtools.render.shading.buffers import W_PLANE, Shader, ShadingScratch
from vrtools.render.shading.shader import shade
from vrtools.render.simd.memory import atomic_next, load, store
from vrtools.render.simd.vector import LANES, lane_indices, splat, to_f32, to_f64, to_i32, where
from vrtools.render.stamp import Box
from vrtools.render.transform import vector_of


@kernel
def draw_shaded_strips(
    counter: Array, scratch: ShadingScratch, job: RasterPass, batches: Batches, shader: Shader
) -> None:
    """Fill strips of one eye's picture, each from far to near, and shade them."""
    view = job.views[job.eye]
    triangles = batches.triangles
    while True:
        number = atomic_next(counter)
        if number >= batches.bin_starts.shape[1] - 1:
            return
        order = sort_strip(batches, job.eye, len(job.views), number, scratch.raster)
        strip = start_strip(job, number, scratch.raster.depths, scratch.owners, len(order) == 0)
        for i in range(len(order)):
            triangle = fetch_triangle(triangles, order, i, view.zbuffer)
            coverage = triangles.coverage[triangle]
            if not coverage.stamp and coverage.style & (TRANSLUCENT | CUT_OUT):
                _draw_see_through(job, shader, scratch, strip, triangles, int64(triangle))
            else:
                rasterize(view, job.bands, strip, triangles, triangle)
        shade(shader, scratch.blocks[0], strip, Box(int64(0), strip.top, view.width, strip.bottom))


@macro
def _draw_see_through(
    job: RasterPass, shader: Shader, scratch: ShadingScratch, strip: Strip, triangles: Triangles, number: int
) -> None:
    """Shade each row of a triangle in a layer, and merge that into the picture.

    Its solid pixels go into the depth buffer: those that a cut-out keeps, or that blend at full strength.
    """
    view = job.views[job.eye]
    corners = triangles.corners[number]
    style = int64(triangles.coverage[number].style)
    flat_colour = int64(triangles.coverage[number].colour)
    owner = FIRST_TRIANGLE + number
    material = shader.materials[shader.planes[W_PLANE, owner].extra]
    solid_alpha = material.cutoff if style & CUT_OUT else 255
    edges, top, bottom = start_scan(corners, strip)
    depth, margin = depth_plane(vector_of(corners.x), vector_of(corners.y), vector_of(corners.w))
    planes = colour_planes(vector_of(corners.x), vector_of(corners.y), corners.w, corners.colour)
    for y in range(top, bottom):
        left, right = span(edges, float(y), view.width)
        row_start = (y - strip.top) * strip.pitch
        layer = Strip(scratch.layer_pixels, strip.depths, scratch.layer_owners, strip.pitch, y, y + 1)
        colour = to_i32(splat(row_colour(view, job.bands, flat_colour, style, y)))
        for first in range(left, right, LANES):
            x = to_f64(lane_indices() + first)
            w = value_at(depth, x, y)
            if style & SMOOTH:
                colour = smooth_colour(planes, x, y, w)
            owners = to_i32(splat(owner))
            if view.zbuffer:  # What is hidden is not worth shading.
                owners = where(w >= to_f64(load(strip.depths, row_start + first)), owners, SHADED)
            store(layer.pixels, first, colour)
            store(layer.owners, first, owners)
        row = Box(left, y, right, y + 1)
        shade(shader, scratch.blocks[0], layer, row)
        if style & TRANSLUCENT:
            shade(shader, scratch.blocks[0], strip, row)  # What lies under it must be finished first.

        for first in range(left, right, LANES):
            at = row_start + first
            column = lane_indices() + first
            shaded = load(layer.pixels, first)
            covered = column < right
            solid = covered & (channel(shaded, 3) >= solid_alpha)
            if view.zbuffer:
                w = value_at(depth, to_f64(column), y)
                covered &= w >= to_f64(load(strip.depths, at))
                solid = depth_test(strip.depths, at, solid & covered, to_f32(w), style, margin)
            if style & TRANSLUCENT:
                write_translucent(view, strip.pixels, at, covered, shaded, (column + y) & 1)
            else:
                write(strip, at, solid, Paint(shaded | OPAQUE, int64(SHADED)))
