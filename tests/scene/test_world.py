import numpy as np
import pytest
from samples import CUBE, placed

from vrtools import Camera, Surface, World, measure
from vrtools.scene.palette import DEFAULT_PALETTE
from vrtools.scene.surface import descriptors_for


def robot():
    world = World()
    world.add(CUBE, name="body", position=(0, 10, 0))
    world.add(CUBE, name="arm", position=(200, 0, 0), rotation=(0, 0, 30), parent="body")
    return world


def test_adding_a_world_scales_it_whole_and_keeps_joints_rigid():
    world = World()
    world.add(robot(), name="bot", position=(0, 0, 5), scale=(2, 3, -1))
    assert placed(world) == pytest.approx(placed(robot()) * (2, 3, -1) + (0, 0, 5))
    turn = world.find("BOT.arm").pose[:3, :3]
    assert turn @ turn.T == pytest.approx(np.eye(3))


@pytest.mark.parametrize(
    ("outer", "inner", "side"), [(0.001, 1, 100_000), (0.001, None, 100), (None, 1, 100)]
)
def test_adding_rescales_only_between_two_units(outer, inner, side):
    world, part = World(outer), World.of(CUBE)
    part.unit = inner
    world.add(part)
    assert measure(world).bounds[1] == pytest.approx((side,) * 3)


def test_poses_follow_moves_down_a_long_chain():
    world, node = World(), None
    for _ in range(2000):
        node = world.add(position=(1, 0, 0), parent=node)
    assert world.poses[-1, 0, 3] == 2000
    world.nodes[0].rotation = (0, 90, 0)
    assert world.poses[-1, :3, 3].tolist() == [1, 0, -1999]


def test_all_the_poses_are_each_nodes_own_and_exact_at_right_angles():
    world, angles = World(), np.random.default_rng(1).uniform(-720, 720, (20, 3))
    for rotation in angles:
        world.add(position=rotation * 2, rotation=rotation)
    square = world.add(rotation=(90, -270, 540))
    assert np.allclose(world.poses, [node.pose for node in world.nodes], rtol=0, atol=1e-14)
    assert np.array_equal(world.poses[-1], square.pose)


def test_moving_a_removed_node_moves_no_other():
    world = World()
    gone, _ = world.add(), world.add(position=(1, 2, 3))
    world.remove(gone)
    before = world.poses
    gone.position = (9, 9, 9)
    assert np.array_equal(world.poses, before)


def test_remove_takes_the_children_and_leaves_a_riding_camera_where_it_was():
    world = robot()
    world.cameras[2] = Camera(parent=world.find("arm"))
    world.remove("body")
    assert (world.nodes, world.cameras[2].position) == ((), (200, 10, 0))


def test_find_suggests_a_name():
    with pytest.raises(KeyError, match="did you mean 'body'"):
        robot().find("bodi")


def test_measure():
    figures = measure(robot())
    assert (figures.objects, figures.vertices, figures.polygons, figures.triangles) == (2, 16, 12, 24)
    assert figures.area == pytest.approx(120_000)


def test_the_default_palette_has_its_check_values():
    levels = np.rint(DEFAULT_PALETTE.colours[[0x4A, 0x88, 0xEF, 6]] / 255 * 63)
    assert levels.tolist() == [[34, 25, 16], [0, 26, 0], [32, 32, 32], [42, 21, 0]]


@pytest.mark.parametrize(
    ("colour", "hue"), [("red", 1), ("navy", 11), ("forestgreen", 8), ("tan", 4), ("white", 15)]
)
def test_colours_are_matched_to_a_hue(colour, hue):
    assert descriptors_for([Surface.of(colour)], DEFAULT_PALETTE)[0] >> 8 == 0x10 | hue
