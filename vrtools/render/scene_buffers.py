"""A world as flat buffers, repacked only as far as its revisions require."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from vrtools.geometry.arrays import Bytes, Floats, Ints, any_in_runs, offsets_of, ranges
from vrtools.geometry.mesh import Mesh
from vrtools.render.bitfields import KIND_MASK, METAL, TEXTURE_BLENDS, TEXTURE_CUTS_OUT, TWO_SIDED
from vrtools.render.buffers import LEVEL, OBJECT, PIECE, SPLIT, SURFACE, Array, Scene
from vrtools.render.clusters import MeshStore, PackedMesh
from vrtools.render.colour import OPAQUE
from vrtools.render.effects import SurfaceMode, has_material
from vrtools.render.surfaces import PackedSurfaces, pack_surface
from vrtools.scene.bsp import SplitTree
from vrtools.scene.camera import Camera
from vrtools.scene.eye_dependence import EyeDependence
from vrtools.scene.instance_cost import check_drawable
from vrtools.scene.node import AS_UNIT, Level, Node
from vrtools.scene.palette import Palette
from vrtools.scene.surface import Surface
from vrtools.scene.world import World

# Work is counted in triangles.
_MIN_CHUNK_WORK = 4096  # Less than this is not worth waking another thread for.
_OBJECT_WORK = 12  # What an object costs before its first triangle.
_MAX_CHUNKS = 64
_PIECES_PER_CHUNK = 4  # At least, so that chunks come out nearly equal.

_BAND_SHADES = np.array([*range(16), *range(15, -1, -1)]) * 17  # By phase: up a hue's shades and down again.


class _Chunks(NamedTuple):
    pieces: Array
    starts: Ints
    work_each: int


class ScenePacker:
    """Keeps the buffers for the world that was drawn last."""

    def __init__(self) -> None:
        self.store = MeshStore()
        self.chunk_work = 0  # About how many triangles a chunk has.
        self.structure_version: object = None
        self.surfaces: PackedSurfaces
        self.surfaces_version: object = None
        self.any_material = False  # Whether some surface needs the pixel shader.
        self.morph_counts: Ints  # How often each object's mesh has morphed. Each change makes a new array.
        self.substitutes: Mapping[Node, Sequence[Surface]] = {}  # Drawn in place of those nodes' own.
        self._scales_version: int | None = None

    def pack(self, world: World, mode: SurfaceMode) -> Scene:
        """The world as it now is."""
        structure_version = world, world.revisions.structure, world.splits, len(world.splits)
        if structure_version != self.structure_version:
            self._pack_structure(world)
            self.structure_version = structure_version
            self._scales_version = None
        surfaces_version = structure_version, world.revisions.surfaces, world.palette, mode, self.substitutes
        if surfaces_version != self.surfaces_version:
            self._pack_surfaces(world.palette, mode)
            self.surfaces_version = surfaces_version
        scales_version = world.revisions.pose if world.has_scale else None
        if scales_version != self._scales_version:
            self._follow_scales(world)
            self._scales_version = scales_version
        self._follow_morphs(world)
        return self._scene

    def place_for_eye(self, world: World, camera: Camera) -> Floats:
        """The nodes' matrices for a camera. What is too near or far for it is left no levels."""
        if not self._eye_dependence:
            return world.matrices
        eye = camera.pose
        matrices = self._eye_dependence.turned(world.matrices, eye)
        matrices.flags.writeable = False  # As the world's own are, or the kernels would be compiled again.
        objects = self._scene.objects
        out_of_range = np.isin(objects["node"], self._eye_dependence.out_of_range(matrices, eye))
        objects["level_count"] = np.where(out_of_range, 0, self._unscaled_objects["level_count"])
        return matrices

    def _follow_morphs(self, world: World) -> None:
        store = self.store
        for mesh in world.morphed | store.morphed:
            vertices = world.morphed.get(mesh, mesh.vertices)
            if vertices is store.morphed.get(mesh) or mesh not in store.packed or not len(mesh):
                continue
            store.morph(mesh, vertices)
            shown = self._first_clusters == store.packed[mesh].first_cluster
            self.morph_counts = self.morph_counts + shown
            for objects in (self._unscaled_objects, self._scene.objects):
                objects["radius"][shown] = store.packed[mesh].radius * objects["max_scale"][shown]

    def _follow_scales(self, world: World) -> None:
        """Bring the objects' bounds and winding in line with the scales that their nodes have or inherit."""
        objects = self._scene.objects
        unscaled = self._unscaled_objects
        for field in ("mirrored", "max_scale", "radius", "lod_radius"):
            objects[field] = unscaled[field]
        linear_parts = world.matrices[objects["node"], :3, :3]
        scaled = np.flatnonzero((linear_parts != world.poses[objects["node"], :3, :3]).any(axis=(1, 2)))
        growth = np.linalg.svd(linear_parts[scaled], compute_uv=False)[:, 0]
        objects["mirrored"][scaled] ^= np.linalg.det(linear_parts[scaled]) < 0
        for field in ("max_scale", "radius", "lod_radius"):
            objects[field][scaled] *= growth

    def _pack_structure(self, world: World) -> None:
        check_drawable(world)
        self._eye_dependence = EyeDependence(world)
        self._nodes = [node for node in world.nodes if _drawn_levels(node)]
        levels = [level for node in self._nodes for level in _drawn_levels(node)]
        self.store.hold({level.mesh: None for level in levels})
        meshes = [self.store.packed[level.mesh] for level in levels]
        level_rows = [
            (level.threshold, mesh.first_cluster, mesh.cluster_count)
            for level, mesh in zip(levels, meshes, strict=True)
        ]
        packed_levels = np.array(level_rows, LEVEL)

        objects = _pack_objects(self._nodes, meshes)
        objects["node"] = world.rows_of(self._nodes)
        self._first_clusters = packed_levels["first_cluster"][objects["first_level"]]
        self.casts_shadow = np.array([node.traits.role != "stand-in" for node in self._nodes], bool)
        self.morph_counts = np.zeros(len(objects), np.int64)
        self._unscaled_objects = objects.copy()
        chunks = _divide_work(self._face_counts(packed_levels[objects["first_level"]]) + _OBJECT_WORK)
        self.chunk_work = chunks.work_each
        unset = np.empty(0)  # Until the surfaces are packed.
        self._scene: Scene = Scene(
            objects=objects,
            levels=packed_levels,
            splits=_pack_splits(world.splits),
            pieces=chunks.pieces,
            chunks=chunks.starts,
            surfaces=unset,
            lit_shades=unset,
            bands=unset,
        )

    def _face_counts(self, levels: Array) -> Ints:
        faces_before = offsets_of(self.store.buffers.headers["face_count"])
        firsts = levels["first_cluster"]
        return faces_before[firsts + levels["cluster_count"]] - faces_before[firsts]

    def _pack_surfaces(self, palette: Palette, mode: SurfaceMode) -> None:
        tables = [self.substitutes.get(node, node.surfaces) for node in self._nodes]
        slots = list(chain.from_iterable(tables))
        identities = np.fromiter(map(id, slots), np.int64)  # Many slots share a surface: pack each once.
        _, first_uses, which = np.unique(identities, return_index=True, return_inverse=True)
        in_order = np.sort(first_uses)  # Not by address, or a new colour would renumber the materials.
        which = np.searchsorted(in_order, first_uses)[which]
        distinct = [slots[at] for at in in_order.tolist()]
        known = self.surfaces.rows_that_hold(palette, mode) if self.surfaces_version else {}
        rows = [known.get(id(surface)) or pack_surface(surface, palette, mode) for surface in distinct]
        surfaces = np.array(rows, SURFACE)[which]
        self.surfaces = PackedSurfaces(distinct, rows, which, mode, palette)
        self.any_material = mode.textures and any(map(has_material, distinct))

        starts = offsets_of([len(table) for table in tables])
        objects = self._scene.objects
        objects["first_slot"] = starts[:-1]
        objects["two_sided"] = any_in_runs(surfaces["flags"] & TWO_SIDED, starts)
        objects["banded"] = any_in_runs((surfaces["flags"] & KIND_MASK) >= METAL, starts)
        objects["see_through"] = any_in_runs(surfaces["flags"] & (TEXTURE_BLENDS | TEXTURE_CUTS_OUT), starts)
        self._scene = self._scene._replace(
            surfaces=surfaces,
            lit_shades=_pack_colours(palette.colours[palette.lit_shades]).ravel(),
            bands=_pack_colours(palette.colours[palette.shades[:, _BAND_SHADES]]),
        )


def _drawn_levels(node: Node) -> tuple[Level, ...]:
    return node.levels_as("stand-in")


def _pack_objects(nodes: list[Node], meshes: list[PackedMesh]) -> Array:
    """`meshes` has one for each level of each node. Node numbers and what depends on surfaces are left 0."""
    level_counts = [len(_drawn_levels(node)) for node in nodes]
    first_levels = offsets_of(level_counts)[:-1]
    matrices = np.array([node.shape[:3] for node in nodes]).reshape(-1, 3, 4)
    linear_parts = matrices[:, :, :3]

    objects = np.zeros(len(nodes), OBJECT)
    objects["geometry_matrix"] = matrices
    objects["first_level"] = first_levels
    objects["level_count"] = level_counts
    objects["split"] = [-1 if node.split is None else node.split for node in nodes]
    objects["depth_type"] = [node.depth_type for node in nodes]
    objects["unit"] = np.cumsum((objects["depth_type"] & AS_UNIT) != 0)
    objects["mirrored"] = np.linalg.det(linear_parts) < 0
    objects["max_scale"] = np.linalg.svd(linear_parts, compute_uv=False)[:, 0]

    level_centres = np.array([mesh.centre for mesh in meshes]).reshape(-1, 3)
    level_radii = np.array([mesh.radius for mesh in meshes])
    centres = level_centres[first_levels]
    off_centre = np.linalg.norm(level_centres - np.repeat(centres, level_counts, axis=0), axis=1)
    objects["centre"] = centres
    objects["half_size"] = np.array([mesh.half_size for mesh in meshes]).reshape(-1, 3)[first_levels]
    objects["radius"] = np.maximum.reduceat(off_centre + level_radii, first_levels) * objects["max_scale"]
    objects["face_size"] = np.maximum.reduceat([mesh.face_size for mesh in meshes], first_levels)
    objects["lod_radius"] = _lod_radii(nodes, centres)
    return objects


def _lod_radii(nodes: list[Node], centres: Floats) -> list[float]:
    """The radius that chooses each node's level of detail; 0 where there is no choice to make."""
    known: dict[tuple[Mesh, bytes], float] = {}
    radii = [0.0] * len(nodes)
    for at, node in enumerate(nodes):
        level = _drawn_levels(node)[0]
        if level.threshold and level.mesh:
            linear = node.shape[:3, :3]
            key = level.mesh, linear.tobytes()
            if key not in known:
                offsets = (level.mesh.vertices[level.mesh.used] - centres[at]) @ linear.T
                known[key] = float(np.linalg.norm(offsets, axis=1).max())
            radii[at] = known[key]
    return radii


def _divide_work(work: Ints) -> _Chunks:
    """Cut the objects into pieces, and the list of pieces into chunks of about equal work."""
    total = int(work.sum())
    chunk_count = int(np.clip(total // _MIN_CHUNK_WORK, 1, _MAX_CHUNKS))
    work_each = total // chunk_count + 1
    parts = work * _PIECES_PER_CHUNK // work_each + 1
    pieces = np.zeros(parts.sum(), PIECE)
    pieces["object"] = np.repeat(np.arange(len(work)), parts)
    pieces["part"] = ranges(np.zeros_like(parts), parts)
    pieces["parts"] = np.repeat(parts, parts)
    work_so_far = np.cumsum(np.repeat(work / parts, parts))
    starts = np.searchsorted(work_so_far, np.arange(chunk_count) * work_each)
    return _Chunks(pieces, np.append(starts, len(pieces)), work_each)


def _pack_colours(rgb: Bytes) -> Array:
    place_values = np.array([1, 1 << 8, 1 << 16], np.uint32)
    return np.ascontiguousarray((rgb.astype(np.uint32) @ place_values) | OPAQUE)


def _pack_splits(tree: SplitTree) -> Array:
    splits = np.zeros(len(tree), SPLIT)
    for number, split in reversed(list(enumerate(tree.planes))):  # A split comes after the one above it.
        children = [tree.divider.get((number, side), -1) for side in (0, 1)]
        groups = [1 if child < 0 else splits["groups"][child].sum() + 1 for child in children]
        splits[number] = (split.point, split.normal, children, groups, *split.region)
    return splits
