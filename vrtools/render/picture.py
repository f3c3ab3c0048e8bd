"""A buffer of pixels."""

from typing import Self

import numpy as np
from PIL import Image

from vrtools.geometry.arrays import Bytes
from vrtools.render.lanes import LANES
from vrtools.source import limits


class Picture:
    """32-bit pixels in rows that have spare ones at the end, as the span filler needs."""

    def __init__(self, width: int, height: int) -> None:
        limits.IMAGE_SIDE.check(max(width, height))
        limits.IMAGE_PIXELS.check(width * height)
        self.width, self.height = width, height
        self.rows = np.full((height, (width + LANES + 15) // 16 * 16), 0xFF000000, np.uint32)
        self.pixels = self.rows[:, :width]
        self.rgb: Bytes = self.rows.view(np.uint8).reshape(height, -1, 4)[:, :width, :3]

    def image(self) -> Image.Image:
        """The same pixels, as Pillow sees them."""
        size = self.width, self.height
        return Image.frombuffer("RGBX", size, self.rows, "raw", "RGBX", self.rows.strides[0], 1)

    def paste(self, image: Image.Image) -> Self:
        """Take the pixels of an image of the same size."""
        self.pixels[:] = np.asarray(image.convert("RGBX")).view(np.uint32)[..., 0]
        return self
