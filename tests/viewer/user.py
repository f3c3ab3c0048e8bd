"""Someone at the viewer's controls, with no window."""

from contextlib import suppress
from itertools import pairwise
from unittest.mock import patch

from vrtools.cli.commands.view import view
from vrtools.viewer.input import InputRouter
from vrtools.viewer.ui.widgets.buttons import Choice, Label

# In a picture 800x600, this shows (x, y, 0) at column 400 + x / 2 and row 300 - y / 2.
CAMERA = "camera 1 0,0,-1600 0,0,0 2\n"


def opened_by(start, *arguments, **options):
    """The app that a call would run in a window. It outlives the call, so a new world's file must too."""
    with (
        patch("vrtools.viewer.launch.run_app") as run_app,
        patch("vrtools.viewer.launch.remove_if_unused", return_value=False),
        suppress(SystemExit),
    ):
        start(*arguments, **options)
    return run_app.call_args.args[0]


class User:
    def __init__(self, *words, app=None):
        self.app = app or opened_by(view.main, ["--size", "800x600", *words], standalone_mode=False)
        self.session = self.app.session
        self.input = InputRouter(self.app, lambda: None)

    @property
    def panels(self):
        return self.input.interface.panels()

    @property
    def notice(self):
        return self.session.hud.notice

    def node(self, name):
        return self.session.world.find(name)

    def reads(self, panel):
        """The words on a panel."""
        rows = self.panels[panel].rows
        items = [item for row in rows if row for item in (row if isinstance(row, tuple) else [row])]
        return "\n".join(f"{item.label} {item.note}".strip() for item in items)

    def keys(self, chords):
        for chord in chords.split():
            *held, name = chord.split("+")
            self.input.press(name.upper(), **dict.fromkeys(held, True))
            self.input.release()

    def answer(self, text):
        self.input.type(text)
        self.keys("enter")

    def fractions(self, pixel):
        return pixel[0] / self.session.renderer.width, pixel[1] / self.session.renderer.height

    def hold(self, start, end, **held):
        self.input.point(*self.fractions(start))
        self.input.button_down(*self.fractions(start), **held)
        self.input.drag(*self.fractions(end), **held)

    def drag(self, start, end, **held):
        self.hold(start, end, **held)
        self.input.button_up(*self.fractions(end))

    def click(self, *pixel, **held):
        self.drag(pixel, pixel, **held)

    def place_of(self, name, wanted):
        """The pixel of a panel's item, by its label or its colour."""
        panel = self.panels[name]
        cell = next(cell for cell, item in panel.choices().items() if wanted in (item.label, item.swatch))
        left, top, right, bottom = panel.boxes[cell]
        return panel.left + (left + right) // 2, panel.top + (top + bottom) // 2

    def widget(self, label):
        """A button of an open form, or the widget that follows a label there."""
        self.input.interface.form_tiles()
        widgets = [widget for form in reversed(self.app.forms.shown) for widget in form.widgets]
        for widget, following in pairwise([*widgets, None]):
            if getattr(widget, "label", None) == label or label in getattr(widget, "options", ()):
                return widget
            if isinstance(widget, Label) and widget.text == label:
                return following
        raise LookupError(label)

    def click_in(self, box, **held):
        self.click((box.left + box.right) // 2, (box.top + box.bottom) // 2, **held)

    def use(self, label):
        """Click on a form's button, option or field."""
        widget = self.widget(label)
        self.click_in(widget.box_of(label) if isinstance(widget, Choice) else widget.box)

    def choose(self, menu, *items):
        self.click(*self.place_of("bar", menu))
        for item in items:
            self.click(*self.place_of("menu", item))
