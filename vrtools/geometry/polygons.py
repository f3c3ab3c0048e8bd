"""Polygons of any size as two flat arrays, and their normals and triangles."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vrtools.geometry.arrays import BATCH, Floats, Ints, dots, offsets_of, ranges


class Triangulation(NamedTuple):
    """Triangles that stand for polygons."""

    triangles: Ints  # Rows of three vertices.
    owners: Ints  # The number of the polygon that each row is part of, in rising order.


class Polygons(NamedTuple):
    """Polygon `p` has the vertices `indices[offsets[p]:offsets[p + 1]]`. One makes a point, two a line."""

    offsets: Ints
    indices: Ints

    @staticmethod
    def of(lists: Polygons | Ints | Sequence[Sequence[int]]) -> Polygons:
        """From a list of vertex lists, or an array with one polygon a row."""
        if isinstance(lists, Polygons):
            return lists
        if isinstance(lists, np.ndarray) and lists.ndim == 2:
            return Polygons(np.arange(len(lists) + 1) * lists.shape[1], lists.ravel())
        sizes = [len(corners) for corners in lists]
        return Polygons.sized(sizes, np.fromiter(chain.from_iterable(lists), np.int64))

    @staticmethod
    def sized(sizes: ArrayLike, indices: ArrayLike) -> Polygons:
        """From each polygon's number of corners, and all their vertices end to end."""
        return Polygons(offsets_of(sizes), np.asarray(indices))

    @staticmethod
    def join(parts: Sequence[Polygons]) -> Polygons:
        """Several lists over the same vertices, as one."""
        sizes = np.concatenate([part.sizes for part in parts])
        indices = np.concatenate([part.indices for part in parts])
        return Polygons.sized(sizes, indices)

    @property
    def sizes(self) -> Ints:
        """The number of corners of each polygon."""
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def following(self) -> Ints:
        """For each corner, the position in `indices` of the next one round its polygon."""
        following = np.arange(1, len(self.indices) + 1)
        following[self.offsets[1:] - 1] = self.offsets[:-1]
        return following

    def take(self, chosen: ArrayLike) -> Polygons:
        """The polygons with these numbers, or where this mask is true."""
        chosen = np.asarray(chosen)
        sizes = self.sizes[chosen]
        return Polygons.sized(sizes, self.indices[ranges(self.offsets[:-1][chosen], sizes)])

    def reversed(self, chosen: ArrayLike = True) -> Polygons:
        """Faces wound the other way: all, or where the mask is true. The first corner stays first."""
        sizes = self.sizes
        corner = np.arange(len(self.indices))
        starts = self.offsets[:-1]
        turned = ((sizes > 2) & np.asarray(chosen)).repeat(sizes)
        sources = np.where(turned, (starts + self.offsets[1:]).repeat(sizes) - corner, corner)
        firsts = starts[sizes > 0]
        sources[firsts] = firsts
        return Polygons(self.offsets, self.indices.take(sources))

    def fans(self) -> Triangulation:
        """Triangles from each face's first corner, which are right for a convex face."""
        counts = np.maximum(self.sizes - 2, 0)
        owners = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        all_triangles = len(self.indices) == 3 * len(counts) and (counts == 1).all()
        if all_triangles:
            return Triangulation(self.indices.reshape(-1, 3), owners)
        second = ranges(self.offsets[:-1] + 1, counts)
        corners = np.column_stack([self.offsets[owners], second, second + 1])
        return Triangulation(self.indices[corners], owners)


def triangle_areas(vertices: Floats, triangles: Ints) -> Floats:
    """For each triangle, its outward normal scaled to its area.

    PLG's winding in a left-handed frame makes `(b - a) x (c - a)` point inward, hence the order here.
    """
    areas = np.empty((len(triangles), 3))
    for at in range(0, len(triangles), BATCH):
        a, b, c = vertices.take(triangles[at : at + BATCH].T, axis=0)
        areas[at : at + len(a)] = np.cross(c - a, b - a) / 2
    return areas


def polygon_areas(vertices: Floats, polygons: Polygons) -> Floats:
    """The same for polygons of any shape (Newell's normal). Points and lines give zero."""
    if (polygons.sizes == 3).all():
        return triangle_areas(vertices, polygons.indices.reshape(-1, 3)) + 0.0
    triangles, owners = polygons.fans()
    return _sum_by(owners, triangle_areas(vertices, triangles), len(polygons.offsets) - 1)


def _sum_by(owners: Ints, vectors: Floats, count: int) -> Floats:
    return np.column_stack([np.bincount(owners, column, count) for column in vectors.T]).astype(np.float64)


def triangulate(vertices: Floats, polygons: Polygons) -> Triangulation:
    """Triangles that cover each face once and keep its winding."""
    fans = polygons.fans()
    sizes = polygons.sizes
    if not (sizes > 3).any():
        return fans
    folded, normals = _folded_fans(vertices, fans, len(sizes))
    _flip_diagonals(vertices, polygons, fans, folded[sizes[folded] == 4], normals)
    concave = folded[sizes[folded] > 4]
    if not len(concave):
        return fans

    offsets, indices = polygons
    clipped = [_clip_ears(vertices, indices[offsets[p] : offsets[p + 1]], normals[p]) for p in concave]
    kept = ~np.isin(fans.owners, concave)
    triangles = np.concatenate([fans.triangles[kept], *clipped])
    owners = np.concatenate([fans.owners[kept], np.repeat(concave, [len(rows) for rows in clipped])])
    order = np.argsort(owners, kind="stable")
    return Triangulation(triangles[order], owners[order])


def _folded_fans(vertices: Floats, fans: Triangulation, count: int) -> tuple[Ints, Floats]:
    """The polygons whose fan has a triangle that faces backward, and the normals of all `count` polygons."""
    triangles, owners = fans
    areas = triangle_areas(vertices, triangles)
    normals = _sum_by(owners, areas, count)
    # The halves of an even bow tie cancel, so it takes the normal of a triangle instead.
    cancelled = (dots(normals, normals)[owners] < 1e-18 * dots(areas, areas)) & areas.any(axis=1)
    normals[owners[cancelled]] = areas[cancelled]
    backward = dots(areas, normals[owners]) < -1e-12 * dots(normals, normals)[owners]
    return np.unique(owners[backward]), normals


def _flip_diagonals(
    vertices: Floats, polygons: Polygons, fans: Triangulation, quads: Ints, normals: Floats
) -> None:
    """Cut concave quads along their other diagonal, in place. One that crosses itself keeps its fan."""
    corners = polygons.take(quads).indices.reshape(-1, 4)
    halves = corners[:, [[1, 2, 3], [1, 3, 0]]]
    areas = triangle_areas(vertices, halves.reshape(-1, 3))
    forward = dots(areas, np.repeat(normals[quads], 2, axis=0)) >= 0
    better = forward.reshape(-1, 2).all(axis=1)
    first_rows = np.searchsorted(fans.owners, quads[better])
    fans.triangles[np.column_stack([first_rows, first_rows + 1])] = halves[better]


def _clip_ears(vertices: Floats, corners: Ints, normal: Floats) -> Ints:
    from mapbox_earcut import triangulate_float64

    axis = int(abs(normal).argmax())  # The polygon is projected along this.
    outline = np.ascontiguousarray(vertices[corners][:, [(axis + 1) % 3, (axis + 2) % 3]])
    ring_ends = np.array([len(corners)], np.uint32)
    triangles = corners[triangulate_float64(outline, ring_ends).reshape(-1, 3)]
    backward = triangle_areas(vertices, triangles)[:, axis].sum() * normal[axis] < 0
    return triangles[:, ::-1] if backward else triangles
