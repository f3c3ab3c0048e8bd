"""`vrtools physics-cost`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vrtools.cli.console.printing import print_lines
from vrtools.cli.console.progress import progress_bar
from vrtools.cli.options.read import open_world, reading_options
from vrtools.cli.options.write import shape_option, write_out

if TYPE_CHECKING:
    from vrtools.physics import PartCost

_LISTED = 10


@click.command("physics-cost", short_help="Count the convex pieces that a physics engine needs.")
@click.argument("file")
@click.option(
    "--limit", type=click.IntRange(0), default=256, show_default=True, help="Exit 1 above this cost."
)
@shape_option
@click.option("--hulls", "-o", type=Path, metavar="OUT", help="Write the hulls, each in its own colour.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@reading_options
def physics_cost(
    file: str, limit: int, shapes: dict[str, str], hulls: Path | None, as_json: bool, **reading: Any
) -> None:
    """Count the spheres, boxes and convex hulls that a physics engine needs for an object.

    \b
    Example:
      vrtools physics-cost sailor --shape convex --shape head=none --hulls hulls.glb
    """
    from vrtools.physics import hull_world, part_costs

    world = open_world(file, **reading)
    with progress_bar("Decomposing", sum(bool(node.mesh) for node in world.nodes)) as step:
        parts = part_costs(world, shapes=shapes, step=step)
    total = sum(part.cost for part in parts)
    too_costly = total > limit
    if hulls:
        write_out(hull_world(world, parts), file, hulls, {})
    if as_json:
        rows = [{"name": part.node.label, "shape": part.shape, "cost": part.cost} for part in parts]
        print_lines(json.dumps({"cost": total, "limit": limit, "parts": rows}))
    else:
        print_lines(f"{file}: cost {total}, {'above' if too_costly else 'within'} the limit of {limit}")
    if too_costly or not as_json:
        for part in sorted(parts, key=lambda part: -part.cost)[:_LISTED]:
            print_lines(_part_line(part), err=as_json)
    raise SystemExit(int(too_costly))


def _part_line(part: PartCost) -> str:
    savings = {"convex": part.cost - 1, "none": part.cost}
    advice = ", ".join(f"{shape} saves {saved}" for shape, saved in savings.items() if saved > 0)
    return f"  {part.cost:>5}  {part.node.label} ({part.shape})  {advice}".rstrip()
