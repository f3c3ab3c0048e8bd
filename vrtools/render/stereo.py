"""Stereo: two parallel cameras with shifted pictures, and the ways of showing both on one screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from vrtools.geometry import transforms
from vrtools.render.colour import OPAQUE, channel, mix
from vrtools.render.jit import inline, int64, kernel, share
from vrtools.render.memory import take
from vrtools.render.painter import Shot
from vrtools.render.picture import Picture
from vrtools.render.records import Array
from vrtools.scene.camera import Camera
from vrtools.scene.palette import from_linear, to_linear
from vrtools.scene.settings import Stereo

LEFT, RIGHT = -1, 1

# Eric Dubois's least-squares matrices for red-cyan glasses: from each eye's linear RGB to the screen's.
_DUBOIS = np.array(
    [
        [[0.437, 0.449, 0.164], [-0.062, -0.062, -0.024], [-0.048, -0.050, -0.017]],
        [[-0.011, -0.032, -0.007], [0.377, 0.761, 0.009], [-0.026, -0.093, 1.234]],
    ]
)
_LIGHT_STEPS = 4095
# What each eye's channel, at each value, adds to the screen's three channels.
_CONTRIBUTIONS = np.rint(np.einsum("eoc,v->ecvo", _DUBOIS, to_linear(np.arange(256))) * _LIGHT_STEPS).astype(
    np.int32, order="C"
)
_ENCODING = from_linear(np.arange(_LIGHT_STEPS + 1) / _LIGHT_STEPS)
_BARREL = (0.22, 0.24)  # A pixel at radius r shows the picture at r (1 + k1 r^2 + k2 r^4).


def eye_shot(camera: Camera, stereo: Stereo, side: int) -> Shot:
    """The view for the LEFT or RIGHT of the display. The settings must have no gaps."""
    assert stereo.eye_spacing is not None and stereo.convergence is not None
    optics = stereo.left if side == LEFT else stereo.right
    offset = (-side if stereo.swap_eyes else side) * stereo.eye_spacing / 2
    zoom = stereo.zoom or camera.zoom
    pose = camera.pose @ transforms.affine(transforms.rotation((0, optics.pan, 0)), (offset, 0, 0))
    # Slide the picture back by as much as the eye's offset moved a point at the convergence distance.
    shift = zoom / 2 * offset / stereo.convergence
    return Shot(camera, pose, zoom, shift + (-optics.shift if optics.mirrored else optics.shift))


@dataclass(frozen=True)
class Layout:
    """How many eyes' pictures fit across and down the screen, and how the two are put on it."""

    across: int
    down: int
    combine: Callable[[Picture, Picture, Picture, int], None]  # Left, right, screen, threads.


def _side_by_side(left: Picture, right: Picture, screen: Picture, threads: int) -> None:
    screen.pixels[:, left.width] = OPAQUE  # An odd width leaves one column between them.
    screen.pixels[:, : left.width], screen.pixels[:, -right.width :] = left.pixels, right.pixels


def _cross_eyed(left: Picture, right: Picture, screen: Picture, threads: int) -> None:
    _side_by_side(right, left, screen, threads)


def _over_under(left: Picture, right: Picture, screen: Picture, threads: int) -> None:
    screen.pixels[left.height] = OPAQUE
    screen.pixels[: left.height], screen.pixels[-right.height :] = left.pixels, right.pixels


def _interlaced(left: Picture, right: Picture, screen: Picture, threads: int) -> None:
    screen.pixels[0::2], screen.pixels[1::2] = left.pixels[0::2], right.pixels[1::2]


def _anaglyph(left: Picture, right: Picture, screen: Picture, threads: int) -> None:
    share(_mix_rows, (left.rows, right.rows, screen.rows, _CONTRIBUTIONS, _ENCODING), [0] * threads)


def _hmd(left: Picture, right: Picture, screen: Picture, threads: int) -> None:
    screen.pixels[:, left.width] = OPAQUE
    for eye, start in ((left, 0), (right, screen.width - right.width)):
        share(_warp_rows, (eye.rows, eye.width, screen.rows, start), [0] * threads)


LAYOUTS = {
    "anaglyph": Layout(1, 1, _anaglyph),
    "side-by-side": Layout(2, 1, _side_by_side),
    "cross-eyed": Layout(2, 1, _cross_eyed),
    "over-under": Layout(1, 2, _over_under),
    "interlaced": Layout(1, 1, _interlaced),
    "hmd": Layout(2, 1, _hmd),
}


@cache
def compile_layouts() -> None:
    """Run each layout once, so that one wait fills the whole cache."""
    for layout in LAYOUTS.values():
        layout.combine(Picture(2, 2), Picture(2, 2), Picture(2 * layout.across, 2 * layout.down), 1)


@kernel
def _mix_rows(
    counter: Array, _: int, left: Array, right: Array, screen: Array, parts: Array, encoding: Array
) -> None:
    while True:
        y = take(counter)
        if y >= len(screen):
            return
        last_left, last_right, mixed = -1, -1, 0
        for x in range(screen.shape[1]):
            if left[y, x] != last_left or right[y, x] != last_right:  # Flat shading makes long runs.
                last_left, last_right, mixed = int64(left[y, x]), int64(right[y, x]), OPAQUE
                for out in range(3):
                    light = 0
                    for c in range(3):
                        light += (
                            parts[0, c, channel(last_left, c), out] + parts[1, c, channel(last_right, c), out]
                        )
                    mixed |= int64(encoding[min(max(light, 0), _LIGHT_STEPS)]) << 8 * out
            screen[y, x] = mixed


@inline
def _sample(rows: Array, x: float, y: float) -> int:
    """Bilinear. The point must be inside the picture."""
    column, row = int(x), int(y)
    below, across = min(row + 1, len(rows) - 1), int((x - column) * 256)
    upper = mix(int64(rows[row, column]), int64(rows[row, column + 1]), across)
    lower = mix(int64(rows[below, column]), int64(rows[below, column + 1]), across)
    return mix(upper, lower, int((y - row) * 256))


@kernel
def _warp_rows(counter: Array, _: int, eye: Array, width: int, screen: Array, start: int) -> None:
    """Barrel distortion, which a headset's lens undoes. The middle of each longer side stays in place."""
    middle_x, middle_y = (width - 1) / 2, (len(eye) - 1) / 2
    per_radius, (k1, k2) = 4 / max(width, len(eye)) ** 2, _BARREL
    fit = min(width, len(eye)) ** 2 / max(width, len(eye)) ** 2
    while True:
        y = take(counter)
        if y >= len(eye):
            return
        for x in range(width):
            r2 = ((x - middle_x) ** 2 + (y - middle_y) ** 2) * per_radius
            spread = (1 + r2 * (k1 + r2 * k2)) / (1 + fit * (k1 + fit * k2))
            from_x, from_y = middle_x + (x - middle_x) * spread, middle_y + (y - middle_y) * spread
            inside = 0 <= from_x <= width - 1 and 0 <= from_y <= len(eye) - 1
            screen[y, start + x] = OPAQUE | (_sample(eye, from_x, from_y) if inside else 0)
