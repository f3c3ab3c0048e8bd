"""Eight numbers as one value, so that a kernel can work on eight vertices, faces or pixels at once.

A compiler vectorises only long, simple loops, and the pipeline has few of those. This adds a vector type to
numba, in portable LLVM. Python's operators work lane by lane, and a plain number beside lanes stands for
eight of itself. Two sets of lanes must be of one type: convert with `to_f32`, `to_f64`, `to_i32` or `to_i64`.
The functions here take plain numbers too, so a formula is written once for both.

A *mask* is a plain integer with one bit for each lane. Each `@intrinsic` returns a signature and a function
that builds its LLVM instructions.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from vrtools.render.jit.compile import inline

LANES = 8
ALL_LANES = (1 << LANES) - 1
Lanes = Any  # Eight numbers, or in a formula that serves both, perhaps one.
I32 = ir.IntType(32)
I64 = ir.IntType(64)


class LanesType(types.Type):
    """Lanes of booleans, or of 32- or 64-bit floats or integers. Integers are all signed."""

    def __init__(self, element: Any) -> None:
        if isinstance(element, types.Integer):
            element = types.Integer.from_bitwidth(element.bitwidth)
        self.element = element
        super().__init__(f"lanes({self.element})")


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.element).get_value_type(), LANES))


def shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    """Chosen elements of two LLVM vectors, which are numbered end to end."""
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(order))(order))


def convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """An LLVM value as another numba type. A number goes to every lane."""
    if not isinstance(wanted, LanesType):
        return context.cast(builder, value, given, wanted)
    vector = context.get_value_type(wanted)
    if not isinstance(given, LanesType):
        number = context.cast(builder, value, given, wanted.element)
        first = builder.insert_element(vector(ir.Undefined), number, I32(0))
        return shuffle(builder, first, first, [0] * LANES)
    if given == wanted:
        return value
    if _is_float(given) != _is_float(wanted):
        return builder.fptosi(value, vector) if _is_float(given) else builder.sitofp(value, vector)
    if wanted.element.bitwidth > given.element.bitwidth:
        return builder.fpext(value, vector) if _is_float(given) else builder.sext(value, vector)
    return builder.fptrunc(value, vector) if _is_float(given) else builder.trunc(value, vector)


def _element_type(value: Any) -> Any:
    return value.element if isinstance(value, LanesType) else types.unliteral(value)


def _is_float(value: Any) -> bool:
    return isinstance(_element_type(value), types.Float)


def _common_type(a: Any, b: Any) -> Any:
    """The type in which two operands meet, or None if they need an explicit conversion."""
    any_float = _is_float(a) or _is_float(b)
    lanes = [operand for operand in (a, b) if isinstance(operand, LanesType)]
    if lanes:
        return lanes[0] if lanes[0] == lanes[-1] and _is_float(lanes[0]) == any_float else None
    if _element_type(a) == _element_type(b):
        return _element_type(a)
    return types.float64 if any_float else types.int64


def _convert_each(context: Any, builder: Any, values: Any, given: Any, wanted: Any) -> list[Any]:
    return [convert(context, builder, value, each, wanted) for value, each in zip(values, given, strict=True)]


def _compare(builder: Any, symbol: str, operand_type: Any, a: Any, b: Any) -> Any:
    if not _is_float(operand_type):
        return builder.icmp_signed(symbol, a, b)
    if symbol == "!=":  # The one comparison that is true of NaN.
        return builder.fcmp_unordered(symbol, a, b)
    return builder.fcmp_ordered(symbol, a, b)


def _operand_type(a: Any, b: Any) -> Any:
    """The same as `_common_type`, but None for two plain numbers, whose operators are numba's own."""
    return _common_type(a, b) if isinstance(a, LanesType) or isinstance(b, LanesType) else None


def _overload(function: Any, result_type: Callable[[Any, Any], Any], build: Callable[..., Any]) -> None:
    type_callable(function)(lambda context: result_type)
    for operands in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
        lower_builtin(function, *operands)(build)


def _define_arithmetic(name: str, for_integers: str, for_floats: str = "") -> None:
    """Give lanes one of Python's operators and its in-place form, as these LLVM instructions."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = signature.return_type
        a, b = _convert_each(context, builder, values, signature.args, common)
        instruction = getattr(builder, for_floats if _is_float(common) else for_integers)
        return instruction(a, b)

    _overload(getattr(operator, f"__{name}__"), _operand_type, build)
    _overload(getattr(operator, f"__i{name}__"), _operand_type, build)


def _define_comparison(name: str, symbol: str) -> None:
    def result_type(a: Any, b: Any) -> Any:
        return LanesType(types.boolean) if _operand_type(a, b) else None

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = _common_type(*signature.args)
        a, b = _convert_each(context, builder, values, signature.args, common)
        return _compare(builder, symbol, common, a, b)

    _overload(getattr(operator, name), result_type, build)


_define_arithmetic("add", "add", "fadd")
_define_arithmetic("sub", "sub", "fsub")
_define_arithmetic("mul", "mul", "fmul")
_define_arithmetic("truediv", "sdiv", "fdiv")
_define_arithmetic("and", "and_")
_define_arithmetic("or", "or_")
_define_arithmetic("xor", "xor")
_define_arithmetic("lshift", "shl")
_define_arithmetic("rshift", "ashr")
_define_comparison("lt", "<")
_define_comparison("le", "<=")
_define_comparison("eq", "==")
_define_comparison("ne", "!=")
_define_comparison("ge", ">=")
_define_comparison("gt", ">")


def _conversion(for_lanes: Any, for_number: Any) -> Callable[[Lanes], Lanes]:
    def conversion(typing: Any, value: Any) -> Any:
        wanted = LanesType(for_lanes) if isinstance(value, LanesType) else for_number

        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return convert(context, builder, values[0], value, wanted)

        return wanted(value), build

    return intrinsic(conversion)


to_f32 = _conversion(types.float32, types.float32)
to_f64 = _conversion(types.float64, types.float64)
# These round toward zero, and a float that does not fit gives nonsense. A plain integer is always 64 bits.
to_i32 = _conversion(types.int32, types.int64)
to_i64 = _conversion(types.int64, types.int64)


def _float_function(name: str) -> Callable[[Lanes], Lanes]:
    def function(typing: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vector_prefix = f"v{LANES}" if isinstance(value, LanesType) else ""
            llvm_name = f"llvm.{name}.{vector_prefix}f{_element_type(value).bitwidth}"
            llvm_type = ir.FunctionType(values[0].type, [values[0].type])
            return builder.call(cgutils.get_or_insert_function(builder.module, llvm_type, llvm_name), values)

        return value(value), build

    return intrinsic(function)


ceil = _float_function("ceil")
floor = _float_function("floor")
sqrt = _float_function("sqrt")
vabs = _float_function("fabs")


def _extreme(symbol: str) -> Callable[[Lanes, Lanes], Lanes]:
    def extreme(typing: Any, first: Any, second: Any) -> Any:
        common = _common_type(first, second)

        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            a, b = _convert_each(context, builder, values, signature.args, common)
            return builder.select(_compare(builder, symbol, common, a, b), a, b)

        return common(first, second), build

    return intrinsic(extreme)


# Where either operand is NaN, these give the second.
vmin = _extreme("<")
vmax = _extreme(">")


def _on_halves(builder: Any, instruction: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """Apply an instruction to every 16 bits of two values."""
    bits = LANES * a.type.element.width if isinstance(a.type, ir.VectorType) else a.type.width
    halves = ir.VectorType(ir.IntType(16), bits // 16)
    return builder.bitcast(instruction(builder.bitcast(a, halves), builder.bitcast(b, halves)), a.type)


@intrinsic
def multiply_halves(typing: Any, first: Any, second: Any) -> Any:
    """The products of words' low 16 bits, and of their high 16 bits, each in its place."""
    common = _common_type(first, second)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = _convert_each(context, builder, values, signature.args, common)
        return _on_halves(builder, builder.mul, a, b)

    return common(first, second), build


@intrinsic
def shift_halves(typing: Any, words: Any, bits: Any) -> Any:
    """Each half of a word, shifted right by itself."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for_both = builder.mul(values[1], I64(0x0001000100010001))
        amount = convert(context, builder, for_both, types.int64, words)
        return _on_halves(builder, builder.lshr, values[0], amount)

    return words(words, types.int64), build


def _reduction(for_integers: str, for_floats: str) -> Callable[[Lanes], Any]:
    def reduction(typing: Any, lanes: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            name, kind = (for_floats, "f") if _is_float(lanes) else (for_integers, "i")
            llvm_name = f"llvm.vector.reduce.{name}.v{LANES}{kind}{lanes.element.bitwidth}"
            llvm_type = ir.FunctionType(values[0].type.element, [values[0].type])
            function = cgutils.get_or_insert_function(builder.module, llvm_type, llvm_name)
            return builder.call(function, values, fastmath=["nnan"] if _is_float(lanes) else [])

        return lanes.element(lanes), build

    return intrinsic(reduction)


# Of the eight lanes, none of which may be NaN.
least = _reduction("smin", "fmin")
greatest = _reduction("smax", "fmax")


@intrinsic
def where(typing: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen if condition else otherwise`, with no branch."""
    common = _common_type(chosen, otherwise)
    if isinstance(condition, LanesType) and not isinstance(common, LanesType):
        common = LanesType(common if _is_float(common) else types.int32)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = _convert_each(context, builder, values[1:], signature.args[1:], common)
        return builder.select(values[0], a, b)

    return common(condition, chosen, otherwise), build


@intrinsic
def splat(typing: Any, number: Any) -> Any:
    """A number in every lane."""
    wanted = LanesType(_element_type(number))

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return convert(context, builder, values[0], number, wanted)

    return wanted(number), build


@intrinsic
def lane_indices(typing: Any) -> Any:
    """0, 1, 2 and so on."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return ir.VectorType(I32, LANES)(list(range(LANES)))

    return LanesType(types.int32)(), build


@intrinsic
def lane(typing: Any, lanes: Any, index: Any) -> Any:
    """One lane's value."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return lanes.element(lanes, types.int64), build


@intrinsic
def float_bits(typing: Any, value: Any) -> Any:
    """The bits of a 32-bit float, as an integer."""
    wanted = LanesType(types.int32) if isinstance(value, LanesType) else types.int32

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(wanted))

    return wanted(value), build


@intrinsic
def bits_as_float(typing: Any, bits: Any) -> Any:
    """The reverse of `float_bits`, for lanes."""
    wanted = LanesType(types.float32)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(wanted))

    return wanted(bits), build


@intrinsic
def mask_of(typing: Any, condition: Any) -> Any:
    """The mask of the lanes where a condition holds."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(LANES)), I64)

    return types.int64(condition), build


@intrinsic
def lanes_in(typing: Any, mask: Any) -> Any:
    """The reverse of `mask_of`. Higher bits are ignored."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # A cast would do, but LLVM would then narrow and widen every condition that it meets.
        words = convert(context, builder, values[0], types.int64, LanesType(types.int32))
        own_bits = builder.and_(words, words.type([1 << index for index in range(LANES)]))
        return builder.icmp_signed("!=", own_bits, words.type(None))

    return LanesType(types.boolean)(types.int64), build


@intrinsic
def popcount(typing: Any, mask: Any) -> Any:
    """How many bits are set."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.int64), build


@intrinsic
def trailing_zeros(typing: Any, mask: Any) -> Any:
    """The number of the lowest bit that is set, or 64 if none is."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), build


@inline
def first_lanes(count: int) -> int:
    """The mask for that many lanes, or for them all."""
    return (1 << vmin(count, LANES)) - 1
