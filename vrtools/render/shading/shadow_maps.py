"""Which shadow maps a view needs, and keeping them up to date.

*Light space* is the scene as the main light sees it: x, y and nearness, in the world's units. For a point
light all three are divided by depth over the scene's own greatest depth, which is a perspective view.

The maps are *cascades*: nested squares round the *focus*, which is where the camera is in light space, each
three times as wide as the last. Their texels are fixed in the world, so shadows hold still however the camera
moves. A cascade is drawn afresh only when the focus nears its edge. Otherwise the objects that move or
change are rubbed out, from a copy that has only the still ones, and drawn where they now are.
"""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats
from vrtools.render.buffers import Array
from vrtools.render.jit.threads import run_parallel
from vrtools.render.shading.buffers import CASCADE, FADE, MAP_SIDE
from vrtools.render.shading.casters import Casters, Movers
from vrtools.render.shading.shadow_casting import MAP_VIEW, TILE, VERTEX_ROWS, CasterPass, draw_shadow_maps
from vrtools.render.simd.vector import LANES
from vrtools.scene.camera import Camera
from vrtools.scene.light import Light

_GROWTH = 3
_MAX_CASCADES = 6
_SLACK = 0.25  # How far the focus may stray from a cascade's middle, as a share of its reach.
_BORDER = 4  # Texels, for the filter.
_TILES = MAP_SIDE // TILE
_FINEST_PER_HITHER = 40  # No cascade reaches less far than this.
_FLAT = 1e-3  # A floor's height over its width.
_LEAST_DIVISOR = 0.25  # What is nearer a point light than this does not draw the cascades toward itself.
_CORNERS = np.array(list(itertools.product((False, True), repeat=3)))


class Shadows(NamedTuple):
    """What the pixel shader needs to look shadows up."""

    cascades: Array
    maps: Array
    to_light: Floats  # From the world to light space, as a 4x4 matrix, with x and y counted from the focus.


NO_SHADOWS = Shadows(np.zeros(0, CASCADE), np.zeros(0, np.float32), transforms.IDENTITY)


class _Box(NamedTuple):
    low: Floats
    high: Floats

    @property
    def corners(self) -> Floats:
        return np.where(_CORNERS, self.high, self.low)


@dataclass
class _Cascade:
    """What one slot of the maps holds."""

    reach: float
    middle: Floats  # In whole texels from the origin of light space.
    has_copy: bool = False  # Of the still objects alone.
    changes: int | None = None  # The movers' count of them, when they were drawn.

    @property
    def texel(self) -> float:
        return self.reach * (1 + _SLACK) / (MAP_SIDE / 2 - _BORDER)

    @staticmethod
    def about(focus: Floats, reach: float) -> "_Cascade":
        cascade = _Cascade(reach, focus)
        cascade.middle = np.rint(focus / cascade.texel)
        return cascade

    def serves(self, focus: Floats, reach: float) -> bool:
        return reach == self.reach and np.abs(focus - self.middle * self.texel).max() <= _SLACK * reach

    def place_of(self, point: Floats) -> Floats:
        """The column and row of a point in light space."""
        return point / self.texel - self.middle + MAP_SIDE // 2


class ShadowMaps:
    """The cascades of one renderer, which both eyes share."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        # Memory is taken up only by the slots that are used.
        # One more is never used. It is there so that a set of lanes may run past the end of any map.
        self._maps = np.empty((_MAX_CASCADES + 1, MAP_SIDE, MAP_SIDE), np.float32)
        self._copies = np.empty((_MAX_CASCADES, MAP_SIDE, MAP_SIDE), np.float32)
        self._touched = np.zeros((_MAX_CASCADES, _TILES, _TILES), np.bool_)
        self._cascades: dict[int, _Cascade] = {}  # By slot.
        self._movers: Movers | None = None
        self._light: object = None

    def update(self, casters: Casters, light: Light, camera: Camera, sight: float) -> Shadows:
        """Bring up to date the maps for a camera that can see as far as `sight`."""
        if not len(casters.scene.objects) or (light.directional and not any(light.world_position)):
            return NO_SHADOWS
        movers = self._follow_objects(casters)
        self._follow_light(light)

        eye = camera.pose[:3, 3]
        nearest = np.clip(eye, self._box.low, self._box.high)
        focus = self._in_light_space(nearest[None])[0]
        extent = float(np.abs(self._in_light_space(self._box.corners) - focus).max())
        if not 0 < extent < math.inf:
            return NO_SHADOWS
        finest = max(_FINEST_PER_HITHER * camera.hither, math.dist(eye, nearest) / (2 * camera.zoom))
        last = math.ceil(math.log(min(extent, sight) / (1 - FADE), _GROWTH))
        first = min(max(math.ceil(math.log(finest, _GROWTH)), last + 1 - _MAX_CASCADES), last)
        reaches = {power % _MAX_CASCADES: float(_GROWTH) ** power for power in range(first, last + 1)}

        self._draw_still(casters, ~movers.moving, reaches, focus)
        self._draw_moving(casters, movers, list(reaches))
        rows = []
        for slot in reaches:
            cascade = self._cascades[slot]
            rows.append((slot * MAP_SIDE * MAP_SIDE, cascade.texel, cascade.reach, *cascade.place_of(focus)))
        from_focus = self._to_light.copy()
        from_focus[:2] -= np.outer(focus, from_focus[3])
        return Shadows(np.array(rows, CASCADE), self._maps.reshape(-1), from_focus)

    def _follow_objects(self, casters: Casters) -> Movers:
        """Note which objects move. When another begins to, it must be taken out of every map."""
        if self._movers and self._movers.can_follow(casters):
            changes = self._movers.changes
            moving = self._movers.moving
            self._movers.follow(casters)
            if self._movers.changes == changes:
                return self._movers
            if (self._movers.moving != moving).any():
                self._cascades.clear()
        else:
            self._movers = Movers(casters)
            self._light = None
        self._box = _box_round(casters.scene.objects, casters.poses)
        return self._movers

    def _follow_light(self, light: Light) -> None:
        state = light.world_position, light.directional, light.world_spot
        if state != self._light:
            self._light = state
            self._to_light = _light_space(light, self._box)
            self._cascades.clear()

    def _in_light_space(self, points: Floats) -> Floats:
        """Their x and y."""
        places = points @ self._to_light[:, :3].T + self._to_light[:, 3]
        return places[:, :2] / np.maximum(places[:, 3:], _LEAST_DIVISOR)

    def _draw_still(self, casters: Casters, still: Array, reaches: dict[int, float], focus: Floats) -> None:
        stale = []
        for slot, reach in reaches.items():
            if slot not in self._cascades or not self._cascades[slot].serves(focus, reach):
                self._cascades[slot] = _Cascade.about(focus, reach)
                self._maps[slot] = -np.inf
                stale.append(slot)
        self._draw(casters, still, stale)

    def _draw_moving(self, casters: Casters, movers: Movers, slots: list[int]) -> None:
        if not movers.moving.any():
            return
        stale = [slot for slot in slots if self._cascades[slot].changes != movers.changes]
        for slot in stale:
            cascade = self._cascades[slot]
            if cascade.has_copy:
                touched = self._touched[slot]
                _tiles(self._maps[slot])[touched] = _tiles(self._copies[slot])[touched]
            else:
                self._copies[slot] = self._maps[slot]
            self._touched[slot] = False
            cascade.has_copy = True
            cascade.changes = movers.changes
        self._draw(casters, movers.moving, stale)

    def _draw(self, casters: Casters, chosen: Array, slots: list[int]) -> None:
        if not slots:
            return
        views = np.zeros(len(slots), MAP_VIEW)
        divisor = self._to_light[3]
        for view, slot in zip(views, slots, strict=True):
            cascade = self._cascades[slot]
            origin = cascade.place_of(np.zeros(2))
            view["to_map"][:2] = self._to_light[:2] / cascade.texel + np.outer(origin, divisor)
            view["to_map"][2] = self._to_light[2]
            view["divisor"][0] = divisor
            view["slot"] = slot
        job = CasterPass(
            map_views=views,
            casters=np.flatnonzero(chosen & casters.chosen),
            poses=casters.poses,
            materials=casters.materials,
            uv=casters.uv,
            maps=self._maps.reshape(-1),
            touched=self._touched,
        )
        room = int(casters.meshes.headers["vertex_count"].max(initial=0)) + LANES
        scratches = [np.empty((VERTEX_ROWS, room)) for _ in slots[: self._threads]]
        run_parallel(draw_shadow_maps, (job, casters.scene, casters.meshes), scratches)


def _tiles(texels: Array) -> Array:
    """A view of a map, by row and column of tiles."""
    return texels.reshape(_TILES, TILE, _TILES, TILE).swapaxes(1, 2)


def _box_round(objects: Array, poses: Floats) -> _Box:
    """Floors are left out: they may be vast, and have no shadow to cast."""
    matrices = poses[objects["node"], :3]
    shapes = objects["geometry_matrix"]
    in_node = np.einsum("nij,nj->ni", shapes[:, :, :3], objects["centre"]) + shapes[:, :, 3]
    centres = np.einsum("nij,nj->ni", matrices[:, :, :3], in_node) + matrices[:, :, 3]
    half_sizes = np.einsum("nij,nj->ni", np.abs(matrices[:, :, :3] @ shapes[:, :, :3]), objects["half_size"])
    lows = centres - half_sizes
    highs = centres + half_sizes
    ground_level = max(lows[:, 1].min(), 0)
    tolerance = _FLAT * half_sizes.max(axis=1)
    kept = (half_sizes[:, 1] > tolerance) | (highs[:, 1] > ground_level + tolerance)
    if not kept.any():
        kept = ~kept
    return _Box(lows[kept].min(axis=0), highs[kept].max(axis=0))


def _light_space(light: Light, box: _Box) -> Floats:
    """The matrix to x, y, nearness and their divisor."""
    position = np.array(light.world_position)
    if light.directional:
        forward = -position
        origin = (box.low + box.high) / 2
    else:
        # All of the box is in front of a light that faces its nearest point. One inside it looks down.
        forward = np.clip(position, box.low, box.high) - position
        if not forward.any():
            forward = np.array(light.world_spot.direction if light.world_spot else (0.0, -1.0, 0.0))
        origin = position
    rotation = transforms.rotation(transforms.aim(forward))
    x, y, depth, one = np.linalg.inv(transforms.affine(rotation, origin))
    if light.directional:
        return np.array([x, y, -depth, one])
    size = math.dist(box.low, box.high)
    greatest_depth = max(float((box.corners @ depth[:3] + depth[3]).max()), _FLAT * size) or 1.0
    return np.array([x, y, greatest_depth * one - depth, depth / greatest_depth])
