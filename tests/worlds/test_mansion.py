from guest import Guest
from pytest import approx

LOCK, KEY = (1350, 1370, 0), (0, 200, 0)


def test_three_keys_end_the_storm():
    guest = Guest("mansion")
    for part in (watch_the_storm, pass_the_gate, open_the_front_door, search_the_library, dine, go_upstairs):
        part(guest)


def sky(guest):
    return guest.stage.world.palette.colours[178].mean()


def watch_the_storm(guest):
    stage, bolt = guest.stage, guest.stage.find("weather.bolt")
    guest.wait(0.1)
    night, ambient, rain = sky(guest), stage.world.ambient, stage.position("weather.rain")[1]
    guest.wait(0.2)
    assert rain - stage.position("weather.rain")[1] == approx(9000 * 0.2, rel=0.1)
    assert not bolt.visible
    guest.wait_for(lambda: bolt.visible, 2)
    assert sky(guest) > 4 * night and stage.world.ambient > ambient + 0.2
    guest.wait_for(lambda: not bolt.visible, 1)
    assert sky(guest) == night
    assert -5200 < stage.position("weather.rain")[1] <= 0


def pass_the_gate(guest):
    assert guest.head_for(500, -17000).endswith("_gate")
    guest.wait(2)
    guest.walk((0, -19000), (0, -11000))


def open_the_front_door(guest):
    assert guest.head_for(0, 2000) == "locks.copper_door"
    guest.walk((0, -1500))
    assert "Locked" in guest.click("locks.copper_door", LOCK)
    guest.walk((0, -9500), (-6000, -11000))
    assert "out of reach" in guest.click("locks.copper_key", KEY)
    guest.walk((-12000, -11000))
    assert guest.stage.rotation("grounds.left_gate")[1] == 0  # It has shut behind us.
    guest.click("locks.copper_key", KEY)
    assert guest.stage.variable("keys") == 1
    guest.walk((-6000, -11000), (0, -9500), (0, -1500))
    guest.click("locks.copper_door", LOCK)
    guest.wait(1.5)
    guest.walk((0, 2400))


def search_the_library(guest):
    assert guest.head_for(6000, 2200) == "locks.silver_door"
    assert "Locked" in guest.click("locks.silver_door", LOCK)
    guest.walk((0, 2400), (-6000, 2200), (-8000, 7000))
    assert guest.sees("locks.silver_key", KEY) in ("rooms.bookcase", "rooms.book")
    guest.click("rooms.book", (0, 200, 0))
    guest.wait(1.5)
    guest.click("locks.silver_key", KEY)
    assert guest.stage.variable("keys") == 2


def dine(guest):
    guest.walk((-6000, 2200), (2500, 2400))
    guest.click("locks.silver_door", LOCK)
    guest.wait(1.5)
    guest.walk((6200, 2100), (6000, 4900))
    assert guest.sees("locks.gold_key", KEY) == "rooms.cover"
    guest.click("rooms.cover", (0, 200, 0))
    guest.wait(1.5)
    guest.click("locks.gold_key", KEY)
    assert guest.stage.variable("keys") == 3


def go_upstairs(guest):
    guest.walk((6200, 2100), (0, 2400), (0, 10300))
    assert guest.eye[1] == approx(4600 + 1700, abs=20)
    guest.click("locks.gold_door", LOCK)
    guest.wait(1.5)
    guest.walk((0, 12800))
    guest.click("rooms.music_box", (0, 100, 0))
    guest.wait_for(lambda: "You have won" in guest.stage.message, 11)
    assert sky(guest) > 180
    assert not any(guest.stage.find(name).visible for name in ("weather.rain", "weather.bolt", "ghost"))
