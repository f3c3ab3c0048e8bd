"""Writing glTF and GLB."""

import base64
import json
import math
import struct
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from vrtools.formats._writer.losses import FEATURES, report_losses, single_precision_errors
from vrtools.formats.gltf.animation_writer import (
    AnimationWriter,
    Placed,
    morphs_of,
    nodes_with,
    report_lost_tracks,
)
from vrtools.formats.gltf.buffers import BufferBuilder
from vrtools.formats.gltf.constants import DEFAULT_ASPECT, LIGHTS, Json, json_name
from vrtools.formats.gltf.environment import environment_entries
from vrtools.formats.gltf.lights import light_entry, light_pose
from vrtools.formats.options import WriteOptions
from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats, offsets_of
from vrtools.geometry.axes import Y_UP
from vrtools.geometry.mesh import Mesh
from vrtools.io.output import Output
from vrtools.scene.camera import Camera
from vrtools.scene.instance_cost import check_copies, instances, reshaped_instances
from vrtools.scene.light import Light
from vrtools.scene.node import UNSCALED, Node
from vrtools.scene.world import World

_KEEPS = {
    *("points", "lines", "normals", "vertex colours", "hierarchy", "names", "clips", "hidden at first"),
    *("colours", "alpha", "two sides", "material names", "shine", "glow", "metal", "maps", "missing maps"),
    *("unlit surfaces", "Surface.alpha_mode", "Surface.alpha_cutoff"),
    *("textures", "Texture.wrap", "Texture.filter", "Texture.transform"),
    *("cameras", "lights", "light colours", "light cones", "World.ambient"),
    *("fog", "shadows", "skies", "Backdrop.sky", "Backdrop.ground"),  # A sky box is reported where it is met.
}


def write(world: World, output: Output, options: WriteOptions) -> None:
    """Write one self-contained file: GLB, or JSON with its data inside."""
    keeps = _KEEPS | {"bodies"} if world.clips else _KEEPS  # Their motion has been recorded.
    report_losses(world, output, keeps)
    if any(FEATURES[name].count_in(world) for name in {"animations", "bodies"} - keeps):
        output.note("convert with --animate SECONDS to record the motion")
    check_sheared(world, output)
    scene = SceneWriter(world)
    document = scene.document()
    report_lost_tracks(world.clips, scene.placed.morphs, output)
    document["scenes"][0] |= environment_entries(world, output)
    scene.buffers.materials.losses.report(output)
    pieces = _gltf_pieces if options.format == "gltf" else glb_pieces
    output.open().writelines(pieces(document, scene.buffers.binary))


def _gltf_pieces(document: Json, binary: bytearray) -> list[bytes]:
    if binary:
        uri = "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
        document["buffers"] = [{"byteLength": len(binary), "uri": uri}]
    return [_json_bytes(document)]


def glb_pieces(document: Json, binary: bytearray) -> list[bytes]:
    """A GLB file, in parts to be joined."""
    if binary:
        document["buffers"] = [{"byteLength": len(binary)}]
    body = _json_bytes(document)
    body += b" " * (-len(body) % 4)
    chunks = [struct.pack("<I4s", len(body), b"JSON"), body]
    if binary:
        chunks += [struct.pack("<I4s", len(binary), b"BIN\0"), bytes(binary)]
    header = struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks)))
    return [header, *chunks]


def _json_bytes(document: Json) -> bytes:
    return json.dumps(document, separators=(",", ":"), allow_nan=False, check_circular=False).encode()


def _joints(nodes: Sequence[Node]) -> Floats:
    """Each one's `joint`. Most are turned alike, or not at all."""
    rotation = cache(transforms.rotation)
    joints = np.tile(transforms.IDENTITY, (len(nodes), 1, 1))
    if nodes:
        joints[:, :3, :3] = [rotation(node.rotation) for node in nodes]
        joints[:, :3, 3] = [node.position for node in nodes]
    return joints


def _node_entries(names: Sequence[str], rigids: Floats) -> Iterator[Json]:
    """Animation needs translation and rotation, so a matrix is never used."""
    matrices = Y_UP.write_matrix(rigids)
    translations = matrices[:, :3, 3].tolist()
    turned = (matrices[:, :3, :3] != np.eye(3)).any(axis=(1, 2)).tolist()
    for name, matrix, translation, is_turned in zip(names, matrices, translations, turned, strict=True):
        entry: Json = {"name": json_name(name)} if name else {}
        if any(translation):
            entry["translation"] = translation
        if is_turned:
            entry["rotation"] = transforms.quaternion_of(matrix).tolist()
        yield entry


def _node_entry(name: str, rigid: Floats) -> Json:
    return next(_node_entries([name], rigid[None]))


class _Parted(NamedTuple):
    """A shape as what a glTF node can hold."""

    rigid: Floats
    scale: Floats
    is_moved: bool
    is_scaled: bool
    is_sheared: bool  # Then a node cannot hold it.


@lru_cache(1024)
def _parted(shape: bytes) -> _Parted:
    """Most of a world's nodes have one of a few shapes."""
    rigid, stretch = transforms.split_rigid(np.frombuffer(shape).reshape(4, 4))
    scale = np.diag(stretch)[:3]
    return _Parted(rigid, scale, _differs(rigid, transforms.IDENTITY), _differs(scale, 1), _shears(stretch))


def _differs(values: Floats, usual: Floats | float) -> bool:
    return bool(abs(values - usual).max() > 1e-12)


def _shears(stretch: Floats) -> bool:
    """Whether what `split_rigid` leaves is more than a scale, or flattens. No glTF node can do either."""
    scale = np.diag(stretch)[:3]
    return not scale.all() or bool(abs(stretch[:3, :3] - np.diag(scale)).max() > 1e-9 * abs(scale).max())


def check_sheared(world: World, output: Output) -> None:
    """Each sheared instance needs a mesh of its own."""
    shaped = {(node.mesh, node.shape.tobytes()): node for node in world.nodes if node.mesh}
    sheared = [node for (_, shape), node in shaped.items() if _parted(shape).is_sheared]
    check_copies(reshaped_instances(sheared), output.path)


def _centred(meshes: Sequence[Mesh]) -> dict[Mesh, tuple[Mesh, Floats]]:
    """`SceneWriter.near_origin` for each of them."""
    centred = {mesh: (mesh, transforms.IDENTITY) for mesh in meshes}
    filled = [mesh for mesh in centred if len(mesh.vertices)]
    if not filled:
        return centred
    firsts = offsets_of([len(mesh.vertices) for mesh in filled])[:-1]
    errors = single_precision_errors(np.concatenate([mesh.vertices for mesh in filled]), firsts)
    for mesh in compress(filled, errors):
        centre = mesh.vertices.mean(axis=0)
        centred[mesh] = mesh.replace(vertices=mesh.vertices - centre), transforms.affine(None, centre)
    return centred


class SceneWriter:
    """The nodes, cameras, lights and animation of one file."""

    def __init__(self, world: World) -> None:
        self.buffers = BufferBuilder(world.palette)
        self._world = world
        self._roots: list[int] = []
        nodes = world.nodes
        entries = _node_entries([node.label for node in nodes], _joints(nodes))
        self._numbers = {
            node: self.buffers.add("nodes", entry) for node, entry in zip(nodes, entries, strict=True)
        }
        self.placed = Placed(self._numbers, morphs_of(world.clips))
        self._hidden_at_times = nodes_with(world.clips, "visible")
        self._resized = nodes_with(world.clips, "scale")
        # The nodes that carry a camera or a light.
        self._mounts = {camera.parent for camera in world.cameras.data.values()}
        self._mounts |= {light.parent for light in world.lights}
        self._lights: list[Json] = []
        self._sheared: dict[tuple[Mesh, bytes], Mesh] = {}
        self._centred = _centred(instances(world))
        self.buffers.expect(mesh for mesh, _ in self._centred.values())

    def document(self) -> Json:
        """All of the JSON but the buffer's own entry."""
        world = self._world
        for node, number in self._numbers.items():
            self._attach(number, node.parent)
            if node.scale != UNSCALED:
                self._entry_of(node)["scale"] = list(node.scale)
            levels = node.all_levels if node in self._hidden_at_times else node.levels
            if levels and levels[0].mesh:
                self._add_mesh(node, levels[0].mesh)
        for key, camera in world.cameras.data.items():
            self.placed.cameras[key] = self._add_camera(str(key), camera)
        for light in world.lights:
            self._add_light(light)
        AnimationWriter(self.buffers, self.placed).add(world.clips)

        document: Json = {
            "asset": {"version": "2.0", "generator": "vrtools"},
            "scene": 0,
            "scenes": [{"nodes": self._roots} if self._roots else {}],
        }
        document |= {kind: entries for kind, entries in self.buffers.lists.items() if entries}
        if self._lights:
            document["extensions"] = {LIGHTS: {"lights": self._lights}}
            self.buffers.extensions_used.add(LIGHTS)
        if self.buffers.extensions_used:
            document["extensionsUsed"] = sorted(self.buffers.extensions_used)
        if self.buffers.extensions_required:
            document["extensionsRequired"] = sorted(self.buffers.extensions_required)
        return document

    def _entry_of(self, node: Node) -> Json:
        return self.buffers.lists["nodes"][self._numbers[node]]

    def _attach(self, number: int, parent: Node | None) -> None:
        siblings = self._entry_of(parent).setdefault("children", []) if parent else self._roots
        siblings.append(number)

    def _add_mesh(self, node: Node, mesh: Mesh) -> None:
        """glTF inherits scale and cannot shear, so a shape may need a node or a mesh of its own."""
        morph = self.placed.morphs.get(mesh)
        mesh, shift = (mesh, transforms.IDENTITY) if morph else self.near_origin(mesh)
        shape = node.shape @ shift
        rigid, scale, moved, scaled, sheared = _parted(shape.tobytes())
        if sheared:
            morph = None
            key = mesh, shape.tobytes()
            if key not in self._sheared:
                self._sheared[key] = mesh.transformed(shape)
            mesh, rigid = self.near_origin(self._sheared[key])
            scale = np.ones(3)
            moved = _differs(rigid, transforms.IDENTITY)
            scaled = False
        number = self._numbers[node]
        entry = self._entry_of(node)
        scale_is_taken = "scale" in entry or node in self._resized or node.children or node in self._mounts
        if moved or (scaled and scale_is_taken) or node in self._hidden_at_times:
            entry = _node_entry(node.label and f"{node.label} shape", rigid)
            number = self.buffers.add("nodes", entry)
            self._attach(number, node)
            self.placed.shapes[node] = number, scale
        entry["mesh"] = self.buffers.mesh(mesh, node.surfaces, node.label, morph)
        if morph:
            morph.nodes.append(number)
        if not node.visible:
            entry["scale"] = [0, 0, 0]
        elif scaled:
            entry["scale"] = scale.tolist()

    def near_origin(self, mesh: Mesh) -> tuple[Mesh, Floats]:
        """A mesh that 32-bit numbers can hold, and the matrix that puts it back in its place."""
        if mesh not in self._centred:
            self._centred |= _centred([mesh])
        return self._centred[mesh]

    def _add_camera(self, name: str, camera: Camera) -> int:
        lens = {
            "yfov": 2 * math.atan(1 / (camera.zoom * DEFAULT_ASPECT)),
            "aspectRatio": DEFAULT_ASPECT,
            "znear": camera.hither,
        }
        if camera.hither < camera.yon < math.inf:
            lens["zfar"] = camera.yon
        number = self.buffers.add(
            "cameras", {"name": json_name(name), "type": "perspective", "perspective": lens}
        )
        pose = transforms.affine(transforms.rotation(camera.rotation), camera.position)
        entry = _node_entry(f"camera {name}", pose) | {"camera": number}
        self._attach(self.buffers.add("nodes", entry), camera.parent)
        return number

    def _add_light(self, light: Light) -> None:
        entry = _node_entry("light", light_pose(light))
        entry["extensions"] = {LIGHTS: {"light": len(self._lights)}}
        self._attach(self.buffers.add("nodes", entry), light.parent)
        self._lights.append(light_entry(light))
