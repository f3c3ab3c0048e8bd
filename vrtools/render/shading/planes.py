"""Attribute setup: for each triangle on the screen, the planes of w, its texture coordinates and its normal.

They come from the whole face's corners in the camera's frame. With those as a basis, a pixel's ray has three
coordinates, which are the corners' weights times w. So nothing is divided by a depth, and the pieces of a
clipped face share its planes exactly.
"""

from typing import NamedTuple

from vrtools.render.buffers import (
    FIRST_TRIANGLE,
    NO_FACE,
    Array,
    Batches,
    Frame,
    Matrix,
    Meshes,
    Record,
    Scene,
    Vector,
    View,
)
from vrtools.render.edges import Gradient, gradient
from vrtools.render.jit.compile import inline, int64, kernel, macro
from vrtools.render.shading.buffers import (
    LINE_MATERIAL,
    NORMAL_PLANES,
    U_PLANE,
    V_PLANE,
    W_PLANE,
    Materials,
)
from vrtools.render.shading.maths import normalized, plus
from vrtools.render.simd.memory import (
    Rows,
    atomic_next,
    compress_store,
    gather_pairs,
    gather_rows,
    load,
)
from vrtools.render.simd.vector import (
    ALL_LANES,
    LANES,
    Lanes,
    float_bits,
    lane_indices,
    to_f32,
    to_f64,
    vabs,
    vmax,
    vmin,
    where,
)
from vrtools.render.transform import (
    compose,
    cross,
    dot,
    matrix_of,
    normal_matrix,
    scaled,
    transform_point,
    vector_of,
)


class PlanePass(NamedTuple):
    """The planes to fill, and what that reads besides the geometry stages' own buffers."""

    planes: Array
    materials: Materials
    uv: Array  # Flat: u and v for each vertex.
    textured: bool  # Whether the planes of u and v are wanted,
    lit: bool  # and whether those of the normal are.


class _Weights(NamedTuple):
    """The parts of a Gradient, each with a value for each corner: that corner's weight times w."""

    per_x: Vector
    per_y: Vector
    at_origin: Vector


@kernel
def set_up_planes(
    counter: Array, _: None, job: PlanePass, frame: Frame, scene: Scene, meshes: Meshes, batches: Batches
) -> None:
    """Each thread takes batches, and goes through one in runs of triangles that have the same object."""
    sources = batches.triangles.sources
    while True:
        batch = atomic_next(counter)
        if batch >= len(batches.needed):
            return
        view = frame.views[batch % len(frame.views)]
        start = batch * batches.capacity
        batch_end = start + batches.needed[batch].triangles - LANES
        while start < batch_end:
            source = sources[start]
            end = start + 1
            if source.face == NO_FACE:
                _set_up_line(job.planes[W_PLANE, FIRST_TRIANGLE + start], batches.triangles.corners[start])
                start = end
                continue
            while end < batch_end and sources[end].object == source.object and sources[end].face != NO_FACE:
                end += 1
            obj = scene.objects[source.object]
            to_world = compose(matrix_of(frame.poses[obj.node]), matrix_of(obj.geometry_matrix))
            to_camera = compose(matrix_of(view.to_camera), to_world)
            for first in range(start, end, LANES):
                run = gather_rows(sources, vmin(lane_indices() + first, end - 1))
                _set_up_faces(job, view, meshes, _Run(obj, to_camera, run, FIRST_TRIANGLE + first))
            start = end


class _Run(NamedTuple):
    """Eight triangles of one object."""

    obj: Record
    to_camera: Matrix
    sources: Rows
    first_owner: int


@macro
def _set_up_line(plane: Record, corners: Record) -> None:
    """A line has only a depth, for fog."""
    a, b, c = vector_of(corners.w)
    w = gradient(vector_of(corners.x), vector_of(corners.y), a, b, c)
    plane.per_x, plane.per_y, plane.at_origin = w
    plane.extra = LINE_MATERIAL


@macro
def _set_up_faces(job: PlanePass, view: View, meshes: Meshes, run: _Run) -> None:
    obj, to_camera, sources, at = run
    face = gather_rows(meshes.faces, sources.first_face + sources.face)
    attributes = gather_rows(meshes.face_attributes, sources.first_face + sources.face)
    material = load(job.materials.by_slot, attributes.slot + obj.first_slot)
    vertices = sources.first_vertex + face.a, sources.first_vertex + face.b, sources.first_vertex + face.c
    a = _corner(meshes, to_camera, vertices[0])
    b = _corner(meshes, to_camera, vertices[1])
    c = _corner(meshes, to_camera, vertices[2])
    volume = dot(cross(b, c), a)
    weights = _weights(view, a, b, c, volume)
    one = volume * 0 + 1
    _store(job.planes[W_PLANE], at, weights, (one, one, one), material)

    if job.textured:
        across, down = picture_places(job.materials, job.uv, material, vertices)
        _store(job.planes[U_PLANE], at, weights, across, material)
        _store(job.planes[V_PLANE], at, weights, down, material)

    if job.lit:
        to_normal = normal_matrix(to_camera, obj.mirrored)
        side = where(volume > 0, one, -1.0) * (-1.0 if obj.mirrored else 1.0)  # -1 where the back shows.
        a_normal = _normal(to_normal, gather_rows(meshes.vertex_attributes, vertices[0]), attributes, side)
        b_normal = _normal(to_normal, gather_rows(meshes.vertex_attributes, vertices[1]), attributes, side)
        c_normal = _normal(to_normal, gather_rows(meshes.vertex_attributes, vertices[2]), attributes, side)
        bulge = vmax(_bulge(a, a_normal, b, b_normal), _bulge(b, b_normal, c, c_normal))
        bulge_bits = float_bits(to_f32(vmax(bulge, _bulge(c, c_normal, a, a_normal))))
        for axis in range(3):
            values = a_normal[axis], b_normal[axis], c_normal[axis]
            _store(job.planes[NORMAL_PLANES + axis], at, weights, values, bulge_bits)


@inline
def _corner(meshes: Meshes, to_camera: Matrix, vertex: Lanes) -> Vector:
    return transform_point(
        to_camera, (load(meshes.x, vertex), load(meshes.y, vertex), load(meshes.z, vertex))
    )


@macro
def _weights(view: View, a: Vector, b: Vector, c: Vector, volume: Lanes) -> _Weights:
    """The inverse of the matrix of corners, times the matrix from a pixel to its ray."""
    for_a = cross(b, c)
    for_b = cross(c, a)
    for_c = cross(a, b)
    inverse = 1 / volume
    per_x = scaled((for_a[0], for_b[0], for_c[0]), inverse * (1 / view.focal_x))
    per_y = scaled((for_a[1], for_b[1], for_c[1]), inverse * (-1 / view.focal_y))
    at_centre = scaled((for_a[2], for_b[2], for_c[2]), inverse)
    to_origin = plus(scaled(per_x, -view.centre_x), scaled(per_y, -view.centre_y))
    return _Weights(per_x, per_y, plus(at_centre, to_origin))


@inline
def _store(planes: Array, at: int, weights: _Weights, values: Vector, extra: Lanes) -> None:
    """Store the planes of a value that is given at each corner."""
    plane = Gradient(dot(weights.per_x, values), dot(weights.per_y, values), dot(weights.at_origin, values))
    row = to_f32(plane.per_x), to_f32(plane.per_y), to_f32(plane.at_origin), extra
    compress_store(planes, at, int64(ALL_LANES), row)


@inline
def picture_places(
    materials: Materials, uv: Array, material: Lanes, vertices: tuple[Lanes, Lanes, Lanes]
) -> tuple[Vector, Vector]:
    """Texture coordinates through their transform: how far across the picture each corner is, and down."""
    a = gather_pairs(uv, 2 * vertices[0])
    b = gather_pairs(uv, 2 * vertices[1])
    c = gather_pairs(uv, 2 * vertices[2])
    across = gather_rows(materials.across, material)
    down = gather_rows(materials.down, material)
    return (
        (_place(across, a), _place(across, b), _place(across, c)),
        (_place(down, a), _place(down, b), _place(down, c)),
    )


@inline
def _place(row: Rows, uv: tuple[Lanes, Lanes]) -> Lanes:
    u, v = uv
    return to_f64(row.per_u * u + row.per_v * v + row.offset)


@inline
def _normal(to_normal: Matrix, vertex: Rows, face: Rows, side: Lanes) -> Vector:
    """A vertex's unit normal, or its face's if it has none."""
    has_own = (vertex.nx != 0) | (vertex.ny != 0) | (vertex.nz != 0)
    normal = (
        to_f64(where(has_own, vertex.nx, face.nx)),
        to_f64(where(has_own, vertex.ny, face.ny)),
        to_f64(where(has_own, vertex.nz, face.nz)),
    )
    return scaled(normalized(transform_point(to_normal, normal)), side)


@inline
def _bulge(start: Vector, start_normal: Vector, end: Vector, end_normal: Vector) -> Lanes:
    """How far from the middle of an edge lies the curve that its normals stand for."""
    edge = plus(end, scaled(start, -1.0))
    return vabs(dot(edge, end_normal) - dot(edge, start_normal)) * (1 / 8)
