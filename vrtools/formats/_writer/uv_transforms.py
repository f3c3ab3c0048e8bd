"""Putting a texture's transform into a mesh's coordinates, where a format cannot hold it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vrtools.formats._reader.mesh import finite_attribute
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.normals import with_corner_values
from vrtools.scene.flatten import Painted
from vrtools.scene.surface import Surface
from vrtools.scene.texture import NO_TRANSFORM, Texture, UvTransform, uv_transform


class TransformBaker:
    """For one output. Surfaces that shared a texture still do afterwards."""

    def __init__(self, can_hold: Callable[[UvTransform], bool]) -> None:
        self._can_hold = can_hold
        self._textures: dict[tuple[Texture, UvTransform], Texture] = {}

    def baked(self, mesh: Mesh, surfaces: Sequence[Surface]) -> Painted:
        """The same look, in which the main texture of each surface has a transform that can be held."""
        if mesh.uv is None:
            return mesh, surfaces
        transforms = [self._to_bake(surface) for surface in surfaces]
        if set(transforms) <= {NO_TRANSFORM}:
            return mesh, surfaces
        matrices = np.array(transforms)[np.repeat(mesh.slots, mesh.polygons.sizes)]
        corners = mesh.uv[mesh.polygons.indices]
        moved = np.einsum("nij,nj->ni", matrices[:, :, :2], corners) + matrices[:, :, 2]
        mesh = with_corner_values(mesh, uv=finite_attribute(moved))
        return mesh, tuple(map(self._after, surfaces, transforms))

    def _to_bake(self, surface: Surface) -> UvTransform:
        main = surface.texture or next((each.texture for each in surface.maps), None)
        return NO_TRANSFORM if main is None or self._can_hold(main.transform) else main.transform

    def _after(self, surface: Surface, baked: UvTransform) -> Surface:
        if baked == NO_TRANSFORM:
            return surface
        maps = tuple(replace(each, texture=self._remainder(each.texture, baked)) for each in surface.maps)
        return replace(
            surface, texture=surface.texture and self._remainder(surface.texture, baked), maps=maps
        )

    def _remainder(self, texture: Texture, baked: UvTransform) -> Texture:
        """With what is left of its transform."""
        if (texture, baked) not in self._textures:
            left = NO_TRANSFORM
            if texture.transform != baked:
                left = uv_transform(texture.transform @ np.linalg.pinv(np.vstack([baked, (0, 0, 1)])))
            self._textures[texture, baked] = replace(texture, pixels=texture.bitmap, transform=left)
        return self._textures[texture, baked]
