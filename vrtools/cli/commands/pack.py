"""`vrtools pack`."""

from pathlib import Path
from typing import Any

import click

from vrtools.cli.console.printing import print_lines, print_warnings
from vrtools.cli.options.read import reading_options
from vrtools.io.errors import counted


@click.command(short_help="Gather a world and all that it loads into one zip.")
@click.argument("file")
@click.option("-o", "--output", type=Path, metavar="OUT.zip", help="By default, FILE's name with .zip, here.")
@click.option("--add", multiple=True, type=Path, metavar="PATH", help="Another file or folder to put in.")
@reading_options
def pack(file: str, output: Path | None, add: tuple[Path, ...], **reading: Any) -> None:
    """Gather a world and all that it loads into one zip, which every command can open.

    Options such as --cfg and --unit are kept in the zip, and apply whenever it is opened.

    \b
    Example:
      vrtools pack fair -o fair.zip
    """
    from vrtools.operations.pack import pack as write_pack

    if output and output.suffix.lower() != ".zip":
        raise click.BadParameter("the name must end in .zip", param_hint="-o")
    packed = write_pack(file, output, add=add, **reading)
    print_warnings(packed.warnings)
    print_lines(f"{packed.target}: {counted(len(packed.members), 'file')}")
    print_lines(*(f"  {name}" for name in packed.members))
