"""The flat buffers that the stages of the pipeline pass to one another.

Depth is carried as `w`, one over the camera-space depth: it is linear across the screen, and larger is
nearer. Colours are 32-bit words, red in the low byte and alpha in the high one. Screen coordinates put
pixel centres at whole numbers.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # One row of a structured array.
Vector = tuple[float, float, float]
Row = tuple[float, float, float, float]
Matrix = tuple[Row, Row, Row]  # An affine transform, by rows.
Corner = tuple[float, float, float, int]  # Screen x and y, w, and colour.


def _record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# ---- Packed once for each mesh ----

# A run of polygons with its own few vertices, which stay in the processor's nearest cache while it is drawn.
CLUSTER = _record(
    centre=("f8", 3),
    radius="f8",
    first_vertex="u8",
    first_face="u8",
    first_outline="u8",
    vertex_count="u4",
    face_count="u4",
    strokes="?",  # Lines and points, from a face's first corner to its second, instead of triangles.
    smooth="?",  # Some vertex has a normal or a colour.
)
# One triangle's share of its polygon. `outline` is where the cluster's part of `Meshes.outlines` has the
# polygon's size and then its corners; 0 if the triangle is the whole polygon.
FACE = _record(normal=("f4", 3), slot="u4", outline="u4")


class Meshes(NamedTuple):
    """Every mesh in use, cut into clusters. Vertex numbers are local to a cluster."""

    clusters: Array
    x: Array
    y: Array
    z: Array
    normals: Array
    tints: Array
    corners: Array  # Three vertices for each face.
    faces: Array
    outlines: Array


# ---- Packed when a world's structure or surfaces change ----

OBJECT = _record(
    shape=("f8", (3, 4)),
    centre=("f8", 3),  # Of the bounding sphere, in the mesh's frame.
    radius="f8",  # Of that sphere, in the world.
    reach="f8",  # The same, taking in every level of detail.
    stretch="f8",  # The most that the shape lengthens anything.
    node="u4",
    first_level="u4",
    level_count="u4",
    first_slot="u4",
    split="i4",
    depth_type="u2",
    unit="u2",  # Tells apart objects that are sorted as units.
    mirrored="?",
    two_sided="?",  # Whether any surface is.
)
LEVEL = _record(threshold="f8", first_cluster="i8", cluster_count="i8")
SOLID, LIT, METAL, GLASS = range(4)
SURFACE = _record(
    colour="u4", unlit="u4", kind="u1", hue="i1", value="u1", two_sided="?"
)  # Hue -1: true colour.
# For each side: the split that divides it further, or -1, and how many groups of objects it holds.
SPLIT = _record(point=("f8", 3), normal=("f8", 3), child=("i4", 2), groups=("i4", 2), parent="i4", side="i4")
PIECE = _record(object="u4", part="u4", parts="u4")  # A large object is shared out in equal parts.


class Scene(NamedTuple):
    """A world's objects, apart from where they stand."""

    objects: Array
    levels: Array
    surfaces: Array  # Each object's slots, end to end.
    splits: Array
    pieces: Array
    chunks: Array  # Where each thread's helping of pieces starts.
    lit_shades: Array  # Colours by hue and level.
    bands: Array  # Colours by hue and phase, for metal and glass.


# ---- Made for each picture ----

LIGHT = _record(
    position=("f8", 3), reach="f8", intensity="f8"
)  # Reach: 1 for a point light, 0 for a direction.


class View(NamedTuple):
    """One eye's camera and viewport."""

    to_camera: Matrix
    eye: Vector
    focal_x: float  # Pixels for each unit of x / z.
    focal_y: float
    centre_x: float
    centre_y: float
    hither: float
    yon: float
    detail: float  # Pixels for each unit of radius / z, in choosing levels of detail.
    pen: float  # The width of lines, in pixels.
    ambient: float
    band_scale: float  # Rows of a 200-row screen for each of ours.
    width: int
    height: int
    strip_shift: int  # The picture is filled in strips of 2 ** strip_shift rows.
    sky: int
    ground: int
    zbuffer: bool
    wireframe: bool
    stipple: bool  # Show transparency as a checkerboard instead of blending.


class Placed(NamedTuple):
    """An object as it stands in this picture."""

    to_world: Matrix
    to_camera: Matrix
    to_normal: Matrix
    first_slot: int
    depth_type: int
    order: int  # The part of the sort key that all its polygons share.
    far: float  # The depth of the back of its bounding sphere,
    diameter: float  # and that sphere's size.
    style: int
    mirrored: bool


class Workspace(NamedTuple):
    """One thread's scratch for the cluster in hand."""

    x: Array
    y: Array
    w: Array
    # The next pixel centre right of and below each vertex, as two 16-bit halves; -1 if it must be clipped.
    cells: Array
    kept: Array  # The faces that are still candidates,
    stamps: Array  # and the pixels that each covers.
    ring: Array  # The polygon being clipped, twice over: camera x, y, z and four colour channels.


# Styles, as flags. A triangle that is not smooth has two colours to spare: the second holds the hue and phase
# of its bands, and the third its stamp.
SMOOTH, TRANSLUCENT, BANDED, YIELDS, STAMPED = 1, 2, 4, 8, 16
TRIANGLE = _record(
    key="i8", x=("f4", 3), y=("f4", 3), w=("f4", 3), colour=("u4", 3), style="u4", strips=("u2", 2)
)


class Batches(NamedTuple):
    """What the geometry stages hand to the raster stages: one row for each chunk."""

    triangles: Array
    listed: Array  # Numbers of those triangles, grouped by strip of the picture.
    starts: Array  # Where each strip's group starts.
    needed: Array  # How long a row of `triangles` and of `listed` had to be.


class SortSpace(NamedTuple):
    """One thread's scratch for the strip in hand."""

    keys: Array  # Two rows, which the sort passes between.
    numbers: Array
    counts: Array
    depths: Array
