"""A file's tags as arrays. A tag is a group code and a value; only the values asked for are converted."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from vrtools.geometry.arrays import BATCH, Floats, Ints
from vrtools.io import dxf
from vrtools.io.files import Source
from vrtools.io.number_reader import WIDEST, Lines, positions_of


class Code:
    """Group codes. As an enum, they would slow each comparison."""

    KIND = 0
    TEXT = 1
    NAME = 2
    HANDLE = 5
    LAYER = 8
    VARIABLE = 9
    POINT = 10  # The x of a record's first point. Its y and z are 10 and 20 higher.
    INVISIBLE = 60
    COLOUR = 62
    PAPER = 67
    FLAGS = 70
    INDICES = 71, 72, 73, 74  # Of a polyface's face.
    EMBEDDED_OBJECT = 101
    APPLICATION_DATA = 102
    OWNER = 330
    TRUE_COLOUR = 420
    TRANSPARENCY = 440
    COMMENT = 999
    XDATA_NAME = 1001
    XDATA_INTEGER = 1071


class Labels(NamedTuple):
    """Some values, as the distinct ones and each one's number among them."""

    distinct: list[Any]
    numbers: Ints


class Tags(Protocol):
    """The tags of a text or binary file, which are named by their numbers."""

    codes: Ints

    def values(self, tags: Ints) -> list[Any]:
        """As the file has them. In a text file, all are text."""

    def floats(self, tags: Ints) -> Floats:
        """Raises `ValueError` for one that is not a number."""

    def labels(self, tags: Ints) -> Labels:
        """For values that are often repeated."""


def read_tags(source: Source) -> Tags:
    """A damaged file raises almost any kind of exception."""
    return _BinaryTags(source) if dxf.is_binary(source.data) else _TextTags(source)


class _BinaryTags:
    def __init__(self, source: Source) -> None:
        tags = list(dxf.binary_tags(source))
        self.codes: Ints = np.array([tag.code for tag in tags])
        self._values: NDArray[Any] = np.fromiter((tag.value for tag in tags), object, len(tags))

    def values(self, tags: Ints) -> list[Any]:
        return list(self._values[tags])

    def floats(self, tags: Ints) -> Floats:
        return self._values[tags].astype(np.float64)

    def labels(self, tags: Ints) -> Labels:
        return _labelled(self._values[tags])


class _TextTags:
    """The lines are a code and a value by turns."""

    def __init__(self, source: Source) -> None:
        self._encoding = dxf.encoding_of(source)
        data = _with_line_feeds(source.data)
        self._lines = Lines(data, dxf.first_code_at(data), data.rindex(b"EOF") + 3)
        if self._lines.field_count % 2:
            raise ValueError("a code has no value")
        self.codes = _codes(self._lines)

    def values(self, tags: Ints) -> list[Any]:
        return self._decoded(b"\n".join(self._lines.each(_value_lines(tags)))) if len(tags) else []

    def floats(self, tags: Ints) -> Floats:
        values = self._lines.floats(_value_lines(tags))
        unusual = np.flatnonzero(np.isnan(values))
        values[unusual] = [float(text) for text in self.values(tags[unusual])]
        return values

    def labels(self, tags: Ints) -> Labels:
        words, word_numbers = self._lines.words(_value_lines(tags))
        texts = [word.encode("utf-8", "surrogateescape") for word in words]
        if not 0 < max(map(len, texts), default=0) < WIDEST:  # One may have been cut short.
            return _labelled(self.values(tags))
        distinct, numbers = _labelled(self._decoded(b"\n".join(texts)))
        return Labels(distinct, numbers.take(word_numbers))

    def _decoded(self, lines: bytes) -> list[str]:
        return [line.rstrip() for line in lines.decode(self._encoding, "surrogateescape").split("\n")]


def _with_line_feeds(data: bytes) -> bytes:
    """A line feed ends each line. Any return that is left before it is only padding."""
    if b"\r" not in data:
        return data
    after_returns = np.frombuffer(data, np.uint8).take(positions_of(b"\r", data) + 1, mode="clip")
    if (after_returns == ord("\n")).all():
        return data
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _value_lines(tags: Ints) -> Ints:
    return 2 * tags + 1


def _codes(lines: Lines) -> Ints:
    codes = np.empty(lines.field_count // 2, np.int16)
    for at in range(0, len(codes), BATCH):
        found = lines.sliced_naturals(slice(2 * at, 2 * (at + BATCH), 2))
        if found.min() < 0:
            unusual = np.flatnonzero(found < 0)
            found = found.astype(np.int64)
            found[unusual] = [int(line) for line in lines.each(2 * (at + unusual))]
        if max(found.max(), -found.min()) > np.iinfo(codes.dtype).max:
            raise ValueError("a code is too large")
        codes[at : at + BATCH] = found
    return codes


def _labelled(values: Iterable[Any]) -> Labels:
    known: dict[Any, int] = {}
    numbers = np.array([known.setdefault(value, len(known)) for value in values], np.int32)
    return Labels(list(known), numbers)
