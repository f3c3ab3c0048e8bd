"""A palette made for a world, since REND386's own has no hue near many natural colours."""

import numpy as np

from vrtools.scene.palette import DEFAULT_PALETTE, Palette
from vrtools.scene.world import World

_HUES, _SHADES = 15, 16
_SKY, _GROUND = 1, 2  # Entries among the first sixteen, which belong to no hue.


def fitted_palette(world: World) -> Palette:
    """Fifteen hues chosen from the world's colours. A world that uses descriptors keeps its own palette."""
    surfaces = dict.fromkeys(surface for node in world.nodes for surface in node.surfaces)
    if not surfaces or any(surface.descriptor is not None for surface in surfaces):
        return world.palette
    colours = np.array([surface.plain_rgba(world.palette)[:3] for surface in surfaces], np.float64)
    tints = (colours + 1) / (colours.max(axis=1, keepdims=True) + 1)  # A hue's shades cover the brightness.

    # Start with grey, and keep adding the tint that is furthest from all those chosen.
    hues = [np.ones(3)]
    gaps = np.linalg.norm(tints - 1, axis=1)
    while len(hues) < _HUES and gaps.max() > 0:
        hues.append(tints[gaps.argmax()])
        gaps = np.minimum(gaps, np.linalg.norm(tints - hues[-1], axis=1))
    ramps = np.array(hues)[:, None] * np.arange(1, _SHADES + 1)[:, None] * (255 / _SHADES)

    entries = DEFAULT_PALETTE.colours.astype(np.float64)
    entries[_SHADES : _SHADES * (1 + len(hues))] = ramps.reshape(-1, 3)
    sky, ground = world.backdrop.sky, world.backdrop.ground
    entries[[_SKY, _GROUND]] = world.palette.rgb(sky), world.palette.rgb(sky if ground is None else ground)
    return Palette.from_vga(np.rint(entries * (63 / 255)).astype(np.uint8))
