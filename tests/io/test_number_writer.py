import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from vrtools.io.number_writer import float_format, format_ragged, format_rows

DECIMALS = st.builds(
    lambda digits, places: digits / 10**places, st.integers(-(10**16), 10**16), st.integers(0, 18)
)


def text(pieces):
    return b"".join(pieces).decode()


@given(st.lists(DECIMALS | st.floats(-1e300, 1e300), max_size=6), st.sampled_from(["%.4g", "%.9g", "%.15g"]))
@example([999.9999999999999, 999.999999999999, 1e-10, 5e-324, 1e22], "%.15g")
@example([0.12345, 0.12355, 1234.5, 1235.5, 99995.0], "%.4g")
def test_numbers_are_rounded_as_python_rounds_them(values, field):
    written = text(format_rows(field + "\n", np.array(values).reshape(-1, 1)))
    assert [float(word) for word in written.split()] == [float(field % value) for value in values]


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_ordinary_numbers_are_spelt_as_python_spells_them(precision):
    chance = np.random.default_rng(1)
    rows = chance.choice([-1, 1], (40_000, 2)) * 10 ** chance.uniform(-3.9, 8.9, (40_000, 2))
    rows = rows.astype(precision).astype(np.float64)
    rows[::7] = rows[::7].round() + 0.0
    row = f"v {float_format(rows)} {float_format(rows)}\n"
    assert text(format_rows(row, rows)) == "".join(row % tuple(each) for each in rows.tolist())


def test_single_precision_is_not_padded_and_zero_has_no_sign():
    values = np.array([[np.float32(0.1), -0.0]])
    assert text(format_rows(f"{float_format(values)} %d\n", values)) == "0.100000001 0\n"


def test_uneven_rows_keep_the_text_of_their_formats():
    formats = ["f %d//%d %d/%d\n", "%d\n", "100%%d, 1.0,%%b[%d] %d \n"]
    written = format_ragged(formats, np.array([2, 0, 1, 1]), np.arange(8), np.array([0, 2, 6, 7, 8]))
    assert text(written) == "100%d, 1.0,%b[0] 1 \nf 2//3 4/5\n6\n7\n"


@pytest.mark.parametrize("value", [0.1, -0.0, 3e-5, 1e-7, 123456789012.0, 1e22, np.inf, np.nan])
def test_a_number_is_spelt_the_same_alone_as_among_many(value):
    alone = text(format_rows("v %.9g\n", np.full((1, 1), value)))
    assert text(format_rows("v %.9g\n", np.full((1000, 1), value))) == alone * 1000


@pytest.mark.parametrize("field", ["%.4g", "%.9g", "%.15g"])
def test_many_numbers_beside_powers_of_ten_and_ties_are_rounded_as_python_rounds_them(field):
    tens = np.array([float(f"1e{power}") for power in range(-320, 308)])
    ties = np.concatenate([np.arange(1, 2000) / 2**12, (np.arange(1000, 2000) + 0.5) / 10**5])
    values = np.concatenate([tens, np.nextafter(tens, 0), np.nextafter(tens, np.inf), -tens * 0.99995, ties])
    written = text(format_rows(field + "\n", values.reshape(-1, 1))).split()
    assert [float(word) for word in written] == [float(field % value) for value in values]
    assert not any(word.endswith(".0") for word in written)


def test_many_uneven_rows_each_have_their_own_head_and_tail():
    formats = ["a %d//%d;\n", "b %.9g\n", "%d %d %d, 1.0,\n"]
    which = np.random.default_rng(1).integers(3, size=10_000).repeat(2)
    offsets = np.append(0, np.cumsum(np.array([2, 1, 3])[which]))
    values = np.arange(offsets[-1], dtype=float)
    expected = "".join(formats[number] for number in which) % tuple(values.tolist())
    assert text(format_ragged(formats, which, values, offsets)) == expected
