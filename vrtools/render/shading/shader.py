"""The pixel shader. It runs once for each pixel, after hidden surfaces have been removed.

The rasterizer leaves in each pixel the colour that a plain world would have, and its owner. The shader then
multiplies by the texture, lights and shadows it, adds highlights and glow, and mixes in fog.
"""

from vrtools.render.buffers import FIRST_TRIANGLE, GROUND, SHADED, Array, Strip, Vector
from vrtools.render.colour import OPAQUE, lerp
from vrtools.render.edges import value_at
from vrtools.render.jit.compile import inline, macro, subroutine, uint64
from vrtools.render.shading.block import columns_at, plane_of, rays_at
from vrtools.render.shading.buffers import (
    BLOCK_SIZE,
    NO_MATERIAL,
    W_PLANE,
    Block,
    Shader,
    Uniforms,
)
from vrtools.render.shading.lighting import light_pixels
from vrtools.render.shading.maths import saturate
from vrtools.render.shading.texturing import apply_texture
from vrtools.render.simd.memory import load, store, store_where
from vrtools.render.simd.vector import (
    LANES,
    Lanes,
    lane_indices,
    mask_of,
    sqrt,
    to_i32,
    trailing_zeros,
    vabs,
    vmax,
    vmin,
    where,
)
from vrtools.render.stamp import Box
from vrtools.render.transform import dot, matrix_of, transform_point

_LEAST_W = 1e-18  # The horizon is at a depth whose square is still a number.
_FRONT, _RIGHT, _BACK, _LEFT, _UP, _DOWN = range(6)  # In the order of a SkyBox.


@subroutine
def shade(shader: Shader, block: Block, strip: Strip, box: Box) -> None:
    """Give their final colours to the pixels in a box that lack them.

    It goes down one column of blocks at a time, since the next row needs texels that are still in the cache.
    """
    uniforms = shader.uniforms[0]
    block.ray_per_x = 1 / uniforms.focal_x
    for left in range(box.left, box.right, BLOCK_SIZE):
        size = vmin(box.right - left, BLOCK_SIZE)
        block.left = left
        block.ray_left = (left - uniforms.centre_x) * block.ray_per_x
        for y in range(box.top, box.bottom):
            block.y = y
            block.ray_y = (uniforms.centre_y - y) / uniforms.focal_y
            start = (y - strip.top) * strip.pitch + left
            _find_surfaces(shader, block, strip.owners[start:], size)
            for first in range(0, size, LANES):
                waiting = mask_of(load(block.materials, first) != NO_MATERIAL)
                while waiting:
                    number = block.materials[uint64(first + trailing_zeros(waiting))]
                    _shade_material(shader, block, strip.pixels[start:], number, range(first, size, LANES))
                    waiting = mask_of(load(block.materials, first) != NO_MATERIAL)


@macro
def _find_surfaces(shader: Shader, block: Block, strip_owners: Array, size: int) -> None:
    """Note the owner, material and depth of each pixel that is waiting, and mark it as shaded."""
    uniforms = shader.uniforms[0]
    for at in range(0, size, LANES):
        owners = load(strip_owners, at)
        waiting = (owners != SHADED) & (lane_indices() < size - at)
        if not mask_of(waiting):
            store(block.materials, at, NO_MATERIAL)
            continue
        store_where(strip_owners, at, waiting, SHADED)
        owners = where(waiting, owners, GROUND)  # Any that exists will do.
        if uniforms.sky_box and mask_of(owners < FIRST_TRIANGLE):
            owners = where(owners < FIRST_TRIANGLE, _sky_box_side(uniforms, rays_at(block, at)), owners)
        w, materials = plane_of(shader.planes[W_PLANE], owners)
        store(block.owners, at, owners)
        store(block.materials, at, where(waiting, materials, NO_MATERIAL))
        if uniforms.needs_depths:
            store(block.z, at, 1 / vmax(value_at(w, columns_at(block, at), block.y), _LEAST_W))


@macro
def _shade_material(shader: Shader, block: Block, pixels: Array, number: int, groups: range) -> None:
    """Take the pixels that have one material through the stages that it needs."""
    uniforms = shader.uniforms[0]
    material = shader.materials[number]
    count = 0
    for at in groups:
        store(block.colours, at, load(pixels, at))
        block.groups[uint64(count)] = at
        count += mask_of(load(block.materials, at) == number) != 0
    block.group_count = count

    if material.texels:
        apply_texture(shader, block, material, number)
    light_pixels(shader, block, material)
    if material.gradient:
        _apply_sky_gradient(uniforms, block)
    if material.fogged and uniforms.fog_per_distance > 0:
        _apply_fog(uniforms, block)

    for group in range(count):
        at = block.groups[group]
        materials = load(block.materials, at)
        chosen = materials == number
        store_where(pixels, at, chosen, load(block.colours, at))
        store(block.materials, at, where(chosen, NO_MATERIAL, materials))


@macro
def _apply_sky_gradient(uniforms: Uniforms, block: Block) -> None:
    up = matrix_of(uniforms.to_world)[1]
    for group in range(block.group_count):
        at = block.groups[group]
        ray = rays_at(block, at)
        _mix(block, at, uniforms.zenith, dot(up, ray) / sqrt(dot(ray, ray)))


@macro
def _apply_fog(uniforms: Uniforms, block: Block) -> None:
    for group in range(block.group_count):
        at = block.groups[group]
        ray = rays_at(block, at)
        distance = load(block.z, at) * sqrt(dot(ray, ray))
        _mix(block, at, uniforms.fog_colour, (distance - uniforms.fog_near) * uniforms.fog_per_distance)


@inline
def _mix(block: Block, at: int, toward: int, share: Lanes) -> None:
    """Take colours part of the way to another, with alpha unchanged."""
    colour = load(block.colours, at)
    store(block.colours, at, lerp(colour, toward, to_i32(saturate(share) * 256 + 0.5)) | (colour & OPAQUE))


@macro
def _sky_box_side(uniforms: Uniforms, ray: Vector) -> Lanes:
    """The side of the cube that each ray meets."""
    x, y, z = transform_point(matrix_of(uniforms.to_world), ray)
    wall = where(vabs(x) > vabs(z), where(x > 0, _RIGHT, _LEFT), where(z > 0, _FRONT, _BACK))
    return where(vabs(y) > vmax(vabs(x), vabs(z)), where(y > 0, _UP, _DOWN), wall)
