"""Lighting for each pixel: coloured lights, cones, shadows, Blinn-Phong highlights and glow."""

from vrtools.render.buffers import Record, Vector
from vrtools.render.colour import channel, pack
from vrtools.render.edges import value_at
from vrtools.render.jit.compile import inline, macro
from vrtools.render.shading.block import columns_at, normals_at, plane_of, points_at
from vrtools.render.shading.buffers import (
    NORMAL_PLANES,
    PER_PIXEL,
    UNLIT,
    UNSHADOWED,
    W_PLANE,
    Block,
    Material,
    Shader,
)
from vrtools.render.shading.maths import normalized, plus, power, saturate
from vrtools.render.shading.shadow_filter import unshadowed_share
from vrtools.render.simd.memory import load, store
from vrtools.render.simd.vector import Lanes, bits_as_float, mask_of, splat, to_f32, vmax, vmin
from vrtools.render.transform import dot, matrix_of, scaled, vector_of

# A highlight fades out below this cosine, or it would end in a hard line where the light does.
_GRAZING = 0.125
# An unlit surface takes shadows fully when its normal rises this much, and not at all under half of that.
_FLOOR_RISE = 0.8
# Where light grazes a smooth mesh, shadows are tested this many bulges off it, clear of its own facets.
_LIFT = 4.0
_LEAST_LIGHT = 1e-3


@macro
def light_pixels(shader: Shader, block: Block, material: Material) -> None:
    """Put on a material's pixels whatever light the geometry stages have not seen to."""
    takes_shadows = len(shader.cascades) > 0 and material.light != UNSHADOWED
    if takes_shadows or material.light == PER_PIXEL:
        _find_normals(shader, block)
        if takes_shadows:
            _find_shadows(shader, block, material)
        for group in range(block.group_count):
            at = block.groups[group]
            main_share = load(block.main_shares, at) if takes_shadows else to_f32(splat(1.0))
            if material.light == PER_PIXEL or mask_of(main_share < 1):
                point = points_at(block, at)
                gain, highlight = _sum_lights(shader, material, point, normals_at(block, at), main_share)
                _multiply_and_add(block, at, gain, highlight)
    if material.glows:
        one = to_f32(splat(1.0))
        for group in range(block.group_count):
            _multiply_and_add(
                block, block.groups[group], (one, one, one), scaled(vector_of(material.emission), one)
            )


@inline
def _multiply_and_add(block: Block, at: int, gain: Vector, added: Vector) -> None:
    colour = load(block.colours, at)
    red = vmin(to_f32(channel(colour, 0)) * gain[0] + added[0], 255.0)
    green = vmin(to_f32(channel(colour, 1)) * gain[1] + added[1], 255.0)
    blue = vmin(to_f32(channel(colour, 2)) * gain[2] + added[2], 255.0)
    store(block.colours, at, pack(red, green, blue, to_f32(channel(colour, 3))))


@macro
def _find_normals(shader: Shader, block: Block) -> None:
    for group in range(block.group_count):
        at = block.groups[group]
        owners = load(block.owners, at)
        columns = columns_at(block, at)
        x, bulge_bits = plane_of(shader.planes[NORMAL_PLANES], owners)
        y, _ = plane_of(shader.planes[NORMAL_PLANES + 1], owners)
        z, _ = plane_of(shader.planes[NORMAL_PLANES + 2], owners)
        times_w = value_at(x, columns, block.y), value_at(y, columns, block.y), value_at(z, columns, block.y)
        normal = normalized(scaled(times_w, load(block.z, at)))
        store(block.normal_x, at, normal[0])
        store(block.normal_y, at, normal[1])
        store(block.normal_z, at, normal[2])
        store(block.bulges, at, bits_as_float(bulge_bits))


@inline
def _toward(light: Record, point: Vector) -> Vector:
    """The unit vector from a point to a light."""
    toward = plus(scaled(point, -light.positional), vector_of(light.position))
    return normalized(toward) if light.positional else toward


@macro
def _find_shadows(shader: Shader, block: Block, material: Material) -> None:
    up = matrix_of(shader.uniforms[0].to_world)[1]
    for group in range(block.group_count):
        at = block.groups[group]
        point = points_at(block, at)
        normal = normals_at(block, at)
        cosine = dot(_toward(shader.lights[0], point), normal)
        share = to_f32(splat(1.0))
        if mask_of(cosine > 0):
            lifted = plus(point, scaled(normal, load(block.bulges, at) * _LIFT * saturate(1 - cosine)))
            w, _ = plane_of(shader.planes[W_PLANE], load(block.owners, at))
            share = unshadowed_share(shader, lifted, w)
        if material.light == UNLIT:
            share = 1 - (1 - share) * saturate(dot(up, normal) * (2 / _FLOOR_RISE) - 1)
        store(block.main_shares, at, share)


@macro
def _sum_lights(
    shader: Shader, material: Material, point: Vector, normal: Vector, main_share: Lanes
) -> tuple[Vector, Vector]:
    """What to multiply red, green and blue by, and the highlight to add to them."""
    zero = to_f32(splat(0.0))
    ambient = zero + shader.uniforms[0].ambient
    diffuse = ambient, ambient, ambient
    specular = zero, zero, zero
    without_shadow = ambient
    share = main_share
    for number in range(len(shader.lights)):
        light = shader.lights[number]
        toward = _toward(light, point)
        cosine = vmax(dot(toward, normal), 0.0)
        cone = zero + 1
        if light.per_cosine:
            inside = saturate(
                (0 - dot(vector_of(light.axis), toward) - light.outer_cosine) * light.per_cosine
            )
            cone = inside * inside * (3 - 2 * inside)
        without_shadow += cosine * cone * light.colour[1]
        share *= cone
        diffuse = plus(diffuse, scaled(vector_of(light.colour), cosine * share))
        if material.shininess:
            halfway = normalized(plus(toward, scaled(normalized(point), -1.0)))
            strength = power(dot(halfway, normal), material.shininess) * saturate(cosine * (1 / _GRAZING))
            specular = plus(specular, scaled(vector_of(light.colour), strength * share))
        share = zero + 1

    gain = saturate(diffuse[0]), saturate(diffuse[1]), saturate(diffuse[2])
    if material.light != PER_PIXEL:  # The colour has had its light, so only the shadow is left to apply.
        left = (gain[1] + _LEAST_LIGHT) / (saturate(without_shadow) + _LEAST_LIGHT)
        gain = left, left, left
    highlight = (
        vmax(specular[0], 0.0) * material.specular[0],
        vmax(specular[1], 0.0) * material.specular[1],
        vmax(specular[2], 0.0) * material.specular[2],
    )
    return gain, highlight
