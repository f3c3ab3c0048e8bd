"""What is drawn into the shadow maps, and which of it keeps changing."""

from typing import NamedTuple

import numpy as np

from vrtools.geometry.arrays import Floats, Ints
from vrtools.render.buffers import Array, Meshes, Scene
from vrtools.render.shading.buffers import Materials

_SETTLING = 600  # An object counts as still again when it has sat out this many changes of the world.


class Casters(NamedTuple):
    """The scene as the shadow maps need it."""

    scene: Scene
    meshes: Meshes
    uv: Array
    poses: Floats
    materials: Materials
    version: object  # It changes when objects come or go.
    casting: Floats  # For each slot, all that its shadow depends on.
    morph_counts: Ints  # For each object.
    chosen: Array  # For each object, whether it casts a shadow.


class Movers:
    """The objects whose shadows have changed lately: they moved, morphed, or were given other surfaces."""

    def __init__(self, casters: Casters) -> None:
        self._last = casters
        self._first_slots = casters.scene.objects["first_slot"].copy()
        self.moving = np.zeros(len(self._first_slots), np.bool_)
        self._moved_lately = self.moving.copy()
        self.changes = 0  # How many frames have differed from the one before.

    def can_follow(self, casters: Casters) -> bool:
        """Whether these are the same objects, with the same slots."""
        if casters.version != self._last.version or len(casters.casting) != len(self._last.casting):
            return False
        repainted = casters.casting is not self._last.casting
        return not repainted or np.array_equal(casters.scene.objects["first_slot"], self._first_slots)

    def follow(self, casters: Casters) -> None:
        """Take in the next frame."""
        changed = self._changed(casters)
        self._last = casters
        if not changed.any():
            return
        self.changes += 1
        self._moved_lately |= changed
        self.moving = self.moving | changed
        if self.changes % _SETTLING == 0:
            self.moving = self._moved_lately
            self._moved_lately = np.zeros_like(self.moving)

    def _changed(self, casters: Casters) -> Array:
        last = self._last
        changed = casters.morph_counts != last.morph_counts
        if casters.poses is not last.poses:
            changed |= (casters.poses != last.poses).any(axis=(1, 2))[casters.scene.objects["node"]]
        if casters.casting is not last.casting:
            slots = np.flatnonzero((casters.casting != last.casting).any(axis=1))
            changed[np.searchsorted(self._first_slots, slots, side="right") - 1] = True
        return changed
