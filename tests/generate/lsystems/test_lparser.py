import math

import numpy as np
import pytest
from corpus import CORPUS, each_row
from generate.solid_checks import assert_solid, mesh_of
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import vrtools
from vrtools import FormatError, LimitError, generate
from vrtools.generate.lsystems import api, program
from vrtools.generate.lsystems.lparser import grow
from vrtools.generate.lsystems.mutation import mutate
from vrtools.generate.lsystems.options import LsystemOptions
from vrtools.generate.lsystems.rewriting import rewrite
from vrtools.io.files import Resolver, Source


def classic(axiom, *rules, depth=0, angle=90):
    return "\n".join([str(depth), str(angle), "10", axiom, *rules, "@"])


def drawn(text, **options):
    return api.draw(Source(CORPUS / "a.ls", text.encode(), Resolver()), LsystemOptions(**options))


@each_row("lsystems.tsv")
def test_the_corpus(row):
    stats = generate.lsystem_stats(CORPUS / row["file"])
    for name in ("string_length", "segments", "polygons", "triangles"):
        assert getattr(stats, name) == int(row[name])
    assert stats.total_length == approx(float(row["total_length"]), rel=1e-4)
    if row["random"] == "no":
        box = np.array([[float(row[axis + end]) for axis in "xyz"] for end in ("min", "max")])
        assert np.array(stats.bounds) == approx(box, abs=1e-3 * np.ptp(box, axis=0).max())


@pytest.mark.parametrize(
    ("axiom", "end"),
    {
        "F": (0, 0, 100),
        "+F": (0, 100, 0),
        "-F": (0, -100, 0),
        "&F": (100, 0, 0),
        "^F": (-100, 0, 0),
        ">+F": (-100, 0, 0),
        "<+F": (100, 0, 0),
        '"F': (0, 0, 111.11),
        "&(90)tF": (98.01, 0, -19.86),
        "&(90)>(30)$+F": (0, -100, 0),
        "|Z": (0, 0, -50),
        "%+F": (0, -100, 0),
        ":(.5)+F": (0, 70.71, 70.71),
        "gz[+f]F(7.000000001)": (0, 0, 157),
        "t(-.2)F": (0, -100, 0),  # Upright, the argument runs as commands.
        "&(30)$:(.5)+F": (44.72, -44.72, 77.46),  # About an axis of length 0.5, 45 degrees is atan(0.5).
        "]]}F": (0, 0, 100),
    }.items(),
)
def test_where_the_turtle_ends(axiom, end):
    assert drawn(classic(axiom)).segments.ends[-1] == approx(end, abs=0.01)


@pytest.mark.parametrize(
    ("angle", "axiom", "rules", "depth", "length", "segments", "box"),
    [
        (25.7, "F", "F=F[+F]F[-F]F", 5, 7811, 5**5, (-4625.9, 3512.6, 24300)),
        (20, "F", "F=F[+F]F[-F][F]", 5, 9373, 5**5, (-1703.3, 1237.8, 6300)),
        (22.5, "F", "F=FF-[-F+F+F]+[+F-F-F]", 4, 11116, 8**4, (-2407.4, 1116.6, 5589.8)),
        (20, "X", "X=F[+X]F[-X]+X F=FF", 7, 13956, 2 * (3**7 - 2**7), (-7010.2, 7010.2, 24893.4)),
        (25.7, "X", "X=F[+X][-X]FX F=FF", 7, 12863, 2 * (3**7 - 2**7), (-6233.1, 6233.1, 25400)),
        (22.5, "X", "X=F-[[X]+X]+F[+FX]-X F=FF", 5, 6263, 3 * (4**5 - 2**5) / 2, (-1868.6, 3587.5, 8016.6)),
        (90, "F-F-F-F", "F=F-F+F+FF-F-F+F", 3, 3803, 4 * 8**3, (-8500, 2100, 8500)),
    ],
)
def test_the_textbook_plants(angle, axiom, rules, depth, length, segments, box):
    stats = drawn(classic(axiom, *rules.split(), depth=depth, angle=angle)).stats
    assert (stats.string_length, stats.segments) == (length, segments)
    assert (stats.bounds[0][1], *stats.bounds[1][1:]) == approx(box, rel=1e-4)


def test_rewriting_is_by_character():
    assert grow("AQ", {"A": "F[+A]"}, 2, False, "") == "F[+F[+A]]_"
    assert grow("F(25)", {"2": "7", "F": "FF"}, 1, False, "") == "FF(75)"
    assert drawn(classic("A", "A=F", "A=FF", depth=1)).stats.segments == 1
    stats = drawn(classic("A", "A=FA", depth=1.5)).stats
    assert (stats.string_length, stats.total_length) == (len("F@FA@"), 150)


@given(
    st.text("ABC+", max_size=3),
    st.dictionaries(st.sampled_from("ABC"), st.text("ABC+", max_size=3)),
    st.integers(0, 9),
)
def test_halving_the_passes_gives_the_same_as_taking_each(axiom, rules, depth):
    text = axiom
    for _ in range(depth):
        text = "".join(rules.get(symbol, symbol) for symbol in text)
    assert rewrite(axiom, rules, depth, "") == text


@given(st.lists(st.sampled_from([*"FFf+&>[[]]{}.'c$", "t(-.2)"]), min_size=30, max_size=60))
def test_leaving_out_idle_instructions_changes_nothing(symbols):
    text = classic("{" * 60 + "[" * 60 + "".join(symbols) + "}", angle=25)
    quick = drawn(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(program, "live_instructions", lambda operations, where: np.arange(len(operations)))
        full = drawn(text)
    assert np.array_equal(quick.segments.ends, full.segments.ends)
    assert np.array_equal(quick.segments.colours, full.segments.colours)
    assert np.array_equal(quick.outlines.corners, full.outlines.corners)


def test_an_argument_may_hold_a_bracket():
    assert drawn(classic("F(2[F)F(3)[F(4)]F(2[F)")).segments.lengths.tolist() == [2, 3, 4, 2]


def test_blocks_stand_upright_with_each_dialects_width(read):
    world = read("a.ls", classic("F"))
    assert assert_solid(world).volume == approx(100 * 10**2 / 2)
    assert np.ptp(mesh_of(world).vertices[:, 1]) == 100
    assert assert_solid(read("b.ls", "thickness 10\naxiom F(100)")).volume == approx(100 * 10**2)
    assert assert_solid(read("c.ls", "thickness 1\nmin_thickness 50\naxiom F(-2)")).volume == approx(0.5)


def test_tubes_share_rings_and_are_closed(read):
    mesh = assert_solid(read("a.ls", "shape 1\nthickness 20\naxiom F>(100)FF"))
    assert len(mesh.vertices) == 4 * 8
    assert mesh.volume == approx(3 * 2 * math.sqrt(2) * 0.1**2, rel=0.03)
    assert_solid(read("b.ls", "shape 1\nthickness 9\nrecursion 4\naxiom A\nrule A = F[+A]$[&(99)cA]~(9)A"))


def test_colours_and_two_sided_polygons(read):
    world = read("a.ls", "angle 90\ncolor 3 1 2 3\naxiom Fc{.f+f+f}c(77)F")
    looks = {(surface.colour[:3], surface.two_sided) for surface in world.nodes[0].surfaces}
    assert looks == {((204, 102, 102), False), ((1, 2, 3), True), ((128, 128, 128), False)}
    assert mesh_of(world).area == approx(6 + 1 + 6)


def test_a_segment_does_not_spoil_an_open_polygon():
    assert drawn(classic("{f[F]+f}")).outlines.corners.round().tolist() == [
        [0, 0, 0],
        [0, 0, 100],
        [0, 100, 100],
    ]


def test_a_files_own_face_limit_is_kept_and_reported(read):
    world = read("a.ls", "poly_limit 12\naxiom FFFFFF")
    assert len(mesh_of(world)) == 18 and "poly_limit of 12" in world.warnings[0]


def test_mutation_follows_the_seed_and_spares_arguments():
    rules = {"A": "F[+(12.5)B]!A", "B": "f&(3)A"}
    mutants = [mutate(rules, 5, seed, "") for seed in range(20)]
    assert mutants[0] == mutate(rules, 5, 0, "") and len({str(each) for each in mutants}) > 15
    assert all("(12.5)" in each["A"] and each["A"].count("[") == each["A"].count("]") for each in mutants)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# c\r\n\r\n 2 # depth\r\n30\tangle\r\n\r\n10\r\nA\r\nA = F [+A] A\r\n\x1a",
        b"#\xc9\xcd\n2\n30\n10\nA\nA=F[+A]A#x\n@\nnotes",
        "RULE A=F [+A] A\nAxiom\tA\nangle = 30\nRecursion 2 # c\n@",
    ],
)
def test_files_as_people_type_them(write, text):
    stats = generate.lsystem_stats(write("a.ls", text))
    assert (stats.string_length, stats.segments) == (16, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2\n22,5\n10\nF", "a.ls:2: .*decimals with a point"),
        ("2\n30\n", "no axiom"),
        ("axiom F\nangel 3", "a.ls:2: .*did you mean 'angle'"),
        ("axiom F\nrule AB = F", "a.ls:2: expected"),
        ("axiom F\nangle 22,5", "a.ls:2: .*decimals with a point"),
        ("axiom F\nrecursion -1", "negative"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(FormatError, match=message):
        read("a.ls", text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("axiom F(3", "no closing"),
        ("axiom F\nthickness 100%", "ignored '%'"),
        ("axiom F\ncolor 2 0 0 300", "0 to 255"),
    ],
)
def test_what_lparser_passed_over_gives_a_warning(read, text, message):
    world = read("a.ls", text)
    assert message in world.warnings[0] and mesh_of(world).volume == approx(1)


@pytest.mark.parametrize("rule", ["A=AA", "A=+A"])
@pytest.mark.parametrize("depth", [10**8, 10**400])
def test_any_depth_past_the_symbol_limit_is_refused(rule, depth):
    with pytest.raises(LimitError, match="10,000,000 symbols"):
        drawn(classic("A", rule), depth=depth)


def test_a_great_depth_is_no_burden_to_a_string_that_does_not_grow():
    assert drawn(classic("A", "A=F", "F=A"), depth=10**9 - 1).stats.segments == 1


def test_runaway_sizes_are_refused():
    with pytest.raises(LimitError, match="size of a coordinate"):
        drawn(classic("A", "A='(99999);(99999)+FA", depth=200))


def test_a_world_can_place_an_lsystem(read, write):
    write("stick.ls", classic("F"))
    assert vrtools.measure(read("a.wld", "object stick.ls 1,2,1 0,0,0 0,5,0")).bounds[1][1] == 205
