"""Placing a copy of one world in another, with or without its motion."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats
from vrtools.io.errors import counted
from vrtools.scene.motion import Motion
from vrtools.scene.node import UNSCALED, VIEWER_PARTS, Node, fold_into
from vrtools.scene.traits import PLAIN

if TYPE_CHECKING:
    from vrtools.scene.world import World


class Placement:
    """A copy of `model`'s nodes under `top`, whose shape says how to scale them."""

    def __init__(self, world: World, top: Node, model: World, originals: tuple[Node, ...]) -> None:
        self._world = world
        self._top = top
        self._model = model
        self._copies: dict[Node, Node] = {}
        conversion = model.unit / world.unit if model.unit and world.unit else 1
        self._linear: Floats = top.shape[:3, :3] * conversion
        top.shape = transforms.IDENTITY
        self._copy(originals)
        fold_into(top, self._linear)
        world.outside_files = list(dict.fromkeys([*world.outside_files, *model.outside_files]))

    def _copy(self, originals: tuple[Node, ...]) -> None:
        roots = [node for node in originals if node.parent is None]
        needs_no_pivot = len(roots) == 1 and _is_at_origin(roots[0])
        for original in originals:
            if needs_no_pivot and original.parent is None:
                copy = self._top
            else:
                copy = self._add_part(original)
                copy.position = original.position
                copy.rotation = original.rotation
                copy.scale = original.scale
            self._dress(copy, original)
            self._copies[original] = copy
        for original, copy in self._copies.items():
            if copy is not self._top:
                copy.attach(self._copies[original.parent] if original.parent else self._top)

    def _add_part(self, original: Node) -> Node:
        is_named = self._top.name and original.name
        part = self._world.add(name=f"{self._top.name}.{original.name}" if is_named else "")
        part.provenance.part = original.name
        return part

    def _dress(self, copy: Node, original: Node) -> None:
        surfaces = original.surfaces
        if self._model.palette != self._world.palette:
            surfaces = tuple(surface.apart_from(self._model.palette) for surface in surfaces)
        copy.show(original.levels or original.all_levels, surfaces)
        copy.visible = original.visible
        copy.shape = original.shape
        copy.depth_type = original.depth_type
        copy.traits = original.traits
        copy.part_number = original.part_number
        copy.label = copy.name or original.label

    @property
    def has_motion(self) -> bool:
        """Whether the model moves when it runs by itself."""
        return bool(Motion.of(self._model) or self._model.mechanics.solids or self._left_behind())

    def play(self) -> list[str]:
        """Give the world the model's motion, on the copies. Returns what could not be brought along."""
        if motion := Motion.of(self._model):
            self._separate_root()
            size = float(np.cbrt(abs(np.diag(self._linear).prod())))
            frame = self._frame(size)
            self._share_viewer()
            motion = motion.remapped(self._copy_of).scaled(size)
            prefix = f"{self._top.name.lower() or len(self._world.animations)}."
            motion.animations = [
                replace(machine.with_prefix(prefix), frame=machine.frame or frame)
                for machine in motion.animations
            ]
            motion.recordings = [recording.of_objects() for recording in motion.recordings]
            motion.clips = [kept for clip in motion.clips if (kept := clip.of_objects())]
            motion.links = [link for link in motion.links if link.file or link.camera is None]
            motion.add_to(self._world)
        if self._model.mechanics.solids:
            from vrtools.scene.placed_mechanics import add_mechanics

            self._separate_root()
            add_mechanics(self._world.mechanics, self._model.mechanics, self._copy_of, self._top)
        return self._left_behind()

    def _copy_of(self, original: Node) -> Node | None:
        copy = self._copies.get(original)
        return copy if copy and copy in self._world else None

    def _separate_root(self) -> None:
        """A lone root stood for the whole placement. It needs a joint of its own for the motion to move."""
        top = self._top
        original = next((original for original, copy in self._copies.items() if copy is top), None)
        if original is None:
            return
        root = self._insert_below_top(self._add_part(original))
        root.provenance = replace(top.provenance, part=original.name, address="", mentions=[], removed=[])
        root.label = root.name or top.label
        root.show(top.all_levels, top.surfaces)
        root.visible = top.visible
        root.shape = top.shape
        root.depth_type = top.depth_type
        root.traits = top.traits
        top.traits = PLAIN
        top.show([], [])
        self._copies[original] = root

    def _frame(self, size: float) -> Node:
        """The node in whose frame the model's motion, times `size`, is right.

        Motion cannot be stretched or mirrored by changing its numbers. So any such part of the scale is
        taken out of the copies again, and given to a node for them to inherit.
        """
        stretch = np.diag(self._linear) / (size or 1)
        if not size or np.allclose(stretch, 1):
            return self._top
        frame = self._insert_below_top(self._world.add())
        fold_into(frame, transforms.scaling(1 / stretch))
        frame.scale = stretch
        return frame

    def _insert_below_top(self, node: Node) -> Node:
        """Between `top` and the copies. Whatever else was hung on `top` stays there."""
        copies = set(self._copies.values())
        for child in self._top.children:
            if child in copies:
                child.attach(node)
        node.attach(self._top)
        return node

    def _share_viewer(self) -> None:
        """There is one viewer, whichever world's machines move them."""
        for name in VIEWER_PARTS:
            original = self._model.get(name)
            if original and not original.levels:
                viewer_part = self._world.get(name) or self._world.add(name=name)
                for child in self._copies[original].children:
                    child.attach(viewer_part)
                self._copies[original] = viewer_part

    def _left_behind(self) -> list[str]:
        counts = {"Bob script": len(self._model.scripts)}
        return [
            f"left behind the motion of {counted(count, noun)}, which runs only in a world of its own"
            for noun, count in counts.items()
            if count
        ]


def _is_at_origin(node: Node) -> bool:
    return node.scale == UNSCALED and bool((node.joint == transforms.IDENTITY).all())
