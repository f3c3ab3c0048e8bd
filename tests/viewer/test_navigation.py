import numpy as np
import pytest
from samples import CUBE

from vrtools import Camera, Renderer, Simulation, Stereo, World
from vrtools.behaviour.movement_keys import MoveInput
from vrtools.behaviour.navigation import Navigator
from vrtools.viewer.bindings import COMMANDS, move_input
from vrtools.viewer.session import Session


def navigator_in(world):
    simulation = Simulation(world)
    return Navigator(simulation.world, simulation.viewer)


def travel(world, push, seconds=1, frames=1, solid=True):
    navigator = navigator_in(world)
    navigator.avatar.solid = solid
    for _ in range(frames):
        navigator.advance(push, seconds / frames)
    return navigator.camera


def test_speed_does_not_depend_on_frame_rate(read):
    world = read("w.wld", "camera 1 0,0,0\nstepsize 10")
    slow, fast = (travel(world, MoveInput(forward=1, turn=1), frames=frames) for frames in (10, 200))
    assert slow.position == pytest.approx(fast.position, abs=3)
    assert slow.rotation == pytest.approx(fast.rotation) and slow.rotation[1] > 60


def test_walking_stays_level_and_flying_follows_the_nose(read):
    text = "camera 1 0,0,0 30,90,0\nstepsize 10\n"
    assert travel(read("a.wld", text), MoveInput(forward=1)).position == pytest.approx((3000, 0, 0))
    flown = travel(read("b.wld", text + "flymode 1"), MoveInput(forward=1))
    assert flown.position == pytest.approx((1500 * 3**0.5, -1500, 0))


@pytest.mark.parametrize("solid", [True, False])
def test_the_eye_follows_each_change_of_floor_and_keeps_its_height_where_there_is_none(read, solid):
    text = (
        "camera 1 0,1700,0\nstepsize 10\nsplit 0,0,1000 0,0,1\nsplit 0,0,4000 0,0,1\n"
        "area 0,0,0 hall\narea 0,0,2000 deck\nfloor hall 0,1,0,100\nfloor deck 0,1,0,400\n"
    )
    world = read("a.wld", text + "floormode 1")
    assert [travel(world, MoveInput(forward=1), time, 20, solid).position[1] for time in (1, 2)] == [
        2000,
        2000,
    ]
    assert travel(read("b.wld", text), MoveInput(forward=1)).position[1] == 1700


def test_a_rider_moves_in_the_frame_of_the_mount(read):
    world = read("w.wld", "segment car 0,90,0 0,5,0\ncamera 1 0,0,0\nstepsize 1\nattachview car")
    assert travel(world, MoveInput(forward=1)).pose[:3, 3] == pytest.approx((300, 5, 0))


def test_a_model_is_orbited_and_cannot_be_passed():
    world = World.of(CUBE)
    world.cameras[1] = Camera((50, 50, -450))
    navigator = navigator_in(world)
    navigator.look(90, 0)
    assert navigator.camera.position == pytest.approx((-450, 50, 50))
    navigator.approach(1000)
    assert 45 < navigator.camera.position[0] < 50


def test_closing_in_on_a_flat_model_does_not_go_under_it():
    world = World()
    world.add(CUBE, scale=(100, 1, 100))
    world.cameras[1] = Camera((5000, 3000, -2000), (45, 0, 0))  # It looks at the near part.
    navigator = navigator_in(world)
    navigator.approach(1000)
    assert navigator.camera.position == pytest.approx((5000, 0, 1000), abs=1)


def test_any_sequence_will_do_for_a_point_to_face(read):
    navigator = navigator_in(read("w.wld", "camera 1 0,0,0"))
    navigator.face(range(1, 4), 10)
    assert navigator.camera.position == (1, 2, -7)


def test_keys_and_sticks_add_up_and_a_resting_stick_does_nothing():
    assert move_input({"W", "LEFT", "A", "D"}, {}) == MoveInput(forward=1, turn=-1)
    sticks = {"leftstick": (0.1, 1), "rightstick": (-0.575, 1), "lefttrigger": (1,)}
    assert vars(move_input({"UP"}, sticks)) == pytest.approx(vars(MoveInput(0, -1, 1, -0.5, -1)))


@pytest.fixture
def session(read):
    world = read("w.wld", "title Hello\ncamera 1 0,0,0\ncamera 2 2,0,0\ncamera roof 3,0,0\neyespacing 60")
    return Session(Simulation(world), Renderer(320, 200), world.stereo)


def test_function_keys_choose_cameras(session):
    for name, x in [("F2", 2), ("F3", 3), ("F9", 3), ("HOME", 0)]:
        COMMANDS[name](session)
        assert session.navigator.camera.position[0] == x


def test_keys_change_the_stereo_and_the_method(session):
    for name in ["M", "M", "X", "Z", *["BRACKETRIGHT", "MINUS"] * 4]:
        COMMANDS[name](session)
    stereo = session.stereo
    assert (stereo.mode, stereo.swap_eyes, session.renderer.hidden) == ("side-by-side", True, "zbuffer")
    assert (stereo.eye_spacing, stereo.convergence) == pytest.approx((120, 300))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_asks_for_a_new_frame_and_then_the_viewer_rests(session, name):
    session.navigator.look(5, 0)
    session.draw()
    assert not session.stale
    COMMANDS[name](session)
    assert session.stale
    assert session.draw().shape == (200, 320, 3)


def test_each_eye_gets_the_same_displays(session):
    session.stereo, session.frame_rate = Stereo("side-by-side", 0, 100), 60
    session.begin()
    left, right = np.hsplit(session.draw(), 2)
    assert np.array_equal(left, right)
    assert all(
        (corner.min(axis=2) > 150).any() for corner in (left[:25, :60], left[:25, -60:], left[-25:, -40:])
    )
