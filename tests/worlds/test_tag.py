import numpy as np
from guest import Guest

SAILORS = ("red", "yellow", "green", "purple")
PACE = 3600  # Millimetres a second, as in the viewer.


def place(guest, name):
    return np.array(guest.stage.position(name))[::2]


def starred(guest):
    return min(SAILORS, key=lambda name: np.linalg.norm(place(guest, name) - place(guest, "star")))


def test_the_sailors_play_among_themselves():
    guest = Guest("tag")
    guest.stage.use_camera(2)
    guest.wait(0.1)
    assert starred(guest) == "red"
    start, swings = {name: place(guest, name) for name in SAILORS}, []
    while not guest.stage.variable("tags"):
        assert guest.stage.time < 15
        guest.wait(0.1)
        swings.append(guest.stage.rotation("yellow.left_thigh")[0])
        for name in SAILORS:
            assert not {"yard.oak", "yard.crates", "yard.barrels", "yard.hut", "yard.wall"} & {
                node.name for node in guest.stage.touching(f"{name}.head")
            }
    guest.wait(0.05)
    assert starred(guest) != "red"
    assert np.linalg.norm(place(guest, starred(guest)) - place(guest, "red")) < 1500
    assert all(np.linalg.norm(place(guest, name) - start[name]) > 1000 for name in SAILORS)
    assert np.ptp(swings) > 45


def test_the_player_is_tagged_and_then_tags_all_four():
    guest = Guest("tag")
    stage = guest.stage
    guest.wait_for(lambda: "Tagged by red" in stage.message, 5)
    assert not stage.find("star").visible
    unlit = stage.find("scores.red").surfaces
    while left := [name for name in SAILORS if stage.find(f"scores.{name}").surfaces == unlit]:
        assert stage.time < 60, left
        assert stage.variable("caught") == 4 - len(left)
        if stage.find("star").visible:
            stage.press("space")
        x, z = min((place(guest, name) - guest.eye[::2] for name in left), key=np.linalg.norm)
        stride = np.array([x, 0, z]) * PACE / 20 / np.hypot(x, z)
        stage.viewer.move(stride)
        if stage.bumped:
            stage.viewer.move(np.cross(stride, (0, 1, 0)))
        guest.wait(1 / 20)
    assert "You win" in stage.message
