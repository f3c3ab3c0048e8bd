import math
import random
from pathlib import Path

import numpy as np

from vrtools.io.files import Resolver, Source
from vrtools.io.number_reader import Lines, Table

ODD = "-0 -0.0 +.5 5. . - +-1 1-1 1.2.3 1e3 1E-400 1e999 nan 0x10 1_0 9007199254740993 0.1234567890123456 é"


def table_of(words):
    return Table(Source(Path("t"), " ".join(words).encode(), Resolver()))


def as_python_reads(word):
    try:
        return float(word) if math.isfinite(float(word)) else math.nan
    except ValueError:
        return math.nan


def test_numbers_are_read_to_the_bit_as_python_reads_them():
    chance = random.Random(1)
    values = (chance.uniform(-1, 1) * 10 ** chance.randint(-3, 12) for _ in range(5000))
    words = [f"{value:.{chance.randint(0, 12)}f}" for value in values] + ODD.split()
    found = table_of(words).floats(np.arange(len(words)))
    assert list(map(repr, found.tolist())) == [repr(as_python_reads(word)) for word in words]


def test_naturals_are_digits_alone():
    words = ["0", "007", "4294967296", "9" * 18, "9" * 19, "-1", "+1", "1.0", "1a"]
    assert table_of(words).naturals(np.arange(9)).tolist() == [0, 7, 2**32, 10**18 - 1, -1, -1, -1, -1, -1]


def test_a_field_may_lie_across_two_pieces_of_the_text(monkeypatch):
    monkeypatch.setattr("vrtools.io.number_reader._PIECE", 5)
    table = table_of([f"{number},\t{number}\n" for number in range(200)])
    assert table.widths.tolist() == [2] * 200
    assert table.naturals(table.first + 1).tolist() == list(range(200))


def test_lines_are_found_within_a_stretch_across_pieces(monkeypatch):
    monkeypatch.setattr("vrtools.io.number_reader._PIECE", 3)
    text = b"9\n 12\n\n345\r\nx\n6789\n0"
    lines = Lines(text, 2, len(text) - 3)
    assert lines.each(np.arange(lines.field_count)) == [b" 12", b"", b"345\r", b"x", b"678"]
    assert lines.sliced_naturals(slice(0, 9, 2)).tolist() == [12, 345, 678]


def test_a_short_word_may_end_the_text():
    lines = Lines(b"longer\nb\nlonger\nb", 0, 17)
    for count in 3, 4:
        words, numbers = lines.words(np.arange(count))
        assert [words[number] for number in numbers] == ["longer", "b", "longer", "b"][:count]
