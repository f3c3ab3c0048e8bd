"""The immutable polygon mesh."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats, Ints, frozen, offsets_of, ranges, unit
from vrtools.geometry.polygons import Polygons, Triangulation, polygon_areas, triangle_areas, triangulate

SMALL_MESH = 2000  # Corners. Work on a mesh with fewer costs less than the calls to numpy that do it.
_MESHES_IN_BATCH = 500


class Mesh:
    """Vertices and the polygons, lines and points between them, as read-only arrays.

    Faces run counter-clockwise as seen from outside, in a left-handed frame. Each polygon has a *slot*,
    which the node that shows the mesh turns into a surface. Three arrays are optional, one row a vertex:
    `normals` (zero where shading is flat), `colours` (RGBA bytes that multiply the surface's colour)
    and `uv` (texture coordinates from the image's bottom left corner).
    """

    def __init__(
        self,
        vertices: ArrayLike,
        polygons: Polygons | Ints | Sequence[Sequence[int]],
        slots: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colours: ArrayLike | None = None,
        uv: ArrayLike | None = None,
    ) -> None:
        self.vertices: Floats = frozen(vertices, np.float64)
        if not self.vertices.size:
            self.vertices = _NO_VERTICES
        if self.vertices.shape[1:] != (3,) or not np.isfinite(self.vertices).all():
            raise ValueError("vertices must be rows of three finite numbers")
        offsets, indices = Polygons.of(polygons)
        offsets = frozen(offsets, np.int64)
        if offsets[0] != 0 or offsets[-1] != len(indices) or (offsets[1:] <= offsets[:-1]).any():
            raise ValueError("every polygon needs at least one vertex")
        if len(indices) and not 0 <= indices.min() <= indices.max() < len(self.vertices):
            raise ValueError(f"polygons must use vertices 0 to {len(self.vertices) - 1}")
        self.polygons = Polygons(offsets, frozen(indices, np.int32))
        self.slots: Ints = frozen(np.zeros(len(self), np.int32) if slots is None else slots, np.int32)
        if self.slots.shape != (len(self),) or (slots is not None and (self.slots < 0).any()):
            raise ValueError("slots must hold one number, 0 or more, for each polygon")
        self.normals = self._per_vertex("normals", normals, 3, np.float32)
        self.colours = self._per_vertex("colours", colours, 4, np.uint8)
        self.uv = self._per_vertex("uv", uv, 2, np.float32)

    def _per_vertex(
        self, name: str, rows: ArrayLike | None, width: int, dtype: DTypeLike
    ) -> NDArray[Any] | None:
        if rows is None:
            return None
        array = frozen(rows, dtype)
        if array.shape != (len(self.vertices), width) or not np.isfinite(array).all():
            raise ValueError(f"{name} must hold {width} finite numbers for each vertex")
        return array

    def __len__(self) -> int:
        """The number of polygons, points and lines included."""
        return len(self.polygons.offsets) - 1

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices)} vertices and {len(self)} polygons>"

    @cached_property
    def slot_count(self) -> int:
        """How many surfaces a node needs to show this mesh."""
        return int(self.slots.max(initial=-1)) + 1

    @cached_property
    def used(self) -> NDArray[np.bool_]:
        """For each vertex, whether any polygon uses it."""
        used = np.zeros(len(self.vertices), bool)
        used[self.polygons.indices] = True
        return used

    @cached_property
    def triangulation(self) -> Triangulation:
        """The faces as rows of three vertices, and the number of the polygon that each row is part of."""
        triangles, owners = triangulate(self.vertices, self.polygons)
        return Triangulation(frozen(triangles, np.int32), frozen(owners, np.int32))

    @property
    def face_normals(self) -> Floats:
        """Each polygon's outward unit normal; zero for points, lines and faces with no area."""
        return unit(polygon_areas(self.vertices, self.polygons))

    @property
    def area(self) -> float:
        """The total area of the faces."""
        areas = triangle_areas(self.vertices, self.triangulation.triangles)
        return float(np.linalg.norm(areas, axis=1).sum())

    @property
    def volume(self) -> float:
        """The volume enclosed, if the mesh is closed; negative if it is inside out."""
        triangles = self.triangulation.triangles
        corners = self.vertices[triangles[:, 0]]
        from_apex = corners - corners[:1]  # Each triangle is the base of a pyramid, and they share an apex.
        return float((from_apex * triangle_areas(self.vertices, triangles)).sum() / 3)

    def replace(self, **changes: Any) -> Mesh:
        """A mesh with some of the constructor's arguments changed."""
        names = ("vertices", "polygons", "slots", "normals", "colours", "uv")
        return Mesh(**{name: getattr(self, name) for name in names} | changes)

    def flipped(self) -> Mesh:
        """The mesh turned inside out."""
        normals = None if self.normals is None else -self.normals
        return self.replace(polygons=self.polygons.reversed(), normals=normals)

    def transformed(self, matrix: Floats) -> Mesh:
        """The mesh through a 4x4 matrix. A mirror image has its winding reversed, and so still faces out."""
        if matrix.tolist() == _IDENTITY_ROWS:
            return self
        mirrored = transforms.mirrors(matrix)
        normals = self.normals
        if normals is not None:
            normals = unit(normals @ transforms.cofactors(matrix).T) * (-1 if mirrored else 1)
        polygons = self.polygons.reversed() if mirrored else self.polygons
        return self.replace(
            vertices=transforms.apply(matrix, self.vertices), polygons=polygons, normals=normals
        )

    def triangulated(self) -> Mesh:
        """The mesh with every face cut into triangles. Points and lines follow them."""
        triangles, owners = self.triangulation
        loose = self.polygons.sizes < 3
        polygons = Polygons.join([Polygons.of(triangles), self.polygons.take(loose)])
        return self.replace(polygons=polygons, slots=np.concatenate([self.slots[owners], self.slots[loose]]))

    def take(self, chosen: ArrayLike) -> Mesh:
        """The polygons with these numbers, or where this mask is true, and only their vertices."""
        offsets, indices = self.polygons.take(chosen)
        kept, renumbered = np.unique(indices, return_inverse=True)
        return self.reindexed(kept, Polygons(offsets, renumbered), self.slots[np.asarray(chosen)])

    def reindexed(self, vertices: Ints, polygons: Polygons, slots: Ints) -> Mesh:
        """New polygons over a list of this mesh's vertices, which bring their normals, colours and uv."""
        present = [name for name in _NEUTRAL_ATTRIBUTES if getattr(self, name) is not None]
        attributes = {name: getattr(self, name)[vertices] for name in present}
        return Mesh(self.vertices.take(vertices, axis=0), polygons, slots, **attributes)

    @staticmethod
    def join(meshes: Sequence[Mesh]) -> Mesh:
        """Several meshes as one. Slots keep their numbers."""
        if len(meshes) < 2:
            return meshes[0] if meshes else Mesh([], [])
        firsts = offsets_of([len(mesh.vertices) for mesh in meshes])
        steps = np.diff(np.concatenate([mesh.polygons.offsets for mesh in meshes]))
        sizes = steps[steps > 0]  # The others go from one mesh's last offset to the next one's first.
        indices = np.concatenate([mesh.polygons.indices for mesh in meshes], dtype=np.int64)
        indices += np.repeat(firsts[:-1], [len(mesh.polygons.indices) for mesh in meshes])
        polygons = Polygons.sized(sizes, indices)
        attributes = {
            name: np.concatenate([mesh._attribute_or_neutral(name) for mesh in meshes])
            for name in _NEUTRAL_ATTRIBUTES
            if any(getattr(mesh, name) is not None for mesh in meshes)
        }
        vertices = np.concatenate([mesh.vertices for mesh in meshes])
        return Mesh(vertices, polygons, np.concatenate([mesh.slots for mesh in meshes]), **attributes)

    def _attribute_or_neutral(self, name: str) -> NDArray[Any]:
        rows = getattr(self, name)
        return np.tile(_NEUTRAL_ATTRIBUTES[name], (len(self.vertices), 1)) if rows is None else rows


def split(mesh: Mesh, groups: Ints) -> list[Mesh]:
    """What `Mesh.take` gives for each group, in the order of their numbers. `groups` has each polygon's."""
    order = np.argsort(groups, kind="stable")
    _, polygon_counts = np.unique(groups, return_counts=True)
    if len(polygon_counts) < 2:
        return [mesh.take(order)] if len(mesh) else []
    offsets, indices = mesh.polygons.take(order)
    first_polygons = offsets_of(polygon_counts)
    part_of_corner = np.repeat(np.arange(len(polygon_counts)), np.diff(offsets[first_polygons]))
    stride = len(mesh.vertices)
    kept, renumbered = np.unique(part_of_corner * stride + indices, return_inverse=True)
    first_vertices = np.searchsorted(kept, np.arange(len(first_polygons)) * stride)
    apart = mesh.reindexed(kept % stride, Polygons(offsets, renumbered), mesh.slots[order])
    return unjoined(apart, first_vertices, first_polygons)


def unjoined(mesh: Mesh, first_vertices: Ints, first_polygons: Ints) -> list[Mesh]:
    """The inverse of `Mesh.join`, given where each part starts and where the last one ends.

    The parts share arrays that are checked once for all, so each costs only a few slices.
    """
    offsets, indices = mesh.polygons
    first_corners = offsets[first_polygons]
    corner_counts = np.diff(first_corners)
    own_indices = frozen(indices - first_vertices[:-1].repeat(corner_counts), np.int32)
    if ((own_indices < 0) | (own_indices >= np.diff(first_vertices).repeat(corner_counts))).any():
        raise ValueError("the polygons of a part must use its own vertices")
    offset_counts = np.diff(first_polygons) + 1
    own_offsets = offsets[ranges(first_polygons[:-1], offset_counts)] - first_corners[:-1].repeat(
        offset_counts
    )
    own_offsets.setflags(write=False)

    slot_counts = np.zeros(len(corner_counts), np.int32)
    np.maximum.at(slot_counts, np.arange(len(slot_counts)).repeat(offset_counts - 1), mesh.slots + 1)

    parts = []
    runs = map(_runs, (first_vertices, first_polygons, first_corners, offsets_of(offset_counts)))
    for vertices, polygons, corners, ends, slot_count in zip(*runs, slot_counts.tolist(), strict=True):
        part = Mesh.__new__(Mesh)
        part.vertices = mesh.vertices[vertices]
        part.polygons = Polygons(own_offsets[ends], own_indices[corners])
        part.slots = mesh.slots[polygons]
        part.slot_count = slot_count
        part.normals = None if mesh.normals is None else mesh.normals[vertices]
        part.colours = None if mesh.colours is None else mesh.colours[vertices]
        part.uv = None if mesh.uv is None else mesh.uv[vertices]
        parts.append(part)
    return parts


def batches_of_small(meshes: Iterable[Mesh]) -> Iterator[list[Mesh]]:
    """The distinct meshes that are small, in lists that can be joined: each has one set of attributes."""
    alike = defaultdict(list)
    for mesh in dict.fromkeys(meshes):
        if 0 < len(mesh.polygons.indices) < SMALL_MESH:
            alike[mesh.normals is None, mesh.colours is None, mesh.uv is None].append(mesh)
    for kind in alike.values():
        for at in range(0, len(kind), _MESHES_IN_BATCH):
            yield kind[at : at + _MESHES_IN_BATCH]


def triangulate_small(meshes: Iterable[Mesh]) -> None:
    """Work out the `triangulation` of all the small ones at once, for a caller that will ask for each."""
    for batch in batches_of_small(mesh for mesh in meshes if "triangulation" not in vars(mesh)):
        triangles, owners = Mesh.join(batch).triangulation
        first_vertices = offsets_of([len(mesh.vertices) for mesh in batch])
        first_polygons = offsets_of([len(mesh) for mesh in batch])
        first_triangles = np.searchsorted(owners, first_polygons)
        counts = np.diff(first_triangles)
        own_triangles = frozen(triangles - first_vertices[:-1].repeat(counts)[:, None], np.int32)
        own_owners = frozen(owners - first_polygons[:-1].repeat(counts), np.int32)
        for mesh, rows in zip(batch, _runs(first_triangles), strict=True):
            mesh.triangulation = Triangulation(own_triangles[rows], own_owners[rows])


def _runs(offsets: Ints) -> Iterator[slice]:
    return starmap(slice, pairwise(offsets.tolist()))


_IDENTITY_ROWS = transforms.IDENTITY.tolist()  # Lists this small are sooner compared than arrays.
_NO_VERTICES = frozen(np.empty((0, 3)), np.float64)

# The per-vertex values that mean the same as having none.
_NEUTRAL_ATTRIBUTES: dict[str, NDArray[Any]] = {
    "normals": np.zeros(3, np.float32),
    "colours": np.full(4, 255, np.uint8),
    "uv": np.zeros(2, np.float32),
}
