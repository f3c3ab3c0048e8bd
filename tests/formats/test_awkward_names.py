"""No name or title, however odd, changes what a written file holds."""

from dataclasses import replace

import numpy as np
import pytest

import vrtools
from vrtools.formats.registry import FORMATS

pytestmark = pytest.mark.usefixtures("fitted_once")

AWKWARD = [
    *["WALLS\\", "\\", "a\\ ", "\\\n", "a" * 199 + "\\b", "\\U+0041"],
    *["#a", "a#b", "*", "a//b", "/*a", "a;b", '"a', "'a", "a=b", "a,b", "{", "a}", "(a)", " [a", "../a"],
    *["a\nv 9 9 9", "a\rb", "a\vb", "a\x1cb", "a\x85b", "a\u2028b", "a\xa0b"],
    *["a\0b", "a\x1ab", "\x1b[2J", "\x7f", "\x9b", "\udc9b", "\ud800", "\u202ea", "\ufeff", "\ufffe"],
    *["", " ", ".", "nan", "inf", "12", "1e5", "0x10", "-1", "%s", "{0}", "<a>&", "]]>"],
    *["fixed", "world", "none", "endsolid", "EOF", "0", "v", "usemtl", "plgfile", "object", "con"],
    *["a" * 5000, "\N{MATHEMATICAL BOLD CAPITAL A}" * 300],
]
WRITTEN = [kind.name for kind in FORMATS if kind.writes]


def world_named(name):
    """A red box that carries a blue one, in which everything that can have a name has this one."""
    box = vrtools.generate.box(100).nodes[0].mesh
    mesh = vrtools.Mesh(box.vertices, box.polygons, uv=box.vertices[:, :2] / 100)
    texture = vrtools.Texture(np.full((2, 2, 4), 255, np.uint8), name)
    world = vrtools.World(0.001)
    parent = None
    for colour in (255, 0, 0, 255), (0, 0, 255, 255):
        surface = vrtools.Surface(colour, name=name, texture=texture)
        parent = world.add(mesh, name=name, surfaces=[surface], position=(300, 0, 0), parent=parent)
    world.viewing = replace(world.viewing, title=(name, "second line"))
    world.cameras[name] = vrtools.Camera()
    return world


def summary(path):
    world = vrtools.load(path)
    colours = {tuple(surface.rgba(world.palette)) for node in world.nodes for surface in node.surfaces}
    title = (
        world.viewing.title[-1:] if world.format == "vrml" else world.viewing.title[1:]
    )  # It is one string.
    return vrtools.measure(world), colours, title, world.warnings


@pytest.mark.parametrize("kind", [name for name in WRITTEN if name not in ("mjcf", "html")])
def test_what_is_read_back_does_not_depend_on_names(write, kind):
    vrtools.save(world_named("plain"), f"plain.{kind}")
    expected = summary(f"plain.{kind}")
    assert np.ptp(expected[0].bounds, axis=0)[0] in (pytest.approx(400), pytest.approx(0.4))
    for number, name in enumerate(AWKWARD):
        vrtools.save(world_named(name), f"{number}.{kind}")
        assert summary(f"{number}.{kind}") == expected, ascii(name)


def test_mujoco_reads_any_name(write):
    mujoco = pytest.importorskip("mujoco")
    for name in AWKWARD:
        vrtools.save(world_named(name), "boxes.mjcf")
        assert mujoco.MjModel.from_xml_path("boxes.mjcf").ngeom == 2, ascii(name)


@pytest.mark.parametrize("kind", ["obj", "plg", "wld", "fig", "wrl"])
@pytest.mark.parametrize("stem", ["a\\", "#a b", '"a', "a\nb", "\ufeff", "a;b=c"])
def test_the_output_may_have_an_awkward_name(write, kind, stem):
    vrtools.save(world_named(""), f"plain.{kind}")
    vrtools.save(world_named(""), f"{stem}.{kind}")
    assert summary(f"{stem}.{kind}") == summary(f"plain.{kind}")


def test_a_raw_name_that_ends_in_a_backslash_converts_to_obj(run, write):
    write("house.raw", "WALLS\\\n0 0 0 1 0 0 0 1 0\nroof\n0 0 5 1 0 5 0 1 5\n")
    run("convert", "house.raw", "house.obj")
    assert [node.label for node in vrtools.load("house.obj").nodes if node.mesh] == ["WALLS_", "roof"]


def test_raw_names_that_are_mended_stay_distinct(write):
    world = vrtools.World()
    for name in "a//b", "a_b", "1", "_1":
        world.add(vrtools.generate.box(1).nodes[0].mesh, name=name)
    vrtools.save(world, "four.raw")
    assert len({node.label for node in vrtools.load("four.raw").nodes if node.mesh}) == 4


def test_a_new_world_with_an_awkward_name_is_whole(run):
    run("new", "a\x1ab")
    assert vrtools.load("a\x1ab.wld").viewing.title[0] == "a b"
