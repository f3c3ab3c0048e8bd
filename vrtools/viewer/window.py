"""The window: events in, frames out."""

import math
import time
from collections import deque
from contextlib import suppress
from statistics import median
from typing import Any

import pyglet
from pyglet.window import key, mouse

from vrtools.source.output import encode
from vrtools.viewer.bindings import BUTTONS, COMMANDS, HURRY_KEYS, effort_of, script_name, toggle_help
from vrtools.viewer.screen import Screen
from vrtools.viewer.session import Session

_TICK = 1 / 240  # The shortest frame. The display's refresh usually sets a longer one.
_LONGEST_STEP = 0.5  # Seconds. A longer gap is a stall, and not time in which the user meant to move.
_WHEEL_SECONDS = 0.2
_CLICK_PIXELS = 4  # A press that moves further than this is a drag.


class Window(pyglet.window.Window):
    """A resizable view of a session."""

    def __init__(self, session: Session, name: str, fullscreen: bool) -> None:
        self._session = session
        self._held: set[str] = set()
        self._tapped: set[str] = set()  # Pressed since the last frame, so that a quick tap still counts.
        self._analogue: dict[str, tuple[float, ...]] = {}
        self._exposed = True
        self._dragged = 0
        self._frame_times: deque[float] = deque(maxlen=15)
        title = next(filter(None, session.world.viewing.title), name)
        caption = encode(f"{title} - vrtools").decode("utf-8", "replace")
        config = pyglet.gl.Config(double_buffer=True, depth_size=0)
        super().__init__(
            session.renderer.width, session.renderer.height, caption, resizable=True, config=config
        )
        self._picture = Screen()
        self.set_fullscreen(fullscreen)

    def run(self) -> None:
        """Until the window is closed."""
        with suppress(OSError):  # No access to input devices: the keyboard and mouse still work.
            self._pad_watcher = pyglet.input.ControllerManager()
            self._pad_watcher.push_handlers(on_connect=self._connect, on_disconnect=self._disconnect)
            for pad in self._pad_watcher.get_controllers():
                self._connect(pad)
        self._session.begin()
        pyglet.clock.schedule_interval(self._tick, _TICK)
        pyglet.app.run(None)

    def _tick(self, seconds: float) -> None:
        session, keys, self._tapped = self._session, self._held | self._tapped, set()
        hurry = not HURRY_KEYS.isdisjoint(keys)
        session.navigator.advance(effort_of(keys, self._analogue), min(seconds, _LONGEST_STEP), hurry)
        session.advance(min(seconds, _LONGEST_STEP))
        session.renderer.width, session.renderer.height = (
            max(side, 1) for side in self.get_framebuffer_size()
        )
        if self._exposed or session.stale:
            self._exposed, start = False, time.perf_counter()
            self.switch_to()
            self._picture.show(session.draw())
            self.flip()
            self._frame_times.append(max(time.perf_counter() - start, _TICK))
            session.frame_rate = 1 / median(self._frame_times)

    def on_expose(self) -> None:
        self._exposed = True

    def on_close(self) -> None:
        pyglet.clock.unschedule(self._tick)
        super().on_close()

    def on_deactivate(self) -> None:
        self._release(*self._held)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if not modifiers & (key.MOD_CTRL | key.MOD_ALT | key.MOD_COMMAND):
            self._press(_name_of(symbol))

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._release(_name_of(symbol))

    def _release(self, *names: str) -> None:
        for name in names:
            self._held.discard(name)
            self._session.simulation.release(script_name(name))

    def _press(self, name: str) -> None:
        session = self._session
        self._held.add(name)
        self._tapped.add(name)
        session.show_title(False)
        if name:
            session.simulation.press(script_name(name))
        if name in COMMANDS:
            COMMANDS[name](session)
        elif name == "ESCAPE" and session.help:
            toggle_help(session)
        elif name == "F11":
            self.set_fullscreen(not self.fullscreen)
        elif name == "ESCAPE":
            self.dispatch_event("on_close")

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._dragged = 0

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button == mouse.LEFT and self._dragged <= _CLICK_PIXELS:
            self._session.click((x + 0.5) / self.width, 1 - (y + 0.5) / self.height)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self._dragged += abs(dx) + abs(dy)
        navigator, right, up = self._session.navigator, dx / self.width, dy / self.width
        if buttons & mouse.LEFT:
            sweep = (
                360 if navigator.mode == "orbit" else 3 * math.degrees(math.atan(1 / navigator.camera.zoom))
            )
            navigator.look(right * sweep, -up * sweep)
        else:
            navigator.slide(-right, -up)

    def on_mouse_scroll(self, x: int, y: int, across: float, forward: float) -> None:
        self._session.navigator.approach(forward * _WHEEL_SECONDS)

    def _connect(self, pad: Any) -> None:
        try:
            pad.open()
        except pyglet.input.DeviceException as error:
            self._session.say(f"Cannot use {pad.name}: {error}")
            return
        pad.push_handlers(
            on_stick_motion=lambda _, stick, vector: self._analogue.update({stick: tuple(vector)}),
            on_trigger_motion=lambda _, trigger, value: self._analogue.update({trigger: (value,)}),
            on_button_press=lambda _, button: self._press(BUTTONS.get(button, "")),
            on_button_release=lambda _, button: self._release(BUTTONS.get(button, "")),
        )

    def _disconnect(self, pad: Any) -> None:
        self._analogue.clear()
        self._release(*self._held)


def _name_of(symbol: int) -> str:
    name: str = key.symbol_string(symbol)
    return "ENTER" if name in ("RETURN", "NUM_ENTER") else name
