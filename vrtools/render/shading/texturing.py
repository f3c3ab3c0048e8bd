"""The pixel shader's texture stages. Each pixel mixes the two mipmap levels nearest its size."""

from vrtools.render.colour import modulate
from vrtools.render.jit.compile import macro, uint64
from vrtools.render.shading.block import columns_at, plane_of
from vrtools.render.shading.buffers import U_PLANE, V_PLANE, W_PLANE, Block, Material, Shader
from vrtools.render.shading.sampler import (
    FRACTION,
    FRACTION_BITS,
    WHOLE,
    Footprint,
    Mipmap,
    Sums,
    add_texels,
    colour_of,
    footprint_of,
    locate,
    mipmap_of,
)
from vrtools.render.simd.memory import load, store
from vrtools.render.simd.vector import greatest, least, mask_of, splat, to_i32, vmax, vmin, where

_NO_LEVEL = -WHOLE  # For a pixel of another material. No level is near enough to count.


@macro
def apply_texture(shader: Shader, block: Block, material: Material, number: int) -> None:
    """Multiply by its texture the pixels that have the material of this number."""
    first_level, last_level = _locate_pixels(shader, block, material, number)
    for level in range(first_level, last_level + 1):
        mipmap = mipmap_of(material, level)
        _fetch_texels(block, mipmap, _list_footprints(block, mipmap, level))
    for group in range(block.group_count):
        at = block.groups[group]
        texture = colour_of(material, Sums(load(block.red_and_blue, at), load(block.green_and_alpha, at)))
        store(block.colours, at, modulate(load(block.colours, at), texture))


@macro
def _locate_pixels(shader: Shader, block: Block, material: Material, number: int) -> tuple[int, int]:
    """Returns the first and last levels that any of them wants."""
    lowest = to_i32(splat(material.last_level << FRACTION_BITS))
    highest = to_i32(splat(0))
    for group in range(block.group_count):
        at = block.groups[group]
        owners = load(block.owners, at)
        w, _ = plane_of(shader.planes[W_PLANE], owners)
        u, _ = plane_of(shader.planes[U_PLANE], owners)
        v, _ = plane_of(shader.planes[V_PLANE], owners)
        place = locate(material, w, u, v, columns_at(block, at), block.y)
        chosen = load(block.materials, at) == number
        level = where(chosen, place.level, _NO_LEVEL)
        lowest = where(chosen, vmin(lowest, level), lowest)
        highest = vmax(highest, level)
        store(block.across, at, place.across)
        store(block.down, at, place.down)
        store(block.levels, at, level)
        store(block.red_and_blue, at, 0)
        store(block.green_and_alpha, at, 0)
    return least(lowest) >> FRACTION_BITS, (greatest(highest) + FRACTION) >> FRACTION_BITS


@macro
def _list_footprints(block: Block, mipmap: Mipmap, level: int) -> int:
    """For each set of lanes that wants this level. Returns how many do."""
    count = 0
    for group in range(block.group_count):
        at = block.groups[group]
        past_level = load(block.levels, at) - (level << FRACTION_BITS)
        weight = vmax(WHOLE - vmax(past_level, 0 - past_level), 0)
        footprint = footprint_of(mipmap, load(block.across, at), load(block.down, at), weight)
        store(block.texels, at, footprint.texels)
        store(block.upper_weights, at, footprint.upper_weight)
        store(block.lower_weights, at, footprint.lower_weight)
        store(block.rightwards, at, footprint.rightward)
        block.footprint_groups[uint64(count)] = at
        count += mask_of(weight > 0) != 0
    return count


@macro
def _fetch_texels(block: Block, mipmap: Mipmap, count: int) -> None:
    """With every address known beforehand, the processor can wait for many texels at once."""
    for index in range(count):
        at = block.footprint_groups[index]
        footprint = Footprint(
            texels=load(block.texels, at),
            upper_weight=load(block.upper_weights, at),
            lower_weight=load(block.lower_weights, at),
            rightward=load(block.rightwards, at),
        )
        sums = Sums(load(block.red_and_blue, at), load(block.green_and_alpha, at))
        red_and_blue, green_and_alpha = add_texels(sums, mipmap, footprint)
        store(block.red_and_blue, at, red_and_blue)
        store(block.green_and_alpha, at, green_and_alpha)
