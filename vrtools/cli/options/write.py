"""What the commands that write a model share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vrtools.cli.console.printing import print_error, print_notes, print_warnings
from vrtools.cli.options.read import stack
from vrtools.formats.options import WriteOptions

if TYPE_CHECKING:
    from vrtools.operations.convert import Conversion
    from vrtools.scene.world import World

output_option = click.option(
    "-o", "--output", type=Path, metavar="OUT", required=True, help="The file to write, in any format."
)
# These reach the command as keyword arguments for `vrtools.save`.
writing_options = stack(
    click.option("--dos", is_flag=True, help="Make PLG, WLD or FIG that REND386 itself can load."),
    click.option("--lod", is_flag=True, help="Add simplified levels of detail to PLG, WLD or FIG."),
)


def _shape_types(context: click.Context, option: click.Parameter, words: tuple[str, ...]) -> dict[str, str]:
    shapes = {name: kind.lower() for name, _, kind in (word.rpartition("=") for word in words)}
    if not set(shapes.values()) <= {"prim", "convex", "none"}:
        raise click.BadParameter("a shape type is prim, convex or none")
    return shapes


shape_option = click.option(
    "--shape",
    "shapes",
    metavar="[NAME=]TYPE",
    multiple=True,
    callback=_shape_types,
    help="A physics shape type, prim, convex or none: for one part, or as the default. Repeatable.",
)
fitting_options = stack(
    click.option(
        "--max-parts",
        type=click.IntRange(1),
        metavar="N",
        help="Primitives in each XML solid.  [default: 256]",
    ),
    click.option(
        "--tolerance",
        type=click.FloatRange(0, 1, max_open=True),
        metavar="F",
        help="How far they may stray, as a fraction of its diagonal.  [default: 0.01]",
    ),
    click.option(
        "--density",
        type=click.FloatRange(0, min_open=True),
        metavar="D",
        help="Its kilograms a cubic metre.  [default: 1000]",
    ),
    shape_option,
    click.option(
        "--solids",
        type=click.Choice(["each", "one"], case_sensitive=False),
        help="A solid for each object, with its name, or one for all.  [default: each for a world or FIG]",
    ),
    click.option(
        "--keep-mesh", is_flag=True, help="Draw each solid as the true model, which XML has beside it."
    ),
)


def print_outcome(conversion: Conversion) -> None:
    """Its warnings, notes and any error, on standard error."""
    print_warnings(conversion.warnings)
    print_notes(conversion.notes)
    if conversion.error:
        print_error(conversion.error)


def write_out(world: World, source: str, output: Path, writing: dict[str, Any]) -> None:
    """Write a changed world, never over a file that it came from."""
    from vrtools.operations.convert import deliver

    print_outcome(deliver(world, Path(source), output, WriteOptions(**writing), None))
