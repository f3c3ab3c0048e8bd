"""The mesh of a drawing: closed blocks or tubes, or lines, and two-sided polygons."""

from typing import NamedTuple

import numpy as np

from vrtools.generate.lsystems.drawing import Drawing, Outlines, Segments, Style
from vrtools.geometry.arrays import Floats, Ints, dots, unit
from vrtools.geometry.axes import Z_UP
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.polygons import Polygons, triangle_areas
from vrtools.io import limits
from vrtools.scene.flatten import Painted
from vrtools.scene.surface import Surface

_GREY = 128, 128, 128  # Any colour that the palette lacks.
_SHARPEST_JOINT = 0.3  # The cosine of the bend past which a shared ring would squash a tube flat.

_UNKNOWN_COLOUR = -1


class _Faces(NamedTuple):
    """Faces that all have one number of corners."""

    corners: Ints  # One row a face.
    colours: Ints


class _Body(NamedTuple):
    """The geometry of a drawing's segments."""

    vertices: Floats
    faces: list[_Faces]


def mesh_of(drawing: Drawing, where: object) -> Painted:
    """The drawing in the library's frame."""
    style = drawing.style
    faces_each = {"blocks": 6, "tubes": style.sides, "lines": 1}[style.shape]
    limits.POLYGONS.check(len(drawing.segments) * faces_each + len(drawing.outlines.corners), where)
    stems = _BODIES[style.shape](drawing.segments, style)
    leaves = _fans(drawing.outlines)

    faces = [each.corners for each in stems.faces] + [leaves.corners + len(stems.vertices)]
    polygons = Polygons.sized(
        np.repeat([rows.shape[1] for rows in faces], [len(rows) for rows in faces]),
        np.concatenate([rows.ravel() for rows in faces], dtype=np.int32),
    )
    vertices = _as_stored(np.concatenate([stems.vertices, drawing.outlines.corners]))
    slots, surfaces = _slots(stems.faces, leaves, style)
    return Mesh(vertices, polygons, slots), surfaces


def _slots(stems: list[_Faces], leaves: _Faces, style: Style) -> tuple[Ints, list[Surface]]:
    """Each face's slot, and the surfaces: one for each colour in use, and two-sided ones for the leaves."""
    known = np.array(list(style.palette))
    colours = np.concatenate([faces.colours for faces in (*stems, leaves)])
    keys = 2 * colours
    keys[len(keys) - len(leaves.colours) :] += 1
    # Neighbours are mostly alike, so only the first of each run is looked up.
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1) != 0)
    known_colours = np.where(np.isin(colours[firsts], known), colours[firsts], _UNKNOWN_COLOUR)
    used, slots = np.unique(2 * known_colours + keys[firsts] % 2, return_inverse=True)
    surfaces = []
    for key in used.tolist():
        colour, two_sided = divmod(key, 2)
        surfaces.append(Surface.of(style.palette.get(colour, _GREY)).sided(bool(two_sided)))
    return slots.astype(np.int32).repeat(np.diff(firsts, append=len(keys))), surfaces


def _as_stored(vertices: Floats) -> Floats:
    """With Y up, and in single precision like the original's, which halves the size of a text file."""
    sizes = abs(vertices)
    single = vertices.astype(np.float32)
    single[sizes < 1e-12 * sizes.max(initial=0)] = 0
    return Z_UP.read(single)


def _fans(outlines: Outlines) -> _Faces:
    """Polygons need not be flat, so they become triangles. Repeated corners give none."""
    triangles, owners = Polygons.sized(outlines.sizes, np.arange(len(outlines.corners))).fans()
    normals = triangle_areas(outlines.corners, triangles)
    areas = np.sqrt(dots(normals, normals))
    sides = np.diff(outlines.corners, axis=0).take(triangles[:, 1], axis=0)  # To each third corner.
    kept = areas > 1e-9 * np.maximum(dots(sides, sides), np.bincount(owners, areas)[owners])
    return _Faces(triangles[kept], outlines.colours[owners[kept]])


def _lines(segments: Segments, style: Style) -> _Body:
    vertices = np.stack([segments.starts, segments.ends], axis=1).reshape(-1, 3)
    return _Body(vertices, [_Faces(np.arange(len(vertices)).reshape(-1, 2), segments.colours)])


def _spokes(segments: Segments, radii: Floats, sides: int, first: float = 0) -> Floats:
    """From each segment's axis to the corners of its cross-section, anticlockwise about the heading."""
    angles = (np.arange(sides) + first) * 2 * np.pi / sides
    across = np.cross(unit(segments.ends - segments.starts), segments.ups)
    axes = np.stack([segments.ups, across], axis=1) * radii[:, None, None]
    return np.column_stack([np.cos(angles), np.sin(angles)]) @ axes


def _walls(near: Ints, far: Ints, colours: Ints) -> _Faces:
    quads = np.stack([near, np.roll(near, -1, axis=1), np.roll(far, -1, axis=1), far], axis=2)
    return _Faces(quads.reshape(-1, 4), np.repeat(colours, near.shape[1]))


def _blocks(segments: Segments, style: Style) -> _Body:
    spokes = _spokes(segments, segments.widths * style.block * np.sqrt(0.5), 4, first=0.5)
    vertices = np.hstack([segments.starts[:, None] + spokes, segments.ends[:, None] + spokes]).reshape(-1, 3)
    near, far = np.hsplit(np.arange(len(vertices), dtype=np.int32).reshape(-1, 8), 2)
    colours = segments.colours
    return _Body(vertices, [_walls(near, far, colours), _Faces(near[:, ::-1], colours), _Faces(far, colours)])


def _tubes(segments: Segments, style: Style) -> _Body:
    """A tube starts from the end ring of the one that it continues. Free ends are capped."""
    sides = style.sides
    count = len(segments)
    colours = segments.colours
    spokes = _spokes(segments, segments.widths / 2, sides)
    children = _continuations(segments, style.reach)
    parents = segments.previous[children]
    starts_tube, ends_tube = np.ones((2, count), bool)
    starts_tube[children] = False
    ends_tube[parents] = False

    rings = [segments.ends[:, None] + spokes, segments.starts[starts_tube, None] + spokes[starts_tube]]
    vertices = np.concatenate(rings).reshape(-1, 3)
    far, starts = np.split(np.arange(len(vertices), dtype=np.int32).reshape(-1, sides), [count])
    near = np.empty_like(far)
    near[starts_tube] = starts
    # Of the ways to pair the two rings' corners, take the one with the least twist.
    facing = np.einsum("nsk,nk->ns", spokes[parents], spokes[children, 0])
    quarter = sides // 4
    facing += np.roll(np.einsum("nsk,nk->ns", spokes[parents], spokes[children, quarter]), -quarter, axis=1)
    first_corners = facing.argmax(axis=1)[:, None]
    near[children] = parents[:, None] * sides + (first_corners + np.arange(sides)) % sides
    caps = [_Faces(starts[:, ::-1], colours[starts_tube]), _Faces(far[ends_tube], colours[ends_tube])]
    return _Body(vertices, [_walls(near, far, colours), *caps])


def _continuations(segments: Segments, reach: float) -> Ints:
    """The segments that continue the one before: at a fork the straightest, so that tubes stay closed."""
    before = segments.previous
    headings = unit(segments.ends - segments.starts)
    straightness = dots(headings, headings[before])
    gaps = np.linalg.norm(segments.starts - segments.ends[before], axis=1)
    touching = (gaps < np.minimum(reach, segments.lengths) * (1 - 1e-6)) | (gaps == 0)
    alike = (before >= 0) & (segments.colours == segments.colours[before])
    candidates = np.flatnonzero(alike & touching & (straightness > _SHARPEST_JOINT))
    candidates = candidates[np.argsort(-straightness[candidates].round(9), kind="stable")]
    _, straightest = np.unique(before[candidates], return_index=True)
    return candidates[straightest]


_BODIES = {"blocks": _blocks, "tubes": _tubes, "lines": _lines}
