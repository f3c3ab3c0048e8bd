"""`vrtools view`."""

import shlex
import sys
from pathlib import Path
from shutil import which
from typing import Any

import click

from vrtools.cli.playing import script_options, take_playing
from vrtools.cli.viewing import set_up, viewing_options
from vrtools.source.errors import VrtoolsError

DEFAULT_WORLD = "harbour"


@click.command()
@click.argument("file", default=DEFAULT_WORLD)
@click.option("--fullscreen", is_flag=True, help="Start in full screen.")
@script_options
@viewing_options
def view(file: str, fullscreen: bool, **options: Any) -> None:
    """Walk through a world, or turn a model, in a window. Press H there for the keys.

    With no FILE, opens a bundled world.

    \b
    Example:
      vrtools view harbour --stereo anaglyph
    """
    from vrtools.viewer.display import NoWindow, open_window
    from vrtools.viewer.session import Session

    scripts = take_playing(options)
    setup = set_up(file, **options)
    try:
        with setup.play(scripts) as playing:
            session = Session(playing.simulation, setup.renderer, setup.stereo, playing.report)
            open_window(session, Path(file).name, fullscreen)
    except NoWindow as reason:
        command = _render_command(file, options | scripts)
        raise VrtoolsError(f"{reason}. This draws a picture without one:\n  {command}") from None


def _render_command(file: str, options: dict[str, Any]) -> str:
    """The same view as a `render` command, with the program spelt so that it runs from here."""
    program = Path(sys.argv[0])
    start = [sys.executable, "-m", "vrtools"] if program.suffix == ".py" else [str(program)]
    if which(program.name) == str(program):
        start = [program.name]
    words = [*start, "render", file, "-o", f"{Path(file).stem}.png"]
    for option in view.params:
        value = options.get(option.name or "")
        if value is True:
            words.append(option.opts[0])
        elif option.multiple:
            words += [word for each in value or () for word in (option.opts[0], each)]
        elif value is not None and value is not False and value != "sequential":
            words += [option.opts[0], "x".join(map(str, value)) if isinstance(value, tuple) else str(value)]
    return shlex.join(words)
