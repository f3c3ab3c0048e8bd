"""Projection: from the camera's frame to the screen."""

from vrtools.render.jit import inline
from vrtools.render.lanes import EVERY_LANE, LANES, Lanes, ceil, floor, least, most, single, where, whole
from vrtools.render.memory import deposit
from vrtools.render.records import BEFORE_HITHER, OFF_GUARD, Array, Cluster, Matrix, Vector, View
from vrtools.render.transform import move, vertices_of

# Corners are snapped to 1/256 pixel. Inside this guard band such numbers are exact in single precision,
# and their products in double precision, so neighbouring triangles agree about every pixel on their edge.
SUBPIXELS = 256.0
GUARD_LOW, GUARD_HIGH = -16000.0, 32000.0


@inline
def snap(coordinate: Lanes) -> Lanes:
    """To the nearest subpixel."""
    return floor(coordinate * SUBPIXELS + 0.5) * (1 / SUBPIXELS)


@inline
def project(view: View, point: Vector) -> Vector:
    """Screen x, screen y and w. A point nearer than hither is taken to be there."""
    w = 1 / most(point[2], view.hither)
    return (
        snap(view.centre_x + view.focal_x * point[0] * w),
        snap(view.centre_y - view.focal_y * point[1] * w),
        w,
    )


@inline
def next_centre(coordinate: Lanes, low: float, high: float) -> Lanes:
    """The first pixel whose centre is at or after a coordinate, kept within bounds even if that is NaN."""
    return whole(ceil(least(most(coordinate, low), high)))


@inline
def project_cluster(view: View, to_camera: Matrix, cluster: Cluster, points: Array) -> None:
    """Transform and project a cluster's vertices."""
    right, bottom = float(view.width), float(view.height)
    for first in range(0, cluster.vertex_count, LANES):
        point = move(to_camera, vertices_of(cluster, first))
        exact_x, exact_y, w = project(view, point)
        x, y = single(exact_x), single(exact_y)
        cell = next_centre(y, 0.0, bottom) << 16 | next_centre(x, 0.0, right)
        cell = where((x > GUARD_LOW) & (x < GUARD_HIGH) & (y > GUARD_LOW) & (y < GUARD_HIGH), cell, OFF_GUARD)
        cell = where(point[2] >= view.hither, cell, BEFORE_HITHER)
        deposit(points, first, EVERY_LANE, (x, y, single(w), cell))
