import numpy as np
from guest import Guest
from pytest import approx

DOOR = (0, 1200, 0)


def test_the_sailor_is_saved_and_the_fire_put_out():
    guest = Guest("rescue")
    for part in (see_the_smoke, ride_to_the_call, cut_the_door, lead_him_out, put_out_the_fire):
        part(guest)


def see_the_smoke(guest):
    guest.wait(0.1)
    before = guest.stage.position("blaze.puff0")[1]
    guest.wait(1)
    assert guest.stage.position("blaze.puff0")[1] - before == approx(7000 / 4, rel=0.1)


def ride_to_the_call(guest):
    stage = guest.stage
    guest.click("engine.body", (0, 1500, 0))
    for _ in range(100):
        guest.wait(0.25)
        if "jammed" in stage.message:
            break
        assert np.linalg.norm(guest.eye - stage.world_position("engine", (0, 4300, -900))) < 1
        # Nothing but the road is in its way.
        nose, tail = (stage.world_position("engine", (0, 1700, z)) for z in (2600, -2600))
        assert stage.sweep(tail, nose, 1250, ignore="engine") is None
    assert stage.position("engine") == approx((18000, 0, 73500))


def cut_the_door(guest):
    assert guest.head_for(17000, 79000) is None
    assert guest.head_for(17000, 85000) == "blaze.door"
    guest.walk((17000, 80000))
    assert "need the saw" in guest.click("blaze.door", DOOR)
    guest.walk((17000, 77000))
    guest.click("saw", (0, 0, -700))
    guest.walk((17000, 80500))
    for cuts in (1, 2, 3):
        assert guest.stage.rotation("blaze.door") == (0, 0, 0)
        guest.click("blaze.door", DOOR)
        guest.wait(1.7)
        assert guest.stage.variable("cuts") == cuts
    guest.wait_for(lambda: "door is down" in guest.stage.message, 1)


def lead_him_out(guest):
    guest.walk((17000, 85500), (15800, 86000))
    guest.click("sailor.chest")
    guest.wait_for(lambda: "He is safe" in guest.stage.message, 10)
    guest.walk((17000, 85000), (17000, 81000), (20000, 79000))


def put_out_the_fire(guest):
    stage = guest.stage
    assert stage.variable("fire") == 1
    guest.click("engine.cannon", (0, 550, 0))
    guest.wait_for(lambda: "Well done" in stage.message, 8)
    assert stage.variable("fire") == 0
    assert not any(stage.find(f"blaze.{name}0").visible for name in ("puff", "flame", "drop"))
    x, _, z = stage.world_position("sailor")
    assert np.hypot(x - 13000, z - 77800) < 600
