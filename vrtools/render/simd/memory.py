"""Moving lanes to and from contiguous arrays. Nothing here checks a bound.

A *row* is a record of four 32-bit fields. Eight rows are read with eight loads and a transposition, which
avoids the gather instructions that many processors lack or run slowly.
"""

from collections import namedtuple
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from vrtools.render.simd.vector import I32, I64, LANES, LanesType, convert, shuffle

Rows = Any  # Eight rows as a named tuple: under each field's name, that field's lanes.

_ROW_WORDS = 4
_ROW_BYTES = 16
_ROW = ir.VectorType(I32, _ROW_WORDS)


def _data(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A pointer to the first element of the array that is an intrinsic's first argument."""
    if isinstance(signature.args[0], types.CPointer):
        return values[0]
    return context.make_array(signature.args[0])(context, builder, values[0]).data


def _pointer(builder: Any, data: Any, index: Any, pointee: Any) -> Any:
    return builder.bitcast(builder.gep(data, [index]), pointee.as_pointer())


def _lane_pointers(context: Any, builder: Any, signature: Any, values: Any, pointee: Any) -> list[Any]:
    """For arguments (array, at): the element that each lane names, or those from a plain index on."""
    _, at = values
    if isinstance(signature.args[1], LanesType):
        indices = [builder.zext(builder.extract_element(at, I32(i)), I64) for i in range(LANES)]
    else:
        indices = [builder.add(at, I64(i)) for i in range(LANES)]
    data = _data(context, builder, signature, values)
    return [_pointer(builder, data, index, pointee) for index in indices]


def _index_type(at: Any) -> Any:
    return at if isinstance(at, LanesType) else types.int64


@cache
def _rows_type(record: Any) -> Any:
    """The numba type of `Rows` for one type of record."""
    names = [name for name, _ in record.members]
    lanes = [LanesType(field_type) for _, field_type in record.members]
    return types.BaseTuple.from_types(lanes, namedtuple("Rows", names))


def _make_rows(context: Any, builder: Any, rows_type: Any, words: list[Any]) -> Any:
    """`Rows`, from a vector of 32-bit words for each field."""
    fields = [
        builder.bitcast(vector, context.get_value_type(field_type))
        for vector, field_type in zip(words, rows_type, strict=True)
    ]
    return context.make_tuple(builder, rows_type, fields)


def _load_each(builder: Any, pointers: list[Any], align: int | None = None) -> Any:
    numbers = [builder.load(pointer, align=align) for pointer in pointers]
    vector = ir.VectorType(numbers[0].type, LANES)(ir.Undefined)
    for i, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, I32(i))
    return vector


def _transpose(builder: Any, vectors: list[Any]) -> list[Any]:
    """Transpose four vectors, as two 4 by 4 matrices side by side."""
    a, b, c, d = vectors
    interleave_words = [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]
    interleave_pairs = [0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]
    pairs = [(shuffle(builder, a, b, order), shuffle(builder, c, d, order)) for order in interleave_words]
    return [shuffle(builder, *pair, order) for pair in pairs for order in interleave_pairs]


def _load_rows(builder: Any, pointers: list[Any]) -> list[Any]:
    """A vector for each of the four words of eight rows."""
    found = [builder.load(pointer, align=4) for pointer in pointers]
    halves = zip(found[:_ROW_WORDS], found[_ROW_WORDS:], strict=True)
    return _transpose(builder, [shuffle(builder, low, high, list(range(LANES))) for low, high in halves])


def _split_into_words(builder: Any, vector: Any, lanes_type: LanesType) -> list[Any]:
    """Lanes as vectors of 32-bit words: one, or for 64-bit lanes the low halves and then the high."""
    width = lanes_type.element.bitwidth // 32
    words = builder.bitcast(vector, ir.VectorType(I32, width * LANES))
    return [shuffle(builder, words, words, list(range(i, width * LANES, width))) for i in range(width)]


def _row_of_lane(builder: Any, transposed: list[Any], lane: int) -> Any:
    half, position = divmod(lane, _ROW_WORDS)
    vector = transposed[position]
    return shuffle(builder, vector, vector, [half * _ROW_WORDS + word for word in range(_ROW_WORDS)])


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """Eight numbers: from `array[at]` on, or if `at` is lanes, the one that each names."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        if isinstance(at, LanesType):
            return _load_each(builder, _lane_pointers(context, builder, signature, values, vector.element))
        data = _data(context, builder, signature, values)
        return builder.load(_pointer(builder, data, values[1], vector), align=1)

    return LanesType(array.dtype)(array, _index_type(at)), build


@intrinsic
def store(typing: Any, array: Any, at: Any, lanes: Any) -> Any:
    """Write eight numbers from `array[at]` on. None stands for no array."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if array == types.none:
            return
        _, index, given = values
        vector = convert(context, builder, given, lanes, LanesType(array.dtype))
        data = _data(context, builder, signature, values)
        builder.store(vector, _pointer(builder, data, index, vector.type), align=1)

    return types.none(array, types.int64, lanes), build


class _VolatileLoad(ir.LoadInstr):
    """Keeps LLVM from making a masked store of a load, a choice and a store. That is slow on AMD's cores."""

    def descr(self, text: list[str]) -> None:
        (pointer,) = self.operands
        text.append(f"load volatile {self.type}, {pointer.type} {pointer.get_reference()}, align 1\n")


@intrinsic
def store_where(typing: Any, array: Any, at: Any, chosen: Any, lanes: Any) -> Any:
    """`store` for the chosen lanes only. The others are read and written back."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if array == types.none:
            return
        _, index, condition, given = values
        vector = convert(context, builder, given, lanes, LanesType(array.dtype))
        pointer = _pointer(builder, _data(context, builder, signature, values), index, vector.type)
        old = _VolatileLoad(builder.block, pointer)
        builder._insert(old)
        builder.store(builder.select(condition, vector, old), pointer, align=1)

    return types.none(array, types.int64, chosen, lanes), build


@intrinsic
def tail(typing: Any, array: Any, start: Any) -> Any:
    """`array[start:]`, without the tests for a start that is negative or past the end."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole, first = values
        rest = context.make_array(array)(context, builder, whole)
        rest.data = builder.gep(rest.data, [first])
        rest.nitems = builder.sub(rest.nitems, first)
        rest.shape = cgutils.pack_array(builder, [rest.nitems])
        return rest._getvalue()

    return array(array, types.int64), build


@intrinsic
def gather_rows(typing: Any, rows: Any, at: Any) -> Any:
    """Eight rows, chosen as in `load`, as `Rows`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = _lane_pointers(context, builder, signature, values, _ROW)
        return _make_rows(context, builder, signature.return_type, _load_rows(builder, pointers))

    return _rows_type(rows.dtype)(rows, _index_type(at)), build


@intrinsic
def gather_fours(typing: Any, array: Any, at: Any) -> Any:
    """For each lane, the four 32-bit numbers from `array[at]` on: all the first, all the second and so on."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = _lane_pointers(context, builder, signature, values, _ROW)
        return _make_rows(context, builder, signature.return_type, _load_rows(builder, pointers))

    return types.UniTuple(LanesType(array.dtype), _ROW_WORDS)(array, at), build


@intrinsic
def gather_pairs(typing: Any, array: Any, at: Any) -> Any:
    """The same for two numbers, which one 64-bit load fetches."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = _lane_pointers(context, builder, signature, values, ir.DoubleType())
        # In this order, no word has to cross between the halves of a vector.
        pairs = _load_each(builder, [pointers[lane] for lane in (0, 1, 4, 5, 2, 3, 6, 7)], align=4)
        words = builder.bitcast(pairs, ir.VectorType(I32, 2 * LANES))
        firsts = [0, 2, 8, 10, 4, 6, 12, 14]
        halves = [shuffle(builder, words, words, [first + step for first in firsts]) for step in (0, 1)]
        return _make_rows(context, builder, signature.return_type, halves)

    return types.UniTuple(LanesType(array.dtype), 2)(array, at), build


@intrinsic
def words_at(typing: Any, address: Any) -> Any:
    """The 32-bit words at an address, to use here as an array. Python must keep their owner alive."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], I32.as_pointer())

    return types.CPointer(types.int32)(types.int64), build


@intrinsic
def gather_fields(typing: Any, rows: Any, at: Any) -> Any:
    """`gather_rows`, a number at a time. That is faster for a single field, or for fields used as indices."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = _lane_pointers(context, builder, signature, values, I32)
        words = [
            _load_each(builder, [builder.gep(pointer, [I32(field)]) for pointer in pointers])
            for field in range(len(signature.return_type))
        ]
        return _make_rows(context, builder, signature.return_type, words)

    return _rows_type(rows.dtype)(rows, _index_type(at)), build


@intrinsic
def compress_store(typing: Any, records: Any, at: Any, mask: Any, fields: Any) -> Any:
    """Write one record for each lane in `mask`, end to end from `records[at]` on. The next is spoilt.

    `fields` is a tuple of lanes that fills a record, whose size must be a whole number of rows.
    """
    assert sum(field.element.bitwidth for field in fields) == 8 * records.dtype.size

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _, first, chosen, given = values
        words = []
        for vector, lanes_type in zip(cgutils.unpack_tuple(builder, given), fields, strict=True):
            words += _split_into_words(builder, vector, lanes_type)
        rows = [_transpose(builder, words[i : i + _ROW_WORDS]) for i in range(0, len(words), _ROW_WORDS)]
        data = _data(context, builder, signature, values)
        for lane in range(LANES):  # A lane that is not wanted is overwritten by the next.
            earlier = builder.ctpop(builder.and_(chosen, I64((1 << lane) - 1)))
            record = _pointer(builder, data, builder.add(first, earlier), _ROW)
            for number, row in enumerate(rows):
                builder.store(_row_of_lane(builder, row, lane), builder.gep(record, [I32(number)]), align=4)

    return types.none(records, types.int64, types.int64, fields), build


@intrinsic
def prefetch(typing: Any, array: Any, at: Any) -> Any:
    """Start to bring `array[at]` into the cache. It need not exist."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = _pointer(builder, _data(context, builder, signature, values), values[1], ir.IntType(8))
        llvm_type = ir.FunctionType(ir.VoidType(), [start.type, I32, I32, I32])
        function = cgutils.get_or_insert_function(builder.module, llvm_type, "llvm.prefetch.p0")
        size = array.dtype.size
        straddles_lines = size > _ROW_BYTES
        for offset in (0, size - 1) if straddles_lines else (0,):
            pointer = builder.gep(start, [I64(offset)])
            builder.call(function, [pointer, I32(0), I32(3), I32(1)])  # To read, for every level, as data.

    return types.none(array, types.int64), build


@intrinsic
def atomic_next(typing: Any, counter: Any) -> Any:
    """Add one to `counter[0]` and return what it was; no two threads get the same number."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.atomic_rmw("add", _data(context, builder, signature, values), I64(1), "monotonic")

    return types.int64(counter), build
