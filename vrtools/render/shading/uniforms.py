"""What the pixel shader is told afresh for each eye: the lights, the fog and the backdrop, in its frame."""

import math
from collections.abc import Sequence

import numpy as np

from vrtools.geometry.arrays import Floats
from vrtools.render.buffers import FIRST_TRIANGLE, GROUND, SKY, Array, View
from vrtools.render.effects import Effects
from vrtools.render.shading.buffers import (
    FIRST_SIDE_MATERIAL,
    GROUND_MATERIAL,
    NORMAL_PLANES,
    PLANE_COUNT,
    SHADER_LIGHT,
    SKY_MATERIAL,
    U_PLANE,
    UNIFORMS,
    V_PLANE,
    W_PLANE,
    Uniforms,
)
from vrtools.render.shading.shadow_maps import Shadows
from vrtools.render.surfaces import pack_colour
from vrtools.scene.light import WHITE, Light
from vrtools.scene.world import World

_X, _Y, _Z = np.eye(3)
# For each side of a SkyBox: the ways forward, right and up of someone who faces it.
_FORWARD = np.array([_Z, _X, -_Z, -_X, _Y, -_Y])
_RIGHT = np.array([_X, -_Z, -_X, _Z, _X, _X])
_UP = np.array([_Y, _Y, _Y, _Y, -_Z, _Z])
_SIDE_MATERIALS = FIRST_SIDE_MATERIAL + np.arange(SKY)
_SHARPEST_CONE = 1e-4  # As a difference of cosines.


def pack_uniforms(world: World, view: View, effects: Effects, shadows: Shadows, lit: bool) -> Array:
    """An array of one UNIFORMS. `lit` says whether any pixel takes light or shadows."""
    packed = np.zeros(1, UNIFORMS)
    uniforms = packed[0]
    for name in ("centre_x", "centre_y", "focal_x", "focal_y"):
        uniforms[name] = view[name]
    rotation = view["to_camera"][:, :3].T
    uniforms["to_world"][:, :3] = rotation
    uniforms["ambient"] = world.ambient
    uniforms["sky_box"] = effects.textures and world.backdrop.box is not None
    if world.backdrop.zenith is not None:
        uniforms["zenith"] = pack_colour(world.palette.rgb(world.backdrop.zenith))
    if world.fog and effects.atmosphere:
        uniforms["fog_near"] = world.fog.near
        uniforms["fog_per_distance"] = 1 / (world.fog.far - world.fog.near)
        uniforms["fog_colour"] = pack_colour(world.fog.colour)
    uniforms["needs_depths"] = lit or uniforms["fog_per_distance"] > 0

    if len(shadows.cascades):
        pose = np.eye(4)
        pose[:3, :3] = rotation
        pose[:3, 3] = view["eye"]
        to_light = shadows.to_light @ pose
        uniforms["to_light"] = to_light[:3]
        uniforms["light_divisor"] = to_light[3]
        # A plane goes by the inverse transpose. The shader's planes all have -1 as their constant.
        uniforms["plane_to_light"] = np.linalg.inv(to_light).T[:3] * (1, 1, 1, -1)
    return packed


def pack_lights(lights: Sequence[Light], view: View, effects: Effects) -> Array:
    """A SHADER_LIGHT for each. Without textures, they are white and have no cones."""
    rotation = view["to_camera"][:, :3]
    packed = np.zeros(len(lights), SHADER_LIGHT)
    for row, light in zip(packed, lights, strict=True):
        if light.directional:
            row["position"] = rotation @ _unit(light.world_position)
        else:
            row["position"] = rotation @ (light.world_position - view["eye"])
            row["positional"] = 1
        row["colour"] = np.multiply(light.colour if effects.textures else WHITE, light.intensity / 255)
        spot = light.world_spot
        if spot and effects.textures:
            outer = math.cos(math.radians(spot.outer))
            inner = math.cos(math.radians(spot.inner))
            row["axis"] = rotation @ _unit(spot.direction)
            row["outer_cosine"] = outer
            row["per_cosine"] = 1 / max(inner - outer, _SHARPEST_CONE)
    return packed


def _unit(vector: Sequence[float]) -> Floats:
    return np.divide(vector, math.hypot(*vector) or 1)


def set_backdrop_planes(planes: Array, world: World, view: View, uniforms: Uniforms) -> None:
    """Make the sky box's sides and the ground owners like any triangle."""
    backdrop = planes[:, :FIRST_TRIANGLE]
    backdrop[:] = 0
    materials = backdrop["extra"][W_PLANE]
    materials[:SKY] = _SIDE_MATERIALS
    materials[SKY] = SKY_MATERIAL
    materials[GROUND] = SKY_MATERIAL if world.backdrop.ground is None else GROUND_MATERIAL
    if uniforms["sky_box"] or uniforms["needs_depths"]:
        _place_backdrop(backdrop, view)


def _place_backdrop(backdrop: Array, view: View) -> None:
    """The ground is the plane y = 0."""
    # Each plane is first a vector, whose dot product with a ray in the world's frame is the plane's value.
    vectors = np.zeros((PLANE_COUNT, FIRST_TRIANGLE, 3))
    vectors[W_PLANE, :SKY] = _FORWARD
    vectors[U_PLANE, :SKY] = (_FORWARD + _RIGHT) / 2
    vectors[V_PLANE, :SKY] = (_FORWARD - _UP) / 2
    rotation = view["to_camera"][:, :3]
    _, height, _ = view["eye"]
    if height > 0:
        vectors[W_PLANE, GROUND] = -_Y / height
        vectors[NORMAL_PLANES:, GROUND] = np.outer(rotation @ _Y, -_Y / height)

    x, y, z = np.moveaxis(vectors @ rotation.T, -1, 0)
    per_x = x / view["focal_x"]
    per_y = -y / view["focal_y"]
    backdrop["per_x"] = per_x
    backdrop["per_y"] = per_y
    backdrop["at_origin"] = z - per_x * view["centre_x"] - per_y * view["centre_y"]
