"""Changing the sides and colours of everything in a world."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from vrtools.geometry.mesh import Mesh
from vrtools.scene.node import Level
from vrtools.scene.surface import Surface
from vrtools.scene.world import World


def flip(world: World) -> None:
    """Turn every mesh inside out."""
    flipped = cache(Mesh.flipped)
    for node in world.nodes:
        node.show([Level(flipped(level.mesh), level.threshold) for level in node.levels])


def make_two_sided(world: World) -> None:
    """Show every face from both sides."""
    for node in world.nodes:
        node.surfaces = [surface.sided(True) for surface in node.surfaces]


def recolour(world: World, changes: Sequence[tuple[Surface | None, Surface]]) -> list[Surface]:
    """Give each surface the first new look whose old one it has; None stands for any.

    An old look matches by its descriptor if it has one, or else by RGB. Returns those that matched nothing.
    """
    unused = {old: None for old, _ in changes if old}

    @cache
    def changed(surface: Surface) -> Surface:
        for old, new in changes:
            if old is None or _matches(old, surface, world):
                unused.pop(old, None)  # type: ignore[arg-type]
                return replace(new, two_sided=surface.two_sided)
        return surface

    untinted = cache(lambda mesh: mesh if mesh.colours is None else mesh.replace(colours=None))
    for node in world.nodes if changes else ():
        node.surfaces = [changed(surface) for surface in node.surfaces]
        if any(old is None for old, _ in changes):
            node.show([Level(untinted(level.mesh), level.threshold) for level in node.levels])
    return list(unused)


def _matches(old: Surface, surface: Surface, world: World) -> bool:
    if old.descriptor is not None:
        return old.descriptor == surface.descriptor
    return old.colour[:3] == surface.rgba(world.palette)[:3]
