"""Polygons of any size as two flat arrays, and their normals and triangles."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vrtools.geometry.arrays import Floats, Ints, dots, offsets_of, ranges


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
        return Polygons.sized(
            [len(corners) for corners in lists], np.fromiter(chain.from_iterable(lists), np.int64)
        )

    @staticmethod
    def sized(sizes: ArrayLike, indices: ArrayLike) -> Polygons:
        """From each polygon's number of corners, and all their vertices end to end."""
        return Polygons(offsets_of(sizes), np.asarray(indices))

    @staticmethod
    def join(parts: Sequence[Polygons]) -> Polygons:
        """Several lists over the same vertices, as one."""
        return Polygons.sized(
            np.concatenate([p.sizes for p in parts]), np.concatenate([p.indices for p in parts])
        )

    @property
    def sizes(self) -> Ints:
        """The number of corners of each polygon."""
        return np.diff(self.offsets)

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
        sizes, corner = self.sizes, np.arange(len(self.indices))
        starts = np.repeat(self.offsets[:-1], sizes)
        turned = np.repeat((sizes > 2) & np.asarray(chosen), sizes) & (corner != starts)
        opposite = 2 * starts + np.repeat(sizes, sizes) - corner
        return Polygons(self.offsets, self.indices[np.where(turned, opposite, corner)])

    def fans(self) -> tuple[Ints, Ints]:
        """Triangles from each face's first corner, and the number of the polygon that each is part of."""
        counts = np.maximum(self.sizes - 2, 0)
        owners = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        if len(self.indices) == 3 * len(counts) and (counts == 1).all():
            return self.indices.reshape(-1, 3), owners
        second = ranges(self.offsets[:-1] + 1, counts)
        return self.indices[np.column_stack([self.offsets[owners], second, second + 1])], owners


def triangle_areas(vertices: Floats, triangles: Ints) -> Floats:
    """For each triangle, its outward normal scaled to its area.

    PLG's winding in a left-handed frame makes `(b - a) x (c - a)` point inward, hence the order here.
    """
    areas = np.empty((len(triangles), 3))
    for at in range(0, len(triangles), 1 << 15):  # Batches that stay in the processor's cache.
        a, b, c = vertices[triangles[at : at + (1 << 15)].T]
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


def triangulate(vertices: Floats, polygons: Polygons) -> tuple[Ints, Ints]:
    """Triangles that cover each face once and keep its winding, and the polygon of each, in rising order."""
    triangles, owners = polygons.fans()
    sizes = polygons.sizes
    if not (sizes > 3).any():
        return triangles, owners

    # A fan is right unless one of its triangles faces against the polygon.
    areas = triangle_areas(vertices, triangles)
    normals = _sum_by(owners, areas, len(sizes))
    # The halves of an even bow tie cancel, so it takes the normal of a triangle instead.
    cancelled = (dots(normals, normals)[owners] < 1e-18 * dots(areas, areas)) & areas.any(axis=1)
    normals[owners[cancelled]] = areas[cancelled]
    folded = np.unique(owners[dots(areas, normals[owners]) < -1e-12 * dots(normals, normals)[owners]])
    # A concave quad needs only its other diagonal. One that crosses itself has no better cut than the fan.
    quads, folded = folded[sizes[folded] == 4], folded[sizes[folded] > 4]
    others = polygons.take(quads).indices.reshape(-1, 4)[:, [[1, 2, 3], [1, 3, 0]]]
    facing = dots(triangle_areas(vertices, others.reshape(-1, 3)), np.repeat(normals[quads], 2, axis=0))
    better = (facing >= 0).reshape(-1, 2).all(axis=1)
    triangles[np.searchsorted(owners, quads[better])[:, None] + [0, 1]] = others[better]
    if not len(folded):
        return triangles, owners

    kept = ~np.isin(owners, folded)
    cut = [
        _clip_ears(vertices, polygons.indices[polygons.offsets[p] : polygons.offsets[p + 1]], normals[p])
        for p in folded
    ]
    owners = np.concatenate([owners[kept], np.repeat(folded, [len(piece) for piece in cut])])
    order = np.argsort(owners, kind="stable")
    return np.concatenate([triangles[kept], *cut])[order], owners[order]


def _clip_ears(vertices: Floats, corners: Ints, normal: Floats) -> Ints:
    from mapbox_earcut import triangulate_float64

    axis = int(abs(normal).argmax())
    outline = np.ascontiguousarray(vertices[corners][:, [(axis + 1) % 3, (axis + 2) % 3]])
    triangles = corners[triangulate_float64(outline, np.array([len(corners)], np.uint32)).reshape(-1, 3)]
    backward = triangle_areas(vertices, triangles)[:, axis].sum() * normal[axis] < 0
    return triangles[:, ::-1] if backward else triangles
