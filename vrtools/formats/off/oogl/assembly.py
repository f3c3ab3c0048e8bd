"""From the graph of objects to a world: each mesh is made once, and has a node for each place that it has."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from vrtools.formats._reader.hierarchy import Hierarchy
from vrtools.formats.off.oogl.appearance import Appearance, inherited
from vrtools.formats.off.oogl.graph import Geom, Styled
from vrtools.formats.off.oogl.painting import Painter
from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats
from vrtools.geometry.mesh import Mesh
from vrtools.io import limits
from vrtools.io.errors import LimitError, quote
from vrtools.io.files import Source
from vrtools.scene.instance_cost import copy_cost
from vrtools.scene.world import World

_ONCE = transforms.IDENTITY[None]
_ROUNDING = 1e-9  # A last row that is this near 0 0 0 1 has no perspective.


class _Size(NamedTuple):
    """What an object comes to, with every repeat counted."""

    meshes: int
    matrices: int
    steps: int  # The objects visited in placing it.
    depth: int


class _Piece(NamedTuple):
    """What one mesh is made from."""

    geom: Geom
    appearance: Appearance
    name: str


class _Visit(NamedTuple):
    geom: Geom
    appearance: Appearance
    name: str
    matrices: Floats


def assemble(top: Geom, source: Source) -> World:
    """The world, if it is within the limits."""
    graph = _Graph(source)
    count = graph.size(top).meshes
    painter = Painter(source, alone=count == 1)
    world = World()
    tree = Hierarchy(world, source)
    for piece, matrices in graph.places(top).items():
        shapes = piece.geom.shapes
        if piece.appearance:
            shapes = [Styled(shape, inherited(piece.appearance, own)) for shape, own in shapes]
        mesh, surfaces = painter.paint(shapes)
        is_affine = abs(matrices[:, 3, :3]).max(axis=1) < _ROUNDING * abs(matrices[:, 3, 3])
        # No node can hold perspective, so such an instance is a copy.
        source.resolver.tally.spend(limits.COPIED, int((~is_affine).sum()) * copy_cost(mesh), source.path)
        for matrix, affine in zip(matrices, is_affine, strict=True):
            if affine:
                scaled = matrix / matrix[3, 3]
                tree.add(piece.name, transforms.affine(scaled[:3, :3], scaled[:3, 3]), None, (mesh, surfaces))
            else:
                world.add(_projected(source, mesh, matrix), name=piece.name, surfaces=surfaces)
    return world


def _projected(source: Source, mesh: Mesh, matrix: Floats) -> Mesh:
    points = mesh.vertices @ matrix[:, :3].T + matrix[:, 3]
    w = points[:, 3:]
    if not w.all():
        raise source.error("a transform with perspective sends a vertex to infinity")
    vertices = points[:, :3] / w
    limits.COORDINATE.check(abs(vertices).max(), source.path)
    projected = mesh.replace(vertices=vertices, normals=None)
    return projected.flipped() if np.linalg.det(matrix) < 0 else projected


class _Graph:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._sizes: dict[Geom, _Size] = {}
        self._open: dict[Geom, None] = {}  # Those being measured, each within the last.
        self._matrices: dict[Geom, Floats] = {}

    def size(self, geom: Geom) -> _Size:
        """Refuses an object that holds itself, or that is past a limit."""
        if geom in self._sizes:
            return self._sizes[geom]
        where = self._source.path
        if geom in self._open:
            chain = list(self._open)
            name = next((each.name for each in chain[chain.index(geom) :] if each.name), "")
            raise LimitError(f"{where}: the object {quote(name)} holds itself")
        limits.NESTING.check(len(self._open) / 2, where)  # A name or a file adds a holder of its own.
        self._open[geom] = None
        children = list(map(self.size, geom.children))
        placings = list(map(self.size, geom.placings))
        del self._open[geom]

        repeats = 1
        for placing, size in zip(geom.placings, placings, strict=True):
            repeats *= size.matrices if self._is_given(placing) else 1
            limits.NODES.check(repeats, where)
        own_matrices = 0 if geom.matrices is None else len(geom.matrices)
        size = _Size(
            meshes=repeats * (bool(geom.shapes) + sum(child.meshes for child in children)),
            matrices=repeats * (own_matrices + sum(child.matrices for child in children)),
            steps=1 + sum(child.steps for child in children if child.meshes),
            depth=1 + max((each.depth for each in (*children, *placings)), default=0),
        )
        limits.NODES.check(max(size.meshes, size.matrices), where)
        limits.LOADED_NODES.check(size.steps, where)
        limits.NESTING.check(size.depth / 2, where)
        self._sizes[geom] = size
        return size

    def _is_given(self, placing: Geom) -> bool:
        """A transform whose name or file is missing leaves its object where it is."""
        return self._sizes[placing].matrices > 0

    def places(self, top: Geom) -> dict[_Piece, Floats]:
        """Every matrix that each mesh is placed by. `top` has been measured."""
        found: defaultdict[_Piece, list[Floats]] = defaultdict(list)
        waiting = [_Visit(top, frozenset(), "", _ONCE)]
        while waiting:
            geom, appearance, name, matrices = waiting.pop()
            appearance = inherited(appearance, geom.appearance)
            name = geom.name or name
            matrices = self._placed(geom, matrices)
            if geom.shapes:
                found[_Piece(geom, appearance, name)].append(matrices)
            drawn = [child for child in geom.children if self._sizes[child].meshes]
            waiting += [_Visit(child, appearance, name, matrices) for child in reversed(drawn)]
        return {piece: np.concatenate(lists) for piece, lists in found.items()}

    def _placed(self, geom: Geom, matrices: Floats) -> Floats:
        for placing in filter(self._is_given, geom.placings):
            matrices = self._products(matrices, self._listed(placing))
        return matrices

    def _listed(self, geom: Geom) -> Floats:
        """The matrices that an object stands for."""
        if geom not in self._matrices:
            lists = [] if geom.matrices is None else [geom.matrices]
            lists += map(self._listed, [child for child in geom.children if self._sizes[child].matrices])
            if len(lists) == 1 and not geom.placings:
                return lists[0]
            self._source.resolver.tally.spend(limits.MATRICES, self._sizes[geom].matrices, self._source.path)
            self._matrices[geom] = self._products(self._placed(geom, _ONCE), np.concatenate(lists))
        return self._matrices[geom]

    def _products(self, outer: Floats, inner: Floats) -> Floats:
        products = (outer[:, None] @ inner).reshape(-1, 4, 4)
        limits.COORDINATE.check(abs(products).max(), self._source.path)
        return products
