import pytest
from numpy.testing import assert_allclose

import vrtools

# At the equator, a thousandth of a degree is this many millimetres.
EAST, NORTH = 111_319.49, 110_574.28
POST = "geoorigin -78.5,0,2800\nobject post=fir 1,1,1 0,0,0 5,700,5\n"


@pytest.fixture(autouse=True)
def fir(write):
    write("fir.plg", "fir 3 1\n0 0 0\n100 0 0\n0 100 0\n0x11FF 3 0 1 2\n")


def test_an_object_is_placed_by_longitude_and_latitude(read):
    world = read("a.wld", POST + "GeoPosition post -78.499 -0.001 2803")
    assert_allclose(world.find("post").position, (EAST, 3000, -NORTH), 0, 0.1)
    assert world.origin.describe(world.find("post").position) == "78.499000 W, 0.001000 S, 2803.0 m"
    assert world.origin.describe((1e10, 0, 0)) == "beyond the horizon"
    assert world.warnings == []


def test_with_no_height_it_keeps_its_own_whatever_its_parent(read):
    text = POST + "segment arm 0,90,0 1000,50,0\nattach post arm\ngeoposition post -78.499,0"
    assert_allclose(read("a.wld", text).find("post").pose[:3, 3], (EAST, 750, 0), 0, 0.1)


def test_a_world_in_another_unit(read):
    world = read("a.wld", POST + "geoposition post -78.499,0,2803", unit="m")
    assert_allclose(world.find("post").position, (EAST / 1000, 3, 0), 0, 1e-4)
    vrtools.save(world, "b.wld")
    for each in (world, vrtools.load("b.wld")):
        assert each.origin.describe(each.find("post").position) == "78.499000 W, 0.000000 N, 2803.0 m"


def test_wld_keeps_the_origin_and_others_report_it(read):
    world = read("a.wld", "geoorigin 151.215296712,-33.856784419,4.25\nobject fir")
    assert not any("origin" in loss for loss in vrtools.save(world, "b.wld"))
    assert vrtools.load("b.wld").origin == vrtools.geo.Origin(151.215296712, -33.856784419, 4.25)
    assert "b.obj: left out 1 geographic origin" in vrtools.save(world, "b.obj")
    assert any("no geographic origin" in loss for loss in vrtools.save(world, "c.wld", dos=True))
    assert vrtools.load("c.wld").origin is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("object post=fir\ngeoposition post 1,2", "a geoorigin must come before it"),
        ("geoorigin -33.9,151.2", "longitude comes first"),
        ("geoorigin 4", "a longitude and a latitude"),
        (POST + "geoorigin 1,2", "the origin is already 78.500000 W"),
        (POST + "geoposition post 0,-78.5", "km from the origin"),
        (POST + "geoposition post 100,0", "far side of the Earth"),
    ],
)
def test_mistakes_are_warnings_with_their_line(read, text, message):
    (warning,) = read("a.wld", text).warnings
    assert warning.startswith(f"a.wld:{len(text.splitlines())}: ")
    assert message in warning
