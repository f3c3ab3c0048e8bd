import math

import numpy as np
import pytest
from corpus import CORPUS
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from vrtools import LimitError
from vrtools.generate.lsystems import api, branches, program
from vrtools.generate.lsystems.options import LsystemOptions
from vrtools.io.files import Resolver, Source


def drawn(text, fewest=2, name="a.ls"):
    """Branches go together where there are `fewest` of a kind."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(branches, "_FEWEST", fewest)
        return api.draw(Source(CORPUS / name, text.encode(), Resolver()), LsystemOptions())


def assert_same_as_one_turtle(text, name="a.ls"):
    together, alone = drawn(text, 2, name), drawn(text, math.inf, name)
    for part in "segments", "outlines":
        for column, values in vars(getattr(alone, part)).items():
            assert getattr(getattr(together, part), column) == approx(values, abs=1e-6), column


def strings(*symbols):
    """With branches and polygons in one another."""
    return st.recursive(
        st.sampled_from([*symbols, *"FFFFff.+-&^g{}"]),
        lambda inner: st.builds(
            str.format, st.sampled_from(["[{}]", "{{f{}+f}}", "{}"]), st.lists(inner, min_size=2).map("".join)
        ),
        max_leaves=15,
    )


LPARSER = strings(*"[]<>|%z';!c~$t", "+(20)", "F(0)", "f(30)", "c(5)", "~(40)", "t(-.2)")


@given(LPARSER, LPARSER, st.sampled_from(["0\n25\n10\n{}\n@", "angle 25\naxiom {}"]))
def test_branches_walked_together_are_those_that_one_turtle_draws(branch, stem, file):
    assert_same_as_one_turtle(file.format(f"[{branch}]&F{stem}[{branch}]$[{branch}]" * 2))


@given(strings(*"/\\$!'~", "F(0)", "!(3)"))
def test_so_are_those_that_bend_toward_a_tropism(branch):
    assert_same_as_one_turtle(f"angle 25\ntropism 0.1, -0.2, 0\naxiom {f'[{branch}]+F' * 3}", "a.lsys")


@given(LPARSER, LPARSER)
def test_so_are_those_of_a_fractional_depth(first, second):
    assert_same_as_one_turtle(f"0.5\n25\n10\n{'[FA&F][+B]A[FBF' * 3}\nA={first}\nB={second}\n@")


def test_each_of_many_branches_starts_from_its_own_place_on_the_stem():
    segments = drawn("angle 90\naxiom " + "F[&F[^F]]" * 50).segments
    heights = np.arange(1, 51)
    assert segments.ends[:, 2].reshape(50, 3) == approx(np.column_stack([heights, heights, heights + 1]))
    assert abs(segments.ends[:, 0]).reshape(50, 3) == approx(np.tile([0, 1, 1], (50, 1)))
    assert segments.previous[:9].tolist() == [-1, 0, 1, 0, 3, 4, 3, 6, 7]


def test_a_segment_of_no_length_is_left_out_of_just_its_own_branch():
    segments = drawn("axiom F(1)[F(2)F(3)][F(0)F(4)][F(5)F(6)]").segments
    assert segments.lengths.tolist() == [1, 2, 3, 4, 5, 6]
    assert segments.previous.tolist() == [-1, 0, 1, 0, 0, 4]


def test_a_polygon_takes_corners_from_the_branches_in_it():
    outlines = drawn("axiom {[g(1).][g(2).]{[g(3).][g(4).][g(5).]}[g(6).]}{[g(7).][g(8).][g(9).]").outlines
    assert outlines.sizes.tolist() == [3, 3]
    assert outlines.corners[:, 2].tolist() == [3, 4, 5, 1, 2, 6]


def test_a_branch_that_ends_in_new_growth_hands_on_the_step_that_it_had():
    segments = drawn("0.5\n90\n10\n" + "[F'(.5)AF" * 3 + "\nA=]\n@").segments
    assert segments.lengths == approx([100, 50, 50, 25, 25, 12.5])


def test_each_place_is_given_the_bracket_that_closes_it():
    symbols = np.array(list("a[b[c]d][e[]"))
    closers = program.closers(symbols == "[", symbols == "]", np.array([0, 1, 2, 3, 4, 6, 8, 9, 10]))
    assert closers.tolist() == [3, 1, 1, 0, 0, 1, 3, 3, 2]


def test_a_branch_scaled_past_the_limit_is_refused():
    with pytest.raises(LimitError):
        drawn("0\n25\n10\n" + ("F[" + ";(1e14)f" * 25 + "{+f+f+f}]") * 3 + "\n@")
