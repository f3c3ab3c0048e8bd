"""The viewer's state and what the user can do to it, with no window."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from vrtools.behaviour.clock import STEP_SECONDS
from vrtools.behaviour.simulation import Simulation
from vrtools.geometry.arrays import Bytes
from vrtools.scene.settings import STEREO_MODES, Stereo
from vrtools.source.errors import VrtoolsError
from vrtools.source.images import save_image
from vrtools.viewer.navigation import MODES, Navigator
from vrtools.viewer.overlay import Displays
from vrtools.viewer.selection import highlighted, node_at

if TYPE_CHECKING:
    from vrtools.render.renderer import Renderer

_NOTICE_SECONDS, _TITLE_SECONDS = 2.5, 6
_LONGEST_WORK = (
    0.1  # Seconds of simulating in one frame. Past it the world slows, and the window stays alive.
)


class Session:
    """One world being looked at."""

    def __init__(
        self,
        simulation: Simulation,
        renderer: Renderer,
        stereo: Stereo,
        report: Callable[[], None] = lambda: None,
    ) -> None:
        """`report` is called once a frame, to pass on the simulation's new warnings and errors."""
        self.simulation, self.renderer, self.stereo, self._report = simulation, renderer, stereo, report
        self.world = world = simulation.world
        self.navigator = Navigator(world, simulation.viewer)
        self.paused = False
        self.frame_rate = 0.0
        self.help: tuple[tuple[str, str], ...] = ()  # The rows to show, while help is open.
        self._home, self._home_key = simulation.viewer.camera, simulation.viewer.key
        self._errors_shown = 0
        viewing = world.viewing
        self._shown = viewing.show_position, viewing.show_compass, viewing.show_frame_rate
        self._notice, self._notice_ends, self._title_ends = "", 0.0, 0.0
        self._drawn: object = None

    def begin(self) -> None:
        """Greet the user, once there is a window."""
        self.show_title()
        self.say("Press H for help", _TITLE_SECONDS)

    def advance(self, seconds: float) -> None:
        """Let the world run for the length of a frame."""
        simulation, deadline = self.simulation, time.perf_counter() + _LONGEST_WORK
        while seconds > 0 and not self.paused and time.perf_counter() < deadline:
            simulation.advance(min(seconds, STEP_SECONDS))
            seconds -= STEP_SECONDS
        self._report()
        if len(simulation.errors) > self._errors_shown:
            self._errors_shown = len(simulation.errors)
            self.say(f"A script has stopped: {simulation.errors[-1].splitlines()[0]}", 2 * _TITLE_SECONDS)

    # ---- Drawing ----

    @property
    def displays(self) -> Displays:
        """What is written over the picture now."""
        (position, compass, frame_rate), now = self._shown, time.monotonic()
        pose = self.navigator.view.pose
        return Displays(
            pose=tuple(pose[:3, 2:].T.ravel().tolist()),
            position=position,
            compass=compass,
            frame_rate=self.frame_rate if frame_rate else 0,
            title=tuple(self.world.viewing.title) if now < self._title_ends else (),
            notice=self._notice if now < self._notice_ends else "",
            message=self.simulation.message,
            help=self.help,
            inset=self.stereo.mode == "hmd",
        )

    def _state(self) -> object:
        renderer = self.renderer
        manner = renderer.width, renderer.height, renderer.hidden, renderer.classic, renderer.wireframe
        displays = replace(self.displays, frame_rate=0)
        return (
            self.navigator.view,
            self.simulation.selected,
            (tuple(self.world.lights), self.world.ambient, self.world.palette, self.world.backdrop),
            self.stereo,
            manner,
            self._shown,
            replace(self.world.revisions),
            displays,
        )

    @property
    def stale(self) -> bool:
        """Whether a new frame would differ from the last. An idle viewer draws nothing."""
        return self.stereo.mode == "sequential" or self._state() != self._drawn

    def draw(self) -> Bytes:
        """The next frame."""
        if self.stereo.mode:
            self._settle()
        simulation = self.simulation
        with highlighted(simulation.selected, self.world.palette):
            frame = self.renderer.draw(
                self.world, self.navigator.view, self.stereo, overlay=self.displays.paint
            )
        self._drawn = self._state()
        simulation.drawn()
        return frame

    def _settle(self) -> tuple[float, float]:
        self.stereo = self.renderer.settle(self.world, self.stereo, self._home)
        return self.stereo.eye_spacing or 0, self.stereo.convergence or 0

    # ---- Commands ----

    def say(self, notice: str, seconds: float = _NOTICE_SECONDS) -> None:
        """Show a line at the foot of the picture for a moment."""
        self._notice, self._notice_ends = notice, time.monotonic() + seconds

    def show_title(self, shown: bool = True) -> None:
        """Bring up the world's title for a few seconds, or put it away."""
        self._title_ends = time.monotonic() + _TITLE_SECONDS if shown else 0

    def go_home(self) -> None:
        """Return to the view that the viewer opened with."""
        self.navigator.jump(self._home, self._home_key)

    def use_camera(self, number: int) -> None:
        """Jump to a stored camera. Those with names take the numbers that are free, in order."""
        cameras = self.world.cameras
        free = (n for n in count(1) if n not in cameras)
        names = (key for key in cameras if isinstance(key, str) and key != "start")
        key = dict(zip(free, names, strict=False)).get(number, number)
        if key in cameras:
            camera = cameras.data.get(key) or self.renderer.starting_camera(self.world, self.stereo)
            self.navigator.jump(camera, key)
        self.say(f"Camera {key}" if key in cameras else f"This world has no camera {number}")

    def next_movement(self) -> None:
        """Walk, fly, orbit."""
        navigator = self.navigator
        navigator.mode = MODES[(MODES.index(navigator.mode) + 1) % len(MODES)]
        self.say(navigator.mode.capitalize())

    def toggle_floor(self) -> None:
        """Whether walking rises and falls with the floors."""
        viewer = self.simulation.viewer
        viewer.follow_floor = not viewer.follow_floor
        self.say(f"Floor following {'on' if viewer.follow_floor else 'off'}")

    def toggle_collisions(self) -> None:
        """Whether a walker meets walls and falls."""
        viewer = self.simulation.viewer
        viewer.solid = not viewer.solid
        self.say(f"Collisions {'on' if viewer.solid else 'off'}")

    def toggle_pause(self) -> None:
        """Stop or start the world's clock."""
        self.paused = not self.paused
        self.say("Paused" if self.paused else "Running")

    def click(self, across: float = 0.5, down: float = 0.5) -> None:
        """Select what is seen at a point of the window, given as fractions of its size."""
        node = node_at(self.simulation, self.renderer, self.stereo, across, down)
        self.simulation.select(node)
        self.say(f"Selected {node.label or 'an object'}" if node else "Nothing selected")

    def scale_speed(self, factor: float) -> None:
        """Walk and fly faster or slower."""
        self.navigator.speed = min(max(self.navigator.speed * factor, 1e-9), 1e12)
        self.say(f"Speed {self.navigator.speed:.4g} a second")

    def next_stereo(self, step: int = 1) -> None:
        """Go through mono and each stereo mode."""
        modes = (None, *STEREO_MODES)
        self.stereo = replace(self.stereo, mode=modes[(modes.index(self.stereo.mode) + step) % len(modes)])
        self.say(f"Stereo: {self.stereo.mode or 'off'}")

    def scale_eyes(self, spacing: float = 1, convergence: float = 1) -> None:
        """Multiply the eye spacing and the convergence distance."""
        spacing, convergence = (
            old * by for old, by in zip(self._settle(), (spacing, convergence), strict=True)
        )
        self.stereo = replace(self.stereo, eye_spacing=spacing, convergence=convergence)
        self.say(f"Eye spacing {spacing:.4g}, convergence {convergence:.5g}")

    def swap_eyes(self) -> None:
        """For glasses that are the other way round."""
        self.stereo = replace(self.stereo, swap_eyes=not self.stereo.swap_eyes)
        self.say(f"Eyes {'swapped' if self.stereo.swap_eyes else 'not swapped'}")

    def toggle_hidden(self) -> None:
        """Depth sort or depth buffer."""
        self.renderer.hidden = "zbuffer" if (self.renderer.hidden or self.world.hidden) == "sort" else "sort"
        self.say(f"Hidden surfaces: {self.renderer.hidden}")

    def toggle_wireframe(self) -> None:
        """Edges or faces."""
        self.renderer.wireframe = not self.renderer.wireframe

    def toggle_classic(self) -> None:
        """320x200 and the palette, or true colour."""
        self.renderer.classic = not self.renderer.classic

    def toggle_displays(self) -> None:
        """Show the position, compass and frame rate, or none of them."""
        self._shown = (False, False, False) if all(self._shown) else (True, True, True)

    def screenshot(self) -> None:
        """Save the picture, without what is written over it, under a new name in the working folder."""
        path = next(path for n in count(1) if not (path := Path(f"vrtools-{n:04}.png")).exists())
        stereo = (
            replace(self.stereo, mode="side-by-side") if self.stereo.mode == "sequential" else self.stereo
        )
        try:
            save_image(self.renderer.draw(self.world, self.navigator.view, stereo), path)
        except VrtoolsError as error:
            self.say(str(error), _TITLE_SECONDS)
        else:
            self.say(f"Saved {path}")
