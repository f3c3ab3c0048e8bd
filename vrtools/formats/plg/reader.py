"""PLG blocks as a World."""

import re

import numpy as np

from vrtools.formats.descriptors import descriptor_value
from vrtools.formats.options import ReadOptions
from vrtools.formats.plg.blocks import Blocks, read_blocks
from vrtools.geometry.mesh import Mesh
from vrtools.scene.node import Level
from vrtools.scene.surface import Surface
from vrtools.scene.world import World
from vrtools.source.errors import quote
from vrtools.source.files import Source


def read(source: Source, options: ReadOptions) -> World:
    """Read a PLG file: one node for each block, or one node in all if the blocks are levels of detail."""
    blocks = read_blocks(source)
    surfaces = [Surface.of(descriptor) for descriptor in _descriptors(source, blocks)]
    world = World()
    if blocks.multi:
        # Among equal thresholds, REND386 tries the block that it loaded last.
        levels = [
            Level(m, threshold_in(name) or 0) for name, m in zip(blocks.names, blocks.meshes, strict=True)
        ]
        world.add(name=blocks.names[0].partition("_")[0]).show(levels[::-1], surfaces)
        return world
    for name, mesh in zip(blocks.names, blocks.meshes, strict=True):
        world.add(name=name).show(*_with_own_slots(mesh, surfaces))
    return world


def threshold_in(name: str) -> int | None:
    """The level-of-detail threshold in a block's name: the number after its first underscore."""
    digits = re.match(r"[^_]*_(\d{1,9})", name)
    return int(digits[1]) if digits else None


def _with_own_slots(mesh: Mesh, surfaces: list[Surface]) -> tuple[Mesh, list[Surface]]:
    used, slots = np.unique(mesh.slots, return_inverse=True)
    return mesh.replace(slots=slots), [surfaces[slot] for slot in used]


def _descriptors(source: Source, blocks: Blocks) -> list[int]:
    descriptors = []
    for word, line in zip(blocks.words, blocks.word_lines.tolist(), strict=True):
        value = descriptor_value(word)
        if value is None:
            source.warn(f"{quote(word)} is not a surface descriptor, so it is drawn black", line)
        elif not -0x8000 <= value <= 0xFFFF:
            source.warn(f"the surface descriptor {word} has more than 16 bits; the rest are ignored", line)
        descriptors.append((value or 0) & 0xFFFF)
    return descriptors
