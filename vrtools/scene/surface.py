"""What a polygon looks like."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, lru_cache
from typing import Literal, get_args

import numpy as np

from vrtools.scene.material import Map, Pbr
from vrtools.scene.palette import (
    DEFAULT_PALETTE,
    DescriptorFields,
    Palette,
    descriptor_fields,
    nearest_in_hue,
)
from vrtools.scene.texture import Texture

Kind = Literal["solid", "lit", "metal", "glass"]
KINDS: tuple[Kind, ...] = ("solid", "lit", "metal", "glass")  # In the order of a descriptor's type bits.
MAPPED = 0x8000
DESCRIPTOR_MASK = 0xFFFF  # The DOS programs kept the low 16 bits of whatever was written.
Rgb = tuple[int, int, int]
Rgba = tuple[int, int, int, int]
AlphaMode = Literal["blend", "cutout", "opaque"]
BLACK: Rgb = 0, 0, 0

_BAND_LEVEL = 0xCF  # Metal and glass sweep a whole hue. This shade stands for them where one colour must.
_GLASS_ALPHA = 128
_ALPHA_MODES = get_args(AlphaMode)


def checked_rgb(colour: Sequence[float]) -> Rgb:
    """Red, green and blue as a tuple of integers."""
    if len(colour) != 3 or not all(0 <= part <= 255 and part == int(part) for part in colour):
        raise ValueError(f"a colour is three whole numbers from 0 to 255, not {colour!r}")
    red, green, blue = map(int, colour)
    return red, green, blue


@dataclass(frozen=True)
class Surface:
    """A colour and how light falls on it. Colours are sRGB, from 0 to 255; alpha 255 is opaque.

    A surface with a `descriptor` takes its colour from the palette of the world that it is drawn in.
    The `texture` multiplies the colour, and alpha with it. By `alpha_mode`, what is less than opaque is
    blended, or is cut out where it is under `alpha_cutoff` (from 0 to 1), or is opaque all the same.
    `emission` is added whatever the light. `specular` is the colour of highlights, and `shininess` is
    their Blinn-Phong exponent. `maps` and `pbr` are not drawn, but go on to formats that hold them.
    """

    colour: Rgba = (200, 200, 200, 255)
    kind: Kind = "lit"
    two_sided: bool = False
    texture: Texture | None = None
    descriptor: int | None = None
    name: str = ""
    _: KW_ONLY
    emission: Rgb = BLACK
    specular: Rgb = BLACK
    shininess: float = 0.0
    alpha_mode: AlphaMode = "blend"
    alpha_cutoff: float = 0.5
    maps: tuple[Map, ...] = ()
    pbr: Pbr | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {self.kind!r}")
        if len(self.colour) not in (3, 4) or not all(0 <= c <= 255 and c == int(c) for c in self.colour):
            raise ValueError(f"a colour is three or four whole numbers from 0 to 255, not {self.colour!r}")
        object.__setattr__(self, "colour", (*map(int, self.colour), 255)[:4])
        if self.emission is not BLACK:
            object.__setattr__(self, "emission", checked_rgb(self.emission))
        if self.specular is not BLACK:
            object.__setattr__(self, "specular", checked_rgb(self.specular))
        if not 0 <= self.shininess < math.inf:
            raise ValueError("shininess must be a finite number, from 0 up")
        if self.alpha_mode not in _ALPHA_MODES:
            raise ValueError(f"alpha_mode must be blend, cutout or opaque, not {self.alpha_mode!r}")

    @staticmethod
    def of(look: Look) -> Surface:
        """From a descriptor (`0x11FF`), an RGB or RGBA tuple, or a CSS colour (`"teal"`, `"#ff8800"`)."""
        if isinstance(look, Surface):
            return look
        if isinstance(look, int | np.integer):
            return _described(int(look))
        if isinstance(look, str):
            from PIL.ImageColor import getrgb

            look = getrgb(look)
        return Surface(tuple(look))  # type: ignore[arg-type]

    def rgba(self, palette: Palette) -> Rgba:
        """The colour in full light, apart from any texture."""
        if self.descriptor is None:
            return self.colour
        return _in_full_light(self.descriptor, self.kind, palette)

    def plain_rgba(self, palette: Palette) -> Rgba:
        """The one colour to use where there are no textures: a texture counts as its mean."""
        red, green, blue, alpha = self.rgba(palette)
        if self.texture:
            tinted = np.multiply((red, green, blue, alpha), self.texture.mean)
            red, green, blue, alpha = map(int, np.rint(tinted))
        return red, green, blue, 255 if self.alpha_mode == "opaque" else alpha

    def sided(self, two_sided: bool) -> Surface:
        """The same surface, seen from both sides or from the front only."""
        return replace(self, two_sided=two_sided)

    def apart_from(self, palette: Palette) -> Surface:
        """The surface in true colour, as it looks with this palette."""
        return replace(self, colour=self.rgba(palette), descriptor=None)


Look = Surface | int | str | Sequence[int]


@cache
def _described(descriptor: int) -> Surface:
    if not 0 <= descriptor <= 0xFFFF:
        raise ValueError(f"a descriptor is a 16-bit number, not {descriptor:#x}")
    type_bits = descriptor_fields(descriptor).type_bits
    kind: Kind = "lit" if type_bits in (4, 5) else KINDS[type_bits & 3]  # AVRIL's Gouraud and specular.
    return Surface(_in_full_light(descriptor, kind, DEFAULT_PALETTE), kind, descriptor=descriptor)


def _in_full_light(descriptor: int, kind: Kind, palette: Palette) -> Rgba:
    _, hue, value = descriptor_fields(descriptor)
    if kind == "solid":
        entry = palette.solid_entry(descriptor)
    else:
        entry = int(palette.lit_shades[hue, value if kind == "lit" else _BAND_LEVEL])
    return (*palette.rgb(entry), _GLASS_ALPHA if kind == "glass" else 255)


def descriptors_for(surfaces: Sequence[Surface], palette: Palette) -> list[int]:
    """Each surface's own descriptor, or else the one that looks most like it with this palette."""
    found = [surface.descriptor or 0 for surface in surfaces]
    wanted: dict[Kind, dict[int, Rgba]] = {}
    for number, surface in enumerate(surfaces):
        if surface.descriptor is None:
            colour = surface.plain_rgba(palette)
            # Glass is half see-through, and too strong an effect for a colour that is nearly opaque.
            wanted.setdefault("glass" if colour[3] < 180 else surface.kind, {})[number] = colour
    for kind, colours in wanted.items():
        nearest = _nearest_descriptors(tuple(colours.values()), kind, palette)
        for number, descriptor in zip(colours, nearest, strict=True):
            found[number] = descriptor
    return found


@lru_cache(64)
def _nearest_descriptors(colours: tuple[Rgba, ...], kind: Kind, palette: Palette) -> list[int]:
    """The objects of a world, which go to a file each, often look alike."""
    offers, shown = _offers(kind, palette)
    return [offers[choice] for choice in nearest_in_hue(np.array(colours)[:, :3], shown).tolist()]


@lru_cache(16)
def _offers(kind: Kind, palette: Palette) -> tuple[list[int], list[tuple[int, ...]]]:
    """The descriptors of one kind that differ in colour, and their colours."""
    hues = range(15, -1 if palette.hue_map else 0, -1)  # By default hue 0 is the EGA colours, not a ramp.
    levels = range(255, 0, -8 if palette.hue_map else -16) if kind == "lit" else [0]
    shaded = [DescriptorFields(KINDS.index(kind), hue, level).descriptor for hue in hues for level in levels]
    offers = list(range(256)) if kind == "solid" else shaded
    return offers, [_in_full_light(each, kind, palette)[:3] for each in offers]
