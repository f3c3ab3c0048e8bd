"""A world as a page starts it, and a recording of the motion that needs Python, for the page to loop."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from vrtools.behaviour.clock import STEP_SECONDS, STEP_TICKS, ticks_in
from vrtools.io import limits
from vrtools.io.errors import counted
from vrtools.scene.camera import Camera
from vrtools.scene.camera_table import CameraKey
from vrtools.scene.mechanics import Mechanics
from vrtools.scene.node import Node
from vrtools.scene.world import World
from vrtools.web.watching import Channel, NodeState, Said, WatchedSimulation


@dataclass
class Replay:
    """`world` is as its scripts' first hook left it. What they create later is there too, hidden."""

    world: World
    mode: str  # The viewer's,
    camera: Camera  # with their view,
    camera_key: CameraKey  # and the stored camera in use.
    variables: dict[str, float]
    said: Said
    steps: int = 0  # In one loop.
    changes: dict[Channel, dict[int, Any]] = field(default_factory=dict)  # Values by step, from step 0.
    limbs: list[Node] = field(default_factory=list)  # Of figures that walk.
    warnings: list[str] = field(default_factory=list)


def start_only(world: World) -> Replay:
    """With nothing recorded. A warning says what is missing, and how to get it."""
    moved_by_python = _moved_by_python(world, [script.path.name for script in world.scripts], [])
    if not world.scripts:  # Nothing could ask about the bodies, so the engine is not needed.
        world = world.copy()
        world.mechanics = Mechanics()
    with WatchedSimulation(world, output=sys.stderr) as simulation:
        replay, _ = _start(simulation)
    replay.warnings = [*simulation.warnings, *simulation.errors]
    if moved_by_python:
        replay.warnings.append(
            f"a page cannot run {moved_by_python}; "
            "convert with --animate SECONDS to record a loop of that motion"
        )
    return replay


def record(
    simulation: WatchedSimulation, seconds: float, progress: Callable[[], None] | None = None
) -> Replay:
    """Run a simulation from its start. `progress` is called after each step."""
    limits.BAKED_TIME.check(seconds)
    replay, twins = _start(simulation)
    steps = ticks_in(seconds) // STEP_TICKS
    for step in range(1, steps + 1):
        simulation.advance_to(step * STEP_SECONDS)
        limits.ANIMATION_KEYS.check(simulation.changing * steps)  # Known as soon as things start to move.
        if progress:
            progress()
    simulation.advance_to(seconds)

    _add_created(simulation.created, replay.world, twins)
    replay.world.take_files_from(simulation.world)
    replay.world.warnings = []  # Whoever made the simulation has seen these.
    replay.world.notes = []
    replay.steps = simulation.steps
    replay.changes = dict(_remapped(channel, keys, twins) for channel, keys in simulation.changes.items())
    replay.limbs = [twin for node, twin in twins.items() if node in simulation.collider.limbs]
    replay.warnings = _what_falls_short(simulation, twins, seconds)
    return replay


def _start(simulation: WatchedSimulation) -> tuple[Replay, dict[Node, Node]]:
    """The state of a simulation that has not run, and each of its nodes' twins in that."""
    world = simulation.world.copy()
    twins = dict(zip(simulation.world.nodes, world.nodes, strict=True))
    viewer = simulation.viewer
    camera = viewer.camera.remapped(twins.get)
    replay = Replay(world, viewer.mode, camera, viewer.key, dict(simulation.variables), simulation.said)
    return replay, twins


def _add_created(created: dict[Node, NodeState], world: World, twins: dict[Node, Node]) -> None:
    for node, first in created.items():
        twin = twins[node] = world.add(name=node.name, position=first.position, rotation=first.rotation)
        twin.show(node.all_levels, first.surfaces)
        twin.scale = first.scale
        twin.shape = node.shape
        twin.traits = node.traits
        twin.depth_type = node.depth_type
        twin.lock_level(first.lockedLevel)
        twin.visible = False
    for node, first in created.items():
        twins[node].attach(first.parent and twins[first.parent])


def _remapped(
    channel: Channel, keys: dict[int, Any], twins: dict[Node, Node]
) -> tuple[Channel, dict[int, Any]]:
    if channel.property == "parent":
        keys = {step: twins.get(parent) for step, parent in keys.items()}
    elif channel.property == "lights":
        keys = {step: [light.remapped(twins.get) for light in lights] for step, lights in keys.items()}
    if isinstance(channel.target, Node):
        channel = channel._replace(target=twins[channel.target])
    return channel, keys


def _what_falls_short(simulation: WatchedSimulation, twins: dict[Node, Node], seconds: float) -> list[str]:
    recorded = _moved_by_python(simulation.world, simulation.script_names, simulation.bml_names)
    if not recorded:
        return []
    warnings = [
        f"the page loops {seconds:g} s of {recorded}, which will not respond to clicks, keys or the visitor"
    ]
    warnings += [f"left out that a script {deed}" for deed in simulation.left_out]
    reshaped = [
        node
        for node, twin in twins.items()
        if node.all_levels != twin.all_levels or (node.shape != twin.shape).any()
    ]
    if reshaped:
        warnings.append(f"left out that a script changes the shape of {counted(len(reshaped), 'object')}")
    return warnings


def _moved_by_python(world: World, script_names: list[str], bml_names: list[str]) -> str:
    """In words. It is empty if there is nothing."""
    names = [*script_names, *bml_names]
    if world.mechanics.solids:
        names.append("the rigid bodies")
    return " and ".join(names)
