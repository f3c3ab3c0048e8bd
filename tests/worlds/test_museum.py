import numpy as np
from guest import Guest
from pytest import approx

LENSES = {"red": 3360, "amber": 2880, "green": 2400}  # And their heights.


def test_a_tour_of_the_five_exhibits():
    guest = Guest("museum")
    for exhibit in (try_the_marquee, try_the_spring, try_the_globe, try_the_wheel, try_the_traffic_light):
        exhibit(guest)
    assert guest.stage.variable("seen") == 5


def try_the_marquee(guest):
    def bulbs():
        return guest.stage.world.palette.colours[104:112].astype(int)

    guest.wait(0.15)
    before = bulbs()
    guest.wait(0.1)
    assert len(np.unique(before, axis=0)) == 8
    assert (bulbs() == np.roll(before, 1, axis=0)).all()
    drawn_in = {surface.descriptor for surface in guest.stage.find("marquee").surfaces}
    assert set(range(104, 112)) <= drawn_in

    assert "1 of 5" in guest.click("marquee", (0, 1500, -1000))
    guest.wait(0.07)
    before = bulbs()
    guest.wait(0.1)
    assert (bulbs() == np.roll(before, -1, axis=0)).all()


def try_the_spring(guest):
    guest.walk((0, 5200), (-5000, 5200))
    assert guest.eye[1] == approx(1700 + 450, abs=20)
    assert "2 of 5" in guest.click("spring.ball", (0, 540, 0))
    heights = []
    for _ in range(80):
        guest.wait(0.05)
        heights.append(guest.stage.position("spring.ball")[1] - 2250)
    assert max(heights) == approx(3400, abs=20)
    assert min(heights) < -700


def try_the_globe(guest):
    def longitude_turned(seconds):
        before = guest.stage.rotation("globe.earth")[1]
        guest.wait(seconds)
        return (before - guest.stage.rotation("globe.earth")[1]) % 360

    guest.walk((-3000, 10000))
    assert longitude_turned(0.5) == approx(5)
    assert "3 of 5" in guest.click("globe.earth")
    assert longitude_turned(0.5) > 90
    axis = guest.stage.find("globe.earth").pose[:3, 1]
    assert np.degrees(np.arccos(axis[1])) == approx(23.4)


def try_the_wheel(guest):
    guest.walk((-4000, 15500))
    assert "4 of 5" in guest.click("chance.wheel")
    guest.wait_for(lambda: guest.stage.variable("number"), 7)
    number = guest.stage.variable("number")
    assert str(number) in guest.stage.message
    # The numbers run clockwise from the top, and the one announced must be under the pointer.
    angle = np.radians(30 * (number - 1))
    sector = guest.stage.world_position("chance.wheel", (1000 * np.sin(angle), 1000 * np.cos(angle), 0))
    assert sector == approx(np.add(guest.stage.world_position("chance.wheel"), (0, 1000, 0)), abs=1)


def try_the_traffic_light(guest):
    def lit():
        return [lens for lens, y in LENSES.items() if guest.sees("crossing", (0, y, -230)).endswith(lens)]

    def car():
        return guest.stage.rotation("crossing.car")[1]

    guest.walk((-3000, 9000), (4500, 9500))
    guest.wait_for(lambda: lit() == ["green"], 9)
    assert "5 of 5" in guest.click("crossing.signal", (0, 1400, -200))
    guest.wait_for(lambda: lit() == ["amber"], 0.3)
    guest.wait_for(lambda: lit() == ["red"], 2)
    guest.wait_for(lambda: lit() == ["red", "amber"], 6.5)
    assert 358 < car() < 360  # The line is at 360.
    guest.wait_for(lambda: lit() == ["green"], 1.5)
    guest.wait(1)
    assert 10 < car() < 90
