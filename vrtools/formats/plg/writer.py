"""Writing PLG."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from vrtools.formats.descriptors import safe_word
from vrtools.formats.losses import report_losses
from vrtools.formats.options import WriteOptions
from vrtools.geometry.mesh import Mesh
from vrtools.scene.flatten import one_sided, with_face_colours
from vrtools.scene.node import Level
from vrtools.scene.palette import Palette
from vrtools.scene.surface import Surface, descriptors_for
from vrtools.scene.world import World
from vrtools.source.output import Output, encode, float_format, format_ragged, format_rows


@dataclass(frozen=True)
class Shape:
    """One object of a PLG file."""

    name: str
    levels: Sequence[Level]
    surfaces: Sequence[Surface]


def write(world: World, output: Output, options: WriteOptions) -> None:
    """Write each placed node as a block, or the only one's levels of detail as a MULTI file."""
    placed = list(world.placed())
    alone = len(placed) == 1
    shapes = [
        Shape(
            node.label or output.path.stem,
            [Level(level.mesh.transformed(matrix), level.threshold) for level in node.levels]
            if alone
            else [Level(mesh.transformed(matrix))],
            node.surfaces,
        )
        for node, mesh, matrix in placed
    ]
    report_losses(world, output, keeps={"points", "lines", "normals", *["levels"] * alone})
    write_shapes(shapes or [Shape("empty", [Level(Mesh([], []))], [])], world.palette, output.open())


def write_shapes(shapes: Sequence[Shape], palette: Palette, file: BinaryIO) -> None:
    """Write objects to one file. If one has levels of detail, it must be the only one."""
    for shape in shapes:
        name = safe_word(shape.name)
        if len(shape.levels) == 1 and not shape.levels[0].threshold:
            file.writelines(_block(name, shape.levels[0].mesh, shape.surfaces, palette))
            continue
        file.write(b"##MULTI\n")
        # Largest threshold first suits AVRIL; equal ones backward suits REND386, which tries the last first.
        for level in sorted(shape.levels, key=lambda level: level.threshold)[::-1]:
            numbered = f"{name.replace('_', '-')}_{round(level.threshold)}"
            file.writelines(_block(numbered, level.mesh, shape.surfaces, palette))


def _block(name: str, mesh: Mesh, surfaces: Sequence[Surface], palette: Palette) -> Iterator[bytes]:
    mesh, surfaces = with_face_colours(mesh, surfaces, palette)
    mesh = one_sided(mesh, surfaces)
    yield encode(f"{name} {len(mesh.vertices)} {len(mesh)}\n")

    position = " ".join([float_format(mesh.vertices)] * 3)
    if mesh.normals is None:
        yield from format_rows(position + "\n", mesh.vertices)
    else:
        yield from format_rows(position + " %.6g %.6g %.6g\n", np.hstack([mesh.vertices, mesh.normals]))

    descriptors = np.array(descriptors_for(surfaces, palette), np.int64)[mesh.slots]
    kinds, which = np.unique(mesh.polygons.sizes << 16 | descriptors, return_inverse=True)
    rows = [f"0x{kind & 0xFFFF:04X} {kind >> 16}{' %d' * (kind >> 16)}\n" for kind in kinds.tolist()]
    yield from format_ragged(rows, which, mesh.polygons.indices, mesh.polygons.offsets)
