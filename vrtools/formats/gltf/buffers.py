"""The meshes and binary data of a glTF file that is being written."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrtools.formats._writer.uv_transforms import TransformBaker
from vrtools.formats.gltf.constants import (
    ARRAY_BUFFER,
    COMPONENT_DTYPES,
    ELEMENT_ARRAY_BUFFER,
    TYPE_WIDTHS,
    Json,
    Mode,
    json_name,
)
from vrtools.formats.gltf.material_writer import MaterialWriter, has_normal_map
from vrtools.formats.gltf.morphs import Morph
from vrtools.formats.gltf.parts import part_numbers, parts_of, parts_of_small
from vrtools.formats.gltf.tangents import tangents
from vrtools.formats.gltf.textures import transform_entry
from vrtools.geometry.arrays import Floats
from vrtools.geometry.axes import Y_UP
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.morph import morphed
from vrtools.geometry.normals import with_every_normal
from vrtools.scene.flatten import Painted, with_tinted_vertices
from vrtools.scene.palette import Palette, to_linear
from vrtools.scene.surface import Surface

_MODES_BY_SIZE = {1: Mode.POINTS, 2: Mode.LINES, 3: Mode.TRIANGLES}
_RESTART_INDEX = 0xFFFF  # A 16-bit index may not have this value.
_MOST_MATERIALS = 512  # For one mesh. With more colours than this, they go in its vertices.
_COMPONENT_CODES = {np.dtype(name): code for code, name in COMPONENT_DTYPES.items()}
_TYPE_NAMES = {width: name for name, width in TYPE_WIDTHS.items()}


def _is_only_a_colour(surface: Surface) -> bool:
    return not (surface.texture or surface.maps or surface.pbr or surface.shininess or any(surface.emission))


def has_too_many_colours(surfaces: Sequence[Surface]) -> bool:
    """Whether one mesh's surfaces are better kept in its vertices than as materials."""
    return len(surfaces) > _MOST_MATERIALS and all(map(_is_only_a_colour, surfaces))


def with_colours_in_vertices(mesh: Mesh, surfaces: Sequence[Surface], palette: Palette) -> Painted:
    """The same look from a few white surfaces."""
    whites = [Surface((255, 255, 255, 255), each.kind, each.two_sided) for each in surfaces]
    slots = {white: slot for slot, white in enumerate(dict.fromkeys(whites))}
    new_slots = np.array([slots[white] for white in whites])
    tinted = with_tinted_vertices(mesh, surfaces, palette)
    return tinted.replace(slots=new_slots[tinted.slots]), list(slots)


def _moves_by_part(mesh: Mesh, morph: Morph) -> list[Floats | None]:
    numbers = part_numbers(mesh.triangulated())
    return [morph.at_corners(np.flatnonzero(numbers == number)) for number in np.unique(numbers)]


class BufferBuilder:
    """Adds each mesh once."""

    def __init__(self, palette: Palette) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.binary = bytearray()
        self.extensions_used: set[str] = set()
        self.extensions_required: set[str] = set()
        self._baker = TransformBaker(lambda transform: transform_entry(transform) is not None)
        self.materials = MaterialWriter(self, palette)
        self._palette = palette
        self._numbers: dict[object, int] = {}
        self._geometry: dict[tuple[Mesh, bool], list[tuple[int, Json]]] = {}
        self._parts: dict[Mesh, list[Mesh]] = {}  # Of the meshes that are expected.

    def expect(self, meshes: Iterable[Mesh]) -> None:
        """Say which meshes are to come, so that the small ones can be cut up together."""
        self._parts = parts_of_small(meshes)

    def add(self, kind: str, entry: Json) -> int:
        """Append to one of the file's lists, and return the entry's number."""
        self.lists[kind].append(entry)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, target: int | None = None) -> int:
        """Store bytes, and return their buffer view's number."""
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        if target:
            view["target"] = target
        return self.add("bufferViews", view)

    def accessor(
        self,
        rows: NDArray[Any],
        dtype: str = "<f4",
        target: int | None = None,
        *,
        bounded: bool = False,
        normalized: bool = False,
    ) -> int:
        """Store rows of numbers. `bounded` records their least and greatest, as positions and times must."""
        rows = np.ascontiguousarray(rows, dtype).reshape(len(rows), -1)
        entry: Json = {
            "bufferView": self.view(rows.tobytes(), target),
            "componentType": _COMPONENT_CODES[rows.dtype],
            "count": len(rows),
            "type": _TYPE_NAMES[rows.shape[1]],
        }
        if bounded:
            entry["min"] = rows.min(axis=0).tolist()
            entry["max"] = rows.max(axis=0).tolist()
        if normalized:
            entry["normalized"] = True
        return self.add("accessors", entry)

    def mesh(self, mesh: Mesh, surfaces: Sequence[Surface], name: str, morph: Morph | None = None) -> int:
        """Instances that differ only in colour share their vertices."""
        key = mesh, surfaces
        if key not in self._numbers:
            if has_too_many_colours(surfaces):
                mesh, surfaces = with_colours_in_vertices(mesh, surfaces, self._palette)
            mesh, surfaces = self._baker.baked(mesh, surfaces)
            vertex_alpha = mesh.colours is not None and bool(mesh.colours[:, 3].min() < 255)
            primitives = []
            with_tangents = any(surface.maps and has_normal_map(surface) for surface in surfaces)
            for slot, primitive in self.primitives(mesh, with_tangents=with_tangents, morph=morph):
                has_uv = "TEXCOORD_0" in primitive["attributes"]
                primitives.append(
                    primitive | {"material": self.materials.material(surfaces[slot], has_uv, vertex_alpha)}
                )
            self._numbers[key] = self.add("meshes", {"name": json_name(name), "primitives": primitives})
        return self._numbers[key]

    def primitives(
        self, mesh: Mesh, *, with_tangents: bool, morph: Morph | None = None
    ) -> list[tuple[int, Json]]:
        """One for the triangles, the lines and the points of each slot, with that slot."""
        key = mesh, with_tangents
        if key not in self._geometry:
            parts = self._parts.pop(mesh, None) or parts_of(mesh)
            moves = _moves_by_part(mesh, morph) if morph else [None] * len(parts)
            self._geometry[key] = [
                (int(part.slots[0]), self._primitive(part, with_tangents, part_moves))
                for part, part_moves in zip(parts, moves, strict=True)
            ]
        return self._geometry[key]

    def _primitive(self, mesh: Mesh, with_tangents: bool, moves: Floats | None) -> Json:
        """For a mesh whose polygons are all of one size. `moves` has each morph target's, for each corner."""
        mode = _MODES_BY_SIZE[int(mesh.polygons.offsets[1])]
        smooth = mode == Mode.TRIANGLES and mesh.normals is not None and mesh.normals.any()
        with_tangents = with_tangents and mesh.uv is not None
        if with_tangents and not smooth:  # Tangents need normals. Those that are zero become their faces'.
            mesh = mesh.replace(normals=np.zeros_like(mesh.vertices))
        if smooth or with_tangents:
            mesh = with_every_normal(mesh)
        elif mesh.normals is not None:
            mesh = mesh.replace(normals=None)
        attributes = {"POSITION": self.accessor(Y_UP.write(mesh.vertices), target=ARRAY_BUFFER, bounded=True)}
        if mesh.normals is not None:
            attributes["NORMAL"] = self.accessor(Y_UP.write(mesh.normals), target=ARRAY_BUFFER)
        if mesh.uv is not None:
            attributes["TEXCOORD_0"] = self.accessor(mesh.uv * (1, -1) + (0, 1), target=ARRAY_BUFFER)
        if with_tangents:
            attributes["TANGENT"] = self.accessor(tangents(mesh), target=ARRAY_BUFFER)
        if mesh.colours is not None:
            linear = np.hstack([to_linear(mesh.colours[:, :3]), mesh.colours[:, 3:] / 255])
            attributes["COLOR_0"] = self.accessor(
                np.rint(linear * 65535), "<u2", ARRAY_BUFFER, normalized=True
            )
        index_type = "<u2" if len(mesh.vertices) < _RESTART_INDEX else "<u4"
        indices = self.accessor(mesh.polygons.indices, index_type, ELEMENT_ARRAY_BUFFER)
        primitive: Json = {"attributes": attributes, "indices": indices, "mode": mode}
        if moves is not None:
            primitive["targets"] = [self._morph_target(mesh, at_corners) for at_corners in moves]
        return primitive

    def _morph_target(self, mesh: Mesh, at_corners: Floats) -> Json:
        moves = np.zeros_like(mesh.vertices)
        moves[mesh.polygons.indices] = at_corners
        target = {"POSITION": self.accessor(Y_UP.write(moves), target=ARRAY_BUFFER, bounded=True)}
        normals = morphed(mesh, mesh.vertices + moves).normals
        if normals is not None and mesh.normals is not None:
            target["NORMAL"] = self.accessor(Y_UP.write(normals - mesh.normals), target=ARRAY_BUFFER)
        return target
