"""`run`, `render --time`, films and baked glTF."""

import json
import struct
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from corpus import CORPUS, needs_corpus
from gltf_validator import complaints, needs_validator
from PIL import Image, ImageSequence
from samples import CUBE_PLG, box_of, where
from scipy.spatial.transform import Rotation, Slerp

import vrtools
from vrtools.render.turntable import Turntable

RED = (170, 0, 0)
# In a picture 100 pixels wide, the card's left edge is at column 10 + 20 t.
SLIDING = """camera 1 0,0,-100 0,0,0 2
flymode 1
object card=card 1,1,1 0,0,0 -40,0,0
animation 200
state s
do card=step(20)
"""
CARD = "card 4 1\n0 0 0\n10 0 0\n10 10 0\n0 10 0\n4 4 0 1 2 3\n"


@pytest.fixture
def sliding(write):
    write("card.plg", CARD)
    return write("w.wld", SLIDING), "--size", "100x60"


def left_edge(image):
    return box_of(where(np.array(image.convert("RGB")), RED))[0]


def test_run_prints_world_poses_by_name_and_takes_the_users_input(run, write):
    write("cube.plg", CUBE_PLG)
    text = """object Door=cube 1,1,1 0,0,0 1,0,0\nobject door=cube 1,1,1 0,90,0 2,0,0
        segment knob=door 0,0,0 0,0,5\nobject cube\nanimation 60\nstate s
        do sensor(-9,x,x 9,x,x)[near=0][near=1 seen=1]\ndo door=selected()[][hit=1]"""
    words = (
        "run",
        write("w.wld", text),
        "--json",
        "--viewer",
        "50,0,0",
        "--viewer",
        "0,0,0@1",
        "--select",
        "door@2",
    )
    early, late = (json.loads(run(*words, "--time", time).stdout) for time in (0.5, 2.5))
    assert (early["variables"], late["variables"]) == (
        {"near": 0, "seen": 0, "hit": 0},
        {"near": 1, "seen": 1, "hit": 1},
    )
    assert list(late) == ["time", "nodes", "variables"] and late["time"] == 2.5
    assert {name: node["position"][0] for name, node in late["nodes"].items()} == {
        "door#2": 1,
        "door": 2,
        "knob": 7,
    }
    assert late["nodes"]["knob"]["rotation"] == [[0, 0, 1], [0, 1, 0], [-1, 0, 0]]
    assert "knob      7,0,0" in run("run", "w.wld", "--time", 0).stdout


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("run fair --time -1", 2),
        ("run fair --time nan", 2),
        ("run fair --time 1e9", 1),
        ("run fair --time 1 --viewer 1,2", 2),
        ("run fair --time 1 --select nothing", 1),
        ("run fair --time 1 --bml absent.bml", 1),
        ("render fair -o a.png --turntable", 2),
        ("render fair -o a.gif --time 80000", 1),
        ("render fair -o a.gif --start 3 --time 2", 2),
        ("convert fair a.obj --animate 1", 2),
    ],
)
def test_bad_requests_are_refused(run, words, status):
    run(*words.split(), status=status)
    assert list(Path().iterdir()) == []


def test_a_still_a_gif_and_a_sequence_show_the_same_motion(run, sliding):
    run("render", *sliding, "-o", "still.png", "--time", 1.5)
    assert left_edge(Image.open("still.png")) == 40

    run("render", *sliding, "-o", "film.gif", "--time", 2, "--fps", 4)
    frames = [
        (left_edge(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(Image.open("film.gif"))
    ]
    assert frames == [(10 + 5 * n, 250) for n in range(8)]

    run("render", *sliding, "-o", "out/f%03d.png", "--start", 1, "--time", 2, "--fps", 2)
    assert {path.name: left_edge(Image.open(path)) for path in Path("out").iterdir()} == {
        "f000.png": 30,
        "f001.png": 40,
    }


def test_a_turntable_shows_every_side_and_keeps_the_model_in_the_picture(run, write):
    sides = CUBE_PLG.replace("0x11FF", "1", 1).replace("0x11FF", "2", 1)
    run(
        "render",
        write("m.plg", sides),
        "-o",
        "t##.png",
        "--turntable",
        "--time",
        8,
        "--fps",
        1,
        "--size",
        "90x60",
    )
    frames = [np.array(Image.open(f"t{n:02}.png")) for n in range(8)]
    for frame in frames:
        left, top, right, bottom = box_of(~where(frame, frame[0, 0]))
        assert 0 < left < right < 90 and 0 < top < 15 and 45 < bottom < 60
    for colour, first, away in [((0, 0, 170), 0, 4), ((0, 170, 0), 4, 0)]:
        assert where(frames[first], colour).any() and not where(frames[away], colour).any()


def played(path, time):
    """Each named node's world pose in a GLB file at a time, in a WLD's frame and units."""
    data = Path(path).read_bytes()
    length = struct.unpack_from("<I", data, 12)[0]
    gltf, binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def values(number):
        accessor = gltf["accessors"][number]
        start = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get(
            "byteOffset", 0
        )
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        return np.frombuffer(binary, "<f4", accessor["count"] * width, start).reshape(-1, width).astype(float)

    (animation,), nodes, poses = gltf["animations"], gltf["nodes"], {}
    for channel in animation["channels"]:
        sampler, (node, what) = animation["samplers"][channel["sampler"]], channel["target"].values()
        times, keys = values(sampler["input"])[:, 0], values(sampler["output"])
        moved = what == "translation"
        nodes[node][what] = (
            [np.interp(time, times, k) for k in keys.T]
            if moved
            else Slerp(times, Rotation.from_quat(keys))(time).as_quat()
        )

    def visit(node, above):
        own = np.eye(4)
        own[:3, :3] = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix()
        own[:3, 3] = np.multiply(node.get("translation", (0, 0, 0)), 1000)
        poses.setdefault(
            node.get("name", "").lower(), np.diag([1, 1, -1, 1]) @ above @ own @ np.diag([1, 1, -1, 1])
        )
        for child in node.get("children", ()):
            visit(nodes[child], above @ own)

    for root in gltf["scenes"][0]["nodes"]:
        visit(nodes[root], np.eye(4))
    return poses


@needs_validator
@pytest.mark.parametrize(
    ("world", "words", "names"),
    [
        ("fair", ["--select", "pad@0.5"], ["deck", "weight", "long_hand", "sailor.left_shin"]),
        pytest.param(
            CORPUS / "rend386/dzzyland/DZZYLAND.WLD",
            [],
            ["ocarts2", "bigcart", "dl", "c3"],
            marks=needs_corpus,
        ),
    ],
)
def test_baked_motion_is_valid_and_gives_the_poses_of_run(run, loaded_once, world, words, names):
    run("convert", world, "w.glb", "--animate", 3, *words)
    assert complaints("w.glb") == []
    for time in (0, 1.25, 3):
        nodes, poses = (
            json.loads(run("run", world, "--time", time, "--json", *words).stdout)["nodes"],
            played("w.glb", time),
        )
        for name in names:
            assert poses[name][:3, 3] == pytest.approx(nodes[name]["position"], abs=0.1)
            assert poses[name][:3, :3] == pytest.approx(np.array(nodes[name]["rotation"]), abs=1e-5)


def test_baking_follows_a_change_of_parent_and_says_what_it_cannot_keep(run, sliding, write):
    script = 'on_key() { attach("other", "card"); paint("card", "blue"); create("card"); }'
    write("w.wld", SLIDING + "object other=card\nscript " + write("s.bob", script))
    result = run("convert", "w.wld", "w.glb", "--animate", 2, "--key", "a@0.5")
    assert "left out that 3 objects appeared or changed in look" in result.stderr
    assert [played("w.glb", time)["other"][0, 3] for time in (0.25, 2)] == pytest.approx([0, 30], abs=1e-3)
    assert "nothing moves" in run("convert", "card.plg", "c.glb", "--animate", 1).stderr


@needs_validator
def test_rigid_bodies_are_baked_with_the_poses_of_run(run):
    pytest.importorskip("mujoco")
    run("convert", "pendulum", "p.glb", "--animate", 1)
    assert complaints("p.glb") == []
    nodes, poses = (
        json.loads(run("run", "pendulum", "--time", 0.7, "--json").stdout)["nodes"],
        played("p.glb", 0.7),
    )
    assert nodes["bob"]["position"][1] < 1  # It started at 2.07.
    for name, node in nodes.items():
        assert poses[name][:3, 3] / 1000 == pytest.approx(node["position"], abs=1e-4)
        assert poses[name][:3, :3] == pytest.approx(np.array(node["rotation"]), abs=1e-4)


@pytest.mark.parametrize(
    ("key", "steps"),
    [("space", 1), (" @0.5", 1), ("SPACE@0.25..0.75", 30), ("space@.5..9", 30), (".@0.5", 0)],
)
def test_a_key_is_down_for_a_step_or_for_as_long_as_asked(run, write, key, steps):
    script = write("s.bob", 'on_step() { set_variable("n", variable("n") + key_down("space")); }')
    result = run("run", "fir", "--time", 1, "--json", "--script", script, "--key", key)
    assert (json.loads(result.stdout)["variables"], result.stderr) == ({"n": steps}, "")


def test_input_that_does_nothing_is_reported(run):
    said = run("run", "fir", "--time", 1, "--key", "spce", "--select", "fir@5").stderr
    assert "did you mean 'space'?" in said and "--select at 5 s comes after the end" in said


def test_run_starts_at_a_camera_and_notes_once_what_a_script_keeps_saying(run, write):
    write("s.bob", 'on_step() { say("x is " + string(viewer_position()[0])); }')
    write("w.wld", "flymode 1\ncamera 1 1,0,0\ncamera 2 7,0,0\nscript s.bob")
    assert (
        run("run", "w.wld", "--time", 1, "--camera", 2).stderr == "note: at 0.02 s the world said 'x is 7'\n"
    )
    assert "no camera '3', only 1, 2" in run("run", "w.wld", "--time", 1, "--camera", 3, status=1).stderr


def test_numbered_gifs_are_stills(run, sliding):
    run("render", *sliding, "-o", "f%d.gif", "--time", 1, "--fps", 2)
    assert [left_edge(Image.open(name)) for name in ("f0.gif", "f1.gif")] == [10, 20]


def test_a_gif_keeps_flat_areas_exact_and_small_bright_things_bright(tmp_path):
    frame = np.random.default_rng(0).integers(90, 130, (100, 100, 3), np.uint8)
    frame[:40], frame[70, 70], frame[80, 80] = (151, 203, 247), (255, 0, 0), (255, 230, 0)
    vrtools.save_film([frame], tmp_path / "a.gif")
    error = abs(np.array(Image.open(tmp_path / "a.gif").convert("RGB"), int) - frame)
    assert error[:40].max() == 0 and error.max() < 12


@pytest.mark.parametrize("obstacle", ["", "object cube 80,30,80 0,0,0 -4000,0,2000"])
def test_a_turntable_leaves_its_circle_only_to_keep_out_of_things(read, write, obstacle):
    write("cube.plg", CUBE_PLG)
    world = f"camera 1 0,500,-6000\nobject cube 10,10,10 0,0,0 -500,0,0\n{obstacle}"
    simulation = vrtools.Simulation(read("w.wld", world))
    turntable = Turntable(simulation, 1.5, 1)
    poses = [turntable.camera(n / 40).pose for n in range(41)]
    assert not any(simulation.sweep(a[:3, 3], b[:3, 3], 50) for a, b in pairwise(poses))
    assert np.allclose(poses[0][:3, 3], (0, 500, -6000)) == (not obstacle)
    for pose in poses:
        assert np.cross((0, 500, 0) - pose[:3, 3], pose[:3, 2]) == pytest.approx(0, abs=1e-6)
