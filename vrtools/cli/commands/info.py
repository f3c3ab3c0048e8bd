"""`vrtools info`."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from vrtools.cli.console.printing import print_error, print_lines, print_notes, print_warnings
from vrtools.cli.options.read import reading_options
from vrtools.cli.options.values import Numbers
from vrtools.io.errors import VrtoolsError, counted, explaining_failures

if TYPE_CHECKING:
    from vrtools.scene.inventory import Inventory, ObjectEntry
    from vrtools.scene.measure import Measures
    from vrtools.scene.world import World

Spot = tuple[float, float]

_DEEPEST_INDENT = 40


@click.command(short_help="Count and measure what is in files.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.option("--tree", is_flag=True, help="Also list objects, materials, textures, cameras and clips.")
@click.option(
    "--at",
    "spots",
    multiple=True,
    type=Numbers(2, expected="two numbers, such as 2000,-500"),
    metavar="X,Z",
    help="Also give the surface's height here.",
)
@reading_options
def info(files: tuple[str, ...], as_json: bool, tree: bool, spots: list[Spot], **reading: Any) -> None:
    """Count and measure what is in each file, or in every model of a folder or a zip.

    \b
    Examples:
      vrtools info harbour --json
      vrtools info cottage --at 0,0 --at 1000,-500
    """
    from vrtools.operations.catalogue import find_models

    failed = False
    for file in find_models(files, confine=reading["confine"]):
        try:
            with explaining_failures(file):
                _report(file, as_json, tree, spots, reading)
        except VrtoolsError as error:
            failed = True
            if as_json:
                print_lines(json.dumps({"file": file, "error": str(error)}))
            else:
                print_error(error)
    if failed:
        raise SystemExit(1)


def _report(file: str, as_json: bool, tree: bool, spots: list[Spot], reading: dict[str, Any]) -> None:
    from vrtools.formats.load import load
    from vrtools.scene.inventory import inventory
    from vrtools.scene.measure import altitude, measure

    world = load(file, **reading)
    figures = measure(world)
    heights = [(x, altitude(world, x, z), z) for x, z in spots]
    if as_json:
        facts = {"file": file, "format": world.format, **asdict(figures), "warnings": world.warnings}
        facts["notes"] = world.notes
        if spots:
            facts["at"] = heights
        if tree:
            facts["tree"] = asdict(inventory(world))
        print_lines(json.dumps(facts))
        return
    print_warnings(world.warnings)
    print_notes(world.notes)
    print_lines(file, *_describe(world, figures))
    for x, y, z in heights:
        place = f"{x:.8g},{z:.8g} there is no face" if y is None else f"{x:.8g},{y:.6g},{z:.8g}"
        print_lines(f"  {'at':<11}{place}")
    if tree:
        print_lines(*_tree_lines(inventory(world)))


def _describe(world: World, figures: Measures) -> list[str]:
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
        "animations": len(world.animations) + len(world.tasks) + len(world.clips),
        "warnings": len(world.warnings),
    }
    return [f"  {name:<11}{value}" for name, value in rows.items() if value]


def _tree_lines(held: Inventory) -> list[str]:
    sections = {
        "Objects": [_object_line(each) for each in held.objects],
        "Materials": [_line(each.name, each.colour, each.texture) for each in held.materials],
        "Textures": [_line(each.name, "found" if each.found else "missing") for each in held.textures],
        "Cameras": [
            _line(str(each.name), "at {:.6g},{:.6g},{:.6g}".format(*each.position)) for each in held.cameras
        ],
        "Clips": [
            _line(
                each.name,
                f"{each.seconds:.4g} s",
                counted(each.tracks, "track"),
                None if each.plays else "not played",
            )
            for each in held.clips
        ],
    }
    lines = []
    for heading, entries in sections.items():
        if entries:
            lines += [f"  {heading}:", *(f"    {entry}" for entry in entries)]
    return lines


def _object_line(entry: ObjectEntry) -> str:
    polygons = counted(entry.polygons, "polygon") if entry.polygons else None
    return "  " * min(entry.depth, _DEEPEST_INDENT) + _line(
        entry.name, polygons, "hidden" if entry.hidden else None
    )


def _line(name: str, *facts: str | None) -> str:
    return "  ".join([name or "(no name)", *filter(None, facts)])
