"""The few operations that numba cannot express, written as portable LLVM instructions.

Most spans are shorter than the loops that a compiler vectorises, so pixels are filled eight at a time under
a mask of eight bits. Each step reads and rewrites all eight, so rows need LANES spare pixels at the end.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 8
STAMP_ROWS = 4
_INT = ir.IntType(32)
_INTS, _FLOATS = ir.VectorType(_INT, LANES), ir.VectorType(ir.FloatType(), LANES)
_RAMP = types.UniTuple(types.float32, 2)  # A value at the first pixel, and the step to the next.


@intrinsic
def take(typing: Any, counter: Any) -> Any:
    """Add one to `counter[0]` and return what it was; no two threads get the same number."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cell = context.make_array(counter)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", cell, ir.IntType(64)(1), "monotonic")

    return types.int64(counter), build


def _spread(builder: Any, value: Any, count: int = LANES) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(ir.Undefined), value, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, count)([0] * count))


def _spread_each(builder: Any, values: Any, count: int = LANES) -> list[Any]:
    return [_spread(builder, builder.extract_value(values, i), count) for i in range(values.type.count)]


def _lanes_at(context: Any, builder: Any, array_type: Any, array: Any, at: Any, vector: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _chosen(builder: Any, bits: Any) -> Any:
    own_bits = builder.and_(_spread(builder, bits), _INTS([1 << lane for lane in range(LANES)]))
    return builder.icmp_unsigned("!=", own_bits, _INTS([0] * LANES))


def _store_where(builder: Any, mask: Any, values: Any, place: Any) -> None:
    builder.store(builder.select(mask, values, builder.load(place, align=4)), place, align=4)


@intrinsic
def paint(typing: Any, pixels: Any, at: Any, mask: Any, colour: Any) -> Any:
    """Of the LANES pixels from `pixels[at]` on, set those whose bit is in `mask`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, at, mask, colour = arguments
        place = _lanes_at(context, builder, pixels, array, at, _INTS)
        _store_where(builder, _chosen(builder, mask), _spread(builder, colour), place)

    return types.none(pixels, types.int64, types.int32, types.uint32), build


@intrinsic
def paint_nearer(
    typing: Any, pixels: Any, at: Any, mask: Any, colour: Any, depths: Any, depth_at: Any, w: Any, mark: Any
) -> Any:
    """The same, only where the ramp `w` is at least what `depths` holds; there, `mark` replaces that."""

    def along(builder: Any, ramp: Any) -> Any:
        start, step = _spread_each(builder, ramp)
        return builder.fadd(start, builder.fmul(step, _FLOATS([float(lane) for lane in range(LANES)])))

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pixel_array, at, bits, colour, depth_array, depth_at, w, mark = arguments
        place = _lanes_at(context, builder, pixels, pixel_array, at, _INTS)
        depth_place = _lanes_at(context, builder, depths, depth_array, depth_at, _FLOATS)
        nearer = builder.fcmp_ordered(">=", along(builder, w), builder.load(depth_place, align=4))
        mask = builder.and_(nearer, _chosen(builder, bits))
        _store_where(builder, mask, along(builder, mark), depth_place)
        _store_where(builder, mask, _spread(builder, colour), place)

    return types.none(
        pixels, types.int64, types.int32, types.uint32, depths, types.int64, _RAMP, _RAMP
    ), build


@intrinsic
def above(typing: Any, plane: Any, level: Any) -> Any:
    """One bit for each pixel of STAMP_ROWS rows of LANES: whether `a x + b y + c` is above `level` there."""
    count = LANES * STAMP_ROWS
    floats = ir.VectorType(ir.FloatType(), count)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b, c = _spread_each(builder, arguments[0], count)
        x, y = (
            floats([float(i % LANES) for i in range(count)]),
            floats([float(i // LANES) for i in range(count)]),
        )
        for factor, place in ((a, x), (b, y)):
            c = builder.fadd(builder.fmul(factor, place, flags=["contract"]), c, flags=["contract"])
        return builder.bitcast(builder.fcmp_ordered(">", c, _spread(builder, arguments[1], count)), _INT)

    return types.uint32(types.UniTuple(types.float32, 3), types.float32), build
