"""`view`: opening a world in a window, or finding out that this machine cannot."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import pyglet

from vrtools.behaviour.reporting import Report, Run, print_report
from vrtools.behaviour.scripting.hooks import Behaviour
from vrtools.behaviour.simulation import Simulation
from vrtools.editing.document import NO_FILE, Document
from vrtools.editing.new_world import is_new_world, remove_if_unused, start_world
from vrtools.formats.load import PathLike, load
from vrtools.geometry.mesh import Mesh
from vrtools.io.errors import VrtoolsError
from vrtools.render.view_setup import DEFAULT_SIZE, Setup, ViewOptions
from vrtools.scene.world import World
from vrtools.viewer.app import App
from vrtools.viewer.session import Session


class NoWindow(VrtoolsError):
    """There is no display, or no OpenGL to show frames with."""


def view(
    world_or_path: World | PathLike = "harbour",
    *,
    size: Sequence[int] | None = None,
    fullscreen: bool = False,
    camera: int | str | None = None,
    eye: Sequence[float] | None = None,
    look_at: Sequence[float] | None = None,
    orbit: Sequence[float] | None = None,
    hidden: str | None = None,
    classic: bool = False,
    wireframe: bool = False,
    textures: bool = True,
    shadows: bool | None = None,
    antialias: bool = True,
    stereo: str | None = None,
    eye_spacing: float | None = None,
    convergence: float | None = None,
    swap_eyes: bool = False,
    scripts: Iterable[Behaviour | PathLike] = (),
    bml: Iterable[PathLike] = (),
    allow_files: PathLike | None = None,
    edit: bool = False,
    watch: bool = False,
    report: Report | None = None,
    **load_options: Any,
) -> list[str]:
    """Show a file, a bundled world or a `World` in a window, until the user closes it.

    `size` is the window's width and height, and `camera` is a stored camera's number or name.
    In its place, `eye` puts the camera at a point, or `orbit` shows the whole world from an azimuth and an
    elevation. `look_at` turns any of them to face a point.
    `hidden` and the four after it are as in `Renderer`. `antialias` smooths edges while the user rests.
    `stereo` is a mode or "off"; it and the three after it override the world's own `Stereo`.
    `scripts`, `bml` and `allow_files` are as in `Simulation`.
    `edit` starts with the world at rest, and `watch` reloads it when its files change. Those two and the
    options of `load` need a file: a `World` is only played, and is itself left unchanged.
    With `edit`, the name of a WLD that does not exist starts a new world, which is kept once it is saved.
    `report` takes "note", "warning" or "error" and a message; by default they go to standard error.

    Returns the errors of any scripts that failed. Raises `VrtoolsError` if no window can be opened.
    """
    report = report or print_report
    width, height = DEFAULT_SIZE if size is None else size
    options = ViewOptions(
        size=(int(width), int(height)),
        camera=camera,
        hidden=hidden,
        stereo=stereo,
        eye_spacing=eye_spacing,
        convergence=convergence,
        swap_eyes=swap_eyes,
        classic=classic,
        wireframe=wireframe,
        textures=textures,
        shadows=shadows,
        eye=eye,
        look_at=look_at,
        orbit=orbit,
    )
    script_options: dict[str, Any] = {
        "scripts": tuple(scripts),
        "bml": tuple(bml),
        "allow_files": allow_files,
    }
    opening: AbstractContextManager[Document]
    if isinstance(world_or_path, World):
        opening = nullcontext(_fileless_document(world_or_path, load_options, edit or watch))
    elif edit and is_new_world(world_or_path):
        opening = _new_document(world_or_path, load_options, watch, report)
    else:
        opening = nullcontext(_open_document(world_or_path, load_options, watch, report))

    with opening as document:
        setup = Setup.of(document.world, options, document.file or "the world")
        run = Run(setup.simulate(**script_options), report)
        session = Session(run.simulation, setup.renderer, setup.stereo, run.report_problems)
        session.display.antialias = antialias
        if look_at is not None:
            session.navigator.orbit_about(look_at)
        app = App(document, session, run, partial(Simulation, **script_options), report)
        if edit:
            app.edit()
        app.attempt(app.offer_recovery)
        run_app(app, fullscreen)
    return list(app.session.simulation.errors)


def _fileless_document(world: World, load_options: dict[str, Any], needs_file: bool) -> Document:
    if load_options:
        raise TypeError(f"view() takes no {min(load_options)!r} with a World")
    if needs_file:
        raise VrtoolsError(NO_FILE)
    return Document(None, {}, world)


@contextmanager
def _new_document(
    file: PathLike, load_options: dict[str, Any], watch: bool, report: Report
) -> Iterator[Document]:
    """The name may be a slip for another, so the file outlasts the viewer only if it has been wanted."""
    path = start_world(file)
    report("note", f"started a new world, {path}")
    document = None
    try:
        document = _open_document(path, load_options, watch, report)
        yield document
    finally:
        was_saved = document is not None and document.was_saved
        if not was_saved and remove_if_unused(path):
            report("note", f"removed {path} again, since nothing was saved in it")


def _open_document(file: PathLike, load_options: dict[str, Any], watch: bool, report: Report) -> Document:
    read_at = time.time_ns()
    world = load(file, **load_options)
    for warning in world.warnings:
        report("warning", warning)
    for note in world.notes:
        report("note", note)
    document = Document(file, load_options, world)
    if watch:
        document.start_watching(read_at)
    return document


def run_app(app: App, fullscreen: bool) -> None:
    """Run the app in a window, and close it however that ends."""
    try:
        open_window(app, fullscreen)
    finally:
        app.close()


def open_window(app: App, fullscreen: bool = False) -> None:
    """Returns when the user closes the window."""
    pyglet.options.debug_gl = False
    try:
        pyglet.display.get_display()
    except Exception:  # Each platform fails in its own way, down to missing libraries.
        raise NoWindow("there is no display to open a window on") from None
    _compile_plain_look()
    app.session.draw()
    try:
        from vrtools.viewer.window import Window

        window = Window(app, fullscreen)
    except Exception as error:
        raise NoWindow(f"the window needs OpenGL 3.3, and could not be opened ({error})") from None
    window.run()


def _compile_plain_look() -> None:
    """Before there is a blank window to wait behind, and before the shading competes for the processor."""
    from vrtools.render.renderer import Renderer

    triangle = Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
    Renderer(8, 8).draw(World.of(triangle))
