"""`vrtools info`."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from vrtools.cli.reading import print_warnings, reading_options
from vrtools.source.errors import VrtoolsError

if TYPE_CHECKING:
    from vrtools.scene.measure import Measures
    from vrtools.scene.world import World


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@reading_options
def info(files: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Count and measure what is in each file.

    \b
    Example:
      vrtools info harbour --json
    """
    from vrtools.formats.loading import load
    from vrtools.scene.measure import measure

    failed = False
    for file in files:
        try:
            world = load(file, **reading)
        except VrtoolsError as error:
            failed = True
            click.echo(
                json.dumps({"file": file, "error": str(error)}) if as_json else f"error: {error}",
                err=not as_json,
            )
            continue
        figures = measure(world)
        if as_json:
            click.echo(
                json.dumps(
                    {"file": file, "format": world.format, **asdict(figures), "warnings": world.warnings}
                )
            )
        else:
            print_warnings(world.warnings)
            click.echo(_describe(file, world, figures))
    if failed:
        raise SystemExit(1)


def _describe(file: str, world: World, figures: Measures) -> str:
    low, high = figures.bounds
    unit = {None: "", 1: " m", 0.001: " mm"}.get(world.unit, f" units of {world.unit} m")
    rows = {
        "format": world.format,
        "title": " / ".join(filter(None, world.viewing.title)),
        "objects": f"{figures.objects:,}",
        "vertices": f"{figures.vertices:,}",
        "polygons": f"{figures.polygons:,}",
        "triangles": f"{figures.triangles:,}",
        "area": f"{figures.area:.7g}",
        "bounds": " to ".join(", ".join(f"{value:.8g}" for value in corner) for corner in (low, high)),
        "size": " x ".join(f"{b - a:.8g}" for a, b in zip(low, high, strict=True)) + unit,
        "cameras": ", ".join(sorted(map(str, world.cameras.data))),
        "animations": len(world.animations) + len(world.tasks),
        "warnings": len(world.warnings),
    }
    return "\n".join([file, *(f"  {name:<11}{value}" for name, value in rows.items() if value)])
