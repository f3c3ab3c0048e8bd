"""A DXF drawing as a World, with one node for each layer."""

import io
import logging
from collections import defaultdict
from typing import Any

import ezdxf
import numpy as np
from ezdxf import recover

from vrtools.formats.dxf.blocks import BY_BLOCK, BY_LAYER, Block, Blocks, Ink, Pen
from vrtools.formats.dxf.bulk import Batches, load_drawing
from vrtools.formats.options import ReadOptions
from vrtools.geometry.arrays import Floats
from vrtools.geometry.cleaning import welded
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.polygons import Polygons
from vrtools.geometry.winding import oriented
from vrtools.scene.flatten import join_painted
from vrtools.scene.surface import Surface
from vrtools.scene.world import World
from vrtools.source import limits
from vrtools.source.drawings import from_first_code, plain_lines
from vrtools.source.errors import counted, quote
from vrtools.source.files import Source

_WHITE = 255, 255, 255  # Colour 7, against a dark backdrop.
_PLURALS = {"line or curve": "lines and curves"}

logging.getLogger("ezdxf").addHandler(logging.NullHandler())


def read(source: Source, options: ReadOptions) -> World:
    """Read model space. DXF has no front or back, so every surface is two-sided."""
    document, batches = _document(source)
    blocks = Blocks(source, document.layers, batches, options.acis)
    top = blocks.block("*model space*", document.modelspace())
    blocks.take_curves(options.lines or not any(any(b.outlines.values()) for b in blocks.read.values() if b))
    limits.EXPANDED.check(_size(top, {}) - top.total(), source.path)

    by_layer = defaultdict(list)
    for (layer, ink), mesh in _expanded(blocks, top, {}).items():
        ink = blocks.layer_inks.get(layer, _WHITE) if ink == BY_LAYER else ink
        by_layer[layer].append(
            (mesh, [Surface((*(_WHITE if isinstance(ink, int) else ink), 255), two_sided=True)])
        )
    world = World()
    for layer, parts in by_layer.items():
        mesh, surfaces = join_painted(parts)
        if layer in blocks.hidden_layers:
            source.warn(f"left out the layer {quote(blocks.layer_names[layer])}, which is off or frozen")
        elif len(mesh):  # Winding still matters to the formats that have only one side.
            world.add(oriented(welded(mesh))[0], name=blocks.layer_names[layer], surfaces=surfaces)

    on_paper = (e for layout in document.layouts if layout.is_any_paperspace for e in layout)
    blocks.left_out["entity", " in paper space"] = sum(
        batches.entities_in(entity) for entity in on_paper if entity.dxftype() != "VIEWPORT"
    )
    if not world.nodes:  # A library of parts; in any other drawing, spare blocks are of no interest.
        spare = (block for block in document.blocks if block.name.casefold() not in blocks.read)
        blocks.left_out["block", " that the drawing never inserts"] = sum(
            len(block) > 0 and not block.is_any_layout for block in spare
        )
    for (what, why), count in (+blocks.left_out).items():
        plural = _PLURALS.get(what, what[:-1] + "ies" if what.endswith("y") else "")
        source.warn(f"left out {counted(count, what, plural)}{why}")
    return world


def _document(source: Source) -> tuple[Any, Batches]:
    # ezdxf's loaders raise almost any kind of exception for a damaged file.
    try:
        document, batches = load_drawing(from_first_code(source.data))
        document.modelspace()
        return document, batches
    except Exception as error:
        reason = str(error) if isinstance(error, ezdxf.DXFError) else ""
    try:
        data = plain_lines(source.data)
        document, auditor = recover.read(io.BytesIO(data))
        found = len(document.modelspace())
    except Exception as error:
        reason, found = str(error) if isinstance(error, ezdxf.DXFError) else reason, 0
    if not found:
        raise source.error(
            f"this is not a DXF file that can be read{f' ({quote(reason, 100)})' if reason else ''}"
        )
    if auditor.has_errors or auditor.has_fixes or b"EOF" not in data[-1024:].upper():
        source.warn("the file is damaged or cut short; this is what could be recovered")
    return document, Batches()


def _size(block: Block, known: dict[Block, int]) -> int:
    """How many polygons and copies a block expands to."""
    if block not in known:
        copies = sum(
            each.counts[0] * each.counts[1] * max(_size(each.block, known), 1) for each in block.inserts
        )
        known[block] = block.total() + copies
    return known[block]


def _expanded(blocks: Blocks, block: Block, known: dict[Block, dict[Pen, Mesh]]) -> dict[Pen, Mesh]:
    """A block with its inserts placed. Layer 0 and BY_BLOCK inside an insert stand for the insert's own."""
    if block not in known:
        parts = defaultdict(
            list, {pen: [blocks.own_mesh(each)] for pen, each in block.outlines.items() if each}
        )
        alike = defaultdict(list)
        for insert in block.inserts:
            alike[insert.block, insert.pen].append(insert.matrices())
        for (inner, (own_layer, own_ink)), matrices in alike.items():
            for (layer, ink), mesh in _expanded(blocks, inner, known).items():
                pen = own_layer if layer == "0" else layer, _inherited(blocks, ink, own_ink, own_layer)
                parts[pen].append(_copies(blocks, mesh, np.concatenate(matrices)))
        known[block] = {pen: Mesh.join(meshes) for pen, meshes in parts.items()}
    return known[block]


def _inherited(blocks: Blocks, ink: Ink, insert_ink: Ink, insert_layer: str) -> Ink:
    if ink != BY_BLOCK:
        return ink
    return (
        blocks.layer_inks.get(insert_layer, _WHITE)
        if insert_ink == BY_LAYER and insert_layer != "0"
        else insert_ink
    )


def _copies(blocks: Blocks, mesh: Mesh, matrices: Floats) -> Mesh:
    points = (mesh.vertices @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]).reshape(
        -1, 3
    )
    limits.COORDINATE.check(abs(points).max(initial=0), blocks.source.path)
    indices = mesh.polygons.indices + np.arange(len(matrices))[:, None] * len(mesh.vertices)
    polygons = Polygons.sized(np.tile(mesh.polygons.sizes, len(matrices)), indices.ravel())
    return Mesh(points, polygons.reversed(np.repeat(np.linalg.det(matrices) < 0, len(mesh))))
