"""`vrtools run`."""

from __future__ import annotations

import json
import math
import sys
from collections import Counter
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import click

from vrtools.cli.console.printing import print_lines, print_notes
from vrtools.cli.console.progress import progress_bar
from vrtools.cli.options.read import open_world, reading_options
from vrtools.cli.options.simulate import input_options, reporting, script_options, take_simulation_options
from vrtools.cli.options.values import Seconds
from vrtools.io.control_characters import visible
from vrtools.io.errors import VrtoolsError, quote

if TYPE_CHECKING:
    from vrtools.behaviour.simulation import Simulation
    from vrtools.geometry.arrays import Floats
    from vrtools.scene.world import World


@click.command(short_help="Run a world with no window, and print the result.")
@click.argument("file")
@click.option("--time", "seconds", type=Seconds(), required=True, help="How long to simulate.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print JSON. What scripts print goes to standard error."
)
@click.option("--camera", metavar="N", help="Start the viewer at this stored camera.")
@input_options
@script_options
@reading_options
def run(file: str, seconds: float, as_json: bool, camera: str | None, **options: Any) -> None:
    """Run a world with no window, and print where everything has got to.

    \b
    Example:
      vrtools run harbour --time 10 --viewer 0,2900,-20000 --json
    """
    from vrtools.behaviour.simulation import Simulation

    simulating = take_simulation_options(options)
    world = open_world(file, **options)
    try:
        key = world.cameras.resolve(camera)
    except ValueError as error:
        raise VrtoolsError(f"{file}: {error}") from None
    results = sys.stdout
    script_output = sys.stderr if as_json else results
    with redirect_stdout(script_output), reporting(Simulation(world, camera=key, **simulating)) as played:
        simulation = played.simulation
        with progress_bar("Running", math.ceil(seconds)) as step:
            for second in (*range(math.ceil(seconds)), seconds):
                simulation.advance_to(second)
                played.report_problems()
                step()
        print_notes(f"at {when:.2f} s the world said {quote(text, 200)}" for when, text in simulation.popups)
        report = [_as_json(simulation)] if as_json else _as_text(simulation)
        with redirect_stdout(results):
            print_lines(*report)


def _named_poses(world: World) -> dict[str, Floats]:
    """By the names that a file would use. Where nodes share one, all but the latest are numbered."""
    uses: Counter[str] = Counter()
    poses = {}
    for node, pose in zip(world.nodes[::-1], world.poses[::-1], strict=True):
        if name := node.name.lower() if world.format == "wld" else node.name:
            uses[name] += 1
            poses[name if uses[name] == 1 else f"{name}#{uses[name]}"] = pose.round(9) + 0.0
    return dict(reversed(poses.items()))


def _as_json(simulation: Simulation) -> str:
    nodes = {
        name: {"position": pose[:3, 3].tolist(), "rotation": pose[:3, :3].tolist()}
        for name, pose in _named_poses(simulation.world).items()
    }
    return json.dumps({"time": simulation.elapsed, "nodes": nodes, "variables": simulation.variables})


def _as_text(simulation: Simulation) -> list[str]:
    from vrtools.geometry.transforms import angles_of

    def listed(values: Any) -> str:
        return ",".join(f"{round(value, 4) + 0.0:.7g}" for value in values)

    poses = _named_poses(simulation.world) | {"(viewer)": simulation.camera.pose}
    rows = [("name", "position", "rotation")]
    rows += [(visible(name), listed(pose[:3, 3]), listed(angles_of(pose))) for name, pose in poses.items()]
    name_width = max(len(name) for name, _, _ in rows)
    position_width = max(len(position) for _, position, _ in rows)
    lines = [
        f"{name:<{name_width}}  {position:<{position_width}}  {rotation}" for name, position, rotation in rows
    ]
    variables = [f"{name} = {value}" for name, value in simulation.variables.items()]
    return [f"After {simulation.elapsed:g} s:", *lines, *variables]
