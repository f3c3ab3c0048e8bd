"""What the two scene formats hold beyond plain meshes."""

import base64
import json

import numpy as np
import pytest
from PIL import Image
from samples import chunk, pack, wedge_3ds

from vrtools import VrtoolsError, measure


def test_3ds_faces_blend_only_where_their_masks_share_a_bit(read):
    mesh = read("w.3ds", wedge_3ds(face_extras=chunk(0x4150, pack("<u4", 1, 3, 4, 0)))).nodes[0].mesh
    at_origin = mesh.normals[mesh.polygons.indices[[0, 3, 6]]]
    assert at_origin == pytest.approx(np.array([(-(0.5**0.5), 0, -(0.5**0.5))] * 2 + [(0, -1, 0)]))
    assert not mesh.normals[mesh.polygons.indices[9:]].any()


def test_3ds_textures_transparency_and_two_sides(read, tmp_path):
    Image.new("RGB", (2, 2), "teal").save(tmp_path / "wood.png")
    extras = chunk(0xA200, chunk(0xA300, b"C:\\MAPS\\WOOD.PNG\0")) + chunk(0xA081)
    extras += chunk(0xA050, chunk(0x30, pack("<i2", 40)))
    world = read("w.3ds", wedge_3ds(extras, chunk(0x4140, pack("<u2", 4), pack("<f4", *range(8)))))
    (node,) = world.nodes
    assert (node.surfaces[0].plain_rgba(world.palette), node.surfaces[0].two_sided) == (
        (0, 128, 128, 153),
        True,
    )
    assert node.mesh.uv.ravel().tolist() == list(range(8))


def test_3ds_cameras_and_lights(read):
    camera = chunk(0x4000, b"Cam\0", chunk(0x4700, pack("<f4", 0, -9, 1, 9, 0, 1, 0, 40)))
    lamp = chunk(0x4600, pack("<f4", 1, 2, 3), chunk(0x10, pack("<f4", 1, 1, 1)))
    unlit = chunk(0x4600, pack("<f4", 1, 2, 3), chunk(0x4620))
    world = read(
        "w.3ds", wedge_3ds(others=camera + chunk(0x4000, b"A\0", lamp) + chunk(0x4000, b"B\0", unlit))
    )
    view = world.cameras[1]
    assert (*view.position, *view.rotation, view.zoom) == pytest.approx((0, 1, -9, 0, 45, 0, 3**0.5))
    assert [light.position for light in world.lights] == [(1, 3, 2)]


def gltf(mode=4, nodes=({"mesh": 0},), **more):
    points = pack("<f4", 0, 0, 0, 1, 0, 0, *((1, 1, 0, 0, 1, 0) if mode != 5 else (0, 1, 0, 1, 1, 0)))
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": 48, "uri": "data:;base64," + base64.b64encode(points).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": 48}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": mode}]}],
            "nodes": list(nodes),
        }
        | more
    )


@pytest.mark.parametrize(
    ("mode", "sizes"),
    [(0, [1] * 4), (1, [2] * 2), (2, [2] * 4), (3, [2] * 3), (4, [3]), (5, [3, 3]), (6, [3, 3])],
)
def test_every_gltf_primitive_mode(read, mode, sizes):
    mesh = read("t.gltf", gltf(mode)).nodes[0].mesh
    assert mesh.polygons.sizes.tolist() == sizes
    assert (mesh.face_normals[:, 2] == -(mode >= 4)).all()


def test_gltf_children_inherit_scale_and_repeated_names_lose_nothing(read):
    turn = [0, 0, 0.5**0.5, 0.5**0.5]
    nodes = [
        {"name": "a", "scale": [2, 3, 1], "children": [1], "mesh": 0},
        {"name": "a", "rotation": turn, "mesh": 0},
    ]
    figures = measure(read("t.gltf", gltf(6, nodes)))
    assert (figures.objects, *np.ravel(figures.bounds)) == pytest.approx((2, -2, 0, 0, 2, 3, 0))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}, "hangs from itself"),
        ({"extensionsRequired": ["KHR_draco_mesh_compression"]}, "without compression"),
        ({"buffers": [{"uri": "gone.bin"}]}, "cannot find its buffer"),
        ({"accessors": [{"componentType": 5126, "count": 10**10, "type": "VEC3"}]}, "past the limit"),
        ({"meshes": [{"primitives": 3}]}, "not valid glTF"),
    ],
)
def test_bad_gltf(read, changes, message):
    with pytest.raises(VrtoolsError, match=message):
        read("t.gltf", gltf(**changes))
