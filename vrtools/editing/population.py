"""Duplicating, deleting and adding objects."""

import os
import re
from functools import partial
from itertools import groupby
from pathlib import Path

from vrtools.editing.line import Line, vector
from vrtools.editing.painting import remove_paint
from vrtools.editing.patch import Patch
from vrtools.editing.placing import PLACING
from vrtools.editing.proposal import Proposal, same_nodes
from vrtools.editing.structure import EditError, family, is_part, owner, statement_of
from vrtools.geometry.arrays import Triple
from vrtools.scene.node import Mention, Node
from vrtools.scene.world import World
from vrtools.source.errors import quote
from vrtools.source.files import Span

_DESCRIBING = (*PLACING, "depthtype", "addrep", "physics")  # These say more of an object, and go with it.
_TASKS = ("sculspin", "spinner")
_MAKING = ("object", "fixedobj", "figure", "segment", "light", "mlight")  # These name it as a parent.
_MOST_STEPS_UP = 2  # A file further off than this is named by its whole path.


def duplicate(world: World, node: Node) -> Proposal:
    """A second node in the same place, with all that hangs on it. Each line is copied below itself."""
    node = owner(world, node)
    members = [each for each in family(world, node) if each.provenance.lines]
    copied = {each.provenance.lines for each in members}
    order: list[int] = []
    for lines, rows in groupby(enumerate(world.nodes), lambda row: row[1].provenance.lines):
        order += [row for row, _ in rows] * (2 if lines in copied else 1)

    def write(patch: Patch) -> None:
        names = {each: patch.fresh_name(each.name) for each in members if each.name and not is_part(each)}
        copies: dict[Span, Line] = {}

        def copy_of(span: Span) -> Line:
            line = patch[span]
            return copies.setdefault(span, Line(line.text.removesuffix(line.comment).rstrip()))

        for each in members:
            copy = copy_of(statement_of(each))
            if each in names and copy.kind == "segment" and not copy.get("name"):
                copy.set_word("parent", names[each])  # With no `=`, this word is its name.
            elif each in names:
                copy.set_word("name", names[each])
        made = set(copies)
        for each in members:
            head, part = owner(world, each), each.provenance.part
            for mention in each.provenance.mentions if head in names else ():
                span, name = mention.lines[-1], names[head] + (f".{part}" if part else "")
                if span in made:
                    copy_of(span).set_word("parent", name)
                elif mention.kind in (*_DESCRIBING, *_TASKS) and _is_about(patch, mention):
                    copy_of(span).set_word("name", name)
                elif mention.kind == "attach" and any(span in _lines_naming(n) for n in each.children):
                    copy_of(span).set_word("parent", name)
        for span, copy in copies.items():
            patch.add_after(span, copy.text)

    row = world.nodes.index(node)
    return Proposal([write], partial(same_nodes, world, order=order), order.index(row, order.index(row) + 1))


def _is_about(patch: Patch, mention: Mention) -> bool:
    """Whether the node is the statement's subject, and not its parent."""
    return bool(patch[mention.lines[-1]].get("name").casefold() == mention.name.casefold())


def _lines_naming(node: Node) -> list[Span]:
    return [mention.lines[-1] for mention in node.provenance.mentions]


def delete(world: World, node: Node) -> Proposal:
    """Take out a node and all that hangs on it, with the lines that place them. Animations stay."""
    nodes, gone = world.nodes, family(world, owner(world, node))
    order = sorted(set(range(len(nodes))) - set(map(nodes.index, gone)))
    mentions = [mention for each in gone for mention in each.provenance.mentions]

    def write(patch: Patch) -> None:
        for span in dict.fromkeys(map(statement_of, gone)):
            remove_paint(patch, span)
            patch.remove(span)
        for mention in mentions:
            if mention.kind in (*_DESCRIBING, "attachview"):
                patch.remove(mention.lines[-1])

    def fits(found: World) -> bool:
        # An animation that is left must not fall to an earlier object of the same name.
        return same_nodes(world, found, order) and all(
            len(new.provenance.mentions) <= len(nodes[row].provenance.mentions)
            for row, new in zip(order, found.nodes, strict=True)
        )

    return Proposal([write], fits, None)


def left_behind(world: World, node: Node) -> list[Span]:
    """The animations and tasks that name a node, or what hangs on it, and that deleting does not touch."""
    mentions = [mention for each in family(world, owner(world, node)) for mention in each.provenance.mentions]
    return [each.lines[-1] for each in mentions if each.kind not in (*_DESCRIBING, *_MAKING, "attachview")]


def file_word(file: Path, home: Path | None) -> str:
    """A file's name as one argument: from the world's folder if it is near, or else in full."""
    name = file.resolve().as_posix()
    if home and file.resolve().anchor == home.resolve().anchor:
        near = Path(os.path.relpath(file.resolve(), home.resolve()))
        if near.parts.count("..") <= _MOST_STEPS_UP:
            name = near.as_posix() if len(near.parts) > 1 else f"./{near}"  # A folder escapes the loadpath.
    if re.search('["\\\\\x00-\x1f\N{NO-BREAK SPACE}]', name):
        raise EditError(f"A world cannot name {quote(file.name)}: rename it without quotes or control codes")
    return f'"{name}"' if re.search(r"[\s,#*=()\[\]]", name) else name


def add(world: World, file: Path, word: str, keyword: str, scale: float, position: Triple) -> Proposal:
    """One more `object` or `figure`, after all the others."""

    def write(patch: Patch) -> None:
        numbers = f"{vector([scale] * 3, 10)} 0,0,0 {vector(position)}"
        patch.add_after(patch.end, f"{keyword} {patch.fresh_name(file.stem)}={word} {numbers}")

    def fits(found: World) -> bool:
        more = len(found.nodes) - len(world.nodes)
        return more > 0 and same_nodes(world, found, [*range(len(world.nodes)), *[None] * more])

    return Proposal([write], fits, len(world.nodes))
