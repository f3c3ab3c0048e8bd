"""Lighting: REND386 5's cosine rule, done in the world's frame so that it does not vary with the camera."""

import math

from vrtools.render.colour import OPAQUE, dim, tint
from vrtools.render.jit import inline, int64, routine
from vrtools.render.records import LIT, SOLID, Array, Meshes, Placed, Record, Scene, Vector, View
from vrtools.render.transform import dot, move, vector_of, vertex_of

_NUDGE = 1e-3  # Keeps a cosine such as one half from flickering between two whole 128ths.


@inline
def cosine(light: Record, point: Vector, normal: Vector) -> float:
    """Of the angle between a normal of any length and the way to the light."""
    to_light = (
        light.position[0] - light.reach * point[0],
        light.position[1] - light.reach * point[1],
        light.position[2] - light.reach * point[2],
    )
    lengths = dot(to_light, to_light) * dot(normal, normal)
    return dot(to_light, normal) / math.sqrt(lengths) if 0 < lengths < math.inf else 1.0


@inline
def shade(view: View, scene: Scene, lights: Array, surface: Record, point: Vector, normal: Vector) -> int:
    """The colour of a lit surface at a point."""
    if surface.hue < 0:
        brightness = view.ambient
        for i in range(len(lights)):
            brightness += max(cosine(lights[i], point, normal), 0.0) * lights[i].intensity
        return dim(int64(surface.colour), min(max(brightness, 0.0), 1.0))
    level = 128 * view.ambient + _NUDGE
    for i in range(len(lights)):
        level += max(int(128 * cosine(lights[i], point, normal) + _NUDGE), 0) * lights[i].intensity
    return int64(scene.lit_shades[surface.hue, min(max(int(level), 0), 128) * surface.value >> 7])


@inline
def _outward(placed: Placed, normal: Array, back: bool) -> Vector:
    x, y, z = move(placed.to_normal, vector_of(normal))
    return (-x, -y, -z) if back else (x, y, z)


@inline
def light_polygon(
    view: View,
    scene: Scene,
    lights: Array,
    placed: Placed,
    surface: Record,
    face: Record,
    first: Vector,
    back: bool,
) -> tuple[int, int]:
    """A polygon's one colour, lit at its first corner; and the hue and phase of any bands."""
    if surface.kind == SOLID:
        return int64(surface.colour), 0
    point, normal = move(placed.to_world, first), _outward(placed, face.normal, back)
    if surface.kind == LIT:
        return shade(view, scene, lights, surface, point, normal), 0
    phase = (surface.value - 2 * int(128 * cosine(lights[0], point, normal) + _NUDGE)) >> 4 & 31
    return int64(surface.colour), (surface.hue + 1) << 5 | phase


@inline
def light_vertex(
    view: View,
    scene: Scene,
    meshes: Meshes,
    lights: Array,
    placed: Placed,
    surface: Record,
    vertex: int,
    flat: int,
    back: bool,
) -> int:
    """A corner's own colour: lit by its normal if it has one, or else the polygon's, times its tint."""
    normal = _outward(placed, meshes.normals[vertex], back)
    if surface.kind == LIT and dot(normal, normal) > 0:
        flat = shade(view, scene, lights, surface, move(placed.to_world, vertex_of(meshes, vertex)), normal)
    by = int64(meshes.tints[vertex])
    return flat if by == 0xFFFFFFFF else tint(flat, by)


@routine
def band_colour(scene_bands: Array, colour: int, hue_and_phase: int, row: int) -> int:
    """Metal and glass run up and down their hue's shades, one a row on a 200-row screen."""
    hue, phase = (hue_and_phase >> 5) - 1, (hue_and_phase + row) & 31
    if hue < 0:
        return dim(colour, 1 - abs(phase - 15.5) / 24)
    return int64(scene_bands[hue, phase]) & ~OPAQUE | colour & OPAQUE
