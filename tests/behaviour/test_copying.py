import numpy as np
from samples import CUBE

from vrtools import Camera, Light, World


def test_a_copy_refers_only_to_its_own_nodes_even_through_attributes_added_later():
    world = World()
    top = node = world.add(CUBE, name="top")
    for _ in range(3000):
        node = world.add(position=(1, 0, 0), parent=node)
    world.cameras[2], world.lights = Camera(parent=node), [Light((0, 0, 0), parent=node)]
    world.extra, top.partner = {"nodes": [top]}, node

    twin = world.copy()
    first, last = twin.nodes[0], twin.nodes[-1]
    assert twin.find("top") is twin.extra["nodes"][0] is first is not top and first.mesh is CUBE
    assert twin.cameras[2].parent is twin.lights[0].parent is first.partner is last is not node
    first.position = (0, 5, 0)
    assert np.array([each.poses[-1, :2, 3] for each in (world, twin)]).tolist() == [[3000, 0], [3000, 5]]
