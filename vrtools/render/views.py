"""What is packed afresh for each frame: each eye's view, and the lights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from vrtools.geometry.arrays import Floats, Triple, triple
from vrtools.io.images import CLASSIC_SCREEN
from vrtools.render.buffers import LIGHT, VIEW, Array, Lighting
from vrtools.render.colour import WHITE
from vrtools.render.effects import Effects
from vrtools.render.framebuffer import Framebuffer
from vrtools.render.surfaces import pack_colour
from vrtools.scene.camera import Camera
from vrtools.scene.light import Light
from vrtools.scene.world import World

_, _CLASSIC_HEIGHT = CLASSIC_SCREEN
# For a world with no lights, in the camera's frame.
_KEY_LIGHT = Light((-0.45, 0.75, -0.55), True, 0.52)  # Over the left shoulder.
_FILL_LIGHT = Light((0.75, -0.05, -0.5), True, 0.2)  # From the right.
_PLAIN = Effects()
_in_view_order = itemgetter(*VIEW.names or ())


@dataclass(frozen=True)
class EyeView:
    """One eye's view of the world."""

    camera: Camera  # For its clip distances, and as what the studio lights stand beside.
    pose: Floats
    zoom: float
    shift: float = 0.0  # Of the picture to the right, as a fraction of its width.
    parallel: bool = True  # Whether `pose` is the camera's, moved only sideways.


@dataclass(frozen=True)
class RenderState:
    """How to draw."""

    zbuffer: bool
    effects: Effects = _PLAIN
    wireframe: bool = False
    stipple: bool = False
    samples: int = 1  # Pixels drawn across each one that is shown.
    pixel_aspect: float = 1.0  # A pixel's width over its height.
    strip_shift: int = 5  # The picture is filled in strips of 2 ** strip_shift rows.


def pack_views(world: World, eyes: Sequence[EyeView], state: RenderState, target: Framebuffer) -> Array:
    """A VIEW for each eye."""
    return np.array([_pack_view(world, eye, state, target) for eye in eyes], VIEW)


def _pack_view(world: World, eye: EyeView, state: RenderState, target: Framebuffer) -> object:
    *axes, (eye_x, eye_y, eye_z) = eye.pose[:3].T.tolist()
    focal = eye.zoom * target.width / 2
    sky = world.backdrop.sky
    ground = sky if world.backdrop.ground is None else world.backdrop.ground
    boxed = (
        state.effects.textures and world.backdrop.box is not None
    )  # The shader multiplies by its pictures.
    fields = {
        "to_camera": [(x, y, z, -(x * eye_x + y * eye_y + z * eye_z)) for x, y, z in axes],
        "eye": (eye_x, eye_y, eye_z),
        "focal_x": focal,
        "focal_y": focal * state.pixel_aspect,
        "centre_x": target.width * (0.5 + eye.shift) - 0.5,
        "centre_y": target.height / 2 - 0.5,
        "hither": eye.camera.hither,
        "yon": eye.camera.yon,
        "lod_scale": focal / state.samples,
        "line_width": state.samples,
        "band_scale": _CLASSIC_HEIGHT / target.height,
        "occluder_size": 0,
        "width": target.width,
        "height": target.height,
        "strip_shift": state.strip_shift,
        "sky": WHITE if boxed else pack_colour(world.palette.rgb(sky)),
        "ground": WHITE if boxed else pack_colour(world.palette.rgb(ground)),
        "parallel": eye.parallel,
        "zbuffer": state.zbuffer,
        "wireframe": state.wireframe,
        "stipple": state.stipple,
        "shaded": False,
    }
    return _in_view_order(fields)


def lights_of(world: World, camera: Camera, effects: Effects) -> list[Light]:
    """The world's lights and headlight, or if it speaks of neither, studio lights that turn with the camera.

    A key light that casts shadows stays where it is for a camera that has not turned, or they would swim.
    """
    headlight = world.viewing.headlight
    if world.lights and not headlight:
        return world.lights
    rotation = camera.pose[:3, :3]
    if headlight is not None:
        return [*world.lights, Light(triple(-rotation[:, 2]), True, headlight)]
    key, fill = (
        Light(triple(rotation @ light.position), True, light.intensity) for light in (_KEY_LIGHT, _FILL_LIGHT)
    )
    return [_KEY_LIGHT if effects.shadows else key, fill]


def pack_lighting(lights: Sequence[Light], ambient: float, lit_shades: Array) -> Lighting:
    """For the geometry stages, to which every light is white."""
    rows = [(_place_of(light), light.intensity, not light.directional) for light in lights]
    any_positional = not all(light.directional for light in lights)
    return Lighting(np.array(rows, LIGHT), float(ambient), any_positional, lit_shades)


def _place_of(light: Light) -> Triple:
    """Its position, or the unit vector toward it. One with no direction has NaN, and so lights every face."""
    x, y, z = light.world_position
    length = (math.hypot(x, y, z) or math.nan) if light.directional else 1
    return x / length, y / length, z / length
