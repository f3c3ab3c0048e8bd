"""`vrtools render`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vrtools.cli.console.printing import print_error, print_warnings
from vrtools.cli.console.progress import progress_bar, share_bar
from vrtools.cli.options.read import open_world
from vrtools.cli.options.render import check_viewpoint, viewing_options
from vrtools.cli.options.simulate import input_options, reporting, script_options, take_simulation_options
from vrtools.cli.options.values import Length, Seconds
from vrtools.io.errors import VrtoolsError

if TYPE_CHECKING:
    from vrtools.behaviour.reporting import Run
    from vrtools.behaviour.walks.walk import Walk
    from vrtools.geometry.arrays import Bytes
    from vrtools.io.film_path import FilmPath
    from vrtools.render.view_setup import Setup, ViewOptions

_USUAL_SECONDS = 4


@click.command(short_help="Draw a picture, a film or a contact sheet.")
@click.argument("file")
@click.option("-o", "--output", type=Path, metavar="OUT", required=True, help="The picture, usually a .png.")
@click.option(
    "--supersample",
    type=click.IntRange(1, 8),
    default=1,
    metavar="N",
    help="Smooth the edges, by drawing N x N pixels for each one.",
)
@click.option("--time", type=Seconds(), help="The moment to draw, or a film's end.  [default: 0, or 4]")
@click.option("--start", type=Seconds(), help="The time of a film's first frame.  [default: 0]")
@click.option("--fps", type=Length(), metavar="N", help="A film's frames a second.  [default: 20]")
@click.option("--turntable", is_flag=True, help="Take the camera once round, in the course of the film.")
@click.option("--tour", is_flag=True, help="Fly through the stored cameras, in the course of the film.")
@click.option("--walk", type=Path, metavar="FILE", help="Show a walk that was recorded in the viewer.")
@input_options
@script_options
@viewing_options
def render(
    *,
    file: str,
    output: Path,
    supersample: int,
    time: float | None,
    start: float | None,
    fps: float | None,
    turntable: bool,
    tour: bool,
    walk: Path | None,
    **options: Any,
) -> None:
    """Draw a world or a model into a picture file. Needs no display and no OpenGL.

    A folder gives a labelled contact sheet, and then --size is that of each picture. An OUT such as
    film.mp4, .webm, .webp or .gif, or frame%04d.png, gives a film.

    \b
    Example:
      vrtools render harbour -o harbour.png --stereo anaglyph --supersample 3
    """
    from vrtools.formats.save import outside_warnings
    from vrtools.io.film_path import FILM_NAMES, USUAL_RATE, FilmPath
    from vrtools.operations.survey import inputs_of
    from vrtools.render.film import choose_route, film_frames
    from vrtools.render.view_setup import ViewOptions
    from vrtools.scene.viewpoint import Viewpoint

    if options["stereo"] == "sequential":
        raise click.UsageError("sequential stereo needs the viewer; for a picture, try side-by-side")
    check_viewpoint(options)
    film = FilmPath(output)
    if film.is_still and (turntable or tour or start is not None or fps):
        raise click.UsageError(f"--turntable, --tour, --start and --fps need a film: {FILM_NAMES}")
    recorded = _load_walk(walk, options) if walk else None
    if recorded and time is None and not film.is_still:
        time = max(recorded.duration, start or 0)
    try:
        viewpoint = Viewpoint(options["eye"], options["look_at"], options["orbit"])
        route = choose_route(viewpoint, turntable=turntable, tour=tour, walk=recorded)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    rate = fps or USUAL_RATE
    times = [time or 0] if film.is_still else _film_times(film, start or 0, time, rate)
    simulating = take_simulation_options(options)
    if "viewer" in simulating and (options["eye"] or options["orbit"]):
        raise click.UsageError("--viewer already says where the camera is; turn it with --look-at")
    if Path(file).is_dir():
        if time or simulating or walk or not film.is_still:
            raise click.UsageError("a contact sheet is one picture, of models at rest")
        if options["eye"] or options["look_at"]:
            raise click.UsageError("no one point suits every model of a contact sheet; try --orbit")
        _draw_contact_sheet(file, output, supersample, options)
        return

    view = _sized(ViewOptions.take(options), film, len(times))
    setup = _set_up(file, view, options)
    setup.renderer.supersample = supersample
    with reporting(setup.simulate(**simulating)) as run:
        simulation = run.simulation
        inputs = inputs_of(simulation.world, map(film.of_frame, range(len(times))), [walk] if walk else [])
        film.check(len(times), inputs)
        frames = film_frames(setup, simulation, times, route)
        film.save(
            _reported(frames, len(times), run), rate, inputs, full_chroma=setup.stereo.mode == "interlaced"
        )
        print_warnings(outside_warnings(simulation.world.outside_files, output))


def _load_walk(path: Path, options: dict[str, Any]) -> Walk:
    from vrtools.behaviour.walks.walk import Walk

    if options["viewer"] or options["camera"]:
        raise click.UsageError("a walk already says where the viewer is, so it takes no --viewer or --camera")
    return Walk.load(path)


def _film_times(film: FilmPath, start: float, end: float | None, rate: float) -> list[float]:
    from vrtools.render.film import frame_times

    end = start + _USUAL_SECONDS if end is None else end
    if end < start:
        raise click.UsageError("--time is a film's end, so it cannot come before --start")
    try:
        film.check_rate(rate)
    except VrtoolsError as error:
        raise click.UsageError(str(error)) from None
    return frame_times(end, rate, start=start, where=film.path)


def _sized(view: ViewOptions, film: FilmPath, frames: int) -> ViewOptions:
    """With the default size for the classic look or for a GIF or WebP, where one applies."""
    from vrtools.io.images import CLASSIC_SCREEN
    from vrtools.render.film import USUAL_SIZE
    from vrtools.render.view_setup import DEFAULT_SIZE

    size = view.size or (CLASSIC_SCREEN if view.classic else None)
    if film.format and not film.format.is_video:
        size = size or USUAL_SIZE
    film.check_size(size or DEFAULT_SIZE, frames)
    return replace(view, size=size)


def _set_up(file: str, view: ViewOptions, reading: dict[str, Any]) -> Setup:
    from vrtools.render.view_setup import Setup

    setup = Setup.of(open_world(file, **reading), view, file)
    if setup.stereo.mode != "sequential":
        return setup
    print_warnings([f"{file}: a picture cannot be in sequential stereo, so this is mono; see --stereo"])
    return replace(setup, stereo=replace(setup.stereo, mode=None))


def _reported(frames: Iterator[Bytes], count: int, run: Run) -> Iterator[Bytes]:
    with progress_bar("Drawing", count) as step:
        for frame in frames:
            run.report_problems()
            yield frame
            step()


def _draw_contact_sheet(folder: str, output: Path, supersample: int, options: dict[str, Any]) -> None:
    from vrtools.render.contact_sheet import contact_sheet

    with share_bar("Drawing") as progress:
        sheet = contact_sheet(folder, output, supersample=max(supersample, 2), progress=progress, **options)
    print_warnings(sheet.warnings)
    for error in sheet.errors:
        print_error(error)
    if sheet.errors:
        raise SystemExit(1)
