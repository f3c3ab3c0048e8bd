"""A buffer of pixels."""

from copy import copy
from typing import Self

import numpy as np
from PIL import Image

from vrtools.geometry.arrays import Bytes
from vrtools.io import limits
from vrtools.render.buffers import SPAN_STEP, Raster
from vrtools.render.colour import OPAQUE

_CACHE_LINE = 16  # In pixels.


class Framebuffer:
    """32-bit pixels in rows that have spare ones at the end, as the rasterizer needs.

    `rows` has the spare ones. `pixels`, `rgb` and `raster` are views of the same memory.
    """

    def __init__(self, width: int, height: int) -> None:
        limits.IMAGE_SIDE.check(max(width, height))
        limits.IMAGE_PIXELS.check(width * height)
        self.pitch = (width + SPAN_STEP + _CACHE_LINE - 1) // _CACHE_LINE * _CACHE_LINE
        self.rows = np.full((height, self.pitch), OPAQUE, np.uint32)
        self._set_viewport(0, 0, width, height)

    def _set_viewport(self, x: int, y: int, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.pixels = self.rows[y : y + height, x : x + width]
        self.rgb: Bytes = self.pixels.view(np.uint8).reshape(height, width, 4)[:, :, :3]
        self.raster = Raster(self.rows.reshape(-1)[y * self.pitch + x :], self.pitch, width, height)

    def viewport(self, x: int, y: int, width: int, height: int) -> Self:
        """A rectangle of this buffer, to draw into. Two of them must not be drawn at the same time."""
        viewport = copy(self)
        viewport._set_viewport(x, y, width, height)
        return viewport

    def image(self) -> Image.Image:
        """The same pixels, as Pillow sees them. Not for a viewport."""
        size = self.width, self.height
        return Image.frombuffer("RGBX", size, self.rows, "raw", "RGBX", self.rows.strides[0], 1)

    def paste(self, image: Image.Image) -> None:
        """Take the pixels of an image of the same size."""
        self.pixels[:] = np.asarray(image.convert("RGBX")).view(np.uint32)[..., 0]
