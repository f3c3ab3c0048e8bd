"""The page as a file, and what it does besides drawing."""

import json
import zipfile

import numpy as np
import pytest
from browser import packed_file
from gltf_validator import complaints, needs_validator
from likeness import expected
from material_samples import SQUARE_OBJ, image_bytes
from pictures import BLUE, RED
from PIL import ExifTags, Image
from samples import CUBE_PLG

import vrtools
from vrtools import Camera, Surface
from vrtools.scene.animation import Clip, Track
from vrtools.scene.light import Light
from vrtools.web import bundle

SIZE = 160, 100
HOSTILE = '</title></script><!--<script>document.title="x"</script>"\'&amp;$glb ${x}'


def sliding_box():
    """It crosses the first camera's view in 4 s. The second camera sees another box."""
    world = vrtools.World(1)
    box = vrtools.generate.box(1).nodes[0].mesh
    red = world.add(box, name="red", surfaces=[Surface(RED, "solid")])
    world.add(box, position=(0, 0, -20), surfaces=[Surface(BLUE, "solid")])
    world.clips = [Clip([Track(red, "position", [0, 4], [[-2, 0, 0], [2, 0, 0]])], 4)]
    world.cameras[1] = Camera((0, 0.2, -6), hither=0.1)
    world.cameras["Back door"] = Camera((0, 0.2, -26), hither=0.1, yon=10)
    world.viewing.fly = True
    return world


@pytest.fixture
def page(tmp_path):
    vrtools.save(sliding_box(), tmp_path / "page.html")
    return tmp_path / "page.html"


def test_our_own_part_is_small(page):
    assert page.stat().st_size < 150_000


def test_the_same_world_gives_the_same_bytes(page):
    first = page.read_bytes()
    vrtools.save(sliding_box(), page)
    assert page.read_bytes() == first


@needs_validator
def test_the_model_in_a_page_is_valid_gltf_of_the_same_world(run, tmp_path):
    run("convert", "harbour", "page.html")
    (tmp_path / "taken.glb").write_bytes(packed_file(tmp_path / "page.html", "world.glb"))
    assert complaints(tmp_path / "taken.glb") == []
    bounds = [vrtools.measure(vrtools.load(name)).bounds for name in ("taken.glb", "harbour")]
    assert np.array(bounds[0]) == pytest.approx(np.array(bounds[1]), rel=1e-5)


def test_folders_and_zips_become_pages_and_pages_are_not_taken_for_models(run, write, tmp_path):
    write("old/cube.plg", CUBE_PLG)
    write("old/readme.html", "<p>Some models")
    with zipfile.ZipFile("one.zip", "w") as archive:
        archive.writestr("cube.plg", CUBE_PLG)
        archive.writestr("index.htm", "<p>A model")
    assert "Converted 1 of 1" in run("convert", "old", "--to", "html", "--out-dir", "new").stdout
    run("convert", "one.zip", "one.html")
    assert packed_file(tmp_path / "new/cube.html", "world.glb") == packed_file(
        tmp_path / "one.html", "world.glb"
    )
    assert "does not read" in run("info", "one.html", status=1).stderr


def test_a_picture_that_a_browser_would_turn_loses_that_mark(read, write, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    write("turned.jpg", image_bytes([[RED, BLUE]], "JPEG", exif=exif))
    write("a.mtl", "newmtl m\nmap_Kd turned.jpg\n")
    vrtools.save(read("a.obj", SQUARE_OBJ), "page.html")
    (texture,) = json.loads(packed_file(tmp_path / "page.html", "world.json"))["textures"]
    glb = packed_file(tmp_path / "page.html", "world.glb")
    document, _ = json.JSONDecoder().raw_decode(glb[20:].decode("latin-1"))
    assert document["images"][texture["image"]]["mimeType"] == "image/png"


def test_lights_past_the_limit_are_reported(tmp_path):
    world = sliding_box()
    world.lights = [Light((number, 9, 0), intensity=0.01) for number in range(35)]
    (warning,) = vrtools.save(world, tmp_path / "page.html")
    assert "weakest 3 lights" in warning


@pytest.mark.parametrize("source", ['import a from "./a.js";\n', "export let a = 1;\n", "export { a };\n"])
def test_a_module_that_cannot_be_joined_is_refused(source, monkeypatch):
    monkeypatch.setattr(bundle, "read_player_file", lambda path: source)
    with pytest.raises(SyntaxError, match="cannot be joined"):
        bundle.bundle("other.js")


def test_it_requests_nothing_and_names_stay_text(open_page, tmp_path):
    world = sliding_box()
    name = HOSTILE + "\u2028\ud800\0"
    world.viewing.title = ["", name]
    world.cameras[name] = Camera()
    world.add(name=name)
    vrtools.save(world, tmp_path / "page.html")
    tab = open_page(tmp_path / "page.html", size=SIZE)
    assert not tab.reason
    assert tab.page.title() == HOSTILE
    assert json.loads(tab.page.evaluate("JSON.stringify(player.world.scene.nodes.at(-1).name)")) == name
    assert tab.requests == [(tmp_path / "page.html").as_uri()]

    # The policy would stop a script that was not its own.
    ran = tab.page.evaluate("""() => {
        document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"}));
        return "ran" in window;
    }""")
    assert not ran
    tab.page.evaluate("0")
    assert "Content Security Policy" in tab.complaints.pop()


def red_column(picture):
    return np.nonzero((picture == RED).all(axis=2))[1].mean()


def test_the_address_names_a_camera_and_a_moment(open_page, page):
    tab = open_page(page, "time=3&ui=0", SIZE)
    assert expected(sliding_box(), SIZE, time=3).matches(tab.screenshot()).mean() > 0.995
    tab.page.wait_for_timeout(100)
    assert tab.page.evaluate("player.world.simulation.elapsed") == 3

    tab.go_to("time=2")
    assert red_column(tab.canvas()) == pytest.approx(SIZE[0] / 2 - 0.5)
    tab.go_to("time=2&camera=back%20DOOR")
    assert tuple(tab.canvas()[50, 80]) == BLUE
    tab.go_to("time=nonsense&camera=none&stereo=odd")
    tab.page.wait_for_function("() => player.world.simulation.elapsed > 2")


def test_a_lost_context_comes_back(open_page, page):
    tab = open_page(page, "time=1&stereo=anaglyph", SIZE)
    before = tab.canvas()
    tab.page.evaluate("(window.loser = player.display.gl.getExtension('WEBGL_lose_context')).loseContext()")
    tab.page.wait_for_selector("#still", state="visible")
    assert "stopped" in tab.reason
    tab.page.evaluate("loser.restoreContext()")
    tab.page.wait_for_selector("#still", state="hidden")
    tab.page.evaluate("player.frame(0)")
    assert (tab.canvas() == before).all()
    tab.complaints[:] = [each for each in tab.complaints if "CONTEXT_LOST_WEBGL" not in each]


def assert_shows_the_still_picture(tab):
    picture = tab.screenshot()[:120].astype(int)  # Above the reason.
    assert (np.abs(picture - RED).max(axis=2) < 20).sum() > 500


def test_without_webgl_it_shows_a_still_picture_and_says_why(new_tab, page):
    tab = new_tab((320, 180))
    tab.page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    assert "no WebGL 2" in tab.open(page).reason
    assert_shows_the_still_picture(tab)


def test_and_so_it_does_without_javascript(new_tab, page):
    tab = new_tab((320, 180), java_script_enabled=False)
    tab.page.goto(page.as_uri())
    assert "JavaScript is switched off" in tab.page.inner_text("#reason")
    assert_shows_the_still_picture(tab)
