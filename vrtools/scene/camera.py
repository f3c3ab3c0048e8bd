"""Cameras and lights."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats, Triple, triple

if TYPE_CHECKING:
    from vrtools.scene.node import Node


@dataclass(frozen=True)
class Camera:
    """A point of view. With no rotation it looks along +Z.

    `rotation` is tilt (down), pan (right) and roll, in degrees. The horizontal field of view is
    `2 * atan(1 / zoom)`. A camera with a `parent` rides on that node, and its pose is relative to it.
    """

    position: Triple = (0.0, 0.0, 0.0)
    rotation: Triple = (0.0, 0.0, 0.0)
    zoom: float = 2.0
    hither: float = 1.0
    yon: float = math.inf
    parent: Node | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", triple(self.position))
        object.__setattr__(self, "rotation", triple(self.rotation))
        if not (0 < self.zoom < math.inf and 0 < self.hither < math.inf and self.yon > 0):
            raise ValueError("a camera's zoom, hither and yon must be above zero")

    @property
    def pose(self) -> Floats:
        """The 4x4 matrix from the camera's frame to the world's."""
        own = transforms.affine(transforms.rotation(self.rotation), self.position)
        return self.parent.pose @ own if self.parent else own

    def looking_at(self, target: ArrayLike, up: ArrayLike = (0, 1, 0)) -> Camera:
        """This camera turned to face a point."""
        return replace(self, rotation=transforms.aim(np.subtract(target, self.position), up))


@dataclass(frozen=True)
class Light:
    """A white light with no fall-off. A directional one shines from `position` toward the origin.

    A face turned squarely to it gains `intensity`, where 1 with the ambient level is full brightness.
    """

    position: Triple
    directional: bool = False
    intensity: float = 0.5
    parent: Node | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", triple(self.position))
        if not math.isfinite(self.intensity):
            raise ValueError("a light's intensity must be a finite number")

    @property
    def world_position(self) -> Triple:
        """The position, or the direction toward the light, after following the parent."""
        if self.parent is None:
            return self.position
        return triple(self.parent.pose[:3] @ (*self.position, 0 if self.directional else 1))
