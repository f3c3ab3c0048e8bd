"""Drawing shadow casters: each texel of a map keeps the greatest nearness to the light."""

from typing import NamedTuple

from vrtools.render.buffers import Array, Matrix, MatrixRow, Meshes, Record, Scene, Vector, record_type
from vrtools.render.colour import channel
from vrtools.render.edges import Gradient, edges_of, gradient, span, value_at
from vrtools.render.jit.compile import inline, int64, kernel, macro, subroutine
from vrtools.render.project import first_pixel
from vrtools.render.shading.buffers import CASTS_BOTH, CASTS_NONE, MAP_SIDE, Material, Materials
from vrtools.render.shading.planes import picture_places
from vrtools.render.shading.sampler import (
    FRACTION_BITS,
    WHOLE,
    Sums,
    add_texels,
    colour_of,
    footprint_of,
    locate,
    mipmap_of,
)
from vrtools.render.simd.memory import atomic_next, gather_rows, load, store, store_where
from vrtools.render.simd.vector import (
    LANES,
    Lanes,
    first_lanes,
    lane,
    lane_indices,
    mask_of,
    splat,
    to_f32,
    to_f64,
    to_i32,
    trailing_zeros,
    vmax,
    vmin,
    where,
)
from vrtools.render.transform import compose, dot, matrix_of, transform_point, vector_of

TILE = 32  # Moving casters are rubbed out again in squares this wide.
_NEAREST = 1e-3  # As a divisor. A face that comes closer to the light's own plane casts no shadow.
_X, _Y, _NEARNESS, _W, VERTEX_ROWS = range(5)

# One map to draw into.
MAP_VIEW = record_type(
    to_map=("f8", (3, 4)),  # From the world to column, row and nearness,
    divisor=("f8", (3, 4)),  # before dividing by the first row of this.
    slot="i8",
)


class CasterPass(NamedTuple):
    """Some objects, and the maps to add them to."""

    map_views: Array
    casters: Array  # The objects' numbers.
    poses: Array
    materials: Materials
    uv: Array
    maps: Array  # Flat, and by slot.
    touched: Array  # For each slot, row and column of tiles: whether anything was drawn there.


class _Projection(NamedTuple):
    """From a mesh's frame to a map."""

    to_map: Matrix
    divisor: MatrixRow


class _Triangle(NamedTuple):
    """A value for each corner."""

    x: Vector
    y: Vector
    nearness: Vector
    w: Vector
    across: Vector  # Its texture.
    down: Vector


@kernel
def draw_shadow_maps(counter: Array, vertices: Array, job: CasterPass, scene: Scene, meshes: Meshes) -> None:
    """Each thread takes maps. `vertices` is its room for a cluster's projected vertices."""
    while True:
        number = atomic_next(counter)
        if number >= len(job.map_views):
            return
        view = job.map_views[number]
        for caster in range(len(job.casters)):
            obj = scene.objects[job.casters[caster]]
            to_world = compose(matrix_of(job.poses[obj.node]), matrix_of(obj.geometry_matrix))
            divisor = compose(matrix_of(view.divisor), to_world)[0]
            projection = _Projection(compose(matrix_of(view.to_map), to_world), divisor)
            level = scene.levels[obj.first_level]
            for cluster in range(level.first_cluster, level.first_cluster + level.cluster_count):
                header = meshes.headers[cluster]
                if not (header.lines or _off_the_map(projection, header)):
                    _project(projection, meshes, header, vertices)
                    _draw_cluster(job, view.slot, obj, meshes, header, vertices)


@inline
def _wholly_behind(plane: MatrixRow, far_side: MatrixRow, sign: float, header: Record) -> bool:
    """Whether a cluster's bounding sphere is all on the negative side of `far_side + sign x plane`."""
    normal = far_side[0] + sign * plane[0], far_side[1] + sign * plane[1], far_side[2] + sign * plane[2]
    distance = dot(normal, vector_of(header.centre)) + far_side[3] + sign * plane[3]
    return distance < 0 and distance * distance > header.radius * header.radius * dot(normal, normal)


@macro
def _off_the_map(projection: _Projection, header: Record) -> bool:
    a, b, c, d = projection.divisor
    near_side = a, b, c, d  # At column or row -1,
    far_side = a * MAP_SIDE, b * MAP_SIDE, c * MAP_SIDE, d * MAP_SIDE  # and one past the last.
    outside = False
    for plane in (projection.to_map[0], projection.to_map[1]):
        outside |= _wholly_behind(plane, near_side, 1.0, header)
        outside |= _wholly_behind(plane, far_side, -1.0, header)
    return outside


@macro
def _project(projection: _Projection, meshes: Meshes, header: Record, vertices: Array) -> None:
    for first in range(0, header.vertex_count, LANES):
        at = int64(header.first_vertex) + first
        point = load(meshes.x, at), load(meshes.y, at), load(meshes.z, at)
        divisor = dot(projection.divisor, point) + projection.divisor[3]
        w = where(divisor > _NEAREST, 1 / divisor, 0.0)
        x, y, nearness = transform_point(projection.to_map, point)
        store(vertices[_X], first, x * w)
        store(vertices[_Y], first, y * w)
        store(vertices[_NEARNESS], first, nearness * w)
        store(vertices[_W], first, w)


@inline
def _at_corners(values: Array, corners: tuple[Lanes, Lanes, Lanes]) -> Vector:
    return load(values, corners[0]), load(values, corners[1]), load(values, corners[2])


@inline
def _extent(places: Vector) -> tuple[Lanes, Lanes]:
    """The first column or row of the map that triangles may cover, and the one past their last."""
    a, b, c = places
    first = first_pixel(vmin(vmin(a, b), c), 0.0, float(MAP_SIDE))
    return first, first_pixel(vmax(vmax(a, b), c), 0.0, float(MAP_SIDE))


@inline
def _one_of(values: Vector, index: int) -> Vector:
    return lane(values[0], index), lane(values[1], index), lane(values[2], index)


@macro
def _draw_cluster(
    job: CasterPass, slot: int, obj: Record, meshes: Meshes, header: Record, vertices: Array
) -> None:
    """Look at eight faces at a time, and fill those whose box holds a texel."""
    texels = job.maps[slot * MAP_SIDE * MAP_SIDE :]
    for first in range(0, header.face_count, LANES):
        at = vmin(lane_indices() + first, header.face_count - 1) + header.first_face
        face = gather_rows(meshes.faces, at)
        corners = face.a, face.b, face.c
        x = _at_corners(vertices[_X], corners)
        y = _at_corners(vertices[_Y], corners)
        left, right = _extent(x)
        top, bottom = _extent(y)
        pending = first_lanes(header.face_count - first) & mask_of((left < right) & (top < bottom))
        if not pending:
            continue
        w = _at_corners(vertices[_W], corners)
        area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
        pending &= mask_of((w[0] * w[1] * w[2] > 0) & (area != 0))
        fronts = mask_of(area < 0 if obj.mirrored else area > 0)
        nearness = _at_corners(vertices[_NEARNESS], corners)
        numbers = load(job.materials.by_slot, gather_rows(meshes.face_attributes, at).slot + obj.first_slot)
        start = header.first_vertex
        in_meshes = face.a + start, face.b + start, face.c + start
        across, down = picture_places(job.materials, job.uv, numbers, in_meshes)
        while pending:
            index = trailing_zeros(pending)
            pending &= pending - 1
            material = job.materials.table[lane(numbers, index)]
            if material.casts == CASTS_NONE or not (material.casts == CASTS_BOTH or fronts >> index & 1):
                continue
            triangle = _Triangle(
                _one_of(x, index),
                _one_of(y, index),
                _one_of(nearness, index),
                _one_of(w, index),
                _one_of(across, index),
                _one_of(down, index),
            )
            _fill(texels, job.touched[slot], material, triangle, lane(top, index), lane(bottom, index))


@inline
def _fill(
    texels: Array, touched: Array, material: Material, triangle: _Triangle, top: int, bottom: int
) -> None:
    edges = edges_of(triangle.x, triangle.y)
    a, b, c = triangle.nearness
    plane = gradient(triangle.x, triangle.y, a, b, c)
    for y in range(top, bottom):
        left, right = span(edges, float(y), MAP_SIDE)
        for first in range(left, right, LANES):
            x = lane_indices() + first
            at = y * MAP_SIDE + first
            nearness = to_f32(value_at(plane, to_f64(x), y))
            nearer = (x < right) & (nearness > load(texels, at))
            if material.has_alpha and mask_of(nearer):
                nearer &= _alpha(material, triangle, x, y) >= material.cutoff
            store_where(texels, at, nearer, nearness)
            touched[y // TILE, first // TILE] = True
            touched[y // TILE, (vmin(first + LANES, right) - 1) // TILE] = True


@subroutine
def _alpha(material: Material, triangle: _Triangle, x: Lanes, y: int) -> Lanes:
    w = _plane_times_w(triangle, (1.0, 1.0, 1.0))
    u = _plane_times_w(triangle, triangle.across)
    v = _plane_times_w(triangle, triangle.down)
    across, down, level = locate(material, w, u, v, to_f32(x), to_f32(y))
    zero = to_i32(splat(0))
    mipmap = mipmap_of(material, lane(level, 0) >> FRACTION_BITS)
    footprint = footprint_of(mipmap, across, down, zero + WHOLE)
    return channel(colour_of(material, add_texels(Sums(zero, zero), mipmap, footprint)), 3)


@inline
def _plane_times_w(triangle: _Triangle, values: Vector) -> Gradient:
    w = triangle.w
    plane = gradient(triangle.x, triangle.y, values[0] * w[0], values[1] * w[1], values[2] * w[2])
    return Gradient(to_f32(splat(plane.per_x)), to_f32(splat(plane.per_y)), to_f32(splat(plane.at_origin)))
