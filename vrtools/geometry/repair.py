"""Welding vertices, and dropping polygons that add nothing."""

from typing import NamedTuple

import numpy as np

from vrtools.geometry.arrays import Floats, Ints, Mask, dots
from vrtools.geometry.mesh import Mesh, unjoined
from vrtools.geometry.polygons import Polygons, triangle_areas
from vrtools.geometry.topology import components, distinct_rows

# A few each are enough to chain a cluster, and keep a huge tolerance from listing every pair.
_NEIGHBOURS = 8


def welded(mesh: Mesh, tolerance: float = 0) -> Mesh:
    """The mesh with vertices that are within `tolerance` of one another made one.

    Those that differ in normal, colour or texture coordinates move together but stay apart.
    """
    vertices = _snapped(mesh.vertices, tolerance) if tolerance > 0 else mesh.vertices
    attributes = [rows for rows in (mesh.normals, mesh.colours, mesh.uv) if rows is not None]
    kept, numbers = distinct_rows(np.hstack([vertices, *attributes]) if attributes else vertices)
    moved = mesh if vertices is mesh.vertices else mesh.replace(vertices=vertices)
    return moved.reindexed(kept, Polygons(mesh.polygons.offsets, numbers[mesh.polygons.indices]), mesh.slots)


def welded_parts(mesh: Mesh, part_offsets: Ints) -> Mesh:
    """Weld each run of polygons apart from the others. Each must have a run of the vertices to itself."""
    offsets, indices = mesh.polygons
    rows = mesh.vertices
    if len(part_offsets) > 2:
        parts = np.zeros(len(rows))
        parts[indices] = np.repeat(np.arange(len(part_offsets) - 1), np.diff(offsets[part_offsets]))
        rows = np.column_stack([rows, parts])
    kept, numbers = distinct_rows(rows)
    return mesh.reindexed(kept, Polygons(offsets, numbers.take(indices)), mesh.slots)


def split_parts(mesh: Mesh, part_offsets: Ints) -> list[Mesh]:
    """Each of those runs as a mesh."""
    if len(part_offsets) == 2 and mesh.used.all():
        return [mesh]
    offsets, indices = mesh.polygons
    vertices_before = np.append(0, np.maximum.accumulate(indices) + 1)  # Each corner.
    return unjoined(mesh, vertices_before[offsets[part_offsets]], part_offsets)


def _snapped(vertices: Floats, tolerance: float) -> Floats:
    """The vertices, each moved to the first of its cluster."""
    from scipy.spatial import KDTree

    firsts, inverse = distinct_rows(vertices)
    points = vertices[firsts]
    reach = np.nextafter(tolerance, np.inf)
    _, neighbours = KDTree(points).query(points, _NEIGHBOURS, distance_upper_bound=reach)
    one, rank = np.nonzero(neighbours < len(points))  # The tree pads each row with `len(points)`.
    clusters = components(len(points), one, neighbours[one, rank])
    return points[clusters][inverse]


def without_repeats(polygons: Polygons, places: Ints) -> Polygons:
    """The polygons without corners that repeat the one before. Vertices with equal `places` count as one."""
    at = places[polygons.indices]
    following = polygons.following
    moves_on = at != at[following]
    if moves_on.all():
        return polygons
    starts = polygons.offsets[:-1]
    kept = np.ones(len(at), bool)
    kept[following] = moves_on
    kept[starts] = True  # Where a polygon closes on its first corner, the last goes instead.
    if len(at):
        last = np.maximum.reduceat(np.where(kept, np.arange(len(at)), 0), starts)
        closes_on_first = (at[last] == at[starts]) & (last != starts)
        kept[last[closes_on_first]] = False
    kept_before = np.cumsum(np.append(0, kept))
    return Polygons.sized(np.diff(kept_before[polygons.offsets]), polygons.indices[kept])


def without_degenerates(mesh: Mesh, *, collinear: bool = True) -> Mesh:
    """The mesh without repeated corners, or faces that collapse. `collinear` drops those with no area too."""
    was_face = mesh.polygons.sizes > 2
    mesh = mesh.replace(polygons=without_repeats(mesh.polygons, distinct_rows(mesh.vertices).inverse))
    still_face = _has_area(mesh) if collinear else mesh.polygons.sizes > 2
    kept = ~was_face | still_face
    return mesh if kept.all() and mesh.used.all() else mesh.take(kept)


def _has_area(mesh: Mesh) -> Mask:
    triangles, owners = mesh.polygons.fans()
    areas = triangle_areas(mesh.vertices, triangles)
    sides = np.ptp(mesh.vertices[triangles], axis=1)
    has_area = np.linalg.norm(areas, axis=1) > 1e-12 * dots(sides, sides)
    return np.bincount(owners, has_area, len(mesh)) > 0


class Twins(NamedTuple):
    """For each polygon, the first one that has the same corners."""

    same: Ints  # In the same order. This may be the polygon itself.
    opposite: Ints  # In the opposite order, or -1 if there is none.


def twins(mesh: Mesh) -> Twins:
    """Find polygons that repeat others, or lie back to back with them."""
    places = distinct_rows(mesh.vertices).inverse
    sizes = mesh.polygons.sizes
    same = np.arange(len(mesh))
    opposite = np.full(len(mesh), -1)
    for size in np.unique(sizes).tolist():
        chosen = np.flatnonzero(sizes == size)
        rows = places[mesh.polygons.take(chosen).indices].reshape(-1, size)
        both_ways = np.concatenate([rows, rows[:, ::-1]])
        from_lowest_corner = (both_ways.argmin(axis=1)[:, None] + np.arange(size)) % size
        firsts, inverse = distinct_rows(np.take_along_axis(both_ways, from_lowest_corner, axis=1))
        polygon_of_row = np.append(chosen, np.full(len(chosen), -1))  # A reversed row is no real polygon.
        forward, backward = np.split(polygon_of_row[firsts][inverse], 2)
        same[chosen] = forward
        opposite[chosen] = backward if size > 2 else -1
    return Twins(same, opposite)
