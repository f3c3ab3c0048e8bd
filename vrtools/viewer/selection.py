"""What the user has clicked on, and showing it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from vrtools.behaviour.simulation import Simulation
from vrtools.scene.node import Node
from vrtools.scene.palette import Palette
from vrtools.scene.settings import Stereo
from vrtools.source.images import CLASSIC_SCREEN

if TYPE_CHECKING:
    from vrtools.render.renderer import Renderer

_GLOW, _GLOW_SHARE = (255, 235, 90, 255), 0.45


def node_at(
    simulation: Simulation, renderer: Renderer, stereo: Stereo, across: float, down: float
) -> Node | None:
    """What is seen at a point of the picture. In stereo either eye's half will do, seen from between them."""
    camera, (width, height) = simulation.camera, renderer.eye_size(stereo.mode)
    across, down = across * (renderer.width // width) % 1, down * (renderer.height // height) % 1
    window = simulation.world.viewing.window
    if renderer.classic and window and (width, height) == (renderer.width, renderer.height):
        (x, y, columns, rows), (all_columns, all_rows) = window, CLASSIC_SCREEN
        across, down = (across * all_columns - x) / columns, (down * all_rows - y) / rows
        width, height = width * columns * all_rows, height * rows * all_columns
    zoom, pose = (stereo.zoom if stereo.mode else None) or camera.zoom, camera.pose
    ray = pose[:3, :3] @ np.array([(2 * across - 1) / zoom, (1 - 2 * down) * height / width / zoom, 1])
    hit = simulation.collider.pick(pose[:3, 3] + ray * camera.hither, ray)
    return hit.node if hit else None


@contextmanager
def highlighted(node: Node | None, palette: Palette) -> Iterator[None]:
    """Tint a node for the length of one drawing, so that scripts never see the tint."""
    if node is None:
        yield
        return
    own = node.surfaces
    colours = np.array([surface.plain_rgba(palette) for surface in own]).reshape(-1, 4)
    tints = np.rint(colours + (_GLOW - colours) * _GLOW_SHARE).tolist()
    node.surfaces = [
        replace(surface, colour=tint, descriptor=None, texture=None)
        for surface, tint in zip(own, tints, strict=True)
    ]
    try:
        yield
    finally:
        node.surfaces = own
