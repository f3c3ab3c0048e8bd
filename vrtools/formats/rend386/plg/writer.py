"""Writing PLG."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO

import numpy as np

from vrtools.formats._writer.losses import report_losses
from vrtools.formats._writer.names import safe_word
from vrtools.formats.options import WriteOptions
from vrtools.formats.rend386.plg.dos import dos_descriptor, dos_mesh, dos_name
from vrtools.formats.rend386.plg.hues import descriptors_by_family
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.topology import distinct_values
from vrtools.io.errors import counted
from vrtools.io.number_writer import float_format, format_ragged, format_rows
from vrtools.io.output import Output, encode
from vrtools.scene.flatten import copied_out, flatten, one_sided, with_face_colours
from vrtools.scene.lod import with_lower_levels
from vrtools.scene.node import Level
from vrtools.scene.palette import DEFAULT_PALETTE, Palette
from vrtools.scene.surface import DESCRIPTOR_MASK, Surface, descriptors_for
from vrtools.scene.world import World

PALETTE_LOST = "the descriptors refer to the world's own palette, which only a WLD can name"
_DESCRIPTOR_COUNT = DESCRIPTOR_MASK + 1


@dataclass(frozen=True)
class PlgObject:
    """One object of a PLG file."""

    name: str
    levels: Sequence[Level]
    surfaces: Sequence[Surface]
    with_uv: bool = False  # For a WLD that puts its pictures back on.


def write(world: World, output: Output, options: WriteOptions) -> None:
    """Write each placed node as a block, or one object's levels of detail as a MULTI file."""
    placed = list(world.placed())
    name = output.path.stem
    kept = kept_by_plg(options)
    if len(placed) == 1:
        node, _, matrix = placed[0]
        levels = [Level(level.mesh.transformed(matrix), level.threshold) for level in node.levels]
        objects = [PlgObject(node.label or name, levels, node.surfaces)]
        kept.add("levels")
    elif options.lod or not placed:  # A MULTI file holds one object.
        mesh, surfaces = flatten(world, output.path)
        objects = [PlgObject(name, [Level(mesh)], surfaces)]
    else:
        objects = [
            PlgObject(node.label or name, [Level(mesh)], node.surfaces)
            for node, mesh in copied_out(world, output.path)
        ]
    if options.lod:
        kept.remove("names")
    report_losses(world, output, kept)
    descriptors = (surface.descriptor for node, _, _ in placed for surface in node.surfaces)
    if world.palette != DEFAULT_PALETTE and any(descriptor is not None for descriptor in descriptors):
        output.warn(PALETTE_LOST)
    vanished = write_objects(objects, world.palette, output.open(), options)
    report_vanished(vanished, output)


def kept_by_plg(options: WriteOptions) -> set[str]:
    """The features, in the words of `losses`, that an object keeps."""
    kept = {"points", "lines", "colours", "names", "two sides", "unlit surfaces", "banded surfaces"}
    return kept if options.dos else kept | {"normals"}


def write_objects(
    objects: Sequence[PlgObject], palette: Palette, file: BinaryIO, options: WriteOptions
) -> int:
    """Write objects to one file, and return how many faces `dos` found to have no area.

    If an object has levels of detail, it must be the only one.
    """
    vanished = 0
    known_descriptors = cache(descriptors_for)  # Many objects look alike.
    for each in objects:
        name = dos_name(each.name) if options.dos else safe_word(each.name)
        levels = with_lower_levels(each.levels) if options.lod else each.levels
        multi = len(levels) > 1 or bool(levels[0].threshold)
        if multi:
            file.write(b"##MULTI\n")
        if each.with_uv:
            file.write(b"##UV\n")
        # Largest threshold first suits AVRIL; equal ones backward suits REND386, which tries the last first.
        for level in sorted(levels, key=lambda level: level.threshold)[::-1]:
            mesh, surfaces = with_face_colours(level.mesh, each.surfaces, palette)
            if mesh.uv is not None and not each.with_uv:
                mesh = mesh.replace(uv=None)
            was_textured = level.mesh.uv is not None and any(surface.texture for surface in each.surfaces)
            choose = descriptors_by_family if was_textured else known_descriptors
            descriptors = choose(tuple(surfaces), palette)
            if options.dos:
                mesh, without_area = dos_mesh(mesh)
                vanished += without_area
                descriptors = [dos_descriptor(descriptor) for descriptor in descriptors]
            block_name = f"{name.replace('_', '-')}_{round(level.threshold)}" if multi else name
            file.writelines(_block(block_name, one_sided(mesh, surfaces), descriptors))
    return vanished


def report_vanished(count: int, output: Output) -> None:
    """Warn of the faces that `write_objects` counted."""
    if count:
        output.warn(f"left out {counted(count, 'face')} with no area in whole numbers")


def _block(name: str, mesh: Mesh, descriptors: list[int]) -> Iterator[bytes]:
    yield encode(f"{name} {len(mesh.vertices)} {len(mesh)}\n")

    row = " ".join([float_format(mesh.vertices)] * 3)
    numbers = mesh.vertices
    for extra, extra_format in ((mesh.normals, " %.6g %.6g %.6g"), (mesh.uv, " %.7g %.7g")):
        if extra is not None:
            row += extra_format
            numbers = np.hstack([numbers, extra])
    yield from format_rows(row + "\n", numbers)

    # Polygons of one size and descriptor share a format string. Only the first of each run is looked up.
    sizes = mesh.polygons.sizes
    starts_run = np.ones(len(mesh), bool)
    starts_run[1:] = (sizes[1:] != sizes[:-1]) | (mesh.slots[1:] != mesh.slots[:-1])
    firsts = np.flatnonzero(starts_run)
    keys = sizes[firsts] * _DESCRIPTOR_COUNT + np.array(descriptors, np.int64)[mesh.slots[firsts]]
    distinct_keys, run_formats = distinct_values(keys)
    formats = [_polygon_format(*divmod(key, _DESCRIPTOR_COUNT)) for key in distinct_keys.tolist()]
    format_numbers = run_formats.repeat(np.diff(firsts, append=len(mesh)))
    yield from format_ragged(formats, format_numbers, mesh.polygons.indices, mesh.polygons.offsets)


def _polygon_format(size: int, descriptor: int) -> str:
    return f"0x{descriptor:04X} {size}{' %d' * size}\n"
