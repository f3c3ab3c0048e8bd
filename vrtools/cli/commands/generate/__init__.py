"""`vrtools generate`."""

import click

from vrtools.cli.commands.generate import languages, solids, worlds

_KINDS = {command.name or "": command for command in (*solids.KINDS, *worlds.KINDS, *languages.KINDS)}
_ALIASES = {"lparser": "lsystem", "frgen": "fractal", "ogre": "script", "soccer": "soccer-ball"}


class _Kinds(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, _ALIASES.get(cmd_name, cmd_name))


@click.group(
    cls=_Kinds,
    commands=_KINDS,
    options_metavar="",
    subcommand_metavar="KIND [OPTIONS] -o OUT",
    short_help="Make a solid, a plant, a landscape or a world.",
)
def generate() -> None:
    """Make a solid, a plant, a landscape or a whole world, in any format that vrtools writes.

    The same options and --seed give the same file. Other names: lparser for lsystem, frgen for fractal, ogre
    for script and soccer for soccer-ball.

    \b
    Example:
      vrtools generate terrain --island 1 --seed 7 -o island.plg
    """
