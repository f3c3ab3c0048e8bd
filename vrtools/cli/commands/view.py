"""`vrtools view`."""

import shlex
import sys
from pathlib import Path
from shutil import which
from typing import Any

import click

from vrtools.cli.console.printing import print_report
from vrtools.cli.options.render import check_viewpoint, viewing_options
from vrtools.cli.options.simulate import script_options, take_simulation_options
from vrtools.io.errors import VrtoolsError

DEFAULT_WORLD = "harbour"


@click.command(short_help="Walk through a world, or edit it, in a window.")
@click.argument("file", default=DEFAULT_WORLD)
@click.option("--fullscreen", is_flag=True, help="Start in full screen.")
@click.option("--watch", is_flag=True, help="Reload when the world, or anything that it loads, changes.")
@click.option("--edit", is_flag=True, help="Start at rest, for editing. A new WLD's name starts a world.")
@click.option("--antialias/--no-antialias", default=True, help="Smooth the edges while you stand still.")
@script_options
@viewing_options
def view(*, file: str, fullscreen: bool, watch: bool, edit: bool, antialias: bool, **options: Any) -> None:
    """Walk through a world, turn a model, or edit either, in a window.

    The menus show every key. With no FILE, opens a bundled world.

    \b
    Example:
      vrtools view harbour --stereo anaglyph
      vrtools view my-world.wld --watch
    """
    from vrtools.viewer import launch

    check_viewpoint(options)
    arguments: dict[str, Any] = options | {"antialias": antialias}
    script_arguments = take_simulation_options(arguments)
    arguments |= script_arguments
    try:
        errors = launch.view(
            file, fullscreen=fullscreen, watch=watch, edit=edit, report=print_report, **arguments
        )
    except launch.NoWindow as reason:
        command = _render_command(file, options)
        raise VrtoolsError(f"{reason}. This draws a picture without one:", f"  {command}") from None
    if errors:
        raise SystemExit(1)


def _render_command(file: str, options: dict[str, Any]) -> str:
    """The same view as a `render` command, with the program spelt so that it runs from here."""
    program = Path(sys.argv[0])
    start = [sys.executable, "-m", "vrtools"] if program.suffix == ".py" else [str(program)]
    if which(program.name) == str(program):
        start = [program.name]
    words = [*start, "render", file, "-o", f"{Path(file).stem}.png"]
    for option in view.params:
        words += _spelt(option, options.get(option.name or ""))
    return shlex.join(words)


def _spelt(option: click.Parameter, value: Any) -> list[str]:
    """The words that give an option this value."""
    flag = option.opts[0]
    if value is None or value is option.default or value == "sequential":  # That needs a window.
        return []
    if isinstance(value, bool):
        return [flag] if value else option.secondary_opts
    if option.multiple:
        return [word for each in value for word in (flag, each)]
    if isinstance(value, tuple):
        separator = "x" if option.name == "size" else ","
        return [flag, separator.join(f"{number:.15g}" for number in value)]
    return [flag, str(value)]
