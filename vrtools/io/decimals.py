"""Plain decimals as numbers, by arithmetic on whole arrays of characters. Numpy's own cast is far slower.

The characters come as `columns`: one for each text, padded at its end with zeros.
"""

import numpy as np
from numpy.typing import NDArray

Characters = NDArray[np.uint8]

_MOST_DIGITS = 18  # That surely fit in 64 bits.
_EXACT_DIGITS = 15  # That surely fit in a double.
_TENS = np.array([float(10**power) for power in range(_EXACT_DIGITS + 1)])


def naturals(columns: Characters) -> NDArray[np.integer]:
    """-1 for any text that is not digits alone, with perhaps spaces round them."""
    digits = columns - ord("0")  # Unsigned, so that any other character gives 10 or more.
    is_digit = digits < 10
    is_blank = _is_blank(columns)
    plain = (is_digit | is_blank).all(axis=0) & (_count(_starts_word(is_blank)) == 1)
    plain &= ~columns[_MOST_DIGITS:].any(axis=0)
    values = _run_together(digits, is_digit)
    values[~plain] = -1
    return values


def decimals(columns: Characters) -> NDArray[np.float64]:
    """NaN for any text that is not a few digits, with perhaps a sign, a point, and spaces round them.

    The digits and the power of ten are both exact, so their quotient is rounded just as `float` rounds.
    """
    digits = columns - ord("0")
    is_digit = digits < 10
    is_point = columns == ord(".")
    is_minus = columns == ord("-")
    is_blank = _is_blank(columns)
    starts_word = _starts_word(is_blank)
    is_sign = starts_word & (is_minus | (columns == ord("+")))

    digit_counts = _count(is_digit)
    plain = (is_digit | is_point | is_sign | is_blank).all(axis=0)
    plain &= (_count(starts_word) == 1) & (_count(is_point) <= 1)
    plain &= (digit_counts > 0) & (digit_counts <= _EXACT_DIGITS)

    values = _run_together(digits, is_digit).astype(np.float64)
    if is_point.any():
        values /= _TENS.take(_count(is_digit & _from_first(is_point)), mode="clip")
    if is_minus.any():
        values *= 1 - 2 * is_minus.any(axis=0).view(np.int8)
    values[~plain] = np.nan
    return values


def _is_blank(columns: Characters) -> NDArray[np.bool_]:
    is_blank: NDArray[np.bool_] = (columns == 0) | (columns == ord(" ")) | (columns == ord("\r"))
    return is_blank


def _starts_word(is_blank: NDArray[np.bool_]) -> NDArray[np.bool_]:
    starts = ~is_blank
    starts[1:] &= is_blank[:-1]
    return starts


def _count(marks: NDArray[np.bool_]) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = marks.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def _from_first(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """In each column, the first mark and all that follows. `np.logical_or.accumulate` is slower."""
    marks = marks.copy()
    for row in range(1, len(marks)):
        marks[row] |= marks[row - 1]
    return marks


def _run_together(digits: Characters, is_digit: NDArray[np.bool_]) -> NDArray[np.integer]:
    """Each column's digits as one number, passing over its other characters."""
    ones = is_digit.view(np.uint8)
    digits = digits * ones
    scales = 1 + 9 * ones  # What each character multiplies the number so far by.
    total: NDArray[np.integer] = np.zeros(digits.shape[1], np.int32 if len(digits) < 10 else np.int64)
    if first := len(digits) % 2:
        total += digits[0]
    # Two digits fit in a byte, where arithmetic is much faster, so they are taken in pairs.
    for row in range(first, len(digits), 2):
        total *= scales[row] * scales[row + 1]
        total += digits[row] * scales[row + 1] + digits[row + 1]
    return total
