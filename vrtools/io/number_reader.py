"""Bulk numbers in text files, read by numpy with no Python object per line or field."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrtools.io import decimals, limits
from vrtools.io.errors import quote
from vrtools.io.files import Source

Positions = NDArray[np.integer]

WIDEST = 64  # No number needs more characters; words are compared on this many.
_BATCH = 1 << 16  # Fields converted at a time, which bounds the scratch memory.
_PIECE = 1 << 18  # Bytes searched at a time, for the same reason.
_FEW = 256  # So few fields are sooner converted one by one.
_DECIMAL_COMMA = re.compile(rb"(?<![^\s])[-+]?\d+,\d+(?:[eE][-+]?\d+)?(?![^\s])")


class Spans(NamedTuple):
    """Where some fields are in their text."""

    starts: NDArray[np.intp]
    lengths: Positions

    def take(self, chosen: Positions) -> "Spans":
        """Those with these numbers."""
        return Spans(self.starts[chosen], self.lengths[chosen])


class Fields(ABC):
    """Stretches of a text, which are converted in bulk and named by their numbers."""

    def __init__(self, data: bytes) -> None:
        self._bytes = data

    @abstractmethod
    def spans(self, fields: Positions) -> Spans:
        """Where these fields are."""

    def each(self, fields: Positions) -> list[bytes]:
        """The fields, whole, as an object each."""
        starts, lengths = self.spans(fields)
        ends = starts + lengths
        return [self._bytes[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def floats(self, fields: Positions) -> NDArray[np.float64]:
        """The fields' values, in the shape of `fields`; NaN for any that is not a finite number."""
        values = np.empty(fields.size)
        for batch, spans in self._batches(fields):
            if len(spans.starts) <= _FEW:
                values[batch] = self._any_floats(spans)
                continue
            found = decimals.decimals(self._columns(spans))
            others = np.flatnonzero(np.isnan(found) | (spans.lengths > WIDEST))
            if len(others):
                found[others] = self._any_floats(spans.take(others))
            values[batch] = found
        return values.reshape(fields.shape)

    def _any_floats(self, spans: Spans) -> NDArray[np.float64]:
        """The slower way, which also reads exponents and many digits."""
        words = _as_words(self._rows(spans))
        try:
            values = words.astype(np.float64)
        except ValueError:
            values = np.array([_float_or_nan(word) for word in words.tolist()])
        values[np.isinf(values) | (spans.lengths > WIDEST)] = np.nan
        return values

    def naturals(self, fields: Positions) -> NDArray[np.int64]:
        """The fields' values, in the shape of `fields`; -1 for any that is not plain digits."""
        values = np.empty(fields.size, np.int64)
        for batch, spans in self._batches(fields):
            values[batch] = decimals.naturals(self._columns(spans))
        return values.reshape(fields.shape)

    def words(self, fields: Positions) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct texts among the fields, and for each field the number of its text."""
        known: dict[bytes, int] = {}
        numbers = np.empty(fields.size, np.int32)
        for batch, characters in self.characters(fields):
            words = _as_words(characters)
            run_starts = np.flatnonzero(np.append(True, words[1:] != words[:-1]))  # Only these need sorting.
            distinct, which = np.unique(words[run_starts], return_inverse=True)
            found = np.array([known.setdefault(word, len(known)) for word in distinct.tolist()])
            numbers[batch] = np.repeat(found[which], np.diff(run_starts, append=len(words)))
        return [word.decode("utf-8", "surrogateescape") for word in known], numbers

    def characters(self, fields: Positions) -> Iterator[tuple[slice, NDArray[np.uint8]]]:
        """Batches of the fields' bytes, one field a row, padded with zeros."""
        return ((batch, self._rows(spans)) for batch, spans in self._batches(fields))

    def _batches(self, fields: Positions) -> Iterator[tuple[slice, Spans]]:
        fields = fields.ravel()
        for at in range(0, len(fields), _BATCH):
            batch = slice(at, at + _BATCH)
            yield batch, self.spans(fields[batch].astype(np.intp, copy=False))

    def _rows(self, spans: Spans) -> NDArray[np.uint8]:
        """One field a row. Each is fetched in one piece, with what follows it, which is then blanked."""
        width = min(int(spans.lengths.max(initial=1)), WIDEST)
        last_start = len(self._bytes) - width
        if spans.starts.max() > last_start:  # Too little follows it.
            return np.ascontiguousarray(self._columns(spans).T)
        windows = np.ndarray(last_start + 1, f"V{width}", self._bytes, strides=1)
        rows = windows[spans.starts].view(np.uint8).reshape(-1, width)
        rows *= _ones_by_length(width).take(spans.lengths, axis=0, mode="clip")
        return rows

    def _columns(self, spans: Spans) -> NDArray[np.uint8]:
        """One field a column, which suits arithmetic."""
        lengths = np.minimum(spans.lengths, WIDEST).astype(np.uint8)
        characters = np.frombuffer(self._bytes, np.uint8)
        columns = np.empty((lengths.max(initial=1), len(lengths)), np.uint8)
        for place, row in enumerate(columns):
            characters[place:].take(spans.starts, out=row, mode="wrap")  # The default mode copies twice.
        columns *= (np.arange(len(columns), dtype=np.uint8)[:, None] < lengths).view(np.uint8)
        return columns


class Lines(Fields):
    """A stretch of a text, in which each line is one field."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        super().__init__(data)
        self.field_count = 1 + sum(map(np.count_nonzero, _matches(b"\n", data, start, end)))
        # Each line lies between two of these.
        self._bounds = np.empty(self.field_count + 1, np.int32)
        self._bounds[0] = start - 1
        self._bounds[-1] = end
        filled = 1
        for line_feeds in _marked(_matches(b"\n", data, start, end), first=start):
            self._bounds[filled : filled + len(line_feeds)] = line_feeds
            filled += len(line_feeds)

    def spans(self, fields: Positions) -> Spans:
        starts = self._bounds.take(fields) + 1
        return Spans(starts.astype(np.intp), self._bounds[1:].take(fields) - starts)

    def sliced_naturals(self, lines: slice) -> NDArray[np.integer]:
        """As `naturals`, and sooner, for one batch of lines that are evenly spaced."""
        starts = self._bounds[:-1][lines] + 1
        spans = Spans(starts.astype(np.intp), self._bounds[1:][lines] - starts)
        return decimals.naturals(self._columns(spans))


class Table(Fields):
    """A text cut into rows (its lines that are not blank) and fields (parted by spaces or commas).

    Fields are numbered through the whole text: row `r` holds the `widths[r]` fields from `first[r]` on.
    """

    def __init__(
        self, source: Source, comments: str = "#", text: str | None = None, first_line: int = 1
    ) -> None:
        """`comments` lists what may start one, parted by spaces. `text` may be a part of the file."""
        self.source = source
        if text is None:
            text = source.text
        if marks := [re.escape(mark) for mark in comments.split() if mark in text]:
            text = re.sub(rf"(?:{'|'.join(marks)}).*", "", text)
        data = b"".join([b"\n", text.encode("utf-8", "surrogateescape"), b"\n"])
        edges = _field_edges(data)
        super().__init__(data)
        self._starts = edges[::2].copy()
        self._lengths = edges[1::2] - self._starts
        self.field_count = len(self._starts)
        del edges

        line_firsts = np.searchsorted(self._starts, positions_of(b"\n", data))
        widths = np.diff(line_firsts)
        filled = np.flatnonzero(widths)
        self.first: Positions = line_firsts[filled]
        self.widths: Positions = widths[filled]
        self.lines: Positions = filled + first_line

    def __len__(self) -> int:
        return len(self.first)

    def spans(self, fields: Positions) -> Spans:
        return Spans(self._starts.take(fields).astype(np.intp), self._lengths.take(fields))

    def line(self, row: int) -> int:
        """The line number of a row, or of the last row if the table has ended."""
        return int(self.lines[min(row, len(self) - 1)]) if len(self) else 1

    def row_of(self, field: int) -> int:
        """The row that holds a field."""
        return int(np.searchsorted(self.first, field, "right")) - 1

    def word(self, field: int) -> str:
        """One field as text."""
        return self._text(field, field)

    def row(self, row: int, skip: int = 0) -> str:
        """One row as text, without its comment or its first `skip` fields."""
        if skip >= self.widths[row]:
            return ""
        return self._text(self.first[row] + skip, self.first[row] + self.widths[row] - 1)

    def _text(self, first: int, last: int) -> str:
        """From the start of one field to the end of another."""
        stretch = self._bytes[self._starts[first] : self._starts[last] + self._lengths[last]]
        return stretch.decode("utf-8", "surrogateescape")

    def refuse_decimal_commas(self, rows: Positions | None = None) -> None:
        """Stop at a number such as `1,5`, which would otherwise pass for two; anywhere, or in these rows."""
        if b"," not in self._bytes:
            return
        for found in _DECIMAL_COMMA.finditer(self._bytes):
            row = self.row_of(int(np.searchsorted(self._starts, np.int32(found.start()))))
            if rows is None or _in_sorted(row, rows):
                message = f"{quote(found[0].decode())} may be one number or two; write decimals with a point"
                raise self.source.error(message, self.line(row))

    def numbers(self, fields: Positions, what: str = "a number") -> NDArray[np.float64]:
        """The fields' values, stopping at any that is not a finite number."""
        values = self.floats(fields)
        self.refuse(np.isnan(values), fields, what)
        if values.size:
            worst = abs(values).argmax()
            line = self.line(self.row_of(int(fields.flat[worst])))
            limits.COORDINATE.check(abs(values.flat[worst]), self.source.where(line))
        return values

    def refuse(self, bad: NDArray[np.bool_], fields: Positions, what: str) -> None:
        """Stop at the first of the fields that is marked as bad."""
        if bad.any():
            field = int(fields.flat[bad.argmax()])
            message = f"expected {what}, found {quote(self.word(field))}"
            raise self.source.error(message, self.line(self.row_of(field)))

    def columns(self, rows: Positions, start: int, count: int, what: str) -> NDArray[np.float64]:
        """`count` numbers from each of these rows, from its field `start` on."""
        short = self.widths[rows] < start + count
        if short.any():
            row = rows[short.argmax()]
            raise self.source.error(f"expected {what}, found {quote(self.row(row))}", self.line(row))
        return self.numbers(self.first[rows, None] + np.arange(start, start + count), what)


def positions_of(character: bytes, data: bytes) -> Positions:
    """Each place where one character occurs in a text, which is not empty."""
    return np.concatenate(list(_marked(_matches(character, data, 0, len(data)), first=0)))


def _matches(character: bytes, data: bytes, start: int, end: int) -> Iterator[NDArray[np.bool_]]:
    """Piece by piece, which characters of a stretch are this one."""
    characters = np.frombuffer(data, np.uint8)[:end]
    return (characters[at : at + _PIECE] == ord(character) for at in range(start, end, _PIECE))


def _field_edges(data: bytes) -> Positions:
    """Where fields start and end, by turns. The text must do neither with one."""
    characters = np.frombuffer(data, np.uint8)
    pieces = (_parts_fields(characters[at : at + _PIECE + 1]) for at in range(0, len(data), _PIECE))
    changes = (piece[1:] != piece[:-1] for piece in pieces)
    return np.concatenate(list(_marked(changes, first=1)))


def _parts_fields(characters: NDArray[np.uint8]) -> NDArray[np.bool_]:
    tab_to_form_feed = (characters >= ord("\t")) & (characters <= ord("\f"))
    parts: NDArray[np.bool_] = tab_to_form_feed | (characters == ord(" ")) | (characters == ord(","))
    return parts


def _marked(pieces: Iterator[NDArray[np.bool_]], first: int) -> Iterator[Positions]:
    """For each piece, the places that are marked, counting on from `first` through them all."""
    for piece in pieces:
        yield np.flatnonzero(piece).astype(np.int32) + first
        first += len(piece)


@cache
def _ones_by_length(width: int) -> NDArray[np.uint8]:
    """Row `n` has so many ones, and then zeros."""
    return np.tri(width + 1, width, -1, np.uint8)


def _as_words(rows: NDArray[np.uint8]) -> NDArray[np.bytes_]:
    return rows.view(f"S{rows.shape[1]}").ravel()


def _in_sorted(value: int, values: Positions) -> bool:
    at = np.searchsorted(values, value)
    return bool(at < len(values) and values[at] == value)


def _float_or_nan(word: bytes) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan
