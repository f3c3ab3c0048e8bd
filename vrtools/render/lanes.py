"""The few operations that numba cannot express, written as portable LLVM instructions.

Most spans are shorter than the loops that a compiler vectorises, so spans are filled eight pixels at a
time under a mask. Each step reads and rewrites all eight, so rows need LANES spare pixels at the end.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 8
_INTS = ir.VectorType(ir.IntType(32), LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


@intrinsic
def take(typing: Any, counter: Any) -> Any:
    """Add one to `counter[0]` and return what it was; no two threads get the same number."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cell = context.make_array(counter)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", cell, ir.IntType(64)(1), "monotonic")

    return types.int64(counter), build


def _spread(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTS([0] * LANES))


def _lanes_at(context: Any, builder: Any, array_type: Any, array: Any, at: Any, vector: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _first(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", _INTS(list(range(LANES))), _spread(builder, count, _INTS))


def _store_where(builder: Any, mask: Any, values: Any, place: Any) -> None:
    builder.store(builder.select(mask, values, builder.load(place, align=4)), place, align=4)


@intrinsic
def paint(typing: Any, pixels: Any, at: Any, count: Any, colour: Any) -> Any:
    """Set the first `count`, and at most LANES, of the pixels from `pixels[at]` on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, at, count, colour = arguments
        place = _lanes_at(context, builder, pixels, array, at, _INTS)
        _store_where(builder, _first(builder, count), _spread(builder, colour, _INTS), place)

    return types.none(pixels, types.int64, types.int32, types.uint32), build


@intrinsic
def paint_nearer(
    typing: Any, pixels: Any, at: Any, count: Any, colour: Any, depths: Any, depth_at: Any, w: Any, mark: Any
) -> Any:
    """The same, only where `w` is at least what `depths` holds; there, `mark` replaces that.

    `w` and `mark` are each a value at the first pixel and a step from one pixel to the next.
    """

    def ramp(builder: Any, pair: Any) -> Any:
        start, step = (_spread(builder, builder.extract_value(pair, i), _FLOATS) for i in (0, 1))
        return builder.fadd(start, builder.fmul(step, _FLOATS([float(lane) for lane in range(LANES)])))

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pixel_array, at, count, colour, depth_array, depth_at, w, mark = arguments
        place = _lanes_at(context, builder, pixels, pixel_array, at, _INTS)
        depth_place = _lanes_at(context, builder, depths, depth_array, depth_at, _FLOATS)
        nearer = builder.fcmp_ordered(">=", ramp(builder, w), builder.load(depth_place, align=4))
        mask = builder.and_(nearer, _first(builder, count))
        _store_where(builder, mask, ramp(builder, mark), depth_place)
        _store_where(builder, mask, _spread(builder, colour, _INTS), place)

    pair = types.UniTuple(types.float32, 2)
    return types.none(pixels, types.int64, types.int32, types.uint32, depths, types.int64, pair, pair), build
