"""A WLD that is written from a world runs as that world does."""

from pathlib import Path

import numpy as np
import pytest
from corpus import CORPUS, needs_corpus
from samples import CUBE_PLG

import vrtools

DZZYLAND = CORPUS / "rend386/dzzyland/DZZYLAND.WLD"


def undotted(table):
    return {name.replace(".", "_"): value for name, value in table.items()}


@pytest.mark.parametrize(
    ("file", "dos"),
    [
        ("fair", False),
        ("rescue", False),
        ("harbour", False),
        ("harbour", True),
        pytest.param(DZZYLAND, False, marks=needs_corpus),
        pytest.param(DZZYLAND, True, marks=needs_corpus),
    ],
)
def test_a_converted_world_runs_as_the_original(write, bundled_once, file, dos):
    world = vrtools.load(file)
    warnings = " ".join(vrtools.save(world, "w.wld", dos=dos, scale=1))
    assert not any(word in warnings for word in ("animation", "machine", ".bob"))
    on_a_ride = (18000, 2000, 27000) if file == DZZYLAND else None
    original, converted = (
        vrtools.Simulation(each, viewer=on_a_ride) for each in (world, vrtools.load("w.wld"))
    )
    for simulation in (original, converted):
        simulation.advance(2)
    assert (original.world.poses != world.poses).any()
    assert (converted.variables, converted.popups, converted.errors) == (
        original.variables,
        original.popups,
        [],
    )
    assert converted.camera.pose == pytest.approx(original.camera.pose, abs=1e-6)
    for name in original.world.names:
        pose = converted.world.find(name.replace(".", "_") if dos else name).pose
        assert pose == pytest.approx(original.world.find(name).pose, abs=1e-6), name


def seen(world, seconds, events=()):
    """The corners of every object in order, the viewer's pose and the variables, after some time."""
    simulation = vrtools.Simulation(world)
    simulation.advance(0.2)
    for event in events:
        event(simulation)
    simulation.advance(seconds)
    corners = [
        mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3] for _, mesh, matrix in simulation.world.placed()
    ]
    boxes = np.array([[each.min(axis=0), each.max(axis=0)] for each in corners]).reshape(-1, 6)
    return np.sort(boxes, axis=0), simulation.camera.pose, undotted(simulation.variables)


def assert_alike(original, converted, seconds, events=(), factor=1, within=1e-6):
    boxes, view, variables = seen(original, seconds, events)
    new_boxes, new_view, new_variables = seen(converted, seconds, events)
    assert new_variables == variables
    assert new_boxes == pytest.approx(boxes * factor, abs=within)
    assert new_view[:3, 3] == pytest.approx(view[:3, 3] * factor, abs=within)
    assert new_view[:3, :3] == pytest.approx(view[:3, :3], abs=1e-4)
    return variables


LIFT = """object car=cube 1,1,1 0,0,0 0,0,500
object fan=cube 1,1,1 0,0,0 0,200,0 0 . car
task sculspin 9 fan;0,5,3
task spinner 30 fan;0x11FF,0x12FF
animation 60
state wait
  do sensor(-100,x,900 100,x,1100)[][near=1 state=rise]
state rise
  do car=step(30,400,x x,45,x)
  if (near=1 done=0) car=postest(x,200,x)[exit][done=1]
  do user_body=moveto(50,x,-700 x,30,x)
  do poptext(0.1)[state=top] Going up, sir
state top
  do set[near=2]
"""


@pytest.mark.parametrize(
    ("placing", "eye", "options", "warning"),
    [
        ("2,2,2 0,90,0 1000,0,0", "3000,0,0", {}, ""),
        ("2,2,2 0,90,0 1000,0,0", "3000,0,0", {"dos": True, "scale": 1}, ""),
        ("2,2,2 0,90,0 1000,0,0", "3000,0,0", {"dos": True, "scale": 10}, ""),
        ("1,1,1 0,30,0 0,0,0", "500,0,866", {"scale": 3}, ""),
        ("-1,2,3 0,0,0 0,0,0", "0,0,3000", {}, ""),
        ("1,1,1 0,30,0 0,0,0", "500,0,866", {"dos": True}, "can only come near the sensors"),
        ("-1,2,3 0,0,0 0,0,0", "0,0,3000", {"dos": True}, "cannot stretch or mirror motion"),
    ],
)
def test_placed_worlds_keep_their_frames_and_their_own_variables(read, write, placing, eye, options, warning):
    write("cube.plg", CUBE_PLG)
    write("lift.wld", LIFT)
    text = f"flymode 1\ncamera 1 {eye}\nobject a=lift.wld {placing}\nobject b=lift.wld 1,1,1 0,0,0 0,0,-9000"
    world = read("w.wld", f"{text}\nplay a\nplay b")
    warnings = vrtools.save(world, "out.wld", **options)
    converted = vrtools.load("out.wld")
    assert not converted.warnings
    if warning:
        assert warning in " ".join(warnings)
        return
    assert not warnings
    variables = assert_alike(world, converted, 1.5, factor=options.get("scale", 1), within=1e-4)
    assert variables == {"a_near": 2, "a_done": 1, "b_near": 0, "b_done": 0}
    if "dos" in options:
        assert "animation 60\n" in Path("out.wld").read_text()
        assert "segment user_body" not in Path("out.wld").read_text()


@pytest.mark.parametrize("dos", [False, True])
def test_hidden_names_unnamed_parts_and_clicks_on_parts_survive(read, write, dos):
    write("cube.plg", CUBE_PLG)
    write("pair.wld", "object cube 1,1,1 0,0,0 0,900,0\nobject knob=cube 1,1,1 0,0,0 0,500,0")
    text = """camera 1 0,0,-900\nflymode 1\nobject cube\nobject door=cube 1,1,1 0,0,0 -900,0,0
        object p=pair.wld
        task sculspin 3 p[1];0,0,1\nanimation 200\nstate s\ndo door=step(7)
        object door=cube\ndo door=step(x,x,9)\ndo p=selected(1)[][hit=1]"""
    world = read("w.wld", text)
    vrtools.save(world, "out.wld", dos=dos, scale=1)
    converted = vrtools.load("out.wld")

    def click(simulation):
        simulation.select(simulation.find("p.knob") or "p_knob")

    assert assert_alike(world, converted, 1, [click]) == {"hit": 1}
    assert converted.find("door").position == (0, 0, 0)


RECORDING = "object a=cube\nframe\nposition a 10,0,0\nframe\nrotate a 0,30,0\nframe\nposition a 30,0,0\n"


def test_recorded_frames_are_kept_and_joined(read, write):
    write("cube.plg", CUBE_PLG)
    write("film.wld", RECORDING + "frame\n" * 9 + "position a 0,50,0")
    own = f"flymode 1\ncamera 1 0,0,-900\nobject f=film.wld 2,2,2\nplay f\n{RECORDING}"
    own += "camera 1 5,6,-700 0,9,0\nambient 64\n"
    world = read("w.wld", own)
    assert vrtools.save(world, "out.wld") == []
    for seconds in (0, 0.15, 0.25):
        assert_alike(world, vrtools.load("out.wld"), seconds)

    world = read("w.wld", own + "pause 0 Press a key\nposition a 1,2,3\npause 250")
    assert vrtools.save(world, "out.wld") == ["out.wld: left out the recorded frames of 1 placed world"]
    simulation = vrtools.Simulation(vrtools.load("out.wld"))
    simulation.advance(1)
    assert (simulation.message, simulation.position("a"), simulation.world.ambient) == (
        "Press a key",
        (30, 0, 0),
        0.5,
    )


def test_a_script_is_copied_and_what_it_will_miss_is_reported(read, write):
    write("cube.plg", CUBE_PLG)
    write("s.bob", 'on_load() { move("a;b", [1, 2, 3]); create("cube"); }')
    world = read("w.wld", "object a;b=cube\nscript s")
    warnings = " ".join(vrtools.save(world, "out/w.wld", scale=2))
    assert Path("out/w_wld/s.bob").read_text() == Path("s.bob").read_text()
    assert all(words in warnings for words in ("keeps its own numbers", "creates models", "now 'a_b'"))
    assert "left out 1 Bob script" in " ".join(vrtools.save(world, "dos.wld", dos=True))
