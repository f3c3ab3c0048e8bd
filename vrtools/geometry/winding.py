"""Making faces agree with their neighbours, and face outward."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrtools.geometry.arrays import Floats, Ints, Mask, dots
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.polygons import Polygons, polygon_areas
from vrtools.geometry.topology import components, distinct_rows, shared_edges

_LEAK = 0.02  # A shell counts as closed if its open edges could not enclose more of its area than this.
_MOST_HOLLOWS = 1000


def oriented(mesh: Mesh, areas: Floats | None = None) -> tuple[Mesh, Mask]:
    """The mesh with each shell wound one way, and for each polygon whether it is in a closed shell.

    A closed shell faces outward, unless it is a hollow in another. An open one goes the way most of it did.
    `areas` is the mesh's `polygon_areas`, if the caller has them.
    """
    count, areas = len(mesh), polygon_areas(mesh.vertices, mesh.polygons) if areas is None else areas
    if not areas.any():
        return mesh, np.zeros(count, bool)
    polygons = Polygons(
        mesh.polygons.offsets, distinct_rows(mesh.vertices)[1].astype(np.int32)[mesh.polygons.indices]
    )
    owners = np.repeat(np.arange(count, dtype=np.int32), polygons.sizes)
    one, other, unshared = shared_edges(polygons)
    shells, turned, one_sided = _shells(
        count, owners[one], owners[other], polygons.indices[one] == polygons.indices[other]
    )

    def total(values: NDArray[Any]) -> NDArray[Any]:
        return np.bincount(shells, values, count)[shells]

    sizes = np.linalg.norm(areas, axis=1)
    turned ^= total(sizes * turned) > total(sizes) / 2
    ends = mesh.vertices[mesh.polygons.indices[[unshared, polygons.following[unshared]]]]
    rim = total(np.bincount(owners[unshared], np.linalg.norm(ends[0] - ends[1], axis=1), count))
    corners = mesh.vertices[mesh.polygons.indices[polygons.offsets[:-1]]]
    volumes = total(dots(corners - corners[shells], areas) * np.where(turned, -1, 1)) / 3
    closed = (
        ~one_sided
        & (rim**2 / (4 * np.pi) <= _LEAK * total(sizes))
        & (abs(volumes) > 1e-9 * total(sizes) ** 1.5)
    )

    # If the largest shell is inside out, the file winds the other way throughout.
    backward = closed.any() and volumes[(abs(volumes) * closed).argmax()] < 0
    odd = closed & ((volumes < 0) != backward)
    turned ^= (odd & ~_hollows(corners, shells, odd, closed & ~odd)) ^ backward
    return (mesh.replace(polygons=mesh.polygons.reversed(turned)) if turned.any() else mesh), closed


def _shells(count: int, one: Ints, other: Ints, disagree: Mask) -> tuple[Ints, Mask, Mask]:
    """For each face: its shell, whether it is wound against the first there, and whether it has one side."""
    if not disagree.any():
        return components(count, one, other), np.zeros(count, bool), np.zeros(count, bool)
    # Link the two sides of every face. Only on something like a Moebius strip do a face's own sides meet.
    facing = 2 * other + disagree
    sides = components(
        2 * count, np.concatenate([2 * one, 2 * one + 1]), np.concatenate([facing, facing ^ 1])
    )
    return sides[::2] >> 1, sides[::2] > sides[1::2], sides[::2] == sides[1::2]


def _hollows(corners: Floats, shells: Ints, inner: Mask, outer: Mask) -> Mask:
    """Which `inner` polygons have a shell whose box lies within the box of a shell of `outer` ones."""
    if not inner.any():
        return inner
    low, high = np.full_like(corners, np.inf), np.full_like(corners, -np.inf)
    np.minimum.at(low, shells, corners)
    np.maximum.at(high, shells, corners)
    around, inside = np.unique(shells[outer])[:_MOST_HOLLOWS], np.zeros(len(shells), bool)
    for shell in np.unique(shells[inner])[:_MOST_HOLLOWS]:
        inside[shell] = ((low[around] <= low[shell]) & (high[around] >= high[shell])).all(axis=1).any()
    return inside[shells]


def is_sheet(mesh: Mesh, areas: Floats) -> bool:
    """Whether the faces agree in winding and all turn toward one side, as in a terrain or a flat sign."""
    total, faces = areas.sum(axis=0), areas.any(axis=1)
    sides = total, total * (abs(total) == abs(total).max())  # Its mean direction, and the axis nearest that.
    if not any(((areas @ side > 0) == faces).all() for side in sides):
        return False
    places, counted = (
        distinct_rows(mesh.vertices)[1][mesh.polygons.indices],
        np.repeat(faces, mesh.polygons.sizes),
    )
    ends = places[mesh.polygons.following]
    edges = np.sort((places << 32 | ends)[counted & (places != ends)])
    return bool((edges[1:] != edges[:-1]).all())  # Neighbours that agree run opposite ways along their edge.
