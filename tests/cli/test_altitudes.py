"""The height of a surface, from `info --at` and from the object script."""

import json

import pytest

# A pyramid on the square of +-100, with its apex 400 up, beside a box whose top is at 50.
SCENE = """
peak = extrude([[-100, -100], [100, -100], [100, 100], [-100, 100]], 400, taper = 0)
land = group(peak, box([400, 50, 20]).move(x = 200))
"""


@pytest.mark.parametrize(
    "x, y, z",
    [(0, 400, 0), (-25, 300, 10), (50, 200, 50), (-100, 0, 100), (90, 50, 0), (400, 50, 10), (150, None, 50)],
)
def test_the_highest_face_is_found(run, write, x, y, z):
    found = json.loads(run("info", write("a.ogre", SCENE + "show land"), "--at", f"{x},{z}", "--json").stdout)
    assert found["at"] == [[x, pytest.approx(y), z]]
    write("b.ogre", SCENE + f"show box(2).move(y = altitude(land, {x}, {z}))")
    standing = json.loads(run("info", "b.ogre", "--json", status=int(y is None)).stdout)
    if y is None:
        assert "b.ogre:4" in standing["error"] and "no face" in standing["error"]
    else:
        assert standing["bounds"][0][1] == pytest.approx(y) and "at" not in standing


def test_it_is_printed_as_a_world_file_would_have_it(run, write):
    printed = run("info", write("a.ogre", SCENE + "show land"), "--at", "-25, 10", "--at", "900,0").stdout
    assert printed.endswith("  at         -25,300,10\n  at         900,0 there is no face\n")
    assert "two numbers" in run("info", "a.ogre", "--at", "1,2,3", status=2).stderr


def test_a_large_size_is_reported_without_exponents(run):
    assert "100,000 x 25 x 1234 mm" in run("generate", "box", "--size", "1e5,25,1234", "-o", "a.plg").stderr
