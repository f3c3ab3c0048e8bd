"""Looking points up in the shadow maps, with percentage-closer filtering for a soft edge."""

from vrtools.render.buffers import Array, Record, Vector
from vrtools.render.edges import Gradient, value_at
from vrtools.render.jit.compile import inline, macro
from vrtools.render.shading.buffers import FADE, MAP_SIDE, Shader
from vrtools.render.shading.maths import saturate
from vrtools.render.simd.memory import gather_fours
from vrtools.render.simd.vector import Lanes, floor, mask_of, splat, to_f32, to_i32, vabs, vmax, vmin, where
from vrtools.render.transform import dot, matrix_of, scaled, transform_point

_TAPS = 4  # Each way. A box three texels wide overlaps four.
# A caster must be nearer the light than the receiver's own plane by this many texels' widths, and by this
# share of the plane's rise over one texel. That allows for rounding, and for creases between faces.
_BIAS = 1.0
_SLOPE_BIAS = 0.75
_STEEPEST = 16.0


@inline
def unshadowed_share(shader: Shader, point: Vector, w: Gradient) -> Lanes:
    """From 0 in full shadow to 1 in none, for points on the surfaces whose planes of w are given."""
    uniforms = shader.uniforms[0]
    divisor = dot(uniforms.light_divisor, point) + uniforms.light_divisor[3]
    scale = 1 / divisor
    place = scaled(transform_point(matrix_of(uniforms.to_light), point), scale)

    at_centre = value_at(w, uniforms.centre_x, uniforms.centre_y)
    surface = w.per_x * uniforms.focal_x, w.per_y * -uniforms.focal_y, at_centre  # Its dot with a point is 1.
    a, b, c = transform_point(matrix_of(uniforms.plane_to_light), surface)
    inverse = -1 / c
    slope_x = vmin(vmax(a * inverse, -_STEEPEST), _STEEPEST)
    slope_y = vmin(vmax(b * inverse, -_STEEPEST), _STEEPEST)
    bias = _BIAS * scale + _SLOPE_BIAS * (vabs(slope_x) + vabs(slope_y))

    from_focus = vmax(vabs(place[0]), vabs(place[1]))
    shadow = to_f32(splat(0.0))
    unclaimed = where(divisor > 0, shadow + 1, 0.0)  # Nothing behind the light is in the maps.
    for number in range(len(shader.cascades)):
        cascade = shader.cascades[number]
        weight = unclaimed * saturate((cascade.reach - from_focus) * to_f32(1 / (FADE * cascade.reach)))
        if mask_of(weight > 0):
            shadow += weight * _filter(shader.shadow_maps, cascade, place, (slope_x, slope_y, bias))
            unclaimed -= weight
            if not mask_of(unclaimed > 0):
                break
    return 1 - shadow


@macro
def _filter(maps: Array, cascade: Record, place: Vector, slopes_and_bias: Vector) -> Lanes:
    """The share of the three by three texels round each place that hide it from the light."""
    slope_x, slope_y, bias = slopes_and_bias
    per_texel = to_f32(1 / cascade.texel)
    column = vmin(vmax(place[0] * per_texel + cascade.focus_column - 1, 0.0), MAP_SIDE - _TAPS)
    row = vmin(vmax(place[1] * per_texel + cascade.focus_row - 1, 0.0), MAP_SIDE - _TAPS)
    across = column - floor(column)
    down = row - floor(row)
    at = to_i32(row) * MAP_SIDE + to_i32(column)
    texels = maps[cascade.first_texel :]

    # Each texel is compared with the receiver's plane at that texel, so a slope does not shadow itself.
    per_column = slope_x * cascade.texel
    per_row = slope_y * cascade.texel
    limit = place[2] + bias * cascade.texel - per_column * (across + 1) - per_row * (down + 1)
    total = to_f32(splat(0.0))
    for row_weight in (1 - down, total + 1, total + 1, down):
        first, second, third, fourth = gather_fours(texels, at)
        hidden = where(first > limit, 1 - across, 0.0)
        hidden += where(second > limit + per_column, to_f32(1.0), to_f32(0.0))
        hidden += where(third > limit + 2 * per_column, to_f32(1.0), to_f32(0.0))
        hidden += where(fourth > limit + 3 * per_column, across, 0.0)
        total += hidden * row_weight
        limit += per_row
        texels = texels[MAP_SIDE:]
    return total * (1 / 9)
