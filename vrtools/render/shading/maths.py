"""Small formulas on lanes of single-precision numbers."""

from vrtools.render.buffers import Vector
from vrtools.render.jit.compile import inline
from vrtools.render.simd.vector import (
    Lanes,
    bits_as_float,
    float_bits,
    floor,
    sqrt,
    to_f32,
    to_i32,
    vmax,
    vmin,
)
from vrtools.render.transform import dot, scaled

MANTISSA_BITS = 23
ONE_AS_BITS = 127 << MANTISSA_BITS
_TINY = 1e-30
_LEAST_EXPONENT = -100.0


@inline
def saturate(value: Lanes) -> Lanes:
    """Kept from 0 to 1. NaN gives 0."""
    return vmin(vmax(value, 0.0), 1.0)


@inline
def plus(a: Vector, b: Vector) -> Vector:
    """The sum of two vectors."""
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def normalized(vector: Vector) -> Vector:
    """At unit length, unless it is zero."""
    return scaled(vector, 1 / sqrt(vmax(dot(vector, vector), _TINY)))


@inline
def power(base: Lanes, exponent: float) -> Lanes:
    """For a base from 0 to 1, to about a part in a thousand."""
    # The logarithm's whole part is the float's own exponent. The series is most exact for a base near 1.
    bits = float_bits(vmin(vmax(base, _TINY), 1.0))
    whole = ((bits - ONE_AS_BITS - 1) >> MANTISSA_BITS) + 1
    rest = bits_as_float(bits - (whole << MANTISSA_BITS))  # From a half to 1.
    ratio = (rest - 1) / (rest + 1)
    logarithm = to_f32(whole) + ratio * (2.88539 + ratio * ratio * 1.03)

    product = vmax(logarithm * exponent, _LEAST_EXPONENT)
    fraction = product - floor(product)
    mantissa = 1 + fraction * (0.69583 + fraction * (0.22607 + fraction * 0.0781))
    return bits_as_float(float_bits(mantissa) + (to_i32(floor(product)) << MANTISSA_BITS))
