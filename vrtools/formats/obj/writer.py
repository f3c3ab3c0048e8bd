"""Writing OBJ and MTL."""

from collections.abc import Iterator
from itertools import chain, count

import numpy as np

from vrtools.formats._writer.losses import report_losses
from vrtools.formats._writer.material_losses import material_name
from vrtools.formats._writer.names import Names, file_word, safe_word
from vrtools.formats._writer.pictures import free_names
from vrtools.formats._writer.uv_transforms import TransformBaker
from vrtools.formats.obj.library import can_hold, write_library
from vrtools.formats.options import WriteOptions
from vrtools.geometry.axes import Y_UP
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.normals import with_every_normal
from vrtools.geometry.polygons import Polygons
from vrtools.geometry.topology import distinct_values
from vrtools.io.number_writer import float_format, format_ragged, format_rows
from vrtools.io.output import Output, encode
from vrtools.scene.flatten import copied_out
from vrtools.scene.surface import Surface
from vrtools.scene.world import World

_KEEPS = {"points", "lines", "colours", "vertex colours", "alpha", "normals", "textures", "names"}
_KEEPS |= {"material names", "shine", "glow", "metal", "missing maps", "unlit surfaces", "Surface.alpha_mode"}
# The library reports what it cannot hold of these.
_KEEPS |= {"maps", "Texture.wrap", "Texture.filter", "Texture.transform"}
_KEYWORDS = {1: "p", 2: "l"}  # By number of corners. With more, it is a face.


def write(world: World, output: Output, options: WriteOptions) -> None:
    """Write each placed node as an object, with polygons kept whole."""
    report_losses(world, output, _KEEPS)
    file = output.open()
    names = Names(_obj_word)
    material_names = Names(_obj_word)
    materials: dict[Surface, str] = {}
    stem = file_word(output.path.stem)
    library = next(free_names(output, chain([f"{stem}.mtl"], (f"{stem}.{n}.mtl" for n in count(2)))))
    file.write(encode(f"mtllib {library}\n"))
    next_numbers = {"v": 1, "vt": 1, "vn": 1}
    baker = TransformBaker(can_hold)
    for node, placed in copied_out(world, output.path):
        mesh, surfaces = baker.baked(with_every_normal(placed), node.surfaces)
        for surface in surfaces:
            if surface not in materials:
                rgb = surface.rgba(world.palette)[:3]
                materials[surface] = material_names.take(material_name(surface, rgb))
        file.write(encode(f"o {names.take(node.label)}\n"))
        file.writelines(_vertices(mesh))
        firsts = {word: next_numbers[word] for word in _corner_parts(mesh)}
        file.writelines(_elements(mesh, [materials[surface] for surface in surfaces], firsts))
        for word in firsts:
            next_numbers[word] += len(mesh.vertices)
    write_library(output, library, materials, world.palette)


def _obj_word(name: str) -> str:
    """A backslash at the end of a line joins the next line to it, and a long name may be cut at any one."""
    return safe_word(name).replace("\\", "_")


def _vertices(mesh: Mesh) -> Iterator[bytes]:
    points = Y_UP.write(mesh.vertices)
    row = "v" + f" {float_format(points)}" * 3
    if mesh.colours is not None:
        row += " %.4g" * 3
        points = np.hstack([points, mesh.colours[:, :3] / 255])
    yield from format_rows(row + "\n", points)
    if mesh.uv is not None:
        yield from format_rows("vt %.7g %.7g\n", mesh.uv)
    if mesh.normals is not None:
        yield from format_rows("vn %.6g %.6g %.6g\n", Y_UP.write(mesh.normals))


def _corner_parts(mesh: Mesh) -> list[str]:
    """Which of v, vt and vn it has."""
    parts = {"v": mesh.vertices, "vt": mesh.uv, "vn": mesh.normals}
    return [word for word, rows in parts.items() if rows is not None]


def _elements(mesh: Mesh, materials: list[str], firsts: dict[str, int]) -> Iterator[bytes]:
    """Polygons grouped by material. Lines and points cannot have normals, nor points uv.

    `firsts` has the number of the mesh's first v, and of its first vt and vn if it has those.
    """
    for slot, polygons in _by_slot(mesh):
        yield encode(f"usemtl {materials[slot]}\n")
        is_face = polygons.sizes > 2
        if is_face.all():
            yield from _element_lines(polygons, firsts)
        else:
            yield from _element_lines(polygons.take(is_face), firsts)
            yield from _element_lines(polygons.take(~is_face), {"v": firsts["v"]})


def _by_slot(mesh: Mesh) -> Iterator[tuple[int, Polygons]]:
    if mesh.slot_count == 1 or (mesh.slots == mesh.slots[0]).all():
        yield mesh.slots[0], mesh.polygons
        return
    order = np.argsort(mesh.slots, kind="stable")
    for chosen in np.split(order, np.flatnonzero(np.diff(mesh.slots[order])) + 1):
        yield mesh.slots[chosen[0]], mesh.polygons.take(chosen)


def _element_lines(polygons: Polygons, firsts: dict[str, int]) -> Iterator[bytes]:
    corner = "/".join(["%d" if word in firsts else "" for word in ("v", "vt", "vn")]).rstrip("/")
    sizes, template_of = distinct_values(polygons.sizes)
    templates = [_KEYWORDS.get(size, "f") + f" {corner}" * size + "\n" for size in sizes.tolist()]
    numbers = polygons.indices[:, None] + list(firsts.values())
    return format_ragged(templates, template_of, numbers, polygons.offsets)
