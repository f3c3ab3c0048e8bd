import re
from pathlib import Path

import pytest
from bundled import bundled

import vrtools
from vrtools.formats._locate.examples import catalogue
from vrtools.scene.palette import DEFAULT_PALETTE, descriptor_fields


def test_the_manual_lists_every_world():
    page = (Path(__file__).parents[2] / "docs/worlds.md").read_text("utf-8")
    assert sorted(re.findall(r"^\| \[?`(\w+)`", page, re.M)) == sorted(catalogue()["Worlds"])


def test_no_hint_offers_the_key_that_reloads_a_web_page():
    folder = Path(__file__).parents[2] / "worlds"
    text = "".join(file.read_text("utf-8") for file in (*folder.glob("*.wld"), *folder.glob("*.bob")))
    offered = re.findall(r"\bF(\d+)\b(?: to F(\d+))?", text)
    assert offered
    assert [(first, last) for first, last in offered if int(first) <= 5 <= int(last or first)] == []


@pytest.mark.parametrize("name", ["maze", "tag", "museum", "mansion", "rescue"])
def test_a_world_loads_cleanly_and_no_camera_is_inside_anything(name):
    world = bundled(name)
    assert world.warnings == []
    stage = vrtools.Simulation(world)
    assert len(world.cameras) >= 6
    for camera in world.cameras.values():
        ahead = camera.position + 700 * camera.pose[:3, 2]
        assert stage.sweep(camera.position, ahead, 200) is None


def test_the_script_of_rescue_leaves_the_sailors_shades_alone():
    with vrtools.Simulation(bundled("rescue")) as stage:
        stage.advance(0.5)
        palette = stage.world.palette
        surfaces = [surface for part in stage.find("sailor").walk() for surface in part.surfaces]
    hues = [descriptor_fields(surface.descriptor).hue for surface in surfaces if surface.kind == "lit"]
    shades = palette.lit_shades[hues]
    assert hues
    assert (palette.colours[shades] == DEFAULT_PALETTE.colours[shades]).all()
