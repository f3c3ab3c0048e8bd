"""Nothing of the user's is written over."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from every_kind import FILES, contents, obj, picture
from samples import CUBE_PLG, wedge

import vrtools

# Each command that writes, with {} for its output, and an extension that it can write.
COMMANDS = [
    ("convert w/room.wld {}", ".plg"),
    ("convert w/room.wld {}", ".obj"),
    ("convert w/room.wld {} --animate 0.1", ".glb"),
    ("edit w/room.wld -o {} --scale 2", ".plg"),
    ("merge barrel w/room.wld -o {}", ".plg"),
    ("clean w/room.wld -o {}", ".plg"),
    ("physics-cost w/room.wld --shape convex --hulls {}", ".plg"),
    ("generate fractal w/room.wld --depth 1 -o {}", ".plg"),
    ("generate script w/all.ogre -o {}", ".plg"),
    ("pack w/room.wld -o {}", ".zip"),
    ("render w/room.wld --size 16x16 -o {}", ".png"),
    ("render w/room.wld --size 16x16 --time 0.1 -o {}", ".gif"),
    ("render w --size 16x16 -o {}", ".png"),
    ("coords --from global --to world --world w/room.wld 5 52 -o {}", ".csv"),
]


@pytest.fixture
def room(write):
    for name, content in FILES.items():
        write(f"w/{name}", content)
    write("w/more.wld", FILES["more.wld"] + "camera 1 0,0,-900\n")  # Choosing one takes time.
    write("w/all.ogre", 'show load("room.wld")')
    assert vrtools.load("w/room.wld").warnings == []


@pytest.mark.parametrize(("command", "suffix"), COMMANDS)
def test_no_command_writes_over_any_kind_of_file_that_it_reads(run, room, loaded_once, command, suffix):
    run(*command.format(f"elsewhere{suffix}").split())
    before = contents(Path("w"))
    for name in FILES:
        # A link gives the file an extension that this command can write.
        link = Path(f"{name}-link{suffix}")
        link.symlink_to(Path("w", name))
        assert "would replace an input" in run(*command.format(link).split(), status=1).stderr, name
    assert contents(Path("w")) == before


def test_a_film_is_refused_before_its_first_frame_if_a_later_one_is_an_input(run, write):
    write("a.obj", obj("a.mtl"))
    write("a.mtl", "newmtl m\nmap_Kd f2.png")
    write("f2.png", picture())
    run("render", "a.obj", "-o", "f%d.png", "--size", "8x8", "--time", 1, status=1)
    assert (Path("f2.png").read_bytes(), Path("f0.png").exists()) == (picture(), False)


def test_a_contact_sheet_spares_the_files_of_a_model_that_cannot_be_read(run, write):
    write("e/a.ogre", 'show terrain(heightmap="t0.png", size=4)\nshow nothing_known')
    run("render", "e", "-o", write("e/t0.png", picture()), status=1)
    assert Path("e/t0.png").read_bytes() == picture()


@pytest.mark.parametrize("stored", ["chair.plg", "CHAIR.PLG"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_spares_what_any_of_its_inputs_loads(write, stored, order, threads):
    write(f"c/{stored}", CUBE_PLG)
    write("c/room.wld", "object chair.plg\n")
    vrtools.save(wedge(), "c/chair.obj")
    with ThreadPoolExecutor(threads) as pool:
        results = vrtools.convert_all(["c/room.wld", "c/chair.obj"][::order], "plg", "c", executor=pool)
    assert sorted(result.target.name for result in results if not result.error) == [
        "chair-obj.plg",
        "room.plg",
    ]
    assert vrtools.measure(vrtools.load("c/room.wld")).area == 6 * 100**2


def test_a_batch_replaces_its_earlier_outputs(run, write):
    write("in/a.plg", CUBE_PLG)
    for _ in range(2):
        run("convert", "in", "--to", "obj", "--out-dir", "out")
    assert sorted(os.listdir("out")) == ["a.mtl", "a.obj"]  # noqa: PTH208


def test_a_batch_spares_a_companion_that_an_input_shares_with_an_old_output(run, write):
    vrtools.save(wedge(), "scene.obj")
    write("house.obj", Path("scene.obj").read_bytes())
    library = Path("scene.mtl").read_bytes()
    run("convert", write("in/scene.plg", CUBE_PLG), "house.obj", "--to", "obj", "--out-dir", ".", status=1)
    assert Path("scene.mtl").read_bytes() == library
    assert vrtools.measure(vrtools.load("scene.obj")).polygons == 6


def test_another_letter_case_may_not_hide_a_loaded_file_but_may_stand_beside_the_input(run, write):
    write("CHAIR.PLG", CUBE_PLG)
    run("convert", write("room.wld", "object CHAIR.PLG"), "chair.plg", status=1)
    if not Path("chair.plg").exists():  # The disk tells the two apart.
        run("convert", "CHAIR.PLG", "chair.plg")


def test_an_input_is_known_by_its_identity_and_not_its_spelling(run, write):
    Path("b.plg").hardlink_to(write("a.plg", CUBE_PLG))
    run("convert", "a.plg", "b.plg", status=1)


def textured_world(write):
    write("t/a.mtl", "newmtl m\nmap_Kd a.png")
    write("t/a.png", picture())
    return vrtools.load(write("t/a.obj", obj("a.mtl")))


@pytest.mark.parametrize("library", ["scene.mtl", "SCENE.MTL"])
def test_a_material_library_and_pictures_of_another_model_are_kept(write, library):
    write("house.obj", obj("scene.mtl"))
    write(library, "newmtl m\nKd 1 0 0\n")
    write("scene.2.mtl.1.png", picture((1, 2, 3)))
    world = textured_world(write)
    before = contents(Path())
    for _ in range(2):  # The second time, it replaces its own.
        vrtools.save(world, "scene.obj")
        assert before.items() <= contents(Path()).items()
        assert len(contents(Path())) == len(before) + 3
    assert vrtools.load("scene.obj").nodes[0].surfaces[0].texture.pixels[0, 0].tolist() == [9, 99, 199, 255]


@pytest.mark.parametrize("dos", [False, True])
@pytest.mark.parametrize("suffix", [".wld", ".fig"])
def test_the_parts_of_a_renamed_world_are_kept(write, suffix, dos):
    first = wedge()
    first.palette = vrtools.load("harbour").palette
    vrtools.save(first, f"scene{suffix}", dos=dos)
    Path(f"scene{suffix}").rename(f"house{suffix}")
    before = contents(Path())
    second = vrtools.World.of(vrtools.generate.box(1000).nodes[0].mesh, name="wedge")
    second.palette = vrtools.Palette(first.palette.colours[::-1])
    for _ in range(2):
        vrtools.save(second, f"scene{suffix}", dos=dos)
        assert before.items() <= contents(Path()).items()
        assert len(contents(Path())) == 2 * len(before)
    assert vrtools.measure(vrtools.load(f"scene{suffix}")).polygons == 6


def test_a_world_replaces_its_own_files_without_reading_them_as_models(write, monkeypatch):
    write("a.png", picture((1, 2, 3)))
    write("a.plg", CUBE_PLG)
    write("a.bob", "main() {}\n")
    write("a.wld", "object a=a\ntexture a a\nskybox a\nscript a\n")
    world = vrtools.load("a.wld")
    world.palette = vrtools.Palette(world.palette.colours[::-1])
    vrtools.save(world, "scene.wld")
    before = contents(Path())
    assert {path.suffix for path in Path("scene_wld").iterdir()} == {".plg", ".png", ".pal", ".bob"}
    monkeypatch.setattr("vrtools.formats.companions.read_world", None)
    vrtools.save(world, "scene.wld")
    assert contents(Path()) == before


@pytest.mark.parametrize(("included", "names"), [("scene_wld", ["wedge"]), ("other", ["wedge", "wedge-2"])])
def test_an_included_file_decides_which_parts_are_a_worlds_own(write, included, names):
    write("scene_wld/wedge.plg", CUBE_PLG)
    write("other/wedge.plg", CUBE_PLG)
    write("path.inc", f"loadpath {included}\n")
    write("scene.wld", "loadpath scene_wld\ninclude path.inc\nobject wedge\n")
    vrtools.save(vrtools.World.of(wedge().nodes[0].mesh, name="wedge"), "scene.wld")
    assert sorted(path.stem for path in Path("scene_wld").iterdir()) == names


def test_a_companion_is_never_written_through_a_link(write):
    write("private/own.mtl", "newmtl m\n")
    write("scene.obj", obj("scene.mtl"))
    Path("scene.mtl").symlink_to("private/own.mtl")
    vrtools.save(wedge(), "scene.obj")
    assert Path("private/own.mtl").read_text() == "newmtl m\n"
