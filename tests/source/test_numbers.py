import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from vrtools.source.output import float_format

DECIMALS = st.builds(
    lambda digits, places: digits / 10**places, st.integers(-(10**15), 10**15), st.integers(0, 18)
)


@given(st.lists(DECIMALS, max_size=4))
@example([999.123456789012])
@example([1000.1234567891, 1e-10])
@example([0.0123456789012345])
def test_written_numbers_keep_fifteen_digits(values):
    values = [*values, 0.1]  # Which single precision cannot hold.
    number = float_format(np.array(values))
    assert [number % value for value in values] == [f"{value:.15g}" for value in values]
