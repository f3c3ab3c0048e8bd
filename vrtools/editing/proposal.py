"""An edit before it is made: what the world should become, and the ways of writing that."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from vrtools.editing.patch import Patch
from vrtools.geometry import transforms
from vrtools.scene.node import Node
from vrtools.scene.world import World

Wording = Callable[[Patch], None]

_PRECISION = 2e-5  # Of the world's size. Numbers are written to four places.
_SAMPLE = 24  # The vertices that stand for a mesh.


@dataclass(frozen=True)
class Proposal:
    """The first wording that reads back as a world that `fits` is the one used."""

    wordings: Iterable[Wording]  # The smallest change first.
    fits: Callable[[World], bool]
    chosen: int | None  # Which of the new world's nodes the edit was about.


def rehearsal(world: World) -> tuple[World, dict[Node, Node]]:
    """A copy to make an edit on, and each node's twin in it."""
    twin = world.copy()
    return twin, dict(zip(world.nodes, twin.nodes, strict=True))


def same_nodes(wanted: World, found: World, order: Sequence[int | None] | None = None) -> bool:
    """Whether two worlds have the same nodes, alike in place, shape and colour.

    `order` gives, for each node to be found, the number of the wanted one that it is like, or None if it is
    new. Without it, names and parents must agree as well.
    """
    old, new = wanted.nodes, found.nodes
    if len(new) != len(old if order is None else order):
        return False
    if order is None and (_parents(old) != _parents(new) or not all(map(_keeps_name, old, new))):
        return False
    pairs = [(a, b) for b, a in enumerate(range(len(old)) if order is None else order) if a is not None]
    if not pairs:
        return True
    before, after = wanted.poses[[a for a, _ in pairs]], found.poses[[b for _, b in pairs]]
    slack = _PRECISION * (abs(before[:, :3, 3]).max() + 50)
    return (
        np.allclose(before[:, :3, :3], after[:, :3, :3], 0, _PRECISION)
        and np.allclose(before[:, :3, 3], after[:, :3, 3], 0, slack)
        and all(_look(old[a]) == _look(new[b]) and _same_shape(old[a], new[b]) for a, b in pairs)
    )


def _parents(nodes: Sequence[Node]) -> list[int | None]:
    rows: dict[Node | None, int] = {node: row for row, node in enumerate(nodes)}
    return [rows.get(node.parent) for node in nodes]


def _keeps_name(old: Node, new: Node) -> bool:
    return old.name in ("", new.name)


def _look(node: Node) -> object:
    return node.depth_type, [(surface.descriptor, surface.colour) for surface in node.surfaces]


def _same_shape(old: Node, new: Node) -> bool:
    if old.mesh is None or new.mesh is None:
        return old.mesh is new.mesh
    if old.mesh is new.mesh and (old.shape == new.shape).all():
        return True
    before = transforms.apply(old.shape, old.mesh.vertices[:_SAMPLE])
    after = transforms.apply(new.shape, new.mesh.vertices[:_SAMPLE])
    slack = _PRECISION * (abs(before).max(initial=0) + 5)
    return before.shape == after.shape and np.allclose(before, after, 0, slack)
