"""Text over the picture. Each eye gets its own copy, in the plane of the screen, so it reads in any mode."""

import math
import textwrap
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vrtools.geometry.arrays import Bytes
from vrtools.source.output import encode

Rows = tuple[tuple[str, ...], ...]

_POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")  # North is +Z.
_MOST_LINES, _MOST_LETTERS = 30, 120


@dataclass(frozen=True)
class Displays:
    """Everything that is written over one frame."""

    pose: tuple[float, ...]  # The camera's forward direction, and then its position.
    position: bool = False
    compass: bool = False
    frame_rate: float = 0
    title: tuple[str, ...] = ()
    notice: str = ""
    message: str = ""  # The world's own.
    help: tuple[tuple[str, str], ...] = ()
    inset: bool = False  # Keep away from the edges, which a headset's lenses lose.

    def paint(self, picture: Bytes) -> None:
        """Write on one eye's picture."""
        height, width, _ = picture.shape
        left, top = (width // 6, height // 5) if self.inset else (min(width, height) // 60,) * 2
        area, size = picture[top : height - top, left : width - left], max(min(height // 42, width // 40), 11)
        east, _, north, *place = self.pose
        if self.position:
            numbers = (f"{value + 0.0:.0f}" if abs(value) >= 100 else f"{value + 0.0:.3g}" for value in place)
            _put(area, (("x {}   y {}   z {}".format(*numbers),),), size, 0, 0)
        if self.compass:
            heading = round(math.degrees(math.atan2(east, north))) % 360
            _put(area, ((f"{_POINTS[round(heading / 45) % 8]}  {heading:03}\N{DEGREE SIGN}",),), size, 1, 0)
        if self.frame_rate:
            _put(area, ((f"{self.frame_rate:.0f} fps",),), size, 1, 1)
        if self.notice:
            _put(area, ((self.notice,),), size, 0, 1)
        if lines := textwrap.wrap(self.message[: _MOST_LINES * _MOST_LETTERS], 60):
            _put(area, tuple((line,) for line in lines[:_MOST_LINES]), size * 5 // 4, 0.5, 0.7)
        if self.help:
            _put(area, self.help, size, 0.5, 0.5)
        elif self.title:
            _put(
                area,
                tuple((line[:_MOST_LETTERS],) for line in self.title[:_MOST_LINES]),
                size * 5 // 4,
                0.5,
                0.12,
            )


def _put(area: Bytes, rows: Rows, size: int, across: float, down: float) -> None:
    """White letters on a darkened panel, a fraction of the way across and down, shrunk if need be to fit."""
    height, width, _ = area.shape
    while size > 7 and ((letters := _letters(rows, size)).shape[0] > height or letters.shape[1] > width):
        size -= 1
    letters = _letters(rows, size)[:height, :width, None]
    top, left = round((height - letters.shape[0]) * down), round((width - letters.shape[1]) * across)
    panel = area[top : top + letters.shape[0], left : left + letters.shape[1]]
    panel[:] = np.maximum(panel >> 2, letters)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=64)
def _letters(rows: Rows, size: int) -> Bytes:
    """The brightness of each pixel of a table of text. A table of one column is centred."""
    font, pad, pitch = _font(size), size // 2, size * 4 // 3
    cells = [[encode(cell).decode("utf-8", "replace").expandtabs() for cell in row] for row in rows]
    widths = [math.ceil(max(map(font.getlength, column))) + 2 * pad for column in zip(*cells, strict=True)]
    image = Image.new("L", (sum(widths), len(rows) * pitch + pad))
    draw = ImageDraw.Draw(image)
    for line, row in enumerate(cells):
        for column, text in enumerate(row):
            x = (image.width - font.getlength(text)) / 2 if len(row) == 1 else sum(widths[:column]) + pad
            draw.text((x, line * pitch + pad // 2), text, 255, font)
    return np.asarray(image)
