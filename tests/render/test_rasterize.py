"""Which pixels a polygon covers."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from samples import BLACK, BLUE, CUBE, EYE, RED, WHITE, box_of, polygon, solid, square, stage, where

from vrtools import Backdrop, Camera, Level, Mesh, Renderer

both_methods = pytest.mark.parametrize("hidden", ["sort", "zbuffer"])


def draw(world, hidden="sort", camera=EYE, **options):
    return Renderer(100, 100, hidden, **options).draw(world, camera)


@both_methods
def test_corners_land_where_the_projection_says(hidden):
    world = stage()
    square(world, RED, z=200, half=20, x=30, y=40)
    image = draw(world, hidden)
    assert (image.shape, image.dtype) == ((100, 100, 3), np.uint8)
    assert (box_of(where(image, RED)), where(image, RED).sum()) == ((55, 20, 75, 40), 400)


def covered_exactly(corners, parts=4):
    """The top-left rule in whole numbers, for corners in parts of a pixel from the picture's top left."""
    y, x = np.mgrid[:100, :100] * parts + parts // 2
    nudge = Fraction(1, 1 << 16)
    sides = [
        (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) + float((x1 - x0) * nudge**2 - (y1 - y0) * nudge)
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True)
    ]
    return (np.array(sides) > 0).all(axis=0) | (np.array(sides) < 0).all(axis=0)


@both_methods
@pytest.mark.parametrize("reach", [8, 18, 300])
@settings(max_examples=120)
@given(data=st.data())
def test_small_and_large_triangles_follow_the_top_left_rule(hidden, reach, data):
    x, y = data.draw(st.tuples(*[st.sampled_from([-2, 2, 130, 201, 256, 398])] * 2))
    offsets = data.draw(st.lists(st.tuples(*[st.integers(-reach, reach)] * 2), min_size=3, max_size=3))
    corners = [(x + dx, y + dy) for dx, dy in offsets]
    world = stage()
    polygon(world, [(x / 4 - 50, 50 - y / 4, 100) for x, y in corners], solid(RED, two_sided=True))
    assert (where(draw(world, hidden), RED) == covered_exactly(corners)).all()


@pytest.mark.parametrize("miss", [1, -1])
@settings(max_examples=150)
@given(
    across=st.integers(1, 1900),
    down=st.integers(2, 1900),
    flip=st.sampled_from([1, -1]),
    third=st.tuples(*[st.integers(0, 1900)] * 2),
)
def test_an_edge_that_misses_a_pixel_centre_by_the_least_possible_is_not_taken_to_touch_it(
    miss, across, down, flip, third
):
    assume(math.gcd(across, down) == 1)
    centre_y = miss * pow(across, -1, down) % down  # From the edge's start: their cross product is `miss`.
    centre_x = (across * centre_y - miss) // down
    centre = 50 * 256 + 128
    corners = [
        (centre + flip * (x - centre_x), centre + y - centre_y) for x, y in [(0, 0), (across, down), third]
    ]
    world = stage()
    polygon(world, [(x / 256 - 50, 50 - y / 256, 100) for x, y in corners], solid(RED, two_sided=True))
    assert (where(draw(world), RED) == covered_exactly(corners, parts=256)).all()


@both_methods
@pytest.mark.parametrize("alpha", [255, 128])
@pytest.mark.parametrize("cells", [5, 40, 300])
def test_shared_edges_leave_no_crack_and_are_not_drawn_twice(hidden, alpha, cells):
    """A jittered sheet that fills the view and crosses hither. Half transparent, a second coat would show."""
    grid = np.stack(np.meshgrid(*[np.linspace(-400, 400, cells + 1)] * 2), -1).reshape(-1, 2)
    grid += np.random.default_rng(cells).uniform(-150, 150, grid.shape) / cells
    first = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)[:-1, :-1].ravel()
    quads = first[:, None] + [0, 1, cells + 2, cells + 1]
    world = stage()
    vertices = np.column_stack([grid, 100 + 0.7 * grid[:, 0]])
    world.add(Mesh(vertices, quads), surfaces=[solid((200, 200, 200, alpha))])
    assert np.unique(draw(world, hidden, Camera(rotation=(0, 0, 17)))).tolist() == [
        200 if alpha == 255 else 101
    ]


@both_methods
def test_a_concave_polygon_fills_only_itself(hidden):
    world = stage()
    polygon(world, [(x, y, 100) for x, y in [(20, 0), (20, 10), (10, 10), (10, 20), (0, 20), (0, 0)]], RED)
    image = where(draw(world, hidden), RED)
    assert image.sum() == 300 and not image[30:40, 60:70].any()


def test_back_faces_are_removed_unless_two_sided():
    world = stage()
    node = square(world, RED)
    node.show(node.mesh.flipped())
    assert not draw(world).any()
    node.surfaces = [solid(RED, two_sided=True)]
    assert where(draw(world), RED).sum() == 400


def test_a_mirrored_node_shows_its_outside():
    world = stage()
    faces = CUBE.replace(slots=[0, 1, 1, 1, 1, 1])
    world.add(faces, position=(50, -50, 500), scale=(-1, 1, 1), surfaces=[solid(RED), solid(BLUE)])
    assert tuple(draw(world)[50, 50]) == RED


@both_methods
def test_a_floor_under_the_camera_is_cut_at_hither(hidden):
    world = stage()
    polygon(world, [(-1e6, -10, -1e6), (1e6, -10, -1e6), (1e6, -10, 1e6), (-1e6, -10, 1e6)], RED)
    assert box_of(where(draw(world, hidden), RED)) == (0, 50, 100, 100)
    assert box_of(where(draw(world, hidden, Camera(hither=50)), RED)) == (0, 50, 100, 70)


def test_a_polygon_is_dropped_only_when_wholly_beyond_yon():
    world = stage()
    polygon(world, [(-10, -10, 100), (10, -10, 100), (0, 90, 900)], RED)
    assert (draw(world, camera=Camera(yon=101)) == draw(world)).all()
    assert not draw(world, camera=Camera(yon=99)).any()


def test_points_and_lines_are_one_pixel_wide_and_unlit():
    world = stage()
    mesh = Mesh([(-20.5, 10.5, 100), (19.5, 10.5, 100), (0.5, -30.5, 100)], [[0, 1], [2], [2, 2]])
    world.add(mesh, surfaces=["white"])
    image = where(draw(world), WHITE)
    assert (image.sum(), image[39, 29:70].all(), image[80, 50]) == (42, True, True)


def test_wireframe_outlines_a_polygon_without_its_diagonal():
    world = stage()
    square(world, RED, x=0.5, y=0.5)
    image = where(draw(world, wireframe=True), RED)
    assert (image.sum(), box_of(image)) == (80, (40, 39, 61, 60))


@pytest.mark.parametrize(("z", "colour"), [(100, RED), (150, BLUE), (400, BLACK)])
def test_the_level_of_detail_follows_the_radius_on_screen(z, colour):
    world = stage()
    node = square(world, RED, z=0)  # Its radius is 14.1, which at z = 100 is as many pixels.
    node.show([Level(node.mesh, 14), Level(node.mesh.replace(slots=[1]), 5)], [solid(RED), solid(BLUE)])
    node.position = (0, 0, z)
    assert tuple(draw(world)[50, 50]) == colour


def test_the_horizon_follows_tilt_and_roll():
    world = stage()
    world.backdrop = Backdrop(BLUE, RED)
    assert box_of(where(draw(world, camera=Camera((0, 999, 0), (11.31, 0, 0))), RED)) == (0, 30, 100, 100)
    assert box_of(where(draw(world, camera=Camera(rotation=(0, 0, 90))), RED)) == (0, 0, 50, 100)


def test_supersampling_gives_a_half_covered_pixel_half_the_colour():
    world = stage()
    square(world, (200, 200, 200), x=0.5)
    assert draw(world, supersample=2)[50, 39:42, 0].tolist() == [0, 100, 200]
