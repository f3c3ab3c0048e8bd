"""Repainting, by giving an object a surface map of its own."""

import re
from functools import partial

from vrtools.editing.patch import Patch
from vrtools.editing.proposal import Proposal, rehearsal, same_nodes
from vrtools.editing.structure import EditError, is_polygon, made_with, statement_of
from vrtools.scene.node import Node
from vrtools.scene.surface import MAPPED, Surface
from vrtools.scene.world import World
from vrtools.source.files import Span


def colours_of(world: World, node: Node) -> list[int]:
    """The descriptors of an object that can be repainted one at a time."""
    pairs = (pair for each in made_with(world, node) for pair in _before_and_after(each))
    return list(dict.fromkeys(now.descriptor or 0 for first, now in pairs if first.descriptor is not None))


def _before_and_after(node: Node) -> list[tuple[Surface, Surface]]:
    return list(zip(node.provenance.unmapped, node.surfaces, strict=False))


def paint(world: World, node: Node, descriptor: int, only: int | None) -> Proposal:
    """Give all that a node's statement made one descriptor, or just the faces that now have `only`."""
    if not 0 < descriptor <= 0xFFFF:
        raise EditError("A descriptor to paint with runs from 1 to 0xFFFF: a surface map passes over 0")
    span, (wanted, twins) = statement_of(node), rehearsal(world)
    members = [twins[each] for each in made_with(world, node)]
    for each in members:
        each.surfaces = [Surface.of(descriptor) if only in (None, s.descriptor) else s for s in each.surfaces]
    entries = {
        "all" if first.descriptor is None else f"0x{first.descriptor & ~MAPPED:04X}": now.descriptor
        for each in members
        for first, now in _before_and_after(each)
        if now.descriptor
    }
    if not entries:
        raise EditError("There is nothing here to paint")

    def recolour_polygon(patch: Patch) -> None:
        for role, old, new in zip(("front", "back"), node.surfaces, twins[node].surfaces, strict=False):
            if old.descriptor != new.descriptor:
                patch[span].set_word(role, f"0x{new.descriptor:04X}")

    def write_map(patch: Patch) -> None:
        name = remove_paint(patch, span) or patch.fresh_name("paint")
        colours = {each: f"{name}_{n}" for n, each in enumerate(dict.fromkeys(entries.values()), 1)}
        patch.add_before(span, *(f"surfacedef {word} 0x{value:04X}" for value, word in colours.items()))
        patch.add_before(span, f"surfacemap {name}")
        patch.add_before(span, *(f"surface {entry} {colours[value]}" for entry, value in entries.items()))
        levels = [m.lines[-1] for each in members for m in each.provenance.mentions if m.kind == "addrep"]
        for each in (span, *levels):
            patch[each].set_word("map", name)

    wording = recolour_polygon if is_polygon(node) else write_map
    return Proposal([wording], partial(same_nodes, wanted), world.nodes.index(node))


def remove_paint(patch: Patch, span: Span) -> str | None:
    """Take out the map that painting gave a statement, unless another uses it. Returns its name."""
    name = patch[span].get("map") if patch[span].takes("map") else None
    if not name or not re.fullmatch(r"paint\d+", name):
        return None
    uses = [each for each in patch.search(rf".*\b{name}(_\d+)?\b") if each != Span(span.path, span.line)]
    own = list(patch.search(rf"(surfacedef {name}_\d+ \w+|surfacemap {name}|surface \w+ {name}_\d+)$"))
    above = [Span(span.path, line) for line in range(span.line - len(own), span.line)]
    if not own or not uses == own == above:
        return None
    for each in own:
        patch.remove(each)
    return str(name)
