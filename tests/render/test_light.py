"""What colour a pixel is."""

import io

import numpy as np
import pytest
from corpus import CORPUS, needs_corpus
from PIL import Image
from samples import CUBE, EYE, RED, WHITE, box_of, solid, square, stage, where

import vrtools
from vrtools import Light, Mesh, Palette, Renderer, Surface, Texture, World


def draw(world, **options):
    return Renderer(100, 100, **options).draw(world, EYE)


def lit_from(world, cosine, ambient):
    world.ambient = ambient
    world.lights = [Light((0, np.sqrt(1 - cosine**2), -cosine), directional=True, intensity=1 - ambient)]


@pytest.mark.parametrize(("cosine", "entry"), [(-0.5, 25), (0, 25), (0.5, 28), (1, 31)])
def test_a_lit_descriptor_has_rend386s_check_values(cosine, entry):
    world = stage()
    square(world, 0x11FF)
    lit_from(world, cosine, 76 / 128)
    assert tuple(draw(world)[50, 50]) == world.palette.rgb(entry)


@pytest.mark.parametrize(("descriptor", "entry"), [(0x0023, 0x23), (0x04A7, 0x4A), (0x110F, 0)])
def test_solid_descriptors_and_the_darkest_shade(descriptor, entry):
    world = stage()
    square(world, descriptor)
    assert tuple(draw(world)[50, 50]) == world.palette.rgb(entry)


def test_true_colour_adds_ambient_and_both_lights():
    world = stage()
    square(world, Surface((200, 100, 40)))
    world.ambient = 0.25
    world.lights = [Light((0, 3**0.5, -1), True, 0.5), Light((-10, -10, 0), False, 0.25)]
    assert draw(world)[50, 50].tolist() == [150, 75, 30]


@pytest.mark.parametrize("size", [1e-12, 1e12])
@pytest.mark.parametrize(
    "light", [Light((0, 3**0.5 * 1e-30, -1e-30), True, 1), Light((0, 3**0.5 * 1e30, -1e30), False, 1)]
)
def test_light_is_the_same_whatever_an_objects_scale_and_a_lights_distance(size, light):
    world = stage()
    wall = Mesh(np.array([(-10, -10, 0), (10, -10, 0), (10, 10, 0), (-10, 10, 0)]) / size, [[0, 1, 2, 3]])
    world.add(wall, position=(0, 0, 100), scale=size, surfaces=[Surface((200, 100, 40), two_sided=True)])
    world.ambient = 0
    world.lights = [light]
    assert draw(world)[50, 50].tolist() == [100, 50, 20]


def test_a_new_palette_shows():
    world = stage()
    renderer = Renderer(100, 100)
    square(world, 7)
    renderer.draw(world, EYE)
    world.palette = Palette([RED] * 256)
    assert tuple(renderer.draw(world, EYE)[50, 50]) == RED


def test_metal_runs_through_its_hue_in_rows():
    world = stage()
    square(world, 0x2B00, half=999)
    image = Renderer(320, 200).draw(world, EYE)
    assert (image == image[:, :1]).all() and (image[:32] == image[32:64]).all()
    assert set(map(tuple, image[:, 0])) == set(map(tuple, world.palette.colours[0xB0:0xC0]))


def test_glass_is_half_transparent_and_in_the_classic_look_a_checkerboard():
    world = stage()
    square(world, WHITE, z=200, half=999)
    square(world, 0x3100, half=999)
    assert np.unique(draw(world)[..., 2]).tolist() == [127]
    rows, columns = np.indices((200, 320))
    assert (where(Renderer(320, 200, classic=True).draw(world, EYE), WHITE) == (rows + columns) % 2).all()


def test_vertex_colours_blend_in_perspective():
    world = stage()
    corners = [(-50, -50, 100), (150, -50, 300), (150, 50, 300), (-50, 50, 100)]
    colours = [(value, 0, 0, 255) for value in (0, 200, 200, 0)]
    world.add(Mesh(corners, [[0, 1, 2, 3]], colours=colours), surfaces=[solid(WHITE)])
    assert draw(world)[50, 50, 0] in (50, 51)  # A quarter of the way along, not half.


def test_normals_shade_smoothly():
    world = stage()
    node = square(world, Surface((200, 200, 200)), half=50)
    node.show(node.mesh.replace(normals=[(-1, 0, 0), (0, 0, -1), (0, 0, -1), (-1, 0, 0)]))
    lit_from(world, 1, 0)
    assert draw(world)[50, :, 0] == pytest.approx(np.arange(1, 200, 2), abs=1)


def test_a_texture_shows_as_its_mean():
    world = stage()
    square(world, solid(WHITE, texture=Texture(np.array([[(200, 0, 0, 255), (0, 0, 100, 255)]], np.uint8))))
    assert draw(world)[50, 50].tolist() == [100, 0, 50]


def test_the_classic_look_has_large_pixels_and_only_the_palettes_colours():
    world = World.of(CUBE, ["coral"])
    image = Renderer(640, 400, classic=True).draw(world)
    assert (image[::2, ::2] == image[1::2, 1::2]).all()
    assert set(map(tuple, image.reshape(-1, 3))) <= set(map(tuple, world.palette.colours))


def test_the_classic_look_draws_a_viewframe_round_its_window():
    world = stage()
    file = io.BytesIO()
    Image.new("RGB", (320, 200), RED).save(file, "PCX")
    world.viewing.window = (10, 20, 100, 50)
    world.viewing.surround = file.getvalue()
    assert box_of(~where(Renderer(320, 200, classic=True).draw(world), RED)) == (10, 20, 110, 70)


@pytest.mark.parametrize("size", [(320, 180), (100, 300), (600, 100)])
@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_model_with_no_camera_is_framed_and_shows_three_shades(size, scale):
    world = stage()
    world.add(CUBE, position=(1000 * scale, 0, 0), scale=scale)
    image = Renderer(*size).draw(world)
    left, top, right, bottom = box_of(image.any(axis=2))
    assert min(left, top, size[0] - right, size[1] - bottom) > 2
    assert max((right - left) / size[0], (bottom - top) / size[1]) > 0.75
    assert len(np.unique(image)) == 4


@needs_corpus
@pytest.mark.parametrize("hidden", ["sort", "zbuffer"])
@pytest.mark.parametrize(
    ("picture", "file", "camera"),
    [
        ("chess-camera1", "ether/chess.wld", 1),
        ("dzzyland-start", "dzzyland/DZZYLAND.WLD", 1),
        ("sample-camera1", "ether/sample.wld", 1),
        ("sample-camera3", "ether/sample.wld", 3),
    ],
)
def test_real_worlds_match_pictures_drawn_with_opengl(hidden, picture, file, camera):
    world = vrtools.load(CORPUS / "rend386" / file)
    renderer = Renderer(640, 400, hidden)
    expected = np.array(Image.open(CORPUS / f"pictures/{picture}.png").convert("RGB"), int)
    backdrop = [world.palette.rgb(entry) for entry in (world.backdrop.sky, world.backdrop.ground or 0)]
    image = renderer.draw(world, world.cameras[camera])
    assert (abs(image - expected).max(axis=2) < 12).mean() > 0.95
    # The backdrop is most of some pictures, so compare what stands before it too. Theirs have no lines.
    ours, theirs = (~(where(each, backdrop[0]) | where(each, backdrop[1])) for each in (image, expected))
    assert (ours & theirs).sum() > 0.95 * theirs.sum() > 0.7 * ours.sum()
