"""Projection: from the camera's frame to the screen."""

import math

import numpy as np

from vrtools.render.jit import float32, inline, uint64
from vrtools.render.records import Array, Corner, Matrix, Meshes, Record, Vector, View, Workspace
from vrtools.render.transform import move, vertex_of

# Corners are snapped to 1/256 pixel. Inside this guard band such numbers are exact in single precision,
# and their products in double precision, so neighbouring triangles agree about every pixel on their edge.
SUBPIXELS = 256.0
GUARD_LOW, GUARD_HIGH = -16000.0, 32000.0


@inline
def snap(coordinate: float) -> float:
    """To the nearest subpixel."""
    return np.floor(coordinate * SUBPIXELS + 0.5) * (1 / SUBPIXELS)


@inline
def project(view: View, point: Vector) -> Vector:
    """Screen x, screen y and w. A point nearer than hither is taken to be there."""
    w = 1 / max(point[2], view.hither)
    return (
        snap(view.centre_x + view.focal_x * point[0] * w),
        snap(view.centre_y - view.focal_y * point[1] * w),
        w,
    )


@inline
def next_centre(coordinate: float, low: float, high: float) -> int:
    """The first pixel whose centre is at or after a coordinate, kept within bounds even if that is NaN."""
    coordinate = coordinate if coordinate > low else low
    return math.ceil(coordinate if coordinate < high else high)


@inline
def project_cluster(view: View, to_camera: Matrix, meshes: Meshes, cluster: Record, space: Workspace) -> None:
    """Transform and project a cluster's vertices. The loop has no branch, so it is vectorised."""
    first = cluster.first_vertex
    right, bottom = float32(view.width), float32(view.height)
    for i in range(uint64(cluster.vertex_count)):
        point = move(to_camera, vertex_of(meshes, first + i))
        exact_x, exact_y, w = project(view, point)
        x, y = float32(exact_x), float32(exact_y)
        inside = (
            (point[2] >= view.hither)
            & (x > GUARD_LOW)
            & (x < GUARD_HIGH)
            & (y > GUARD_LOW)
            & (y < GUARD_HIGH)
        )
        column = np.int32(np.ceil(min(max(x, float32(0)), right)))
        row = np.int32(np.ceil(min(max(y, float32(0)), bottom)))
        cell = np.int32(row << 16 | column) if inside else np.int32(-1)
        space.x[i], space.y[i], space.w[i], space.cells[i] = x, y, w, cell


@inline
def corner_of(space: Workspace, vertex: int, colour: int) -> Corner:
    """A projected vertex with a colour."""
    return np.float64(space.x[vertex]), np.float64(space.y[vertex]), np.float64(space.w[vertex]), colour


@inline
def emit(
    out: Array, count: int, view: View, corners: tuple[Corner, Corner, Corner], key: int, style: int
) -> int:
    """Add a triangle to a chunk's batch and return the new count, which rises even if there is no room."""
    a, b, c = corners
    top = next_centre(min(a[1], b[1], c[1]), 0.0, float(view.height))
    bottom = next_centre(max(a[1], b[1], c[1]), 0.0, float(view.height))
    if top >= bottom:
        return count
    if count < len(out):
        triangle = out[uint64(count)]
        triangle.key, triangle.style = key, style
        triangle.x[0], triangle.y[0], triangle.w[0], triangle.colour[0] = a
        triangle.x[1], triangle.y[1], triangle.w[1], triangle.colour[1] = b
        triangle.x[2], triangle.y[2], triangle.w[2], triangle.colour[2] = c
        triangle.strips[0], triangle.strips[1] = top >> view.strip_shift, (bottom - 1) >> view.strip_shift
    return count + 1
