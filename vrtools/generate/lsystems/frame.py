"""The turtle's frame and its turns: a heading H, which starts along +Z, a left L and an up U.

Each `Number` here is a float for one turtle, or an array for many that move in step.
"""

import math
from typing import Any

import numpy as np

from vrtools.geometry.arrays import Triple

Number = Any


class FloatMaths:
    """The functions that floats and arrays do not share. numpy's take floats too, but ten times as long."""

    cos = math.cos
    sin = math.sin
    atan2 = math.atan2
    hypot = math.hypot
    trunc = math.trunc
    any = bool

    @staticmethod
    def where(condition: bool, chosen: float, otherwise: float) -> float:
        """What `np.where` does."""
        return chosen if condition else otherwise


class ArrayMaths:
    """The same for arrays."""

    cos = np.cos
    sin = np.sin
    atan2 = np.arctan2
    hypot = np.hypot
    trunc = np.trunc
    any = np.count_nonzero
    where = np.where


Maths = Any  # One of those two classes, not an instance, since Python calls a class's functions sooner.

# The unit vectors H, L and U; then 1 if U = H x L and otherwise -1; then the lengths that LPARSER would
# have for L and U. It turns about a short axis by too little, and then makes the other two unit again.
# It is a plain tuple since every turn makes a new one, and a named one costs several times as much to make.
Frame = tuple[Number, ...]
HX, HY, HZ = range(3)
UP = slice(6, 9)
LPARSER_START: Frame = (0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, -1.0, 1.0, 1.0)
FACING_START: Frame = (0.0, 0.0, 1.0, -1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 1.0, 1.0, 1.0)  # U toward the viewer.


def yaw(frame: Frame, angle: Number, maths: Maths) -> Frame:
    """Turn about U."""
    hx, hy, hz, lx, ly, lz, ux, uy, uz, hand, _, length = frame
    if maths.any(length != 1):
        angle = _about_short_axis(angle, length, maths)
    c, s = maths.cos(angle), maths.sin(angle) * hand
    return (
        hx * c + lx * s, hy * c + ly * s, hz * c + lz * s,
        lx * c - hx * s, ly * c - hy * s, lz * c - hz * s,
        ux, uy, uz, hand, 1.0, length,
    )  # fmt: skip


def pitch(frame: Frame, angle: Number, maths: Maths) -> Frame:
    """Turn about L."""
    hx, hy, hz, lx, ly, lz, ux, uy, uz, hand, length, _ = frame
    if maths.any(length != 1):
        angle = _about_short_axis(angle, length, maths)
    c, s = maths.cos(angle), maths.sin(angle) * hand
    return (
        hx * c - ux * s, hy * c - uy * s, hz * c - uz * s,
        lx, ly, lz,
        ux * c + hx * s, uy * c + hy * s, uz * c + hz * s, hand, length, 1.0,
    )  # fmt: skip


def roll(frame: Frame, angle: Number, maths: Maths) -> Frame:
    """Turn about H."""
    hx, hy, hz, lx, ly, lz, ux, uy, uz, hand, _, _ = frame
    c, s = maths.cos(angle), maths.sin(angle) * hand
    return (
        hx, hy, hz,
        lx * c + ux * s, ly * c + uy * s, lz * c + uz * s,
        ux * c - lx * s, uy * c - ly * s, uz * c - lz * s, hand, 1.0, 1.0,
    )  # fmt: skip


def level(frame: Frame, lparser: bool, maths: Maths) -> Frame:
    """Roll until L is horizontal. This changes the hand of LPARSER's frame, and leaves its L and U short."""
    hx, hy, hz = frame[:3]
    flat = maths.hypot(hx, hy)
    vertical = flat <= (0 if lparser else 1e-9)
    flat = maths.where(vertical, 1.0, flat)
    lx, ly = -hy / flat, hx / flat
    length = flat if lparser else 1.0
    levelled = hx, hy, hz, lx, ly, 0.0, -hz * ly, hz * lx, flat, 1.0, length, length
    return either(vertical, frame, levelled, maths)


def bend(frame: Frame, toward: Triple, maths: Maths) -> Frame:
    """Turn about H x T: roll that axis onto U, yaw, and roll back."""
    tx, ty, tz = toward
    _, _, _, lx, ly, lz, ux, uy, uz, hand, _, _ = frame
    left = lx * tx + ly * ty + lz * tz
    up = ux * tx + uy * ty + uz * tz
    twist = maths.atan2(up, left) * hand
    frame = roll(frame, twist, maths)
    frame = yaw(frame, maths.hypot(left, up) * hand, maths)
    return roll(frame, -twist, maths)


def either(condition: Number, chosen: Frame, otherwise: Frame, maths: Maths) -> Frame:
    """For each turtle, one of two frames. It is quickest where the condition is false."""
    if not maths.any(condition):
        return otherwise
    return tuple(maths.where(condition, a, b) for a, b in zip(chosen, otherwise, strict=True))


def _about_short_axis(angle: Number, length: Number, maths: Maths) -> Number:
    """The angle that LPARSER really turns by."""
    return maths.where(length == 1, angle, maths.atan2(length * maths.sin(angle), maths.cos(angle)))
