"""Sampling a texture: where a pixel falls in it, in perspective, and bilinear filtering in one level."""

from typing import NamedTuple

from vrtools.render.colour import HALVES, OPAQUE, channel, even_channels, high_bytes, odd_channels, pack
from vrtools.render.edges import Gradient, value_at
from vrtools.render.jit.compile import inline, macro
from vrtools.render.shading.buffers import MIRROR, REPEAT, Material
from vrtools.render.shading.maths import MANTISSA_BITS, ONE_AS_BITS
from vrtools.render.simd.memory import gather_pairs, words_at
from vrtools.render.simd.vector import (
    Lanes,
    float_bits,
    floor,
    to_f32,
    to_i32,
    vabs,
    vmax,
    vmin,
    where,
)

# Levels, places in a level and weights are all counted in 256ths.
FRACTION_BITS = 8
WHOLE = 1 << FRACTION_BITS
_HALF = WHOLE // 2
FRACTION = WHOLE - 1
_TEXEL_BYTES = 4
_HUGE = 1e30


class TexturePlace(NamedTuple):
    """From 0 to 1 across a picture and down it, and a mipmap level."""

    across: Lanes
    down: Lanes
    level: Lanes


class Mipmap(NamedTuple):
    """One level of a material's texture, and how it is sampled."""

    address: int
    width: int
    height: int
    wrap_u: int
    wrap_v: int
    nearest: bool


class Footprint(NamedTuple):
    """For each lane, a square of four texels in one level."""

    texels: Lanes  # The top left ones.
    upper_weight: Lanes
    lower_weight: Lanes
    rightward: Lanes  # The share of each weight that goes to the texel on the right.


class Sums(NamedTuple):
    """Texels times their weights, with 16 bits for each channel."""

    red_and_blue: Lanes
    green_and_alpha: Lanes


@inline
def locate(material: Material, w: Gradient, u: Gradient, v: Gradient, x: Lanes, y: float) -> TexturePlace:
    """Where pixels of a row are in a texture, from the planes of w, u times w and v times w."""
    z = 1 / value_at(w, x, y)
    across = value_at(u, x, y) * z
    down = value_at(v, x, y) * z

    # How far one pixel's step to the right, or downward, moves in the largest level.
    across_scale = z * to_f32(material.width)
    down_scale = z * to_f32(material.height)
    across_per_x = (u.per_x - across * w.per_x) * across_scale
    across_per_y = (u.per_y - across * w.per_y) * across_scale
    down_per_x = (v.per_x - down * w.per_x) * down_scale
    down_per_y = (v.per_y - down * w.per_y) * down_scale
    squared_step = vmax(
        across_per_x * across_per_x + down_per_x * down_per_x,
        across_per_y * across_per_y + down_per_y * down_per_y,
    )
    # A float's bits are nearly its logarithm. A mesh with no coordinates has NaN, and so gets the mean.
    logarithm = float_bits(vmin(squared_step, _HUGE)) - ONE_AS_BITS
    level = vmax(logarithm >> (MANTISSA_BITS + 1 - FRACTION_BITS), 0)
    level = vmin(level, material.last_level << FRACTION_BITS)
    return TexturePlace(_wrap(across, material.wrap_u), _wrap(down, material.wrap_v), level)


@inline
def _wrap(place: Lanes, mode: int) -> Lanes:
    """From 0 to 1, whatever it was."""
    if mode == REPEAT:
        place -= floor(place)
    elif mode == MIRROR:
        place = vabs(place - 2 * floor(place * 0.5 + 0.5))
    return vmin(vmax(place, 0.0), 1.0)


@inline
def _texel_place(place: Lanes, size: int, mode: int) -> Lanes:
    """How far a place is past the centre of the first texel."""
    end = size << FRACTION_BITS
    fixed = to_i32(place * end) - _HALF
    if mode == REPEAT:
        return where(fixed < 0, fixed + end, fixed)
    return vmin(vmax(fixed, 0), end - WHOLE)


@inline
def _nearest_centre(place: Lanes, size: int) -> Lanes:
    """The same, for the centre of the texel that holds the place."""
    return vmin(to_i32(place * size), size - 1) << FRACTION_BITS


@inline
def mipmap_of(material: Material, level: int) -> Mipmap:
    """The smaller levels are always filtered, or they would shimmer."""
    return Mipmap(
        address=material.texels + words_at(material.texels)[level] * _TEXEL_BYTES,
        width=vmax(material.width >> level, 1),
        height=vmax(material.height >> level, 1),
        wrap_u=material.wrap_u,
        wrap_v=material.wrap_v,
        nearest=material.nearest and level == 0,
    )


@inline
def footprint_of(mipmap: Mipmap, across: Lanes, down: Lanes, weight: Lanes) -> Footprint:
    """The texels round places, and their shares of a weight, which add up to it exactly."""
    if mipmap.nearest:
        x = _nearest_centre(across, mipmap.width)
        y = _nearest_centre(down, mipmap.height)
    else:
        x = _texel_place(across, mipmap.width, mipmap.wrap_u)
        y = _texel_place(down, mipmap.height, mipmap.wrap_v)
    lower_weight = (weight * (y & FRACTION) + _HALF) >> FRACTION_BITS
    return Footprint(
        texels=(y >> FRACTION_BITS) * (mipmap.width + 1) + (x >> FRACTION_BITS),
        upper_weight=weight - lower_weight,
        lower_weight=lower_weight,
        rightward=x & FRACTION,
    )


@inline
def add_texels(sums: Sums, mipmap: Mipmap, footprint: Footprint) -> Sums:
    """Fetch a footprint's texels, and add each by its weight."""
    red_and_blue, green_and_alpha = sums
    upper = mipmap.address, footprint.upper_weight
    lower = mipmap.address + (mipmap.width + 1) * _TEXEL_BYTES, footprint.lower_weight
    for address, weight in (upper, lower):
        left, right = gather_pairs(words_at(address), footprint.texels)
        right_weight = (weight * footprint.rightward + _HALF) >> FRACTION_BITS
        left_weight = weight - right_weight
        red_and_blue += even_channels(left) * left_weight + even_channels(right) * right_weight
        green_and_alpha += odd_channels(left) * left_weight + odd_channels(right) * right_weight
    return Sums(red_and_blue, green_and_alpha)


@inline
def colour_of(material: Material, sums: Sums) -> Lanes:
    """From sums of texels whose weights make a whole."""
    colour = high_bytes(sums.red_and_blue + HALVES, sums.green_and_alpha + HALVES)
    return _unpremultiplied(colour) if material.has_alpha else colour | OPAQUE


@macro
def _unpremultiplied(colour: Lanes) -> Lanes:
    alpha = to_f32(channel(colour, 3))
    gain = 255 / vmax(alpha, 1.0)
    red = vmin(to_f32(channel(colour, 0)) * gain, 255.0)
    green = vmin(to_f32(channel(colour, 1)) * gain, 255.0)
    blue = vmin(to_f32(channel(colour, 2)) * gain, 255.0)
    return pack(red, green, blue, alpha)
