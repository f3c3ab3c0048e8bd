"""Moving, turning, scaling and attaching."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from vrtools.editing.line import vector
from vrtools.editing.patch import Patch
from vrtools.editing.proposal import Proposal, Wording, rehearsal, same_nodes
from vrtools.editing.structure import (
    EditError,
    extent,
    family,
    heads,
    is_part,
    is_polygon,
    moved_with,
    owner,
    reference,
    statement_of,
    title,
)
from vrtools.geo.systems import convert
from vrtools.geometry import transforms
from vrtools.geometry.arrays import Triple
from vrtools.scene.node import Node
from vrtools.scene.world import World
from vrtools.source.files import Span

PLACING = ("position", "geoposition", "rotate", "attach", "detach")  # The statements that change a joint.
_KEYWORDS = {"position": "position", "rotation": "rotate"}
# Where new numbers may go: 0 is over the old ones; n is after the nth line outward through the includes.
_AT_THE_END = 5
_SCALE_PLACES = _DEGREE_PLACES = 10


@dataclass(frozen=True)
class Change:
    """A move in the world, degrees to add to a joint's angles, and a factor for its size."""

    offset: Triple = (0.0, 0.0, 0.0)
    angles: Triple = (0.0, 0.0, 0.0)
    factor: float = 1.0

    def apply(self, world: World, node: Node) -> None:
        """Change the nodes themselves. A `polyobj` turns and grows about its middle."""
        if is_polygon(node) and node.mesh:
            middle, linear = extent([node]).mean(axis=0), transforms.rotation(self.angles) * self.factor
            node.show(
                node.mesh.transformed(transforms.affine(linear, middle + self.offset - linear @ middle))
            )
            return
        for each in moved_with(world, node):
            frame = each.parent.pose[:3, :3] if each.parent else np.eye(3)
            each.position = each.position + self.offset @ frame
            each.rotation = [_turned(*pair) for pair in zip(each.rotation, self.angles, strict=True)]
        if self.factor != 1:
            tops = heads(world, node)
            for each in family(world, node):
                each.shape = transforms.affine(transforms.scaling(self.factor)) @ each.shape
                if each not in tops:
                    each.position = np.multiply(each.position, self.factor)


def _turned(angle: float, more: float) -> float:
    total = angle + more
    return float(np.fmod(total, 360)) if more else angle


def change(world: World, node: Node, how: Change) -> Proposal:
    """Move, turn or scale a node, with all that hangs on it."""
    if not (np.isfinite([*how.offset, *how.angles]).all() and 0 < how.factor < np.inf):
        raise EditError("A move needs finite numbers, and a scale one above zero")
    wanted, twins = rehearsal(world)
    how.apply(wanted, twins[node])

    def write(patch: Patch, reach: int) -> None:
        if is_polygon(node):
            _write_corners(patch, node, twins[node])
            return
        moved = moved_with(world, node)
        scaled = family(world, node) if how.factor != 1 else []
        _write_scales(patch, scaled, how.factor)
        # A figure's scale moves its own joints, unless a statement has set them.
        following = [each for each in scaled if not is_part(each) or _placings(each, "position")]
        done: set[object] = set()
        for each in dict.fromkeys(moved + following):
            joint = each.provenance.lines, each.provenance.part, each.position, each.rotation
            if joint not in done:
                done.add(joint)
                _write_joint(patch, world, each, twins[each], reach)
        for each in (below for top in moved for below in top.walk() if below not in moved + following):
            if not reach and _geoposition(each):  # It is carried along, so its longitude changes too.
                _write_place(patch, world, each, twins[each])

    return Proposal(_each_reach(write), partial(same_nodes, wanted), world.nodes.index(node))


def attach(world: World, node: Node, parent: Node | None) -> Proposal:
    """Hang a node on another, or on nothing, where it stands."""
    node, (wanted, twins) = owner(world, node), rehearsal(world)
    moved = moved_with(world, node)
    if any(parent in set(each.walk()) for each in moved):
        raise EditError(f"{title(node)} cannot hang on itself, or on what hangs on it")
    for each in moved if parent is not node.parent else ():
        twins[each].attach(twins[parent] if parent else None, keep_pose=True)

    def in_place(patch: Patch) -> None:
        span = node.spans.get("parent")
        if is_polygon(node):
            reference(patch, node)
        if span and patch[span].takes("parent") and parent is not node.parent:
            patch[span].set_word("parent", reference(patch, parent) if parent else ".")
            _write_joint(patch, world, node, twins[node], 0)

    def later(patch: Patch, reach: int) -> None:
        name, anchor = reference(patch, moved[0]), _anchor(patch, node, reach)
        patch.add_after(anchor, f"attach {name} {reference(patch, parent)}" if parent else f"detach {name}")
        for role, keyword in _KEYWORDS.items() if parent else ():
            patch.add_after(anchor, f"{keyword} {name} {vector(getattr(twins[node], role))}")

    return Proposal([in_place, *_each_reach(later)], partial(same_nodes, wanted), world.nodes.index(node))


def straighten(world: World, node: Node, parts: list[Node]) -> Proposal:
    """Give parts of a figure the joints that its own file gives them."""
    spans = [span for part in parts for span in _placings(part, "position", "rotate")]
    moving = {each for part in parts for each in part.walk()}
    order = [None if each in moving else row for row, each in enumerate(world.nodes)]

    def write(patch: Patch) -> None:
        for span in spans:
            patch.remove(span)

    return Proposal([write], partial(same_nodes, world, order=order), world.nodes.index(node))


def _each_reach(write: Callable[..., None]) -> Iterator[Wording]:
    return (partial(write, reach=reach) for reach in range(_AT_THE_END + 1))


def _placings(node: Node, *kinds: str) -> list[Span]:
    return [mention.lines[-1] for mention in node.provenance.mentions if mention.kind in kinds]


def _anchor(patch: Patch, node: Node, reach: int) -> Span:
    """The line for new statements about a node to follow."""
    made = node.provenance
    lines = [made.lines, *(mention.lines for mention in made.mentions if mention.kind in PLACING)][-1]
    return patch.end if reach == _AT_THE_END or not lines else lines[max(len(lines) - max(reach, 1), 0)]


def _write_joint(patch: Patch, world: World, node: Node, wanted: Node, reach: int) -> None:
    own = {(span.path, span.line) for span in (statement_of(node), *_placings(node, *PLACING))}
    for role, keyword in _KEYWORDS.items():
        values, span = getattr(wanted, role), node.spans.get(role)
        if vector(values) == vector(getattr(node, role)):
            continue
        if not reach and span and (span.path, span.line) in own and patch[span].takes(role):
            patch[span].set_vector(role, values)
        elif not reach and role == "position" and _geoposition(node):
            _write_place(patch, world, node, wanted)
        else:
            patch.add_after(
                _anchor(patch, node, reach), f"{keyword} {reference(patch, node)} {vector(values)}"
            )


def _geoposition(node: Node) -> Span | None:
    """The statement that gives a node its longitude and latitude, if it has the last word."""
    return None if "position" in node.spans else next(reversed(_placings(node, "geoposition")), None)


def _write_place(patch: Patch, world: World, node: Node, wanted: Node) -> None:
    line = patch[_geoposition(node) or statement_of(node)]
    longitude, latitude, height = convert(wanted.pose[:3, 3], "world", "global", origin=world.origin)
    level = np.isclose(wanted.pose[1, 3], node.pose[1, 3]) and np.isclose(
        wanted.position[1], node.position[1]
    )
    numbers = [longitude, latitude] + [round(height, 7)] * (len(line.get("place")) > 2 or not level)
    line.set_vector("place", numbers, _DEGREE_PLACES)


def _write_scales(patch: Patch, nodes: list[Node], factor: float) -> None:
    spans = [span for node in nodes for span in (*node.provenance.lines[-1:], *_placings(node, "addrep"))]
    for line in (patch[span] for span in dict.fromkeys(spans)):
        if line.takes("scale"):
            line.set_vector("scale", np.multiply(line.get("scale"), factor), _SCALE_PLACES)
        if line.kind == "addrep" and any(line.get("position")):
            line.set_vector("position", np.multiply(line.get("position"), factor))


def _write_corners(patch: Patch, node: Node, wanted: Node) -> None:
    line = patch[statement_of(node)]
    assert line.statement and wanted.mesh
    pairs = zip(line.statement.columns, line.statement.arguments, strict=True)
    corners = [columns for columns, value in pairs if columns and isinstance(value, tuple)]
    line.set_numbers((corners[0][0], corners[-1][1]), wanted.mesh.vertices.ravel())
