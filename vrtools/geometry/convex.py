"""Flat, convex polygons: the only kind that the DOS programs could fill."""

import numpy as np

from vrtools.geometry.arrays import Floats, Mask, dots, unit
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.polygons import Polygons
from vrtools.geometry.topology import shared_edges

MOST_CORNERS = 20  # REND386's limit.
_FLAT = 1e-5  # Radians between two faces that count as coplanar.
_STRAIGHT = 1e-9  # How far a corner may turn the wrong way, as a sine.

Point = list[float]


def is_convex(mesh: Mesh, flatness: float) -> Mask:
    """For each polygon, whether it turns one way, once round, and within `flatness` of a plane."""
    if not len(mesh):
        return np.zeros(0, bool)
    polygons, starts = mesh.polygons, mesh.polygons.offsets[:-1]
    normals, points = np.repeat(mesh.face_normals, polygons.sizes, axis=0), mesh.vertices[polygons.indices]
    edges = unit(points[polygons.following] - points)
    turns = np.arctan2(
        dots(np.cross(edges[polygons.following], edges), normals), dots(edges, edges[polygons.following])
    )
    heights = dots(points - np.repeat(points[starts], polygons.sizes, axis=0), normals)
    return (polygons.sizes <= 3) | (
        (np.minimum.reduceat(turns, starts) >= -_STRAIGHT)
        & (abs(np.add.reduceat(turns, starts) - 2 * np.pi) < 0.5)
        & (np.maximum.reduceat(heights, starts) - np.minimum.reduceat(heights, starts) <= flatness)
    )


def cut_convex(mesh: Mesh, flatness: float, most_corners: int = MOST_CORNERS) -> Mesh:
    """The mesh with each face that is bent, concave or has too many corners cut into convex ones."""
    good = is_convex(mesh, flatness) & (mesh.polygons.sizes <= most_corners)
    if good.all():
        return mesh
    rest = mesh.replace(polygons=mesh.polygons.take(~good), slots=mesh.slots[~good])
    pieces = merge_coplanar(rest.triangulated(), most_corners)
    polygons = Polygons.join([mesh.polygons.take(good), pieces.polygons])
    return mesh.replace(polygons=polygons, slots=np.concatenate([mesh.slots[good], pieces.slots]))


def merge_coplanar(mesh: Mesh, most_corners: int = MOST_CORNERS) -> Mesh:
    """Join neighbours of one slot and one plane while the result is convex, longest shared edge first.

    Corners that end up in a straight line stay, since a neighbour may meet the polygon there.
    """
    polygons, normals = mesh.polygons, mesh.face_normals
    owners = np.repeat(np.arange(len(mesh)), polygons.sizes)
    one, other, _ = shared_edges(polygons)
    if not len(one):
        return mesh
    start, end, left, right = polygons.indices[one], polygons.indices[other], owners[one], owners[other]
    fit = is_convex(mesh, _FLAT * float(np.ptp(mesh.vertices, axis=0).max())) & _one_colour(mesh)
    edges = np.flatnonzero(
        (start != end)
        & fit[left]
        & fit[right]
        & (mesh.slots[left] == mesh.slots[right])
        & (dots(normals[left], normals[right]) > 1 - _FLAT**2 / 2)
    )
    if not len(edges):
        return mesh
    lengths = np.linalg.norm(mesh.vertices[start[edges]] - mesh.vertices[end[edges]], axis=1)
    edges = edges[np.argsort(-lengths, kind="stable")]

    indices, offsets, points = polygons.indices.tolist(), polygons.offsets.tolist(), mesh.vertices.tolist()
    loops = {face: indices[offsets[face] : offsets[face + 1]] for face in range(len(mesh))}
    merged_into: dict[int, int] = {}
    for a, b, kept, gone in np.column_stack([start, end, left, right])[edges].tolist():
        while kept in merged_into:
            kept = merged_into[kept]
        while gone in merged_into:
            gone = merged_into[gone]
        joined = _join(loops[kept], loops[gone], a, b, points, normals[kept]) if kept != gone else []
        if 2 < len(joined) <= most_corners:
            loops[kept], merged_into[gone] = joined, kept
            del loops[gone]
    return mesh.replace(polygons=list(loops.values()), slots=mesh.slots[list(loops)])


def _one_colour(mesh: Mesh) -> Mask | bool:
    """Vertex colours would blend differently across a larger polygon."""
    if mesh.colours is None:
        return True
    words, starts = mesh.colours.view(np.uint32).ravel()[mesh.polygons.indices], mesh.polygons.offsets[:-1]
    return np.minimum.reduceat(words, starts) == np.maximum.reduceat(words, starts)


def _join(one: list[int], other: list[int], a: int, b: int, points: list[Point], normal: Floats) -> list[int]:
    """Two loops that share the edge from `a` to `b` as one; empty if that would not be convex."""
    if b not in one or a not in other:
        return []
    first = one[one.index(b) :] + one[: one.index(b)]  # From b round to a,
    second = other[other.index(a) :] + other[: other.index(a)]  # and on from a round to b.
    if first[-1] != a or second[-1] != b:
        return []
    while len(first) > 2 < len(second) and first[-2] == second[1]:  # They may share a run of edges.
        first, second = first[:-1], second[1:]
    while len(first) > 2 < len(second) and first[1] == second[-2]:
        first, second = first[1:], second[:-1]
    corners = (first[-2], first[-1], second[1]), (second[-2], second[-1], first[1])
    convex = all(_turns_in(points[p], points[q], points[r], normal.tolist()) for p, q, r in corners)
    return first + second[1:-1] if convex else []


def _turns_in(p: Point, q: Point, r: Point, normal: Point) -> bool:
    ux, uy, uz, vx, vy, vz = q[0] - p[0], q[1] - p[1], q[2] - p[2], r[0] - q[0], r[1] - q[1], r[2] - q[2]
    turn = normal[0] * (vy * uz - vz * uy) + normal[1] * (vz * ux - vx * uz) + normal[2] * (vx * uy - vy * ux)
    return turn > -_STRAIGHT * (
        ux * vx + uy * vy + uz * vz
    )  # Going straight on will do, but not straight back.
