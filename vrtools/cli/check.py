"""`vrtools check`."""

from typing import Any

import click

from vrtools.cli.reading import open_world, print_warnings, reading_options
from vrtools.source.errors import VrtoolsError, counted


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@reading_options
def check(files: tuple[str, ...], **reading: Any) -> None:
    """List what is wrong with each file. Exits 1 on any error or warning.

    \b
    Example:
      vrtools check harbour
    """
    from vrtools.behaviour.scripts import script_mistakes

    clean = True
    for file in files:
        try:
            world = open_world(file, **reading)
            print_warnings(mistakes := script_mistakes(world))
            warnings = world.warnings + mistakes
            verdict = counted(len(warnings), "warning") if warnings else "ok"
        except VrtoolsError as error:
            click.echo(f"error: {error}", err=True)
            verdict = "cannot be read"
        click.echo(f"{file}: {verdict}")
        clean = clean and verdict == "ok"
    if not clean:
        raise SystemExit(1)
