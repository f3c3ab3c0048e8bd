import numpy as np
from guest import Guest
from pytest import approx

PITCH, UPPER, SUMMIT, EYE = 2400, 3200, 7600, 1700


def test_three_mazes_lead_to_the_exit():
    guest = Guest("maze")
    for part in (pass_the_hedges, pass_the_battlements, pass_the_crypt, ride_the_lift, leave):
        part(guest)


def way_through(guest, here, goal, bounds, trail=()):
    """The middles of the cells on the way, found by looking down each passage."""
    if here == goal:
        return [here]
    for way in ((PITCH, 0), (0, PITCH), (-PITCH, 0), (0, -PITCH)):
        there = here[0] + way[0], here[1] + way[1]
        if there in trail or abs(there[0]) > 6000 or not bounds[0] <= there[1] <= bounds[1]:
            continue
        clear = guest.stage.sweep(*[(x, guest.eye[1], z) for x, z in (here, there)], 0) is None
        if clear and (rest := way_through(guest, there, goal, bounds, (*trail, here))):
            return [here, *rest]
    return None


def solve(guest, start, goal):
    guest.walk(start)
    way = way_through(guest, start, goal, sorted((start[1], goal[1])))
    assert len(way) > 1 + np.abs(np.subtract(goal, start)).sum() / PITCH, "it should have to double back"
    guest.walk(*way[1:])


def pass_the_hedges(guest):
    guest.walk((-6000, -23000))
    solve(guest, (-6000, -18800), (6000, -11600))
    guest.walk((6000, -8600), (0, -8600))
    assert guest.eye[1] == approx(UPPER / 2 + EYE, abs=50)
    assert guest.stage.variable("stage") == 1


def pass_the_battlements(guest):
    guest.walk((-6000, -8600))
    assert guest.eye[1] == approx(UPPER + EYE, abs=20)
    solve(guest, (-6000, -6000), (6000, 6000))
    guest.walk((6000, 8600), (-8600, 8600), (-8600, 6000))
    guest.wait(0.5)
    assert guest.eye[1] == approx(EYE, abs=20)
    assert guest.stage.variable("stage") == 2


def pass_the_crypt(guest):
    solve(guest, (-6000, 6000), (6000, -6000))


def ride_the_lift(guest):
    guest.walk((10800, -6000))
    assert guest.stage.variable("stage") == 3
    guest.wait(1)
    assert guest.stage.ray((8000, 250, -6000), (1, 0, 0)).node.name == "tower.gate"  # The shaft is shut.
    guest.wait_for(lambda: guest.eye[1] > SUMMIT + EYE - 5, 7)
    guest.wait(0.5)
    guest.walk((14000, -6000))


def leave(guest):
    assert guest.head_for(20000, -6000).endswith("_door")
    guest.walk((15000, -6000))
    guest.click("tower.left_door", (0, 1700, -500))
    guest.wait(1.5)
    guest.walk((29000, -6000))
    assert guest.eye[1] == approx(SUMMIT + EYE, abs=20)
    assert "Well done" in guest.stage.message


def test_the_lift_comes_for_whoever_waits_and_a_short_cut_does_not_win():
    guest = Guest("maze")
    stage = guest.stage
    stage.use_camera(6)
    guest.wait_for(lambda: stage.position("tower.lift")[1] > SUMMIT - 100, 9)
    guest.click("tower.left_door", (0, 1700, -500))
    guest.wait(1.5)
    guest.walk((19000, -6000))
    assert "short cut" in stage.message
    guest.walk((10800, -6000))
    guest.wait_for(lambda: guest.eye[1] < EYE + 70, 6)
    guest.wait(1)
    guest.walk((8000, -6000))

    stage.press("f1")
    assert stage.rotation("tower.left_door") == (0, 0, 0)
