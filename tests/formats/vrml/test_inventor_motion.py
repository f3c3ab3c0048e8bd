"""Inventor's motors and blinkers."""

import pytest
from inventor_samples import places, shown
from pytest import approx

import vrtools

ARM = "Translation { translation 1 0 0 } Cube {}"


def at(world, seconds):
    simulation = vrtools.Simulation(world)
    simulation.advance(seconds)
    return simulation.world


@pytest.mark.parametrize(
    ("motor", "place"),
    [
        ("Rotor { rotation 0 0 1 0 speed 0.25 }", [0, 1, 0]),
        ("Rotor { rotation 0 1 0 1.5707963 speed -0.25 }", [1, 0, 0]),
        ("Rotor { rotation 0 1 0 1.5707963 on FALSE }", [0, 0, -1]),
        ("RotationXYZ { axis Y angle = ElapsedTime { speed 1.5707963 } . timeOut }", [0, 0, -1]),
        ("Pendulum { rotation1 0 0 1 1.5707963 speed 0.5 }", [0, 1, 0]),
        ("Scale { scaleFactor 2 2 2 } Shuttle { translation1 0 0 8 speed 0.1666667 }", [2, 0, 4]),
    ],
)
def test_a_motor_after_one_second(iv, motor, place):
    world = iv(f"Separator {{ {motor} {ARM} }} Cone {{}}")
    assert places(at(world, 1)) == [approx(place, abs=1e-4), [0, 0, 0]]
    assert not world.notes


def test_a_camera_and_a_light_ride_on_a_motor(iv):
    world = at(iv("Shuttle { translation1 4 0 0 speed 0.5 } PerspectiveCamera {} PointLight {}"), 1)
    assert world.start.pose[:3, 3] == approx([4, 0, -1])
    assert world.lights[0].world_position == approx((4, 0, -1))


@pytest.mark.parametrize(("seconds", "names"), [(0.5, ["a", "d"]), (1.2, ["b", "d"]), (2.5, ["c"])])
def test_a_blinker_shows_its_children_in_turn(iv, seconds, names):
    blinker = "Blinker { speed 0.3333333 "
    world = iv(f"{blinker} DEF a Cube {{}} DEF b Cone {{}} DEF c Sphere {{}} }} {blinker} DEF d Cube {{}} }}")
    assert [node.name for node in shown(at(world, seconds))] == names
