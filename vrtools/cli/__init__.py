"""The command line: read options, call the library, print."""

from importlib import import_module

import click

from vrtools.cli.console.failures import Program

# Each command is the function of its own name in the module of that name.
_COMMANDS = ["view", "render", "info", "check", "convert", "edit", "merge", "clean", "generate", "run", "bob"]
_COMMANDS += ["physics-cost", "coords", "examples", "new", "pack", "serve"]


class _Commands(Program, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        return getattr(import_module(f"vrtools.cli.commands.{name}"), name)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="vrtools")
def main() -> None:
    """Open, walk through, build and convert the virtual worlds of REND386, AVRIL and VRML.

    FILE may be the name of a bundled example. Exit status: 0 done, 1 bad input, 2 bad usage.

    \b
    Examples:
      vrtools view harbour --stereo anaglyph
      vrtools convert harbour harbour.html
    """
