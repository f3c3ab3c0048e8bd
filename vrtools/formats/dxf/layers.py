"""A drawing's blocks as a World, with one node for each layer.

There may be thousands of small layers, so all are welded and wound together, as the parts of one mesh.
"""

from collections import defaultdict
from functools import cache
from itertools import chain

import numpy as np

from vrtools.formats._reader.mesh import make_mesh
from vrtools.formats.dxf.colours import BY_BLOCK, BY_LAYER
from vrtools.formats.dxf.drawing import Block, Drawing, Outlines, Style
from vrtools.geometry.arrays import Floats, offsets_of
from vrtools.geometry.axes import Z_UP
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.polygons import Polygons
from vrtools.geometry.repair import split_parts, welded_parts, without_degenerates
from vrtools.geometry.topology import distinct_rows
from vrtools.geometry.winding import oriented_parts
from vrtools.io import limits
from vrtools.io.errors import quote
from vrtools.io.files import Source
from vrtools.scene.instance_cost import copy_cost
from vrtools.scene.surface import Rgb, Surface
from vrtools.scene.world import World

_PASSING_COPIES = 5  # So many copies within a block cost about as much as one that is welded into a layer.
_WHITE = 255, 255, 255  # Colour 7, against a dark backdrop.


def world_of_layers(drawing: Drawing, top: Block) -> World:
    """DXF has no front or back, so every surface is two-sided."""
    source = drawing.source
    expansion = _Expansion(drawing)
    source.resolver.tally.spend(limits.COPIED, expansion.cost_of_repeats(top), source.path)
    layers = _shown_layers(drawing, expansion.meshes(top))
    surface_of = cache(_surface)
    world = World()
    for layer, mesh in zip(layers, _layer_meshes(layers), strict=True):
        world.add(mesh, name=layer.name, surfaces=[surface_of(rgb) for rgb in layer.slots])
    return world


def _surface(rgb: Rgb) -> Surface:
    return Surface((*rgb, 255), two_sided=True)


class _ShownLayer:
    """What is drawn on one layer."""

    def __init__(self) -> None:
        self.name = ""
        self.slots: dict[Rgb, int] = {}
        self.meshes: list[Mesh] = []
        self.mesh_slots: list[int] = []

    def add(self, mesh: Mesh, rgb: Rgb) -> None:
        self.meshes.append(mesh)
        self.mesh_slots.append(self.slots.setdefault(rgb, len(self.slots)))


def _shown_layers(drawing: Drawing, meshes: dict[Style, Mesh]) -> list[_ShownLayer]:
    layers: dict[str, _ShownLayer] = defaultdict(_ShownLayer)
    for (key, colour), mesh in meshes.items():
        if colour == BY_LAYER:
            colour = drawing.layer_colours.get(key, _WHITE)
        layers[key].add(mesh, _WHITE if isinstance(colour, int) else colour)
    shown = []
    for key, layer in layers.items():
        layer.name = drawing.layer_names[key]
        if key in drawing.hidden_layers:
            drawing.source.warn(f"left out the layer {quote(layer.name)}, which is off or frozen")
        elif any(map(len, layer.meshes)):
            shown.append(layer)
    return shown


def _layer_meshes(layers: list[_ShownLayer]) -> list[Mesh]:
    """One for each. Winding still matters to the formats that have only one side."""
    if not layers:
        return []
    meshes = [mesh for layer in layers for mesh in layer.meshes]
    slots = np.repeat([slot for layer in layers for slot in layer.mesh_slots], [len(mesh) for mesh in meshes])
    offsets = offsets_of([sum(map(len, layer.meshes)) for layer in layers])
    whole = welded_parts(Mesh.join(meshes).replace(slots=slots), offsets)
    return split_parts(oriented_parts(whole, offsets), offsets)


def _own_meshes(drawing: Drawing, block: Block) -> dict[Style, Mesh]:
    """A block without its inserts. A triangle that was stored as a quad loses its doubled corner."""
    drawn = {style: outlines for style, outlines in block.outlines.items() if outlines}
    if not drawn:
        return {}
    corners, sizes = Outlines(chain.from_iterable(drawn.values())).arrays()
    counts = [outlines.count_drawn for outlines in drawn.values()]
    style_numbers = np.repeat(np.arange(len(drawn)), counts)
    # Corners are welded only within a style.
    keys = np.column_stack([corners, np.repeat(style_numbers, sizes)]) if len(drawn) > 1 else corners
    kept, numbers = distinct_rows(keys)
    vertices = corners.take(kept, axis=0)
    mesh = make_mesh(drawing.source, Z_UP, vertices, Polygons.sized(sizes, numbers), style_numbers)
    tidy = without_degenerates(mesh, collinear=False)
    drawing.left_out["face", " that had collapsed to a line or a point"] += len(mesh) - len(tidy)
    offsets = np.searchsorted(tidy.slots, np.arange(len(drawn) + 1))
    return dict(zip(drawn, split_parts(tidy, offsets), strict=True))


class _Expansion:
    """Blocks with their inserts copied out, and what that will cost."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._own: dict[Block, dict[Style, Mesh]] = {}
        self._costs: dict[Block, int] = {}
        self._expanded: dict[Block, dict[Style, Mesh]] = {}

    def cost_of_repeats(self, top: Block) -> int:
        """The vertices and corners that the drawing has beyond those that the file stores."""
        whole = self._cost(top)
        stored = sum(copy_cost(mesh) for meshes in self._own.values() for mesh in meshes.values())
        passing = sum(max(cost - stored, 0) for cost in self._costs.values())
        return max(whole - stored, passing // _PASSING_COPIES)

    def _cost(self, block: Block) -> int:
        if block not in self._costs:
            own = _own_meshes(self._drawing, block)
            inserted = sum(insert.copies * self._cost(insert.block) for insert in block.inserts)
            self._own[block] = own
            self._costs[block] = sum(map(copy_cost, own.values())) + inserted
        return self._costs[block]

    def meshes(self, block: Block) -> dict[Style, Mesh]:
        """A block with its inserts placed. The meshes' slots mean nothing."""
        if block not in self._expanded:
            alike = defaultdict(list)
            for insert in block.inserts:
                if self._cost(insert.block):
                    alike[insert.block, insert.style].append(insert.matrices())
            parts = defaultdict(list, {style: [mesh] for style, mesh in self._own[block].items()})
            for (inner, insert_style), matrices in alike.items():
                for style, mesh in self.meshes(inner).items():
                    copies = _copies(mesh, np.concatenate(matrices), self._drawing.source)
                    parts[self._inherited(style, insert_style)].append(copies)
            self._expanded[block] = {style: Mesh.join(meshes) for style, meshes in parts.items()}
        return self._expanded[block]

    def _inherited(self, inner: Style, insert: Style) -> Style:
        """Within a block, layer 0 and the colour BY_BLOCK stand for those of the insert."""
        layer = insert.layer if inner.layer == "0" else inner.layer
        if inner.colour != BY_BLOCK:
            return Style(layer, inner.colour)
        if insert.colour == BY_LAYER and insert.layer != "0":
            return Style(layer, self._drawing.layer_colours.get(insert.layer, _WHITE))
        return Style(layer, insert.colour)


def _copies(mesh: Mesh, matrices: Floats, source: Source) -> Mesh:
    """One mesh that holds a copy for each matrix."""
    placed = mesh.vertices @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
    limits.COORDINATE.check(abs(placed).max(initial=0), source.path)
    indices = mesh.polygons.indices + np.arange(len(matrices))[:, None] * len(mesh.vertices)
    polygons = Polygons.sized(np.tile(mesh.polygons.sizes, len(matrices)), indices.ravel())
    mirrored = np.repeat(np.linalg.det(matrices) < 0, len(mesh))
    return Mesh(placed.reshape(-1, 3), polygons.reversed(mirrored))
