"""Lighting: REND386 5's cosine rule, done in the world's frame so that both eyes can share the result.

Places are in double precision. For directions, and the light that comes of them, single is enough.
"""

from vrtools.render.bitfields import (
    BAND_HUE_SHIFT,
    BAND_PHASE_MASK,
    BAND_PHASE_SHIFT,
    BANDED,
    CUT_OUT,
    IGNORES_ALPHA,
    KIND_MASK,
    LIT,
    METAL,
    NOT_DRAWN,
    SMOOTH,
    TEXTURE_BLENDS,
    TEXTURE_CUTS_OUT,
    TRANSLUCENT,
    TWO_SIDED,
    VALUE_SHIFT,
)
from vrtools.render.buffers import (
    TRUE_COLOUR,
    Cluster,
    FaceScratch,
    Instance,
    Lighting,
    Record,
    Vector,
    VisibleFaces,
)
from vrtools.render.colour import OPAQUE, WHITE, dim, modulate
from vrtools.render.jit.compile import inline, macro, subroutine, uint64
from vrtools.render.simd.memory import Rows, gather_fields, gather_rows, load, store
from vrtools.render.simd.vector import (
    ALL_LANES,
    LANES,
    Lanes,
    floor,
    lane_indices,
    mask_of,
    splat,
    to_f32,
    to_i32,
    vmax,
    vmin,
    where,
)
from vrtools.render.transform import dot, normal_matrix, scaled, transform_point, unit, vector_of, vertices_of

_Linear = tuple[Vector, Vector, Vector]  # A matrix with no translation.

_LEVEL_BITS = 7
_FULL_LEVEL = 1 << _LEVEL_BITS  # REND386 counts light in whole 128ths.
_NUDGE = 1e-3  # Keeps a cosine such as one half from flickering between two of those.
_SHADES_PER_HUE = 256
_VALUES_PER_PHASE_BITS = 4  # A band's phase moves one step for each 16 of the descriptor's value.


@inline
def _cosine(light: Record, point: Vector, normal: Vector) -> Lanes:
    """The cosine of the angle between a unit normal and the way to the light, or 1 if either is lacking."""
    if not light.positional:
        return vmin(dot(normal, vector_of(light.position)), 1.0)
    x, y, z = unit((light.position[0] - point[0], light.position[1] - point[1], light.position[2] - point[2]))
    return vmin(dot(normal, (to_f32(x), to_f32(y), to_f32(z))), 1.0)


@inline
def _diffuse(lighting: Lighting, surface: Rows, point: Vector, normal: Vector) -> Lanes:
    """The colours of lit surfaces: true colours dimmed, or the palette's shades."""
    brightness = splat(to_f32(lighting.ambient))
    level = splat(to_f32(_FULL_LEVEL * lighting.ambient + _NUDGE))
    for i in range(len(lighting.lights)):
        light = lighting.lights[i]
        cosine = vmax(_cosine(light, point, normal), 0.0)
        brightness += cosine * light.intensity
        level += floor(_FULL_LEVEL * cosine + _NUDGE) * light.intensity
    dimmed = dim(surface.colour, vmin(vmax(brightness, 0.0), 1.0))
    in_palette = surface.hue > TRUE_COLOUR
    if not mask_of(in_palette):
        return dimmed
    whole_level = to_i32(vmin(vmax(level, 0.0), _FULL_LEVEL))
    shade = (whole_level * (surface.flags >> VALUE_SHIFT)) >> _LEVEL_BITS
    entry = vmax(surface.hue, 0) * _SHADES_PER_HUE | shade
    return where(in_palette, load(lighting.lit_shades, entry), dimmed)


@macro
def _band_style(light: Record, surface: Rows, point: Vector, normal: Vector) -> Lanes:
    """The style of metal and glass, whose bands slide as the face turns to the light."""
    slide = 2 * to_i32(_FULL_LEVEL * _cosine(light, point, normal) + _NUDGE)
    value = (surface.flags >> VALUE_SHIFT) - slide
    phase = (value >> _VALUES_PER_PHASE_BITS) & BAND_PHASE_MASK
    return BANDED | (phase << BAND_PHASE_SHIFT) | ((surface.hue + 1) << BAND_HUE_SHIFT)


@inline
def _to_normal(instance: Instance) -> _Linear:
    """The transform for normals, which keeps them from growing too long or short for single precision."""
    x, y, z = normal_matrix(instance.to_world, instance.obj.mirrored)
    factor = 1 / (instance.obj.max_scale * instance.obj.max_scale)
    return scaled(x, factor), scaled(y, factor), scaled(z, factor)


@inline
def _world_normal(to_normal: _Linear, attributes: Rows) -> Vector:
    """The unit normals of faces or vertices; NaN where there is none."""
    normal = attributes.nx, attributes.ny, attributes.nz
    return unit((dot(to_normal[0], normal), dot(to_normal[1], normal), dot(to_normal[2], normal)))


@macro
def _first_corners(cluster: Cluster, first: int, present: Lanes) -> Lanes:
    """The vertex at which each face's polygon begins."""
    face = gather_rows(cluster.faces, first)
    vertex = face.a
    if cluster.outlined:
        outline_start = load(cluster.outlines, where(present, face.outline + 1, 0))
        vertex = where(face.outline > 0, outline_start, vertex)
    return where(present, vertex, 0)


@inline
def light_faces(lighting: Lighting, instance: Instance, cluster: Cluster, faces: FaceScratch) -> None:
    """Flat shading: light each visible face at its polygon's first corner, unless the other eye has."""
    obj = instance.obj
    to_normal = _to_normal(instance)
    point = splat(0.0), splat(0.0), splat(0.0)  # Any will do for directional lights.
    for first in range(0, cluster.face_count, LANES):
        group = uint64(first // LANES)
        if faces.group_lit[group] or not faces.group_visible[group]:
            continue
        faces.group_lit[group] = True
        present = lane_indices() < cluster.face_count - first
        attributes = gather_rows(cluster.face_attributes, first)
        surface = gather_rows(instance.surfaces, where(present, attributes.slot, 0))
        kind = surface.flags & KIND_MASK
        if lighting.any_positional:
            corners = _first_corners(cluster, first, present)
            point = transform_point(instance.to_world, vertices_of(cluster, corners))
        front_normal = _world_normal(to_normal, attributes)
        for back in range(1 + obj.two_sided):
            normal = scaled(front_normal, -1.0) if back else front_normal
            colour = where(kind == LIT, _diffuse(lighting, surface, point, normal), surface.colour)
            style = to_i32(splat(0))
            if obj.banded:
                style = where(kind >= METAL, _band_style(lighting.lights[0], surface, point, normal), style)
            if obj.see_through:
                style |= where(surface.flags & TEXTURE_BLENDS != 0, TRANSLUCENT, 0)
                style |= where(surface.flags & TEXTURE_CUTS_OUT != 0, CUT_OUT, 0)
            if back:
                style = where(surface.flags & TWO_SIDED == 0, NOT_DRAWN, style)
            at = back * faces.back_offset + first
            store(faces.colours, at, colour)
            store(faces.styles, at, style)


@inline
def choose_sides(obj: Record, faces: FaceScratch, visible: VisibleFaces, count: int) -> None:
    """Give each visible face the colour and style of the side that it shows."""
    for first in range(0, count, LANES):
        at = load(visible.numbers, first)
        if obj.two_sided:
            at += load(faces.shows_back, at) * faces.back_offset
        store(visible.colours, first, load(faces.colours, at))
        if obj.two_sided or obj.banded or obj.see_through:
            store(visible.styles, first, load(faces.styles, at))
        else:
            store(visible.styles, first, 0)


@subroutine
def light_corners(
    lighting: Lighting,
    instance: Instance,
    cluster: Cluster,
    faces: FaceScratch,
    visible: VisibleFaces,
    count: int,
) -> None:
    """Gouraud shading: light each corner by its vertex's normal, if any, and multiply by its colour."""
    obj = instance.obj
    to_normal = _to_normal(instance)
    for first in range(0, count, LANES):
        numbers = load(visible.numbers, first)
        flat_colour = load(visible.colours, first)
        style = load(visible.styles, first)
        face = gather_rows(cluster.faces, numbers)
        vertices = face.a, face.b, face.c
        surface = gather_rows(instance.surfaces, gather_fields(cluster.face_attributes, numbers).slot)
        kind = surface.flags & KIND_MASK
        sign = to_f32(1 - 2 * load(faces.shows_back, numbers)) if obj.two_sided else to_f32(splat(1.0))
        for corner in range(3):
            vertex = vertices[corner]
            attributes = gather_rows(cluster.vertex_attributes, vertex)
            normal = scaled(_world_normal(to_normal, attributes), sign)
            colour = flat_colour
            lit = (kind == LIT) & (dot(normal, normal) > 0)
            if mask_of(lit):
                point = transform_point(instance.to_world, vertices_of(cluster, vertex))
                colour = where(lit, _diffuse(lighting, surface, point, normal), flat_colour)
            if mask_of(attributes.colour == WHITE) != ALL_LANES:
                tint = attributes.colour | where(surface.flags & IGNORES_ALPHA != 0, OPAQUE, 0)
                colour = where(kind < METAL, modulate(colour, tint), flat_colour)
            store(visible.colours, corner * visible.corner_stride + first, colour)
            first_corners_colour = load(visible.colours, first)
            style |= where(colour != first_corners_colour, SMOOTH, 0)
        store(visible.styles, first, style)
