"""The figures that describe a world."""

from dataclasses import dataclass

import numpy as np

from vrtools.geometry import plumb, transforms
from vrtools.geometry.arrays import Floats, Triple, triple
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.polygons import triangle_areas
from vrtools.scene.world import World


@dataclass(frozen=True)
class Measures:
    """Counts and sizes of the placed world at full detail. A two-sided face counts once."""

    objects: int  # Nodes with geometry.
    vertices: int  # Those that a polygon uses.
    polygons: int  # Points and lines included.
    triangles: int  # The sum of n - 2 over the faces.
    area: float
    bounds: tuple[Triple, Triple]


def measure(world: World) -> Measures:
    """Count and measure what is in a world."""
    objects = vertices = polygons = triangles = 0
    area = 0.0
    for mesh, matrices in _instances(world).items():
        objects += len(matrices)
        vertices += len(matrices) * int(mesh.used.sum())
        polygons += len(matrices) * len(mesh)
        triangles += len(matrices) * int((mesh.polygons.sizes - 2).clip(0).sum())
        areas = triangle_areas(mesh.vertices, mesh.triangulation[0])
        for linear, copies in zip(*np.unique(matrices[:, :3, :3], axis=0, return_counts=True), strict=True):
            area += int(copies) * float(np.linalg.norm(areas @ transforms.cofactors(linear).T, axis=1).sum())
    return Measures(objects, vertices, polygons, triangles, area, bounds(world))


def bounds(world: World) -> tuple[Triple, Triple]:
    """The lowest and highest corners of the box round all that is drawn; zeros for an empty world."""
    corners = []
    for mesh, matrices in _instances(world).items():
        points = np.ascontiguousarray(mesh.vertices[mesh.used].T)
        for batch in np.array_split(matrices, min(len(matrices), len(matrices) * points.size // 2**21 + 1)):
            placed = batch[:, :3, :3] @ points + batch[:, :3, 3:]
            corners += [placed.min(axis=(0, 2)), placed.max(axis=(0, 2))]
    box = np.array(corners or [(0, 0, 0)]) + 0.0
    return triple(box.min(axis=0)), triple(box.max(axis=0))


def altitude(world: World, x: float, z: float) -> float | None:
    """The y of the highest face at this spot of the plan, or None if there is none."""
    found = (plumb.altitude(mesh.transformed(matrix), x, z) for _, mesh, matrix in world.placed())
    return max((y for y in found if y is not None), default=None)


def _instances(world: World) -> dict[Mesh, Floats]:
    instances: dict[Mesh, list[Floats]] = {}
    for _, mesh, matrix in world.placed():
        instances.setdefault(mesh, []).append(matrix)
    return {mesh: np.array(matrices) for mesh, matrices in instances.items()}
