"""Poses, as a row of angles for each limb. They are in the character's frame: X right, Y up, Z forward.

At all zeros the figure stands straight with its limbs hanging. About X, a positive angle tips the chest
forward and swings a limb back.
"""

import math

import numpy as np

from vrtools.geometry.arrays import Floats, Triple

LIMBS = (
    *("chest", "head", "left arm", "right arm", "left forearm", "right forearm"),
    *("left thigh", "right thigh", "left shin", "right shin"),
)
CHEST, HEAD, ARMS, FOREARMS, THIGHS, SHINS = 0, 1, slice(2, 4), slice(4, 6), slice(6, 8), slice(8, 10)
BODY = 10  # The whole figure's turn about its hips.
SEAT = 11  # Not angles: where what it rests on lies, from its feet, in the world's frame and units.
ROWS = 12
PARTS = {"upper": slice(0, 6), "lower": slice(6, ROWS)}

_Pair = tuple[Triple, Triple]  # The right limb's upper and lower segments. The left mirrors them.
_ARMS: dict[str, _Pair] = {
    "neutral": ((0, 0, 6), (-8, 0, 0)),
    "crossed": ((-32, -8, 6), (-20, 0, -100)),
    "open": ((-15, 0, 38), (-35, 25, 0)),
    "stretched": ((0, 0, 165), (0, 0, 8)),
}
_LAP: _Pair = ((-14, 0, 4), (-48, -22, 0))
_STRAIGHT_LEGS: dict[str, _Pair] = {
    "neutral": ((0, 0, 0), (0, 0, 0)),
    "crossed": ((0, 0, -11), (0, 0, 0)),
    "open": ((0, 0, 13), (0, 0, 0)),
    "stretched": ((0, 0, 0), (0, 0, 0)),
}
_FLOOR_LEGS: dict[str, _Pair] = {
    "neutral": ((-125, 0, 0), (72, 0, 0)),
    "crossed": ((-95, 48, 0), (8, 0, -138)),
    "open": ((-90, 28, 0), (0, 0, 0)),
    "stretched": ((-90, 0, 0), (0, 0, 0)),
}
_LEANS = {"none": 0, "up": -16, "down": 26}


def _both(angles: Triple) -> Floats:
    return np.multiply(angles, ((1, -1, -1), (1, 1, 1)))


def posture(stance: str, shape: str, leaning: str, seat: float, shin: float) -> Floats:
    """`seat` is the height of the hips on a seat, or 0 for the floor, and `shin` is a shin's length."""
    pose = np.zeros((ROWS, 3))
    pose[ARMS], pose[FOREARMS] = map(
        _both, _LAP if (stance, shape) == ("sitting", "neutral") else _ARMS[shape]
    )
    pose[THIGHS], pose[SHINS] = map(_both, (_FLOOR_LEGS if stance == "sitting" else _STRAIGHT_LEGS)[shape])
    if stance == "sitting" and seat:
        # From a low seat the shins slope out, so that the feet rest on the floor.
        pose[THIGHS] = _both((-90, 24 if shape == "open" else 0, 0))
        pose[SHINS] = (0 if shape == "stretched" else 90 - math.degrees(math.acos(min(seat / shin, 1))), 0, 0)
        if shape == "crossed":
            pose[THIGHS][1], pose[SHINS][1] = (-108, -24, 0), (88, 0, 0)
    elif shape == "crossed":  # One passes in front of the other.
        pose[THIGHS][1, 0] -= 10
    if shape == "crossed":
        pose[ARMS][1, 0] -= 10
    pose[BODY, 0] = -90 * (stance == "lying")
    # Someone lying down leans up by raising the chest, and can go no further down.
    pose[CHEST, 0] = 28 * (leaning == "up") if stance == "lying" else _LEANS[leaning]
    return pose


def gait(phase: float, running: bool, bearing: float) -> Floats:
    """The pose at a phase, in radians, of going `bearing` degrees to the right of the way it faces."""
    pose, phases = np.zeros((ROWS, 3)), phase + np.array([0, math.pi])
    swing, ahead, aside = np.sin(phases), math.cos(math.radians(bearing)), math.sin(math.radians(bearing))
    reach, knee, elbow, lean = (38, 95, 85, 10) if running else (24, 48, 14, 2)
    lifted = np.maximum(np.cos(phases + 0.5 * ahead), 0)  # A knee bends as its leg comes through.
    pose[THIGHS, 0] = -reach * swing * ahead - knee * lifted / 4
    pose[THIGHS, 2] = (reach * swing * aside + reach * abs(aside) * np.array([-1, 1])) / 2.5
    pose[SHINS, 0] = knee * lifted + 4
    pose[ARMS, 0], pose[ARMS, 2] = reach * swing * ahead, (-6, 6)
    pose[FOREARMS, 0] = -elbow + 8 * swing * ahead
    pose[CHEST], pose[HEAD] = (lean * ahead, -4 * swing[0], 0), (-lean * ahead, 4 * swing[0], 0)
    return pose


def stride_length(leg: float, running: bool) -> float:
    """How far one whole cycle of `gait` takes a figure with legs this long."""
    return leg * (2.9 if running else 1.63)
