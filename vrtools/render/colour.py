"""Arithmetic on packed colours."""

from vrtools.render.jit import inline, int64

OPAQUE = 0xFF000000


@inline
def channel(colour: int, number: int) -> int:
    """Red, green, blue or alpha."""
    return int64(colour) >> (8 * number) & 255


@inline
def pack(red: float, green: float, blue: float, alpha: float) -> int:
    """A colour from four channels, each from 0 to 255."""
    return (
        int(red + 0.5) & 255
        | (int(green + 0.5) & 255) << 8
        | (int(blue + 0.5) & 255) << 16
        | (int(alpha + 0.5) & 255) << 24
    )


@inline
def mix(under: int, over: int, weight: int) -> int:
    """Go `weight` 256ths of the way from one colour to another. Red and blue share a multiplication."""
    red_blue = (over & 0xFF00FF) * weight + (under & 0xFF00FF) * (256 - weight) + 0x800080
    green = (over & 0xFF00) * weight + (under & 0xFF00) * (256 - weight) + 0x8000
    return (red_blue & 0xFF00FF00 | green & 0xFF0000) >> 8


@inline
def dim(colour: int, brightness: float) -> int:
    """A colour at a brightness from 0 to 1, with its alpha unchanged."""
    return mix(0, colour, int(brightness * 256 + 0.5)) | colour & OPAQUE


@inline
def blend(under: int, over: int) -> int:
    """One colour over another, by its alpha."""
    alpha = channel(over, 3)
    return mix(under, over, alpha + (alpha >> 7)) | OPAQUE


@inline
def tint(colour: int, by: int) -> int:
    """The product of two colours."""
    return pack(
        channel(colour, 0) * channel(by, 0) * (1 / 255),
        channel(colour, 1) * channel(by, 1) * (1 / 255),
        channel(colour, 2) * channel(by, 2) * (1 / 255),
        channel(colour, 3) * channel(by, 3) * (1 / 255),
    )
