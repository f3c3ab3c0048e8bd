"""Choosing a camera for a world that has none."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats, Triple, triple
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.polygons import triangle_areas
from vrtools.scene.camera import Camera
from vrtools.scene.swings import swept_points

if TYPE_CHECKING:
    from vrtools.scene.world import World

_ZOOM = 2.5
_FILL = 0.86  # How much of the picture the model takes up.
_SAMPLES = 200_000  # Roughly the most triangles looked at, over the whole world.
# Three-quarter views, in order of preference: front, back, sides, above, below.
_VIEWS: list[Triple] = [(20, -30, 0), (20, 150, 0), (20, -60, 0), (20, 60, 0), (50, -30, 0), (-45, -30, 0)]


def frame(world: World, aspect: float = 16 / 9, zoom: float | None = None) -> Camera:
    """A camera that shows the whole world in a picture of this width to height, or a narrower one."""
    zoom = zoom or _ZOOM
    points, shown = _survey(world)
    if not len(points):
        return Camera(position=(0, 0, -8000))
    # Faces are one-sided, so a flat thing has to be seen from its front.
    angles = next(view for view, area in zip(_VIEWS, shown, strict=True) if area >= 0.45 * shown.max())
    turn = transforms.rotation(angles)
    seen = points @ turn
    size = float(np.linalg.norm(np.ptp(seen, axis=0))) or 1.0

    # Push each pair of the view's side planes in until they touch, and stand back as far as either needs.
    slopes = _FILL / zoom * np.array([1, 1 / aspect])
    high = (seen[:, :2] - slopes * seen[:, 2:]).max(axis=0)
    low = (seen[:, :2] + slopes * seen[:, 2:]).min(axis=0)
    depth = min(((low - high) / (2 * slopes)).min(), seen[:, 2].min() - size / 4)
    return Camera(triple(turn @ [*(high + low) / 2, depth]), angles, zoom, hither=size / 1000)


def _survey(world: World) -> tuple[Floats, Floats]:
    """Points that outline the world, and the area that it turns toward each of the views."""
    placed = list(world.placed())
    # Old worlds park single points far away as timers, so those count only if there is nothing else.
    placed = [entry for entry in placed if len(entry[1].polygons.indices) > 1] or placed
    # A scene's ground plane has no real edge to keep in view.
    solids, endless = world.mechanics.solids, world.mechanics.is_endless
    placed = [entry for entry in placed if not (entry[0] in solids and endless(solids[entry[0]]))] or placed
    toward = np.array([-transforms.rotation(view)[:, 2] for view in _VIEWS])
    share = max(_SAMPLES // max(len(placed), 1), 8)
    samples = {mesh: _sample(mesh, share) for mesh in {mesh for _, mesh, _ in placed}}
    points, shown = {}, np.zeros(len(_VIEWS))
    for node, mesh, matrix in placed:
        outline, areas = samples[mesh]
        points[node] = transforms.apply(matrix, outline)
        facing = areas @ (toward @ transforms.cofactors(matrix)).T * (-1 if transforms.mirrors(matrix) else 1)
        two_sided = any(surface.two_sided for surface in node.surfaces)
        shown += (abs(facing) if two_sided else facing.clip(0)).sum(axis=0)
    swept = swept_points(world.mechanics, points)
    return np.concatenate([np.empty((0, 3)), *points.values(), *swept]), shown


def _sample(mesh: Mesh, most: int) -> tuple[Floats, Floats]:
    """A spread of the mesh's vertices that includes its extremes, and of its triangles' areas."""
    points, triangles = mesh.vertices[mesh.used], mesh.triangulation[0]
    extremes = points[np.concatenate([points.argmin(axis=0), points.argmax(axis=0)])]
    stride = len(triangles) // most + 1
    outline = np.concatenate([points[:: len(points) // most + 1], extremes])
    return outline, triangle_areas(mesh.vertices, triangles[::stride]) * stride
