"""Where shadows fall. The ground is seen from above, a pixel to a unit, with x = z = 0 in the middle."""

from dataclasses import replace

import numpy as np
import pytest
from samples import BLACK, WHITE, box_of, solid, stage

from vrtools import Backdrop, Camera, Light, Mesh, Renderer, Surface, Texture, generate
from vrtools.render.shading import shadow_maps

ABOVE = Camera((0, 1000, 0), (90, 0, 0), zoom=10)
GREY = Surface((200, 200, 200))
SHADOW = 40  # That grey in ambient light alone.


def add_sheet(world, half, position, surface=GREY):
    corners = [(-half, 0, -half), (half, 0, -half), (half, 0, half), (-half, 0, half)]
    mesh = Mesh(corners, [range(4)], uv=[(0, 0), (1, 0), (1, 1), (0, 1)])
    return world.add(mesh, position=position, surfaces=[surface])


def yard(light=None, ground=GREY, roof=GREY):
    """A roof 20 wide, which is 200 up and 200 to the left, and so out of sight."""
    world = stage()
    world.shadows = True
    world.ambient = 0.2
    world.lights = [light or Light((-1, 1, 0), directional=True, intensity=0.8)]
    if ground:
        add_sheet(world, 5000, (0, 0, 0), ground)
    return world, add_sheet(world, 10, (-200, 200, 0), roof)


def draw(world, camera=ABOVE, renderer=None, **options):
    return (renderer or Renderer(200, 200, **options)).draw(world, camera)[..., 0].astype(int)


def shadow_box(image):
    return box_of(image < (image.min() + np.median(image)) / 2)


@pytest.mark.parametrize("hidden", ["sort", "zbuffer"])
def test_the_sun_casts_a_shadow_of_the_same_size_lit_only_by_the_ambient_light(hidden):
    world, _ = yard()
    image = draw(world, hidden=hidden)
    assert shadow_box(image) == (90, 90, 110, 110)
    assert abs(image[93:107, 93:107] - SHADOW).max() <= 1
    assert (image[:80] == draw(world, shadows=False)[:80]).all()


def test_a_point_light_casts_a_larger_one():
    world, _ = yard(Light((-400, 400, 0), intensity=0.8))
    assert shadow_box(draw(world)) == (80, 80, 120, 120)


def test_a_lamp_among_the_objects_casts_shadows_downward():
    world, _ = yard(Light((-400, 400, 0), intensity=0.8))
    add_sheet(world, 900, (0, 1100, 0))  # A ceiling.
    add_sheet(world, 1, (800, 1, 800))
    assert shadow_box(draw(world, replace(ABOVE, hither=0.1))) == pytest.approx((80, 80, 120, 120), abs=1)


def test_the_edge_is_soft():
    world, _ = yard()
    row = draw(world, Camera((10, 100, 0), (90, 0, 0), zoom=100))[100]
    assert (np.diff(row) >= 0).all()
    assert len(set(row)) > 8


def test_the_renderer_may_overrule_the_world():
    world, _ = yard()
    assert draw(world, shadows=False).std() == draw(world, classic=True).std() == 0
    world.shadows = False
    assert draw(world).std() == 0
    assert shadow_box(draw(world, shadows=True, textures=False)) == (90, 90, 110, 110)


@pytest.mark.parametrize("ground", [solid(WHITE), Surface.of(0x1FFF), None])
def test_unlit_floors_palette_colours_and_the_backdrop_take_shadows(ground):
    world, _ = yard(ground=ground)
    world.backdrop = Backdrop(BLACK, WHITE)
    assert shadow_box(draw(world)) == (90, 90, 110, 110)


def test_glass_casts_none_and_a_cut_out_casts_its_shape():
    assert draw(yard(roof=Surface(WHITE, "glass"))[0]).std() == 0
    right_half = Texture(np.array([[(0, 0, 0, 0), (9, 9, 9, 255)]], np.uint8), filter="nearest")
    world, _ = yard(roof=Surface(texture=right_half, alpha_mode="cutout"))
    assert shadow_box(draw(world)) == (100, 90, 110, 110)


def test_an_unlit_face_casts_only_when_it_faces_the_light():
    world, roof = yard(roof=solid(WHITE))
    assert shadow_box(draw(world)) == (90, 90, 110, 110)
    roof.rotation = 180, 0, 0
    assert draw(world).std() == 0


@pytest.mark.parametrize("directional", [True, False])
@pytest.mark.parametrize("height", [0.1, 0.5, 3])
def test_a_convex_solid_does_not_shadow_itself(directional, height):
    world = stage()
    ball = generate.geodesic(50, frequency=2).nodes[0].mesh
    world.add(Mesh(ball.vertices, ball.polygons), surfaces=[GREY])
    world.lights = [Light((-3000, 3000 * height, -1000), directional, 0.5)]
    camera = Camera((-60, 60, -120), zoom=1.5).looking_at((0, 0, 0))
    difference = draw(world, camera) - draw(world, camera, shadows=True)
    assert (difference > 6).mean() < 0.002


def test_shadows_hold_still_as_the_camera_moves():
    """It moves by whole pixels, and far enough for the maps to be drawn afresh."""
    world, _ = yard()
    add_sheet(world, 1, (3000, 1, 3000))
    add_sheet(world, 1, (-3000, 1500, -3000))
    renderer = Renderer(200, 200)
    camera = replace(ABOVE, hither=50)
    first = draw(world, camera, renderer)[80:120, 80:120]
    assert first.std() > 20
    draw(world, replace(camera, position=(2000, 1000, 900)), renderer)
    moved = draw(world, replace(camera, position=(31, 1000, 17)), renderer)[97:137, 49:89]
    assert abs(first - moved).max() <= 1


def test_a_world_with_no_lights_has_shadows_that_do_not_turn_with_the_camera():
    world, roof = yard()
    world.lights = []
    roof.position = -120, 200, -440 / 3  # On the way to the key light.
    for pan in (0, 90):
        assert shadow_box(draw(world, replace(ABOVE, rotation=(90, pan, 0)))) == (90, 90, 110, 110)


@pytest.fixture
def drawn(monkeypatch):
    """For each time that the maps are drawn into, the numbers of the objects."""
    passes = []
    run = shadow_maps.run_parallel

    def note_casters(kernel, arguments, scratches):
        passes.append(arguments[0].casters.tolist())
        run(kernel, arguments, scratches)

    monkeypatch.setattr(shadow_maps, "run_parallel", note_casters)
    return passes


def test_only_what_has_moved_is_drawn_again_and_once_for_both_eyes(drawn):
    world, roof = yard()
    renderer = Renderer(200, 200)
    for z in (0, 1):
        roof.position = -200, 200, z
        renderer.draw(world, ABOVE)
    drawn.clear()
    renderer.draw(world, ABOVE, "anaglyph")
    assert drawn == []
    roof.position = -200, 200, 15
    renderer.draw(world, ABOVE, "anaglyph")
    assert drawn == [[1]]
    assert shadow_box(draw(world, renderer=renderer)) == (90, 75, 110, 95)


def fade(world, roof, gone):
    roof.surfaces = [Surface((200, 200, 200, 20)) if gone else GREY]


def cut_out(world, roof, gone):
    pixels = np.array([[[9, 9, 9, 0], [9, 9, 9, 255]]], np.uint8)
    place = ((0, 0, 0.25 if gone else 0.75), (0, 1, 0))
    roof.surfaces = [replace(GREY, texture=Texture(pixels, transform=place), alpha_mode="cutout")]


def morph(world, roof, gone):
    world.morphed[roof.mesh] = np.add(roof.mesh.vertices, (0, 0, 500 * gone))


@pytest.mark.parametrize("change", [fade, cut_out, morph])
def test_only_what_keeps_changing_its_shadow_is_drawn_again(drawn, change):
    world, roof = yard()
    renderer = Renderer(200, 200)
    for frame, gone in enumerate([False, True, False, True, False]):
        drawn.clear()
        change(world, roof, gone)
        image = draw(world, renderer=renderer)
        assert abs(image[100, 100] - (image[20, 20] if gone else SHADOW)) <= 1
        if frame > 1:
            assert drawn == [[1]]


def test_a_new_colour_draws_no_shadow_again(drawn):
    world, roof = yard()
    renderer = Renderer(200, 200)
    renderer.draw(world, ABOVE)
    drawn.clear()
    roof.surfaces = [Surface((9, 200, 9), emission=(50, 0, 0))]
    renderer.draw(world, ABOVE)
    assert drawn == []


def test_a_moved_light_or_a_removed_object_shows():
    world, roof = yard()
    renderer = Renderer(200, 200)
    draw(world, renderer=renderer)
    world.lights = [Light((-230, 200, 0), directional=True)]
    assert shadow_box(draw(world, renderer=renderer)) == (120, 90, 140, 110)
    world.remove(roof)
    assert draw(world, renderer=renderer).std() == 0


def test_an_empty_world_has_none():
    assert not draw(stage(), shadows=True).any()
