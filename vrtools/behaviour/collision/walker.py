"""An upright body that slides along walls, climbs slopes and steps, falls, and is carried by its floor."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from vrtools.behaviour.collision.collider import Collider, Hit, Patch
from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats
from vrtools.scene.node import Node

UP = np.array([0.0, 1.0, 0.0])

# As fractions of the body's height.
_RADIUS = 0.15
_SOLE = 0.04  # The radius of what feels for the floor: wide enough to bridge the gaps between planks.
_SKIN = 1e-3  # Kept between the body and a wall.
_GRAVITY = 9.81 / 1.7  # So that a fall looks right at any scale.

STEEPEST = math.cos(math.radians(50))  # The upward part of the normal of a slope that can be walked up.
_SLIDES, _MOST_STRIDES = 4, 48


class Footing(NamedTuple):
    """Where a stride ends."""

    feet: Floats
    grounded: bool
    support: Node | None = None  # What the feet are on, unless it is the bare ground.
    obstacle: Node | None = None  # What got in the way.


class Walker:
    """A column of four spheres from step height to the head. What is lower is stepped onto.

    `ground` gives the height that holds the feet up where no face does. `step` is a fraction of the height.
    """

    def __init__(
        self,
        collider: Collider,
        feet: Floats,
        height: float,
        ground: Callable[[Floats], float],
        ignore: Collection[Node] = (),
        step: float = 0.3,
    ) -> None:
        self._collider, self._ground, self.ignore = collider, ground, ignore
        self.feet, self.height, self._step = feet, height, step
        self._centres = np.outer(np.linspace(step + _RADIUS, 1, 4), UP)
        self.support: Node | None = None
        self.grounded = True
        self._support_pose = transforms.IDENTITY
        self._falling_speed = 0.0

    @property
    def radius(self) -> float:
        """How near a wall the body's axis can come."""
        return _RADIUS * self.height

    @property
    def step(self) -> float:
        """The height that the feet go up or down in one stride."""
        return self._step * self.height

    def surroundings(self, first: Floats, second: Floats) -> Patch:
        """All that a stride could meet while the feet stay between two corners."""
        margin = np.array([2 * _RADIUS, 2 * self._step + _RADIUS, 2 * _RADIUS]) * self.height
        low, high = np.minimum(first, second) - margin, np.maximum(first, second) + margin
        return self._collider.within(low, high + UP * self.height, self.ignore)

    def _spheres(self, feet: Floats) -> Floats:
        return feet + self._centres * self.height

    def slide(self, patch: Patch, feet: Floats, travel: Floats) -> tuple[Floats, Node | None]:
        """Go as far as walls allow, and then along them. Returns the feet, and the wall."""
        wanted, obstacle, skin = travel, None, _SKIN * self.height
        highest = feet[1] + max(travel[1], 0) + self.step  # Or at great speed a ramp would be a ski jump.
        for _ in range(_SLIDES):
            hit = patch.sweep(self._spheres(feet), travel, self.radius)
            if hit is None:
                return feet + travel, obstacle
            # Only ever back off along the line that was swept, which is known to be clear.
            done = max(hit.distance - skin, 0) / math.sqrt(travel @ travel)
            feet, travel, normal = feet + travel * done, travel * (1 - done), np.array(hit.normal)
            if normal[1] < STEEPEST:
                obstacle = obstacle or hit.node
                if (level := math.hypot(normal[0], normal[2])) > 1e-6:  # A wall is not to be climbed.
                    normal = normal * (1, 0, 1) / level
                    travel = travel * (1, travel[1] == wanted[1] * (1 - done), 1)
            travel = travel - normal * (min(travel @ normal, 0) * (1 + 1e-6))
            if travel[1] > (room := max(highest - feet[1], 0)):
                travel = travel * (room / travel[1])
            if travel @ wanted <= skin**2 * 1e-3:
                break
        return feet, obstacle

    def floor(self, patch: Patch, feet: Floats, drop: float) -> Footing:
        """Stand on whatever lies between a step above the feet and `drop` below them."""
        step, sole = self.step, _SOLE * self.height
        hit = patch.sweep((feet + UP * (step + sole))[None], UP * -(step + drop), sole)
        level, support = self._ground(feet), None
        if hit and (face := feet[1] + step - hit.distance) >= level - 1e-9 * self.height:
            # A cliff holds the feet up but never raises them, or it could be crept up.
            # Nor does a passing figure's foot, which would carry them off.
            cliff = hit.node in self._collider.limbs or (face > feet[1] and self._is_cliff(patch, hit))
            level, support = (max(level, feet[1]), None) if cliff else (face, hit.node)
        if level < feet[1] - drop:
            return Footing(feet, False)
        if abs(level - feet[1]) < 1e-9 * self.height:
            return Footing(feet, True, support)
        return Footing(np.array([feet[0], level, feet[2]]), True, support)

    def _is_cliff(self, patch: Patch, hit: Hit) -> bool:
        """The edge of a stair is steep to the touch too, but has a tread just beyond it."""
        if hit.normal[1] >= STEEPEST:
            return False
        beyond = hit.point + UP * self.step - np.multiply(hit.normal, (1, 0, 1)) * _SKIN * self.height
        tread = patch.sweep(beyond[None], UP * -2 * self.step, 0)
        return tread is not None and tread.normal[1] < STEEPEST

    def stride(self, patch: Patch, feet: Floats, travel: Floats, grounded: bool = True) -> Footing:
        """One short level move from anywhere, which changes nothing."""
        reached, obstacle = self.slide(patch, feet, travel)
        footing = self.floor(patch, reached, self.step if grounded else 0)
        rise = footing.feet - reached
        if rise[1] > 0 and (hit := patch.sweep(self._spheres(reached)[-1:], rise, self.radius)):
            return self.floor(patch, feet, 0)._replace(feet=feet, obstacle=hit.node)  # No headroom.
        return footing._replace(obstacle=obstacle)

    def walk(self, travel: Floats) -> Node | None:
        """Move across the floor, and return anything that was in the way. Every part is swept."""
        length = math.sqrt(travel @ travel)
        strides, obstacle = min(math.ceil(length / self.radius), _MOST_STRIDES), None
        for _ in range(strides):
            before, reach = self.feet, length / strides
            patch = self.surroundings(before - reach, before + reach)
            footing = self.stride(patch, before, travel / strides, self.grounded)
            self.stand(footing)
            obstacle = obstacle or footing.obstacle
            if (self.feet == before).all():
                break
        return obstacle

    def stand(self, footing: Footing) -> None:
        """Take up a footing."""
        self.feet, self.grounded, self.support = footing[:3]
        if self.grounded:
            self._falling_speed = 0.0
        if self.support:
            self._support_pose = self.support.pose

    def be_carried(self) -> float:
        """Move as the support has since last time. Returns the degrees turned to the right."""
        if self.support is None or ((pose := self.support.pose) == self._support_pose).all():
            return 0.0
        change = pose @ transforms.invert_rigid(self._support_pose)
        travel = transforms.apply(change, self.feet) - self.feet
        self._support_pose, self.feet = pose, self.feet + travel * UP
        if (across := travel * (1, 0, 1)).any():
            reach = math.sqrt(across @ across)
            self.feet, _ = self.slide(
                self.surroundings(self.feet - reach, self.feet + reach), self.feet, across
            )
        return math.degrees(math.atan2(change[0, 2] - change[2, 0], change[0, 0] + change[2, 2]))

    def fall(self, seconds: float) -> None:
        """Keep to the floor, or drop toward it."""
        gain = _GRAVITY * self.height * seconds
        drop = (self._falling_speed + gain / 2) * seconds
        self._falling_speed += gain
        reach = max(drop, self.step) if self.grounded else drop
        footing = self.floor(self.surroundings(self.feet - UP * reach, self.feet), self.feet, reach)
        self.stand(footing if footing.grounded else Footing(self.feet - UP * drop, False))
