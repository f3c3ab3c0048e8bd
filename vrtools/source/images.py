"""Picture files."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vrtools.source.errors import VrtoolsError
from vrtools.source.output import Output

CLASSIC_SCREEN = (320, 200)
_WRITTEN = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".bmp": "BMP", ".pcx": "PCX", ".ppm": "PPM"}


def image_format(path: Path) -> str:
    """Pillow's name for the format that a picture at this path is to have."""
    if path.suffix.lower() not in _WRITTEN:
        raise VrtoolsError(f"{path}: a picture's name must end in one of {', '.join(_WRITTEN)}")
    return _WRITTEN[path.suffix.lower()]


def save_image(pixels: NDArray[np.uint8], path: Path, inputs: Collection[Path] = ()) -> None:
    """Write RGB pixels, whole or not at all, and never over one of the inputs."""
    with Output(path, inputs) as output:
        Image.fromarray(pixels).save(output.open(), image_format(path))
