"""Arithmetic on packed colours, one at a time or in lanes. Red is the low byte, and alpha the high one."""

from vrtools.render.jit.compile import inline
from vrtools.render.simd.vector import Lanes, multiply_halves, shift_halves, to_i32

CHANNELS = 4
OPAQUE = 0xFF000000  # The mask for alpha, and also black.
WHITE = 0xFFFFFFFF
_RED_AND_BLUE = 0x00FF00FF
_GREEN = 0x0000FF00
_GREEN_AND_ALPHA = 0xFF00FF00
HALVES = 0x00800080  # For rounding two channels of 16 bits.


@inline
def channel(colour: Lanes, number: int) -> Lanes:
    """Red, green, blue or alpha."""
    return (to_i32(colour) >> (8 * number)) & 255


@inline
def pack(red: Lanes, green: Lanes, blue: Lanes, alpha: Lanes) -> Lanes:
    """A colour from four channels, each a float from 0 to 255."""
    return (
        (to_i32(red + 0.5) & 255)
        | (to_i32(green + 0.5) & 255) << 8
        | (to_i32(blue + 0.5) & 255) << 16
        | (to_i32(alpha + 0.5) & 255) << 24
    )


@inline
def lerp(start: Lanes, end: Lanes, weight: Lanes) -> Lanes:
    """Go `weight` 256ths of the way between two colours, and drop alpha. Red and blue share a product."""
    rest = 256 - weight
    red_and_blue = (end & _RED_AND_BLUE) * weight + (start & _RED_AND_BLUE) * rest + HALVES
    green = (end & _GREEN) * weight + (start & _GREEN) * rest + (128 << 8)
    return ((red_and_blue >> 8) & _RED_AND_BLUE) | ((green >> 8) & _GREEN)


@inline
def dim(colour: Lanes, brightness: Lanes) -> Lanes:
    """A colour at a brightness from 0 to 1, with its alpha unchanged."""
    return lerp(0, colour, to_i32(brightness * 256 + 0.5)) | (colour & OPAQUE)


@inline
def blend(under: Lanes, over: Lanes) -> Lanes:
    """One colour over another, by its alpha."""
    alpha = (over >> 24) & 255
    weight = alpha + (alpha >> 7)  # From 255ths to 256ths.
    return lerp(under, over, weight) | OPAQUE


@inline
def even_channels(colour: Lanes) -> Lanes:
    """Red and blue, with 16 bits each, so that they can share a multiplication."""
    return colour & _RED_AND_BLUE


@inline
def odd_channels(colour: Lanes) -> Lanes:
    """The same for green and alpha."""
    return shift_halves(colour, 8)


@inline
def high_bytes(red_and_blue: Lanes, green_and_alpha: Lanes) -> Lanes:
    """A colour from channels of 16 bits, each divided by 256."""
    return odd_channels(red_and_blue) | (green_and_alpha & _GREEN_AND_ALPHA)


@inline
def modulate(colour: Lanes, by: Lanes) -> Lanes:
    """The product of two colours."""
    even = multiply_halves(even_channels(colour), even_channels(by)) + HALVES
    odd = multiply_halves(odd_channels(colour), odd_channels(by)) + HALVES
    return high_bytes(even + odd_channels(even), odd + odd_channels(odd))  # This divides by 255, and rounds.
