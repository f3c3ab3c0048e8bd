"""Whatever is set in a world either comes back from a format, or is reported, or is not content."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from browser import packed_file

import vrtools
from vrtools.formats._writer.fields import NOT_CONTENT
from vrtools.formats.me_xml import writer as xml_writer
from vrtools.formats.registry import FORMATS
from vrtools.geo.origin import Origin
from vrtools.geometry.mesh import Mesh
from vrtools.io.files import Span
from vrtools.scene import world as world_module
from vrtools.scene.animation import Clip, Script, Track
from vrtools.scene.camera import Camera
from vrtools.scene.light import Light, Spot
from vrtools.scene.material import Map, Pbr
from vrtools.scene.rend386 import FRAME, Machine, Placing, Recording, Spin
from vrtools.scene.settings import Backdrop, Fog, SkyBox
from vrtools.scene.surface import Surface
from vrtools.scene.texture import Texture
from vrtools.scene.triggers import Link, Trigger
from vrtools.scene.world import World

WRITERS = [kind.name for kind in FORMATS if kind.writes]
PICTURE = Texture(np.array([[[255, 0, 0, 255], [0, 0, 255, 0]]], np.uint8))
CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
LIGHT = Light((1, 2, 3))


def cube(surface=None):
    mesh = Mesh(CORNERS * 100, np.array(FACES), uv=CORNERS[:, :2] if surface and surface.texture else None)
    return World.of(mesh, [surface or Surface()], "cube")


def open_walls(surface):
    return World.of(Mesh(CORNERS * 100, np.array(FACES)[:4, :3]), [surface], "walls")


def surface_of(world):
    return next(node for node in world.nodes if node.mesh).surfaces[0]


def picture_corners(world):
    """Where the corners lie in the picture, whether the transform was kept or was applied to them."""
    uv = next(node.mesh.uv for node in world.nodes if node.mesh)
    placed = np.column_stack([uv, np.ones(len(uv))]) @ np.transpose(surface_of(world).texture.transform)
    return set(map(tuple, placed.round(4).tolist()))


@dataclass
class Case:
    """Worlds without and with a change, and a function that gives the same for one that has kept it."""

    before: World
    after: World
    measure: object


def in_world(name, value, measure=None):
    after = cube()
    setattr(after, name, value(after.nodes[0]) if callable(value) else value)
    return Case(cube(), after, measure or (lambda world: bool(getattr(world, name))))


def done_to_world(change, measure):
    after = cube()
    change(after)
    return Case(cube(), after, measure)


def in_backdrop(name, value):
    def measure(world):
        found = getattr(world.backdrop, name)
        return bool(found) if name == "box" else found and tuple(world.palette.rgb(found))

    return in_world("backdrop", Backdrop(**{name: value}), measure)


def in_surface(name, value, measure=None, **others):
    plain = Surface(**others)
    measure = measure or (lambda surface: getattr(surface, name))
    return Case(cube(plain), cube(replace(plain, **{name: value})), lambda world: measure(surface_of(world)))


def in_texture(name, value, measure=None):
    worlds = (cube(Surface(texture=each)) for each in (PICTURE, replace(PICTURE, **{name: value})))
    return Case(*worlds, measure or (lambda world: getattr(surface_of(world).texture, name)))


def in_light(name, value, measure=None):
    case = in_world(
        "lights", lambda node: [replace(LIGHT, **{name: value(node) if callable(value) else value})]
    )
    case.before.lights = [LIGHT]
    measure = measure or (lambda light: getattr(light, name))
    case.measure = lambda world: measure(world.lights[0])
    return case


def hue(surface):
    return int(np.argmax(surface.colour[:3])), max(surface.colour[:3]) > 2 * min(surface.colour[:3])


def is_two_sided(world):
    """Some formats keep it as a pair of faces."""
    return surface_of(world).two_sided or sum(len(node.mesh) for node in world.nodes if node.mesh) > 4


def slide(node):
    return [Clip([Track(node, "position", [0, 1], [[0, 0, 0], [1, 0, 0]])], 1)]


def on_a_moving_node():
    """On one that stands still, a light is the same as one that is fixed there."""
    case = in_light("parent", lambda node: node, lambda light: light.parent is not None)
    for world in (case.before, case.after):
        world.clips = slide(world.nodes[0])
    return case


def first_pixel(world):
    """Which channels it has, since a surface's grey may be multiplied in."""
    return (surface_of(world).texture.pixels[0, 0] > 0).tolist()


@cache
def cases():
    green = np.array([[[0, 255, 0, 255]]], np.uint8)
    return {
        "World.origin": in_world("origin", Origin(4, 52)),
        "World.cameras": done_to_world(
            lambda world: world.cameras.__setitem__(2, Camera((1, 2, 3))),
            lambda world: 2 in world.cameras.data,
        ),
        "World.lights": in_world("lights", [LIGHT]),
        "World.ambient": in_world("ambient", 0.8, lambda world: round(world.ambient, 1)),
        "World.backdrop": in_backdrop("sky", (255, 0, 0)),
        "World.fog": in_world("fog", Fog((9, 9, 9), 1, 2)),
        "World.shadows": in_world("shadows", True),
        "World.splits": done_to_world(lambda w: w.splits.add((0, 0, 0), (1, 0, 0)), lambda w: len(w.splits)),
        "World.animations": in_world("animations", [Machine(Span(Path("a"), 1), 10, {"one": []})]),
        "World.tasks": in_world("tasks", lambda node: [Spin(1, node, (0, 1, 0))]),
        "World.clips": in_world("clips", slide),
        "World.links": in_world("links", lambda node: [Link(Trigger("click", node), address="a.html")]),
        "World.recordings": in_world(
            "recordings", lambda node: [Recording([FRAME, Placing(node, (1, 0, 0))])]
        ),
        "World.scripts": in_world("scripts", [Script(Path("a.bob"), "main() {}")]),
        "World.mechanics": done_to_world(
            lambda world: world.mechanics.shape_types.update({world.nodes[0]: "convex"}),
            lambda world: bool(world.mechanics.shape_types or world.mechanics.solids),
        ),
        "Backdrop.sky": in_backdrop("sky", (0, 255, 0)),
        "Backdrop.ground": in_backdrop("ground", (0, 255, 0)),
        "Backdrop.zenith": in_backdrop("zenith", (0, 255, 0)),
        "Backdrop.box": in_backdrop("box", SkyBox(*[PICTURE] * 6)),
        "Light.position": in_light("position", (-1, 2, 3), lambda light: light.world_position[0] < 0),
        "Light.directional": in_light("directional", True),
        "Light.intensity": in_light("intensity", 0.2, lambda light: round(light.intensity, 1)),
        "Light.parent": on_a_moving_node(),
        "Light.colour": in_light("colour", (255, 0, 0)),
        "Light.spot": in_light("spot", Spot((0, 0, 1)), lambda light: bool(light.spot)),
        "Surface.colour": in_surface("colour", (0, 200, 0), hue),
        "Surface.kind": in_surface("kind", "solid"),
        "Surface.kind banded": in_surface("kind", "metal"),
        "Surface.two_sided": Case(open_walls(Surface()), open_walls(Surface(two_sided=True)), is_two_sided),
        "Surface.texture": in_surface("texture", PICTURE, lambda surface: bool(surface.texture)),
        "Surface.emission": in_surface("emission", (0, 255, 0)),
        "Surface.specular": in_surface("specular", (0, 255, 0), shininess=20),
        "Surface.shininess": in_surface(
            "shininess", 50, lambda surface: round(surface.shininess), specular=(255, 255, 255)
        ),
        "Surface.alpha_mode": in_surface("alpha_mode", "cutout", texture=PICTURE),
        "Surface.alpha_cutoff": in_surface("alpha_cutoff", 0.25, texture=PICTURE, alpha_mode="cutout"),
        "Surface.maps": in_surface("maps", (Map("normal", PICTURE),), lambda s: len(s.maps), texture=PICTURE),
        "Surface.pbr": in_surface(
            "pbr", Pbr(1, 0.5), lambda s: s.pbr and s.pbr.metallic, shininess=Pbr(1, 0.5).shininess
        ),
        "Texture.pixels": in_texture("pixels", green, first_pixel),
        "Texture.bitmap": in_texture("pixels", Texture(green).bitmap, first_pixel),
        "Texture.wrap": in_texture("wrap", ("mirror", "clamp")),
        "Texture.filter": in_texture("filter", "nearest"),
        "Texture.transform": in_texture("transform", ((2, 0, 0), (0, 3, 0)), picture_corners),
    }


def test_every_field_has_a_case_or_is_not_content():
    for plain in (World(), Backdrop(), LIGHT, Surface(), PICTURE):
        excused = " ".join(NOT_CONTENT.get(type(plain), ())).split()
        for name in vars(plain):
            has_case = f"{type(plain).__name__}.{name}" in cases()
            assert name.startswith("_") or has_case != (name in excused), name


def warnings_of(world, path):
    """Fitting primitives is slow, and the warnings do not depend on it, so that is left out."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xml_writer, "as_rigid_bodies", lambda *_: World(1))
        return vrtools.save(world, path)


def page_contents(world, path):
    vrtools.save(world, path)
    return packed_file(path, "world.json"), packed_file(path, "world.glb")


@pytest.mark.parametrize("format", WRITERS)
def test_each_field_comes_back_or_is_reported(format, tmp_path, fitted_once):
    path = tmp_path / f"a.{format}"
    silent = []
    for name, case in cases().items():
        warnings = warnings_of(case.after, path)
        if any("left out 1 light" in warning or "made 1 texture" in warning for warning in warnings):
            continue  # The loss of a whole light or texture covers that of its fields.
        if warnings and warnings != warnings_of(case.before, path):
            continue
        if format == "html":  # It is not read either, but what it tells the player must have changed.
            is_idle = name == "World.splits"  # A depth buffer needs only to know what lies in one.
            if page_contents(case.before, path) == page_contents(case.after, path) and not is_idle:
                silent.append(name)
            continue
        # MJCF is not read, so the scene that it is made from stands for it.
        readable = path.with_suffix(".xml") if format == "mjcf" else path
        few_parts = {"max_parts": 4} if readable.suffix == ".xml" else {}  # More take long to fit.
        vrtools.save(case.after, readable, **few_parts)
        if case.measure(vrtools.load(readable)) != case.measure(case.after):
            silent.append(name)
    assert silent == []


def test_each_case_changes_what_it_measures():
    assert [
        name for name, case in cases().items() if case.measure(case.before) == case.measure(case.after)
    ] == []


@pytest.mark.parametrize("format", WRITERS)
def test_a_plain_model_gets_no_warning(format, tmp_path):
    assert vrtools.save(cube(), tmp_path / f"a.{format}") == []


@pytest.mark.parametrize("format", WRITERS)
def test_a_field_that_is_added_later_is_reported(format, tmp_path, monkeypatch):
    def with_weather(self, unit=None, usual=World.__init__):
        usual(self, unit)
        self.weather = None

    monkeypatch.setattr(World, "__init__", with_weather)
    monkeypatch.setattr(world_module, "_WORLD_ATTRIBUTES", frozenset(vars(World())))
    world = cube()
    world.weather = "rain"
    path = tmp_path / f"a.{format}"
    assert vrtools.save(world, path) == [f"{path}: left out the world's weather"]
