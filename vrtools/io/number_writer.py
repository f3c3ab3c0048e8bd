"""Bulk numbers as text. The formats are Python's, with `%d` and `%.Ng` alone, and they end their own lines.

Python's `%` needs an object for every number. So orjson prints the whole array, which is several times as
fast, and the commas between its numbers give way to the format's own text.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from vrtools.io.output import encode

_BATCH = 1 << 14  # Numbers.
_FEW = 512  # So few numbers are sooner printed by Python.
_SPELT_OTHERWISE = re.compile(r"e[-+]|nan|inf")  # By Python than by orjson.
_FIELD = re.compile(rb"%(?:%|d|\.(\d+)g)")
_DOUBLE_DIGITS = 15
_PASTE = 0  # A byte that marks where text is to be pasted in.
_DROP = 1  # One that marks a character to be left out.
_TENS = np.array([float(10**power) for power in range(23)])  # All that a double holds exactly.
_EXACT_PLACES = 12  # A single-precision number times ten to this power still fits in a double.

# The doubles of one binade, which share a power of two, have one of two powers of ten. For each binade, these
# are the lower power, and the value from which it is the higher.
_MANTISSA_BITS = 52
_LEAST_EXPONENTS = np.floor(np.arange(-1023, 1024) * np.log10(2)).astype(np.int64)
_NEXT_TENS = 10.0 ** (_LEAST_EXPONENTS + 1)


class _Template(NamedTuple):
    """A row's format, taken apart."""

    head: bytes  # The text before the first number.
    gaps: list[bytes]  # The text after each.
    digits: list[int]  # The significant digits of each.


def float_format(values: NDArray[np.floating]) -> str:
    """The format that keeps these values, without padding single-precision ones with noise."""
    single = abs(values).max(initial=0) < 1e9 and (values.astype(np.float32) == values).all()
    return "%.9g" if single else f"%.{_DOUBLE_DIGITS}g"


def format_rows(row_format: str, rows: NDArray[np.number]) -> Iterator[bytes]:
    """Pieces of text that hold each row of a 2-D array."""
    return format_ragged([row_format], np.zeros(len(rows), np.int8), rows, np.arange(len(rows) + 1))


def format_ragged(
    row_formats: Sequence[str],
    which: NDArray[np.integer],
    values: NDArray[np.number],
    offsets: NDArray[np.integer],
) -> Iterator[bytes]:
    """The same for uneven rows: row r puts `values[offsets[r]:offsets[r + 1]]` in format `which[r]`."""
    if not len(which):
        return
    if values.size <= _FEW:
        pattern = "".join([row_formats[number] for number in which.tolist()])
        numbers = values[offsets[0] : offsets[len(which)]] + 0  # Adding zero turns -0.0 into 0.0.
        text = pattern % tuple(numbers.ravel().tolist())
        if not _SPELT_OTHERWISE.search(text):
            yield encode(text)
            return
    templates = _Templates([_parsed(row_format) for row_format in row_formats])
    rows = max(1, _BATCH * len(which) // values.size)
    for at in range(0, len(which), rows):
        chosen = which[at : at + rows]
        yield templates.fill(chosen, values[offsets[at] : offsets[at + len(chosen)]].ravel())


class _Templates:
    """Several formats, with the fields of all of them laid end to end in arrays."""

    def __init__(self, templates: list[_Template]) -> None:
        self._heads = np.array([template.head for template in templates], object)
        self._tails = np.array([template.gaps[-1] for template in templates], object)
        self._sizes = np.array([len(template.digits) for template in templates])
        self._ends = np.cumsum(self._sizes)
        self._digits = np.concatenate([template.digits for template in templates])
        self._gaps = np.array([gap for template in templates for gap in template.gaps], object)
        # A gap of one character overwrites its comma. The others, and those that end a row, are pasted in.
        self._marks = np.array([gap[0] if gap in (b" ", b"/") else _PASTE for gap in self._gaps], np.uint8)
        self._marks[self._ends - 1] = _PASTE
        self._pastes = np.add.reduceat(self._marks == _PASTE, self._ends - self._sizes)
        self._gaps[self._ends - 1] += self._heads  # The next row most often has the same head.

    def fill(self, chosen: NDArray[np.integer], numbers: NDArray[np.number]) -> bytes:
        """The text of some rows, from the template that each has and all their numbers."""
        if self._pastes[chosen[0]] == 1 and (chosen == chosen[0]).all():
            return self._fill_alike(int(chosen[0]), numbers)
        sizes = self._sizes[chosen]
        fields = np.repeat(self._ends[chosen] - np.cumsum(sizes), sizes) + np.arange(len(numbers))
        marks = self._marks[fields]
        text = _printed(numbers, self._digits[fields], marks)

        pieces = self._gaps[fields[np.flatnonzero(marks == _PASTE)]]
        row_ends = np.cumsum(self._pastes[chosen]) - 1
        changes = np.flatnonzero(chosen[:-1] != chosen[1:])
        pieces[row_ends[changes]] = self._tails[chosen[changes]] + self._heads[chosen[changes + 1]]
        pieces[-1] = self._tails[chosen[-1]]
        pattern = text.replace(bytes([_PASTE]), b"%b")
        return self._heads[chosen[0]] + pattern % tuple(pieces.tolist())

    def _fill_alike(self, template: int, numbers: NDArray[np.number]) -> bytes:
        """The same, sooner, where all have one template, and its only pasted text is between rows."""
        fields = slice(self._ends[template] - self._sizes[template], self._ends[template])
        rows = len(numbers) // self._sizes[template]
        text = _printed(numbers, _tiled(self._digits[fields], rows), _tiled(self._marks[fields], rows))
        head = self._heads[template]
        tail = self._tails[template]
        return b"".join([head, text[:-1].replace(bytes([_PASTE]), tail + head), tail])


def _tiled(values: NDArray[Any], count: int) -> NDArray[Any]:
    """What `np.tile` gives, which is slow for so few values."""
    return np.frombuffer(values.tobytes() * count, values.dtype)


def _parsed(row_format: str) -> _Template:
    pattern = encode(row_format)
    fields = [found for found in _FIELD.finditer(pattern) if found[0] != b"%%"]
    edges = [0, *(edge for found in fields for edge in found.span()), len(pattern)]
    head, *gaps = (pattern[a:b] % () for a, b in zip(edges[::2], edges[1::2], strict=True))
    return _Template(head, gaps, [int(found[1] or _DOUBLE_DIGITS) for found in fields])


def _printed(numbers: NDArray[np.number], digits: NDArray[np.int64], marks: NDArray[np.uint8]) -> bytearray:
    """The numbers, each with its mark after it."""
    floats = numbers.dtype.kind == "f"
    if floats:
        numbers = _rounded(_finite(numbers.astype(np.float64, copy=False)), digits)
    text = bytearray(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY))
    del text[0]  # The opening bracket. The closing one stands for the last comma.
    text[-1] = ord(",")
    characters = np.frombuffer(text, np.uint8)
    commas = np.flatnonzero(characters == ord(","))
    characters[commas] = marks
    if not floats:
        return text
    # A whole number ends in ".0", unless it has an exponent.
    points = commas[numbers == np.rint(numbers)] - 2
    points = points[characters[points] == ord(".")]
    characters[points] = characters[points + 1] = _DROP
    return text.replace(bytes([_DROP]), b"")


def _finite(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values if np.isfinite(values).all() else np.nan_to_num(values)


def _rounded(values: NDArray[np.float64], digits: NDArray[np.int64]) -> NDArray[np.float64]:
    """The values to so many significant digits, which are then the fewest that name each one."""
    places = digits - 1 - _exponents(values)
    scales = _TENS.take(places, mode="clip")
    scaled = values * scales
    whole = np.rint(scaled)
    result = whole / scales + 0.0  # Adding zero turns -0.0 into 0.0.
    # The product is itself rounded, so what looks like a tie may not be one.
    ties = np.flatnonzero(abs(scaled - whole) == 0.5)
    exact = (places[ties] <= _EXACT_PLACES) & (values[ties].astype(np.float32) == values[ties])
    unsure = (places < 0) | ((places >= len(_TENS)) & (values != 0))
    unsure[ties[~exact]] = True
    result[unsure] = [
        float(f"{value:.{count}g}")
        for value, count in zip(values[unsure].tolist(), digits[unsure].tolist(), strict=True)
    ]
    return result


def _exponents(values: NDArray[np.float64]) -> NDArray[np.int64]:
    """The power of ten of each value's first digit, sooner than by `log10`."""
    sizes = abs(values)
    binades = sizes.view(np.int64) >> _MANTISSA_BITS
    return _LEAST_EXPONENTS.take(binades) + (sizes >= _NEXT_TENS.take(binades))
