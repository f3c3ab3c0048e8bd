"""The buffers of the pixel shader. It works in the camera's frame, and in single precision."""

from typing import NamedTuple

from vrtools.render.buffers import Array, Record, StripScratch, record_type
from vrtools.render.simd.vector import LANES

# ---- Packed when a world's surfaces change ----

# How a material gets its light.
PRELIT = 0  # From the geometry stages. A shadow takes the main light's share away again.
PER_PIXEL = 1  # The geometry stages leave its colour whole.
UNLIT = 2  # It has none, but takes shadows where it serves as a floor.
UNSHADOWED = 3  # Lines and the sky.

REPEAT, CLAMP, MIRROR = range(3)

# Which of a material's faces cast shadows, as the light sees them.
CASTS_NONE, CASTS_FRONTS, CASTS_BOTH = range(3)

MATERIAL = record_type(
    texels="i8",  # The address of its texture's mipmaps, or 0. See `mipmaps.py`.
    width="i4",
    height="i4",
    last_level="i4",
    wrap_u="i4",
    wrap_v="i4",
    nearest="?",
    has_alpha="?",  # Whether the texture's alpha counts. If so, its colours are premultiplied.
    light="i4",
    casts="i4",
    cutoff="i4",  # The least alpha that a cut-out shows, and that casts a shadow.
    emission=("f4", 3),  # From 0 to 255, as `specular` is.
    specular=("f4", 3),
    shininess="f4",  # 0 for no highlights.
    glows="?",
    fogged="?",
    gradient="?",  # It is the sky, and shades toward the zenith's colour.
)
# The first materials. Those of the sky box's sides follow, and then those of the surfaces.
LINE_MATERIAL, GROUND_MATERIAL, SKY_MATERIAL, FIRST_SIDE_MATERIAL = range(4)
UV_ROW = record_type(per_u="f4", per_v="f4", offset="f4", unused="f4")


class Materials(NamedTuple):
    """What the pixel shader knows of surfaces. Surfaces that differ only in colour share a material."""

    table: Array  # MATERIAL
    by_slot: Array  # The number of one for each of `Scene.surfaces`.
    # For each, the UV_ROW that gives the place across its picture, and the one for the place down it.
    across: Array
    down: Array


# ---- Made for each frame ----

# A value times w, which is linear across the screen. Each owner has one in each row of `Shader.planes`.
PLANE = record_type(per_x="f4", per_y="f4", at_origin="f4", extra="i4")
W_PLANE = 0  # Its `extra` is the number of the material.
U_PLANE = 1
V_PLANE = 2
NORMAL_PLANES = 3  # The first of three, whose `extra` is the bits of a float: see `planes._bulge`.
PLANE_COUNT = 6

SHADER_LIGHT = record_type(
    position=("f4", 3),
    positional="f4",  # 1 for a point, 0 for a direction.
    colour=("f4", 3),  # Times its intensity, where white is 1.
    axis=("f4", 3),  # Of its cone.
    outer_cosine="f4",
    per_cosine="f4",  # How fast it brightens inside that; 0 if it has no cone.
)

# One of the nested shadow maps. Light space is described in `shadow_maps.py`.
CASCADE = record_type(
    first_texel="i8",  # In the array of all the maps.
    texel="f4",  # The width of one, in light space.
    reach="f4",  # It serves up to this far from the focus.
    focus_column="f4",
    focus_row="f4",
)
MAP_SIDE = 1536
FADE = 0.2  # The outer share of a cascade's reach, in which it gives way to the next.

# What is the same for all of one eye's pixels.
UNIFORMS = record_type(
    centre_x="f4",
    centre_y="f4",
    focal_x="f4",
    focal_y="f4",
    to_world=("f4", (3, 4)),  # For directions.
    ambient="f4",
    fog_near="f4",
    fog_per_distance="f4",  # 0 for no fog.
    fog_colour="u4",
    zenith="u4",
    sky_box="?",
    needs_depths="?",  # For light, shadows or fog.
    to_light=("f4", (3, 4)),  # To light space, with x and y counted from the focus,
    light_divisor=("f4", 4),  # before dividing by this.
    plane_to_light=("f4", (3, 4)),  # For the normal of a plane.
)


class Shader(NamedTuple):
    """All that the pixel shader reads, for one eye."""

    uniforms: Array  # Just one.
    planes: Array
    materials: Array
    lights: Array  # The main one first.
    cascades: Array  # The finest first. There are none without shadows.
    shadow_maps: Array


# The shader takes a row in blocks. Each stage runs through a block and leaves its results for the next, which
# keeps the loops short enough for the processor to work on several sets of lanes at once.
BLOCK_SIZE = 128
BLOCK = record_type(
    # For each pixel.
    materials=("i4", BLOCK_SIZE),  # NO_MATERIAL once it has its final colour.
    owners=("i4", BLOCK_SIZE),
    colours=("i4", BLOCK_SIZE),
    z=("f4", BLOCK_SIZE),
    across=("f4", BLOCK_SIZE),  # Its place in the texture,
    down=("f4", BLOCK_SIZE),
    levels=("i4", BLOCK_SIZE),  # and its mipmap level.
    texels=("i4", BLOCK_SIZE),  # Its Footprint in one level.
    upper_weights=("i4", BLOCK_SIZE),
    lower_weights=("i4", BLOCK_SIZE),
    rightwards=("i4", BLOCK_SIZE),
    red_and_blue=("i4", BLOCK_SIZE),  # The sums of its texels.
    green_and_alpha=("i4", BLOCK_SIZE),
    normal_x=("f4", BLOCK_SIZE),
    normal_y=("f4", BLOCK_SIZE),
    normal_z=("f4", BLOCK_SIZE),
    bulges=("f4", BLOCK_SIZE),
    main_shares=("f4", BLOCK_SIZE),  # How much of the main light no shadow takes away.
    # Where each set of lanes begins that has the material being shaded, and how many do.
    groups=("i8", BLOCK_SIZE // LANES),
    group_count="i8",
    footprint_groups=("i8", BLOCK_SIZE // LANES),  # Those of them that want the level being fetched.
    # Where the block is.
    left="i4",
    y="f4",
    ray_left="f4",  # The ray from the eye through its first pixel, at a z of 1.
    ray_per_x="f4",
    ray_y="f4",
)
NO_MATERIAL = -1


class ShadingScratch(NamedTuple):
    """One thread's working memory."""

    raster: StripScratch
    owners: Array  # One strip high.
    blocks: Array  # Just one.
    # One row of a see-through triangle, which is shaded apart from the picture.
    layer_pixels: Array
    layer_owners: Array


Block = Record
Material = Record
Uniforms = Record
