"""`vrtools new`."""

import shlex

import click

from vrtools.cli.console.printing import print_lines


@click.command(short_help="Start a small world to build on.")
@click.argument("name")
def new(name: str) -> None:
    """Start a small world to build on: NAME.wld, and a folder of its models. Nothing is ever replaced.

    \b
    Example:
      vrtools new park
    """
    from vrtools.formats._writer.names import parts_folder
    from vrtools.operations.new import new_world

    try:
        path = new_world(name)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="NAME") from None
    needs_quotes = shlex.quote(path.as_posix()) != path.as_posix()
    typed = f'"{path}"' if needs_quotes else path
    folder = parts_folder(path, dos=False)
    print_lines(f"Made {path}, with its models in {folder}. To see it:", f"  vrtools view {typed}")
