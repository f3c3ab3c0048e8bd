"""Surfaces as the pixel shader sees them."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vrtools.geometry.arrays import Floats
from vrtools.render.bitfields import TEXTURE_BLENDS, TEXTURE_CUTS_OUT
from vrtools.render.buffers import Array
from vrtools.render.effects import SurfaceMode, has_highlights
from vrtools.render.shading.buffers import (
    CASTS_BOTH,
    CASTS_FRONTS,
    CASTS_NONE,
    CLAMP,
    MATERIAL,
    MIRROR,
    PER_PIXEL,
    PRELIT,
    REPEAT,
    UNLIT,
    UNSHADOWED,
    UV_ROW,
    Materials,
)
from vrtools.render.shading.mipmaps import level_sizes, mipmaps_of
from vrtools.render.surfaces import PackedSurfaces, SurfaceRow
from vrtools.scene.settings import SkyBox
from vrtools.scene.surface import BLACK, Rgb, Surface
from vrtools.scene.texture import NO_TRANSFORM, Texture, UvTransform

_WRAPS = {"repeat": REPEAT, "clamp": CLAMP, "mirror": MIRROR}
_LEAST_CASTING_ALPHA = 180  # Glass lets the light through.
_HALF_ALPHA = 128
_MAX_SHININESS = 1e6


class _Material(NamedTuple):
    """The fields of a MATERIAL, and then its texture's transform."""

    texels: int = 0
    width: int = 0
    height: int = 0
    last_level: int = 0
    wrap_u: int = CLAMP
    wrap_v: int = CLAMP
    nearest: bool = False
    has_alpha: bool = False
    light: int = UNSHADOWED
    casts: int = CASTS_NONE
    cutoff: int = _HALF_ALPHA
    emission: Rgb = BLACK
    specular: Rgb = BLACK
    shininess: float = 0.0
    glows: bool = False
    fogged: bool = True
    gradient: bool = False
    transform: UvTransform = NO_TRANSFORM


class MaterialTable:
    """The materials of some surfaces and a sky. It keeps alive the pictures whose mipmaps they point to."""

    def __init__(
        self,
        packed: PackedSurfaces,
        sky_box: SkyBox | None,
        sky_gradient: bool,
        earlier: "MaterialTable | None" = None,
    ) -> None:
        """The materials of surfaces that `earlier` had too are taken from it."""
        self._packed = packed
        self._sky_box = sky_box
        line = _Material()
        ground = _Material(light=UNLIT)
        sky = _Material(fogged=False, gradient=sky_gradient)
        sides = [self._textured(_Material(fogged=False), side) for side in sky_box or ()]
        fixed = [line, ground, sky, *sides]

        known = earlier._materials if earlier and earlier._packed.mode == packed.mode else {}
        self._materials: dict[int, _Material] = {  # By the `id` of the surface.
            id(surface): known.get(id(surface)) or self._material(surface, row, packed.mode)
            for surface, row in zip(packed.surfaces, packed.rows, strict=True)
        }
        numbers: dict[_Material, int] = {}
        by_surface = [
            numbers.setdefault(each, len(fixed) + len(numbers)) for each in self._materials.values()
        ]
        self._rows = [*fixed, *numbers]
        transforms = np.array([row.transform for row in self._rows])
        self.buffers = Materials(
            table=np.array([row[:-1] for row in self._rows], MATERIAL),
            by_slot=np.array(by_surface, np.int32)[packed.by_slot],
            across=_uv_rows(transforms[:, 0]),
            down=_uv_rows((0, 0, 1) - transforms[:, 1]),  # A picture's top row comes first, where v is 1.
        )
        self.any_textured = any(row.texels for row in numbers)
        self.any_lit = any(row.light == PER_PIXEL for row in numbers)

    @cached_property
    def casting(self) -> Floats:
        """For each slot, a row of all that its shadow depends on."""
        return np.array([_casting(row) for row in self._rows], float)[self.buffers.by_slot]

    def _material(self, surface: Surface, row: SurfaceRow, mode: SurfaceMode) -> _Material:
        material = _Material(light=UNLIT if surface.kind == "solid" else PRELIT, casts=_casts(surface, row))
        if not mode.textures:
            return material
        if mode.lights_each_pixel(surface):
            material = material._replace(light=PER_PIXEL)
        if has_highlights(surface):
            shininess = min(max(surface.shininess, 1.0), _MAX_SHININESS)
            material = material._replace(specular=surface.specular, shininess=shininess)
        if surface.emission != BLACK:
            material = material._replace(emission=surface.emission, glows=True)
        if row.flags & TEXTURE_CUTS_OUT:
            material = material._replace(cutoff=math.ceil(255 * min(max(surface.alpha_cutoff, 0), 2)))
        if texture := surface.texture:
            across, down = texture.transform
            material = material._replace(
                wrap_u=_WRAPS[texture.wrap[0]],
                wrap_v=_WRAPS[texture.wrap[1]],
                has_alpha=bool(row.flags & (TEXTURE_BLENDS | TEXTURE_CUTS_OUT)),
                transform=((across[0], across[1], across[2]), (down[0], down[1], down[2])),
            )
            material = self._textured(material, texture)
        return material

    def _textured(self, material: _Material, texture: Texture) -> _Material:
        mipmaps = mipmaps_of(texture.pixels, premultiplied=material.has_alpha)
        sizes = level_sizes(texture.pixels)
        width, height = sizes[0]
        return material._replace(
            texels=mipmaps.ctypes.data,
            width=width,
            height=height,
            last_level=len(sizes) - 1,
            nearest=texture.filter == "nearest",
        )


def _casts(surface: Surface, row: SurfaceRow) -> int:
    """An unlit face casts nothing from behind, so that a painted dome does not shut out the sun."""
    if row.colour >> 24 < _LEAST_CASTING_ALPHA:
        return CASTS_NONE
    return CASTS_FRONTS if surface.kind == "solid" and not surface.two_sided else CASTS_BOTH


def _casting(material: _Material) -> list[float]:
    """A picture counts only if it has holes."""
    picture = material if material.has_alpha else _Material()
    across, down = picture.transform
    sampling = picture.wrap_u, picture.wrap_v, picture.nearest, picture.cutoff
    return [material.casts, picture.texels, *sampling, *across, *down]


def _uv_rows(rows: Array) -> Array:
    return np.pad(rows, ((0, 0), (0, 1))).astype(np.float32).view(UV_ROW).ravel()
