"""What needs Python is recorded, and the web player loops it beside what it runs live."""

import numpy as np
import pytest
from players import assert_same_states, in_javascript, in_python, job, needs_node, results_of, run_jobs
from samples import CUBE_PLG

import vrtools
from vrtools import Behaviour, Simulation
from vrtools.behaviour.input import KeyPress
from vrtools.web.motion_data import MotionData
from vrtools.web.replay import record, start_only
from vrtools.web.watching import WatchedSimulation

pytestmark = needs_node

WORLD = """camera 1 0,1700,-5000
light 0,9000,0
object door=cube
object flag=cube 1,1,1 0,0,0 0,0,900
object lamp=cube 1,1,1 0,0,0 900,0,0
script show.bob
animation 60
state shut
 do door=selected(1)[][state=opening]
 if (go=1) lamp=step(x,100,x)
state opening
 do door=step(x,x,x x,90,x)
 do door=rotlimit(x,x,x x,45,x)
"""
SCRIPT = """on_load() { steps = 0; create("cube", "post", 0, 0, 2000); move("flag", 0, 50, 900); }
on_step(seconds) {
    move_by("flag", 1, 0, 0);
    ++steps;
    if (steps == 10) { ball = create("cube", "ball", 7, 8, 9); say("Look <up>", 0.2); }
    if (steps == 20) { attach(ball, "flag"); paint("lamp", 0x12FF); set_variable("go", 1); }
    if (steps == 30) { hide("lamp"); set_ambient(0.9); set_palette(3, 1, 2, 3); }
    if (steps == 40) { set_light(2, 1, 2, 3, 0.25); set_fog(10, 5000, "white"); }
    if (steps == 50) destroy(ball);
}
"""


@pytest.fixture
def world(read, write):
    write("cube.plg", CUBE_PLG)
    write("show.bob", SCRIPT)
    return read("w.wld", WORLD)


def recorded(world, seconds, **options):
    with WatchedSimulation(world, **options) as simulation:
        replay = record(simulation, seconds)
    assert simulation.errors == []
    return replay


def after_steps(replay, *counts):
    return in_javascript(replay, [("run", steps / 60) for steps in np.diff([0, *counts])])[1:]


def place_of(state, number):
    return state["matrices"][16 * number + 12 : 16 * number + 15]


DOOR, FLAG, LAMP, POST, BALL = range(5)


def test_all_that_a_script_does_is_played_and_then_played_again(world):
    states = after_steps(recorded(world, 1), 9, 15, 45, 60, 69, 75, 105, 120)
    for early, created, late, end in (states[:4], states[4:]):
        assert [state["shown"][BALL] for state in (early, created, late, end)] == [
            "hidden",
            "level any",
            "level any",
            "hidden",
        ]
        assert place_of(early, FLAG) == [9, 50, 900]
        assert place_of(created, BALL) == [7, 8, 9]
        assert place_of(late, BALL) == [7 + 25, 8, 9]  # It has hung on the flag for 25 steps.
        assert [early["message"], created["message"], late["message"]] == ["", "Look <up>", ""]
        assert [early["shown"][LAMP], late["shown"][LAMP]] == ["level any", "hidden"]
        assert [early["variables"], late["variables"]] == [{"go": 0}, {"go": 1}]
        assert early["surfaces"] != late["surfaces"]
        assert early["setting"][:2] == [world.ambient, 0]
        assert late["setting"][:2] == [0.9, 5000]
        assert late["setting"][2 + 9 : 2 + 12] == [1, 2, 3]
        assert late["lights"] == [*early["lights"], 1, 2, 3, 255, 255, 255, 0.25]


def test_machines_stay_live_and_hear_the_variables_that_a_script_set(world):
    actions = [("run", 0.5), ("poses",), ("select", "door"), ("run", 3.25), ("poses",)]
    _, _, before, _, _, after = in_javascript(recorded(world, 1), actions)
    assert before["nodes"]["lamp"]["position"][1] == pytest.approx(100 * (0.5 - 20 / 60), abs=2.3)
    assert before["nodes"]["door"]["rotation"][0][0] == 1
    assert after["nodes"]["door"]["rotation"][0][0] == pytest.approx(0.5**0.5)
    assert after["nodes"]["flag"]["position"] == [45, 50, 900]


def test_what_a_script_does_at_the_start_is_part_of_the_scene_and_can_be_merged(world):
    motion = MotionData(recorded(world, 1))
    motion.json()
    nodes = {node["name"]: node for node in motion.scene.json()["nodes"]}
    assert nodes["post"]["position"] == (0, 0, 2000)
    assert not nodes["post"].keys() & {"canMove", "canChange", "hidden"}


def test_with_nothing_recorded_the_start_is_kept_and_a_warning_gives_the_cure(world):
    replay = start_only(world)
    assert replay.warnings == [
        "a page cannot run show.bob; convert with --animate SECONDS to record a loop of that motion"
    ]
    assert place_of(after_steps(replay, 60)[0], FLAG) == [0, 50, 900]


def test_a_warning_says_what_will_not_respond_and_what_is_left_out(world):
    class Meddler(Behaviour):
        def on_key(self, stage, key):
            stage.move_viewer((0, 0, 0))
            stage.world.find("door").show(vrtools.generate.box().nodes[0].mesh)

    assert recorded(world, 0.1, scripts=[Meddler()], events=[KeyPress("x")]).warnings == [
        "the page loops 0.1 s of show.bob and Meddler, which will not respond to clicks, keys or the visitor",
        "left out that a script moves the viewer",
        "left out that a script changes the shape of 1 object",
    ]


@pytest.mark.parametrize(
    ("meddle", "words"),
    [
        (lambda stage: stage.set_camera(2, (0, 0, 0), (0, 0, 0)), "changes a stored camera"),
        (lambda stage: stage.set_shadows(True), "turns shadows on or off"),
        (lambda stage: setattr(stage.world, "backdrop", vrtools.Backdrop(4)), "changes the backdrop"),
    ],
)
def test_a_setting_that_a_page_cannot_replay_is_warned_of_unless_it_is_made_on_loading(world, meddle, words):
    class Early(Behaviour):
        def on_load(self, stage):
            meddle(stage)

    class Always(Behaviour):
        def on_step(self, stage, seconds):
            meddle(stage)

    assert recorded(world, 0.1, scripts=[Always()]).warnings[1:] == [f"left out that a script {words}"]
    assert recorded(world, 0.1, scripts=[Early(), Always()]).warnings[1:] == []


def test_too_long_a_recording_is_refused_at_once():
    with WatchedSimulation(vrtools.load("museum")) as simulation:
        with pytest.raises(vrtools.LimitError, match="keys in a baked animation"):
            record(simulation, 9000)
        assert simulation.time < 1


def test_a_script_that_fails_at_the_start_is_a_warning(world, write):
    write("show.bob", 'on_load() { move("nothing", 0, 0, 0); }')
    assert "no node is named 'nothing'" in start_only(vrtools.load("w.wld")).warnings[0]


def test_a_world_that_needs_no_python_has_no_warning_and_no_recording():
    replay = recorded(vrtools.load("harbour"), 0.2)
    assert replay.warnings == []
    assert replay.changes == {}


def test_bundled_worlds_go_as_they_do_in_python():
    """Between them they have figures, rigid bodies, palette animation, and scripts beside machines."""
    worlds = [vrtools.load(name) for name in ("fair", "museum", "pendulum")]
    actions = [("run", 0.4)] * 3
    outcomes = run_jobs([job(recorded(world, 1.2), actions) for world in worlds])
    for world, outcome in zip(worlds, outcomes, strict=True):
        expected = in_python(Simulation(world), actions)
        assert expected[-1]["poses"] != expected[0]["poses"]
        # The renderer looks descriptors up in a changed palette, and the scene does not.
        assert_same_states(expected, results_of(outcome), tolerance=1e-3, without=["surfaces"])
