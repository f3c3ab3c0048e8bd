"""Simpler forms of a world or a mesh, for formats that hold less."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from vrtools.geometry.arrays import Bytes, Floats, Ints, offsets_of
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.normals import with_corner_values
from vrtools.geometry.polygons import Polygons
from vrtools.scene.instance_cost import check_copies, instances
from vrtools.scene.node import Node
from vrtools.scene.palette import Palette
from vrtools.scene.surface import Surface
from vrtools.scene.texture_colours import face_means
from vrtools.scene.world import World

Painted = tuple[Mesh, Sequence[Surface]]


def copied_out(world: World, where: object = None) -> Iterator[tuple[Node, Mesh]]:
    """Each node that has polygons, with a mesh of its own in the world's frame.

    Too many instances are refused by this call, before the first is copied. `where` is the file to blame.
    """
    check_copies(instances(world), where)
    return ((node, mesh.transformed(matrix)) for node, mesh, matrix in world.placed())


def flatten(world: World, where: object = None) -> Painted:
    """The placed world at full detail as one mesh, and the surfaces for its slots."""
    return join_painted([(mesh, node.surfaces) for node, mesh in copied_out(world, where)])


def join_painted(parts: Sequence[Painted]) -> Painted:
    """Several meshes, each with its own surfaces, as one."""
    if len(parts) == 1:
        return parts[0]
    slots: dict[Surface, int] = {}
    new_slots = [slots.setdefault(surface, len(slots)) for _, surfaces in parts for surface in surfaces]
    first_surfaces = offsets_of([len(surfaces) for _, surfaces in parts])[:-1]
    joined = Mesh.join([mesh for mesh, _ in parts])
    surface_numbers = joined.slots + first_surfaces.repeat([len(mesh) for mesh, _ in parts])
    return joined.replace(slots=np.array(new_slots, np.int32)[surface_numbers]), list(slots)


def with_face_colours(mesh: Mesh, surfaces: Sequence[Surface], palette: Palette) -> Painted:
    """The mesh with one colour for each polygon, from its part of any texture and its vertex colours."""
    return with_vertex_colours_on_faces(*with_textures_on_faces(mesh, surfaces, palette), palette)


def with_vertex_colours_on_faces(mesh: Mesh, surfaces: Sequence[Surface], palette: Palette) -> Painted:
    """The mesh without vertex colours: each polygon's surface is tinted by their mean instead."""
    if mesh.colours is None or not len(mesh):
        return mesh, surfaces
    offsets, indices = mesh.polygons
    tints = np.add.reduceat(mesh.colours[indices] / 255, offsets[:-1]) / mesh.polygons.sizes[:, None]
    slots, tinted = _tinted(mesh.slots, surfaces, tints, palette)
    return mesh.replace(slots=slots, colours=None), tinted


def with_textures_on_faces(mesh: Mesh, surfaces: Sequence[Surface], palette: Palette) -> Painted:
    """The mesh without textures: each polygon's surface is tinted by the part that covered it.

    Polygons that have no coordinates keep their texture, which then counts as its mean.
    """
    if mesh.uv is None or not len(mesh) or not any(surface.texture for surface in surfaces):
        return mesh, surfaces
    offsets, indices = mesh.polygons
    has_coordinates = np.logical_or.reduceat(mesh.uv[indices].any(axis=1), offsets[:-1])
    slots = mesh.slots.copy()
    result = list(surfaces)
    for slot in np.unique(mesh.slots[has_coordinates]).tolist():
        surface = surfaces[slot]
        if surface.texture:
            chosen = np.flatnonzero(mesh.slots == slot)
            tints = face_means(mesh, chosen, surface.texture, surface.alpha_mode == "opaque")
            bare = replace(surface, texture=None)
            own_slots, tinted = _tinted(np.zeros(len(chosen), np.int32), [bare], tints, palette)
            result[slot] = tinted[0]
            slots[chosen] = np.where(own_slots, own_slots + len(result) - 1, slot)
            result += tinted[1:]
    return mesh.replace(slots=slots), result


def _tinted(
    slots: Ints, surfaces: Sequence[Surface], tints: Floats, palette: Palette
) -> tuple[Ints, list[Surface]]:
    """New slots for polygons that have these tints, and a surface for each colour that results."""
    base = np.array([surface.rgba(palette) for surface in surfaces])
    colours = np.rint(base[slots] * tints).astype(np.uint8)
    keys = slots.astype(np.int64) << 32 | colours.view(np.uint32).ravel()
    _, first, new_slots = np.unique(keys, return_index=True, return_inverse=True)
    return new_slots, [
        replace(surfaces[slots[p]], colour=colours[p].tolist(), descriptor=None) for p in first
    ]


def slot_colours(surfaces: Sequence[Surface], palette: Palette) -> Bytes | None:
    """Each surface's RGBA, or None if all are the grey that stands for having no colour."""
    colours = np.array([surface.plain_rgba(palette) for surface in surfaces], np.uint8).reshape(-1, 4)
    return None if (colours == Surface().colour).all() else colours


def with_tinted_vertices(mesh: Mesh, surfaces: Sequence[Surface], palette: Palette) -> Mesh:
    """The mesh with its surfaces' colours multiplied into its vertex colours."""
    base = np.array([surface.plain_rgba(palette) for surface in surfaces]).reshape(-1, 4)
    tints = 1 if mesh.colours is None else mesh.colours[mesh.polygons.indices] / 255
    corners = np.rint(np.repeat(base[mesh.slots], mesh.polygons.sizes, axis=0) * tints)
    return with_corner_values(mesh, colours=corners.astype(np.uint8))


def one_sided(mesh: Mesh, surfaces: Sequence[Surface]) -> Mesh:
    """The mesh with an opposed twin for each two-sided face."""
    doubled = np.array([s.two_sided for s in surfaces], bool)[mesh.slots] & (mesh.polygons.sizes > 2)
    if not doubled.any():
        return mesh
    if mesh.normals is not None:  # The backs need normals, and so vertices, of their own.
        return Mesh.join([mesh, mesh.take(doubled).flipped()])
    backs = (mesh.polygons if doubled.all() else mesh.polygons.take(doubled)).reversed()
    polygons = Polygons.join([mesh.polygons, backs])
    return mesh.replace(polygons=polygons, slots=np.concatenate([mesh.slots, mesh.slots[doubled]]))
