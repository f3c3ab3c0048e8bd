"""Making faces agree with their neighbours, and face outward."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrtools.geometry.arrays import Floats, Ints, Mask, any_in_runs, dots
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.polygons import Polygons, polygon_areas
from vrtools.geometry.topology import components, distinct_rows, pair_keys, shared_edges

_LEAK = 0.02  # A shell counts as closed if its open edges could not enclose more of its area than this.
_MAX_CAVITIES = 1000


class Oriented(NamedTuple):
    """A mesh with each shell wound one way."""

    mesh: Mesh
    closed: Mask  # For each polygon, whether its shell encloses a volume.


class _Shells(NamedTuple):
    """The sets of faces that are connected through shared edges. One row a face."""

    roots: Ints  # The first face of its shell.
    against_root: Mask  # Whether it is wound against that face.
    one_sided: Mask  # Whether its shell has no consistent winding.

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each face, the sum of the values over its shell."""
        return np.bincount(self.roots, values, len(self.roots))[self.roots]


def oriented(mesh: Mesh, areas: Floats | None = None) -> Oriented:
    """Wind each shell one way.

    A closed shell faces outward, unless it is a cavity in another. An open one goes the way most of it did.
    `areas` is the mesh's `polygon_areas`, if the caller has them.
    """
    if areas is None:
        areas = polygon_areas(mesh.vertices, mesh.polygons)
    if not areas.any():
        return Oriented(mesh, np.zeros(len(mesh), bool))
    places = distinct_rows(mesh.vertices).inverse.astype(np.int32)
    welded = Polygons(mesh.polygons.offsets, places.take(mesh.polygons.indices))
    return _oriented(mesh, welded, areas, np.array([0, len(mesh)]))


def oriented_parts(mesh: Mesh, part_offsets: Ints) -> Mesh:
    """The same for each run of polygons, as if it stood alone. Each is welded, and shares no vertex."""
    return _oriented(mesh, mesh.polygons, polygon_areas(mesh.vertices, mesh.polygons), part_offsets).mesh


def _oriented(mesh: Mesh, welded: Polygons, areas: Floats, part_offsets: Ints) -> Oriented:
    count = len(mesh)
    offsets, indices = mesh.polygons
    owners = np.repeat(np.arange(count, dtype=np.int32), welded.sizes)
    one, other, unshared = shared_edges(welded)
    disagree = welded.indices[one] == welded.indices[other]  # Both run the same way along their edge.
    shells = _shells(count, owners[one], owners[other], disagree)

    # In each shell, the faces that cover the lesser area give way.
    face_areas = np.linalg.norm(areas, axis=1)
    shell_areas = shells.total(face_areas)
    flip = shells.against_root ^ (shells.total(face_areas * shells.against_root) > shell_areas / 2)

    starts, ends = mesh.vertices[indices[[unshared, welded.following[unshared]]]]
    boundary_lengths = shells.total(
        np.bincount(owners[unshared], np.linalg.norm(starts - ends, axis=1), count)
    )
    largest_holes = boundary_lengths**2 / (4 * np.pi)  # The area of a circle with that circumference.
    corners = mesh.vertices.take(indices[offsets[:-1]], axis=0)
    from_apex = corners - corners.take(shells.roots, axis=0)
    volumes = shells.total(dots(from_apex, areas) * np.where(flip, -1, 1)) / 3
    has_volume = abs(volumes) > 1e-9 * shell_areas**1.5
    closed = ~shells.one_sided & (largest_holes <= _LEAK * shell_areas) & has_volume

    part_sizes = np.diff(part_offsets)
    has_area = np.logical_or.reduce([column != 0 for column in areas.T])
    flip &= np.repeat(any_in_runs(has_area, part_offsets), part_sizes)
    for number in np.flatnonzero(any_in_runs(closed & (volumes < 0), part_offsets)):
        start, end = part_offsets[number : number + 2]
        part = slice(start, end)
        flip[part] ^= _inside_out(corners[part], shells.roots[part] - start, volumes[part], closed[part])
    if flip.any():
        mesh = mesh.replace(polygons=mesh.polygons.reversed(flip))
    return Oriented(mesh, closed)


def _inside_out(corners: Floats, shells: Ints, volumes: Floats, closed: Mask) -> Mask:
    """Which polygons to turn over, from a corner of each, its shell, and what is known of that."""
    # If the largest shell is inside out, the file winds the other way throughout.
    all_backward = volumes[(abs(volumes) * closed).argmax()] < 0
    inverted = closed & ((volumes < 0) != all_backward)
    cavities = _cavities(corners, shells, inverted, closed & ~inverted)
    turned: Mask = (inverted & ~cavities) ^ all_backward
    return turned


def _shells(count: int, one: Ints, other: Ints, disagree: Mask) -> _Shells:
    """From the pairs of faces that share an edge, and whether each pair disagrees in winding."""
    if not disagree.any():
        return _Shells(components(count, one, other), np.zeros(count, bool), np.zeros(count, bool))
    # Face f has the front 2f and the back 2f + 1. Link each side to the one that continues it.
    # Only on something like a Moebius strip do a face's own sides meet.
    beside_front = 2 * other + disagree
    beside_back = beside_front ^ 1
    sides = components(
        2 * count, np.concatenate([2 * one, 2 * one + 1]), np.concatenate([beside_front, beside_back])
    )
    fronts, backs = sides[::2], sides[1::2]
    return _Shells(roots=fronts // 2, against_root=fronts > backs, one_sided=fronts == backs)


def _cavities(corners: Floats, shells: Ints, inner: Mask, outer: Mask) -> Mask:
    """Which `inner` polygons have a shell whose box lies within the box of a shell of `outer` ones."""
    if not inner.any():
        return inner
    low = np.full_like(corners, np.inf)
    high = np.full_like(corners, -np.inf)
    np.minimum.at(low, shells, corners)
    np.maximum.at(high, shells, corners)
    around = np.unique(shells[outer])[:_MAX_CAVITIES]
    inside = np.zeros(len(shells), bool)
    for shell in np.unique(shells[inner])[:_MAX_CAVITIES]:
        inside[shell] = ((low[around] <= low[shell]) & (high[around] >= high[shell])).all(axis=1).any()
    return inside[shells]


def is_sheet(mesh: Mesh, areas: Floats) -> bool:
    """Whether the faces agree in winding and all turn toward one side, as in a terrain or a flat sign."""
    mean_direction = areas.sum(axis=0)
    nearest_axis = np.where(abs(mean_direction) == abs(mean_direction).max(), mean_direction, 0)
    has_area = (areas[:, 0] != 0) | (areas[:, 1] != 0) | (areas[:, 2] != 0)
    if not any(((areas @ side > 0) == has_area).all() for side in (mean_direction, nearest_axis)):
        return False
    starts = distinct_rows(mesh.vertices).inverse.astype(np.int32).take(mesh.polygons.indices)
    ends = starts[mesh.polygons.following]
    counted = np.repeat(has_area, mesh.polygons.sizes) & (starts != ends)
    edges = pair_keys(starts, ends)[counted]
    edges.sort()
    return bool((edges[1:] != edges[:-1]).all())  # Neighbours that agree run opposite ways along their edge.
