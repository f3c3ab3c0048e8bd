import itertools
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import quad

import vrtools
from vrtools import VrtoolsError
from vrtools.geo import SYSTEMS, Body, Origin, convert, utm, utm_zones

A, F = 6_378_137, 1 / 298.257223563
E2 = F * (2 - F)
HALF, ROOT = 0.5, 3**0.5 / 2  # The sine and cosine of 30 degrees.


def meridian_arc(start, end):
    return quad(lambda p: A * (1 - E2) / (1 - E2 * np.sin(p) ** 2) ** 1.5, *np.radians([start, end]))[0]


def krueger(longitude, latitude, zone):
    """Krueger's series to the third order, which is good to a millimetre."""
    n, e = F / (2 - F), E2**0.5
    sine, across = np.sin(np.radians(latitude)), np.radians(longitude - (6 * int(zone[:-1]) - 183))
    t = np.sinh(np.arctanh(sine) - e * np.arctanh(e * sine))
    z = np.arctan2(t, np.cos(across)) + 1j * np.arctanh(np.sin(across) / np.hypot(1, t))
    terms = n / 2 - 2 * n**2 / 3 + 5 * n**3 / 16, 13 * n**2 / 48 - 3 * n**3 / 5, 61 * n**3 / 240
    z += sum(term * np.sin(2 * j * z) for j, term in enumerate(terms, 1))
    z *= 0.9996 * A / (1 + n) * (1 + n**2 / 4 + n**4 / 64)
    return 500_000 + z.imag, z.real + 10_000_000 * (zone[-1] == "S")


# The first five are from GeographicLib 2.7's GeoConvert. The rest follow from the definition.
@pytest.mark.parametrize(
    ("place", "zone", "grid"),
    [
        ((115.857048, -31.953512), "50S", (391_984.464, 6_464_146.912)),
        ((-68.3, -54.8), "19S", (545_000.053, 3_927_239.381)),
        ((-79.387139, 43.642567), "17N", (630_084.301, 4_833_438.586)),
        ((5.32, 60.39), "32N", (297_230.220, 6_700_510.175)),
        ((15.65, 78.22), "33N", (514_813.527, 8_683_004.153)),
        ((3, 0), "31N", (500_000, 0)),
        ((-75, 45), "18N", (500_000, 0.9996 * meridian_arc(0, 45))),
        ((-69, -53), "19S", (500_000, 10_000_000 - 0.9996 * meridian_arc(0, 53))),
    ],
)
def test_known_utm_points(place, zone, grid):
    assert utm_zones(place) == zone
    assert_allclose(convert(place, "global", "utm"), grid, 0, 0.01)
    assert_allclose(convert(grid, "utm", "global", zone=zone), place, 0, 1e-7)


def test_utm_agrees_with_kruegers_series_all_over_the_earth():
    places = np.random.default_rng(1).uniform((-180, -80), (180, 84), (400, 2))
    zones = utm_zones(places)
    expected = [krueger(*place, zone) for place, zone in zip(places, zones, strict=True)]
    assert_allclose(convert(places, "global", "utm"), expected, 0, 0.002)
    assert_allclose(convert(expected, "utm", "global", zone=zones), places, 0, 1e-7)


def test_zones_at_borders_and_exceptions():
    places = [(-180, 1), (180, 1), (179.9, -1), (0, 0), (5, 60), (5, 55), (8, 78), (20, 78), (285, 40)]
    assert utm_zones(places).tolist() == ["1N", "1N", "60S", "31N", "32N", "31N", "31N", "33N", "18N"]


def test_a_zone_may_be_forced_or_named_by_its_band():
    assert_allclose(convert((6.5, 1), "global", "utm", zone="31 south"), krueger(6.5, 1, "31S"), 0, 0.002)
    assert_allclose(convert(krueger(151, -33, "56S"), "utm", "global", zone="56h"), (151, -33))
    assert_allclose(convert(krueger(13, 52, "33N"), "utm", "global", zone="33U"), (13, 52))


def test_local_metres_are_east_north_and_up():
    origin = Origin(-70, -33, 500)
    parallel = A / (1 - E2 * np.sin(np.radians(33)) ** 2) ** 0.5 * np.cos(np.radians(33))
    local = convert([(-70, -32.99, 520), (-69.9999, -33, 500)], "global", "local", origin=origin)
    expected = [(0, meridian_arc(-33, -32.99), 20), (parallel * np.radians(1e-4), 0, 0)]
    assert_allclose(local, expected, 0, 1e-4)


def test_the_map_falls_short_by_what_the_manual_says():
    for degrees, short in [(0.0904, 0.004), (0.904, 4.1)]:
        north = convert((0, degrees), "global", "local", origin=Origin(0, 0))[1]
        assert meridian_arc(0, degrees) - north == pytest.approx(short, rel=0.05)


def test_the_map_crosses_the_date_line_and_the_pole():
    east = convert((-179.999, 0), "global", "local", origin=Origin(179.999, 0))
    assert_allclose(east, (A * np.radians(0.002), 0), 0, 1e-4)
    north = convert((180, 89.999), "global", "local", origin=Origin(0, 89.999))
    assert_allclose(north, (0, 2 * meridian_arc(89.999, 90)), 0, 1e-4)


def test_graphic_and_world_axes():
    assert convert((1, 2, 3), "local", "graphic").tolist() == [2, 1, 3]
    assert convert((1, 2, 3), "local", "world").tolist() == [1000, 3000, 2000]
    assert convert((1, 2, 3), "world", "local", unit=1).tolist() == [1, 3, 2]


@pytest.mark.parametrize(
    ("angles", "right", "ahead", "up"),
    [
        ((30, 0, 0), (ROOT, HALF, 0), (-HALF, ROOT, 0), (0, 0, 1)),
        ((0, 30, 0), (1, 0, 0), (0, ROOT, -HALF), (0, HALF, ROOT)),
        ((0, 0, 30), (ROOT, 0, HALF), (0, 1, 0), (-HALF, 0, ROOT)),
        # Facing west and diving, then rolled until the right side is where the top was.
        ((90, 30, 0), (0, 1, 0), (-ROOT, 0, -HALF), (-HALF, 0, ROOT)),
        ((90, 30, 90), (-HALF, 0, ROOT), (-ROOT, 0, -HALF), (0, -1, 0)),
    ],
)
def test_body_axes(angles, right, ahead, up):
    body = Body(*angles, position=(10, 20, 30))
    assert_allclose(
        convert(np.eye(3), "body", "local", body=body) - (10, 20, 30), [right, ahead, up], 0, 1e-12
    )


def test_a_node_takes_a_bodys_attitude():
    node = vrtools.World().add(rotation=Body(90, 30, 0).rotation)
    assert_allclose(node.pose[:3, 2], (-ROOT, -HALF, 0), 0, 1e-12)


@given(st.floats(-180, 180), st.floats(-79, 83), st.tuples(*[st.floats(-180, 180)] * 3))
def test_round_trips(longitude, latitude, angles):
    frames = {
        "origin": Origin(longitude, latitude, 40),
        "body": Body(*angles, (5, 6, 7)),
        "zone": utm_zones((longitude, latitude)),
    }
    local = np.random.default_rng(2).uniform(-50_000, 50_000, (2, 3, 3))
    for first, second in itertools.combinations(SYSTEMS, 2):
        there = convert(convert(local, "local", first, **frames), first, second, **frames)
        assert_allclose(convert(there, second, "local", **frames), local, 0, 1e-6)


def test_a_height_left_off_is_the_origins():
    assert convert((4, 50), "global", "world", origin=Origin(4, 50, 300)).tolist() == [0, 0, 0]
    assert convert(np.empty((0, 2)), "global", "utm").shape == (0, 2)


@pytest.mark.parametrize(
    ("points", "systems", "frames", "message"),
    [
        ([(0, 0), (-33, 151)], "global utm", {}, "point 1: .* not 151; longitude comes first"),
        ((0, 85), "global utm", {}, "UTM covers latitudes from -80 to 84"),
        ((0, np.nan), "global utm", {}, "must be a number"),
        ((-177, 50), "global utm", {"zone": "31N"}, "too far from zone 31N"),
        ((5e5, 0), "utm global", {}, "need their zone"),
        ((5e5, 0), "utm global", {"zone": 33}, "N or S for the hemisphere"),
        ((5e5, 0), "utm global", {"zone": ["1N", "2N"]}, "one for each point"),
        ((6e6, 5e5), "utm global", {"zone": "33N"}, "easting comes first"),
        ((5e5, 2e7), "utm global", {"zone": "33N"}, "past the pole"),
        ((0, 0), "global local", {}, "needs an origin"),
        ((170, 0), "global local", {"origin": Origin(0, 0)}, "far side of the Earth"),
        ((7e6, 0), "local global", {"origin": Origin(0, 0)}, "past the edge"),
        ((0, 0), "world local", {}, "three numbers"),
        ((0, 0, 0), "body local", {}, "attitude"),
        ((0, 0), "locale world", {}, "did you mean 'local'"),
    ],
)
def test_what_cannot_be_converted(points, systems, frames, message):
    with pytest.raises(VrtoolsError, match=message):
        convert(points, *systems.split(), **frames)


def test_only_utm_needs_pyproj(monkeypatch, read):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    utm._projection.cache_clear()
    world = read("a.wld", "geoorigin 0,0\nsegment a\ngeoposition a 0.001,0")
    assert world.find("a").position[0] == pytest.approx(1000 * A * np.radians(0.001))
    with pytest.raises(VrtoolsError, match=r"pip install \"vrtools\[geo\]"):
        convert((0, 0), "global", "utm")
