"""Noticing what scripts, figures and rigid bodies do to a running world, apart from its other motion."""

import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vrtools.behaviour.scripting.scripts import Scripts
from vrtools.behaviour.scripting.stage import Message
from vrtools.behaviour.simulation import Simulation
from vrtools.behaviour.system import System
from vrtools.geometry.arrays import Triple
from vrtools.scene.animation import Script
from vrtools.scene.node import VIEWER_BODY, Node
from vrtools.scene.palette import Palette
from vrtools.scene.surface import Surface
from vrtools.scene.world import World

_FOR_EVER = 1e9  # Seconds. JSON has no infinity.


class Channel(NamedTuple):
    """One value that can change. The properties are named as in `player/behaviour/replay.js`."""

    property: str
    target: Node | int | str | None = None  # A node, a palette entry or a variable.


class Said(NamedTuple):
    """A script's message."""

    text: str
    seconds: float


class NodeState(NamedTuple):
    """What a replay can change of a node. The fields are named as channels' properties are."""

    position: Triple
    rotation: Triple
    scale: Triple
    visible: bool
    parent: Node | None
    lockedLevel: int | None
    surfaces: tuple[Surface, ...]


class _Snapshot(NamedTuple):
    nodes: dict[Node, NodeState]
    settings: dict[Channel, Any]
    palette: Palette
    said: Message
    unrecorded: dict[str, object]  # What a replay cannot change, by the words for changing it.


class _Hook(System):
    """Calls a function wherever it stands in the order of the systems."""

    def __init__(self, call: Callable[[], None]) -> None:
        self._call = call

    def step(self) -> None:
        self._call()

    def key_pressed(self, key: str, now: int) -> None:
        self._call()


class WatchedSimulation(Simulation):
    """Keeps each change that Python makes after the start, by the step in which it falls."""

    def __init__(self, world: World, **options: Any) -> None:
        self.steps = 0  # So far.
        self.changes: dict[Channel, dict[int, Any]] = defaultdict(dict)  # Step 0 has the value before any.
        self.created: dict[Node, NodeState] = {}  # Each as it first was.
        self.left_out: dict[str, None] = {}  # What was done that a replay cannot do, in words and in order.
        self.script_names = [_name_of(each) for each in (*world.scripts, *options.get("scripts", ()))]
        self.bml_names = [_name_of(each) for each in options.get("bml", ())]
        super().__init__(world, **options)

    @property
    def said(self) -> Said:
        """What a script last said, and how much longer it shows."""
        return Said(self._said.text, min(max(0, self._said.until - self.time), _FOR_EVER))

    @property
    def changing(self) -> int:
        """How many things have changed so far."""
        return len({channel.target for channel in self.changes})

    def _make_systems(self, scripts: Scripts) -> list[System]:
        """Those that need Python come together, from the scripts up to the viewer."""
        systems = super()._make_systems(scripts)
        systems.insert(systems.index(scripts), _Hook(self._look_before))
        systems.insert(systems.index(self.viewer), _Hook(self._look_after))
        systems.append(_StepCounter(self))
        return systems

    def _snapshot(self) -> _Snapshot:
        world = self.world
        body = world.get(VIEWER_BODY)  # The page's own visitor moves this.
        settings: dict[Channel, Any] = {
            Channel("lights"): tuple(world.lights),
            Channel("ambient"): world.ambient,
            Channel("fog"): world.fog,
        }
        settings |= {Channel("variable", name): value for name, value in self.variables.items()}
        nodes = {node: _state_of(node) for node in world.nodes if node is not body}
        unrecorded = {
            "moves the viewer": self.viewer.camera,
            "changes a stored camera": dict(world.cameras.data),
            "turns shadows on or off": world.shadows,
            "changes the backdrop": world.backdrop,
        }
        return _Snapshot(nodes, settings, world.palette, self._said, unrecorded)

    def _look_before(self) -> None:
        self._before = self._snapshot()

    def _look_after(self) -> None:
        before = self._before
        after = self._snapshot()
        self._compare_nodes(before.nodes, after.nodes)
        for channel, value in after.settings.items():
            self._compare(channel, before.settings.get(channel, 0), value)
        if after.palette is not before.palette:
            for entry in np.flatnonzero(
                (after.palette.colours != before.palette.colours).any(axis=1)
            ).tolist():
                self._compare(Channel("palette", entry), before.palette.rgb(entry), after.palette.rgb(entry))
        if after.said is not before.said:
            self._compare(Channel("said"), Said("", 0), self.said)
        for deed, value in after.unrecorded.items():
            if value != before.unrecorded[deed]:
                self.left_out[deed] = None

    def _compare_nodes(self, before: dict[Node, NodeState], after: dict[Node, NodeState]) -> None:
        """A node is hidden until it is created, and once it is destroyed."""
        for node, new in after.items():
            if node not in before:
                self.created[node] = new._replace(visible=False)
            old = before.get(node) or self.created[node]
            if old != new:
                for name, old_value, new_value in zip(new._fields, old, new, strict=True):
                    self._compare(Channel(name, node), old_value, new_value)
        for node, old in before.items():
            if node not in after:
                self._compare(Channel("visible", node), old.visible, False)

    def _compare(self, channel: Channel, old: Any, new: Any) -> None:
        if old != new:
            keys = self.changes[channel]
            keys.setdefault(0, old)
            keys[self.steps + 1] = new


class _StepCounter(System):
    def __init__(self, simulation: WatchedSimulation) -> None:
        self._simulation = simulation

    def step(self) -> None:
        self._simulation.steps += 1


def _name_of(script: object) -> str:
    path = script.path if isinstance(script, Script) else script
    return Path(path).name if isinstance(path, str | os.PathLike) else type(script).__name__


def _state_of(node: Node) -> NodeState:
    return NodeState(
        node.position, node.rotation, node.scale, node.visible, node.parent, node.locked_level, node.surfaces
    )
