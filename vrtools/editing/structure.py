"""How nodes go with the statements that made them."""

from collections.abc import Iterable

import numpy as np

from vrtools.editing.patch import Patch
from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats
from vrtools.scene.node import Node
from vrtools.scene.world import World
from vrtools.source.errors import VrtoolsError
from vrtools.source.files import Span


class EditError(VrtoolsError):
    """An edit or a save cannot be made. Nothing has changed."""


def title(node: Node) -> str:
    """What to call a node in a message."""
    return node.name or node.provenance.part or node.label or "an object"


def place(span: Span) -> str:
    """A line, briefly."""
    return f"{span.path.name}:{span.line}"


def is_polygon(node: Node) -> bool:
    """Whether it is a `polyobj`, which has corners in place of a pose, and can have no name."""
    return node.provenance.kind.startswith("polyobj")


def is_part(node: Node) -> bool:
    """Whether it is within a figure or a model, and so has no statement of its own."""
    return node.provenance.part is not None


def statement_of(node: Node) -> Span:
    """The line that made a node."""
    if span := next(reversed(node.provenance.lines), node.spans.get("statement")):
        return span
    raise EditError(f"No line of the world places {title(node)}, so it cannot be changed")


def made_with(world: World, node: Node) -> list[Node]:
    """All that one reading of a node's statement made: a figure's parts, or a PLG file's objects."""
    lines = node.provenance.lines
    return [each for each in world.nodes if each.provenance.lines == lines] if lines else [node]


def owner(world: World, node: Node) -> Node:
    """The figure or model that a node is part of, or else the node."""
    return made_with(world, node)[0] if is_part(node) else node


def heads(world: World, node: Node) -> list[Node]:
    """The nodes that a statement places: one, unless its PLG file holds several objects."""
    return [each for each in made_with(world, node) if not is_part(each)]


def moved_with(world: World, node: Node) -> list[Node]:
    """A node, and the other objects of its PLG file unless a later statement has parted them."""
    joint = node.parent, node.position, node.rotation
    others = [] if is_part(node) else heads(world, node)
    return [node, *(n for n in others if n is not node and (n.parent, n.position, n.rotation) == joint)]


def family(world: World, node: Node) -> list[Node]:
    """All that a node's statement made and all that hangs on it, in the world's order."""
    found = {each for head in heads(world, node) for each in head.walk()}
    return [each for each in world.nodes if each in found]


def joints(world: World, node: Node) -> list[Node]:
    """The parts of a node's figure that a statement can name."""
    return [each for each in made_with(world, node) if each.provenance.part]


def readings(world: World, node: Node) -> int:
    """How many times a node's statement is carried out: more than once if its file is included again."""
    own = node.provenance.lines[-1:]
    return len({each.provenance.lines for each in world.nodes if each.provenance.lines[-1:] == own})


def reference(patch: Patch, node: Node) -> str:
    """The name by which a statement can refer to a node. Its own statement is given one if need be."""
    part, line = node.provenance.part, patch[statement_of(node)]
    if is_polygon(node):
        raise EditError("A polyobj can have no name, so it can neither hang on anything nor carry anything")
    if part == "" or any(letter.isspace() or letter in ",#*" for letter in part or ""):
        raise EditError(f"The part {title(node)} has no one-word name of its own for a statement to use")
    if node.name or not line.takes("name"):
        return node.name
    if not line.get("name"):
        line.set_word("name", patch.fresh_name(line.get("file") if line.takes("file") else "pivot"))
    return f"{line.get('name')}.{part}" if part else str(line.get("name"))


def extent(nodes: Iterable[Node], frame: Floats = transforms.IDENTITY) -> Floats:
    """The low and high corners of the box round some nodes, in the frame that has this pose."""
    back, corners = transforms.invert_rigid(frame), []
    for node in nodes:
        if node.mesh:
            points = transforms.apply(back @ node.pose @ node.shape, node.mesh.vertices[node.mesh.used])
            corners += [points.min(axis=0), points.max(axis=0)]
    box = np.array(corners or [np.zeros(3)])
    return np.array([box.min(axis=0), box.max(axis=0)])
