from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from vrtools import VrtoolsError
from vrtools.source.output import Output, float_format


def test_a_failure_leaves_the_old_file_whole_and_no_litter(write):
    path = Path(write("a.txt", "old"))
    with pytest.raises(VrtoolsError, match="disk full"), Output(path) as output:
        output.open().write(b"new")
        output.open(Path("b.txt")).write(b"companion")
        raise OSError("disk full")
    assert (path.read_text(), list(Path().iterdir())) == ("old", [path])


def test_an_input_is_never_replaced(write):
    path = Path(write("a.txt", "old"))
    with pytest.raises(VrtoolsError, match="replace an input"), Output(path, [path.resolve()]) as output:
        output.open()
    assert path.read_text() == "old"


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
