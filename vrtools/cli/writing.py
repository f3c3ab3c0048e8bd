"""What the commands that write a model share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vrtools.cli.reading import print_warnings, stack

if TYPE_CHECKING:
    from vrtools.formats.converting import Conversion
    from vrtools.scene.world import World

output_option = click.option(
    "-o", "--output", type=Path, metavar="OUT", required=True, help="The file to write, in any format."
)
# These reach the command as keyword arguments for `vrtools.save`.
writing_options = stack(
    click.option("--dos", is_flag=True, help="Make PLG, WLD or FIG that REND386 itself can load."),
    click.option("--lod", is_flag=True, help="Add simplified levels of detail to PLG, WLD or FIG."),
)
_WRITING = ("dos", "lod")


def split_options(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those for reading, and those for writing."""
    return {k: v for k, v in options.items() if k not in _WRITING}, {k: options[k] for k in _WRITING}


def print_outcome(conversion: Conversion) -> None:
    """Its warnings, notes and any error, on standard error."""
    print_warnings(conversion.warnings)
    for line in [
        *(f"note: {note}" for note in conversion.notes),
        *[f"error: {conversion.error}"] * bool(conversion.error),
    ]:
        click.echo(line, err=True)


def write_out(world: World, source: str, output: Path, writing: dict[str, Any]) -> None:
    """Write a changed world, never over a file that it came from."""
    from vrtools.formats.converting import deliver
    from vrtools.formats.options import WriteOptions

    print_outcome(deliver(world, Path(source), output, WriteOptions(**writing), None))
