"""The flat buffers that the stages of the pipeline pass to one another. docs/architecture.md has a diagram.

Depth is carried as `w`, one over the camera-space depth: it is linear across the screen, and larger is
nearer. Colours are 32-bit words, red in the low byte and alpha in the high one. Screen coordinates put
pixel centres at whole numbers. Names in capitals are the record types of numpy arrays.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # One element of a structured array.
Vector = tuple[float, float, float]
MatrixRow = tuple[float, float, float, float]
Matrix = tuple[MatrixRow, MatrixRow, MatrixRow]  # An affine transform.


def record_type(**fields: Any) -> np.dtype[np.void]:
    """A numpy record with these fields, laid out as C would."""
    return np.dtype(list(fields.items()), align=True)


# ---- Packed once for each mesh ----

# A run of polygons with its own few vertices, which stay in the processor's nearest cache while it is drawn.
CLUSTER_HEADER = record_type(
    centre=("f8", 3),
    radius="f8",
    half_size=("f8", 3),  # Of the box about that centre.
    face_size="f8",  # The square root of its faces' mean area.
    first_vertex="u8",
    first_face="u8",
    first_outline="u8",
    vertex_count="i4",
    face_count="i4",
    lines="?",  # Lines and points, from a face's first corner to its second, instead of triangles.
    smooth="?",  # Some vertex has a normal or a colour.
    outlined="?",  # Some polygon has more than three corners.
    whole_mesh="?",  # Its mesh has no other cluster.
)
VERTEX_ATTRIBUTES = record_type(nx="f4", ny="f4", nz="f4", colour="u4")
# A face is one triangle of a polygon. `outline` is where the cluster's part of `Meshes.outlines` has the
# polygon's size and then its corners; 0 if the triangle is the whole polygon.
FACE = record_type(a="u4", b="u4", c="u4", outline="u4")
FACE_ATTRIBUTES = record_type(nx="f4", ny="f4", nz="f4", slot="u4")


class Meshes(NamedTuple):
    """Every mesh in use, cut into clusters. Vertex numbers are local to a cluster.

    All but `headers` end in LANES zeros, so that a full set of lanes can be read from any place.
    """

    headers: Array
    x: Array
    y: Array
    z: Array
    vertex_attributes: Array
    faces: Array
    face_attributes: Array
    outlines: Array


class Cluster(NamedTuple):
    """The cluster being drawn: the arrays of `Meshes`, from where its part of each begins."""

    header: Record
    x: Array
    y: Array
    z: Array
    vertex_attributes: Array
    faces: Array
    face_attributes: Array
    outlines: Array
    # Copied from the header, so that inner loops can keep them in registers.
    vertex_count: int
    face_count: int
    smooth: bool
    outlined: bool
    lines: bool


# ---- Packed when a world's structure or surfaces change ----

# A node that has a mesh.
OBJECT = record_type(
    geometry_matrix=("f8", (3, 4)),  # From the mesh's frame to the node's.
    centre=("f8", 3),  # Of the bounding sphere, in the mesh's frame.
    half_size=("f8", 3),  # Of the box about that centre.
    lod_radius="f8",  # Of the first level's bounding sphere, in the world.
    radius="f8",  # The same, taking in every level of detail.
    max_scale="f8",  # The most that the geometry matrix lengthens anything.
    face_size="f8",  # The largest of any of its clusters.
    node="u4",
    first_level="u4",
    level_count="u4",
    first_slot="u4",
    split="i4",  # The splitting plane that it lies on, or -1.
    depth_type="u2",
    unit="u2",  # Tells apart objects that are sorted as units.
    mirrored="?",
    two_sided="?",  # Whether any surface is,
    banded="?",  # whether any is metal or glass,
    see_through="?",  # and whether any has a texture that blends or cuts out.
)
LEVEL = record_type(threshold="f8", first_cluster="i8", cluster_count="i8")
SURFACE = record_type(
    colour="u4",
    line_colour="u4",  # For lines and points, which are never lit.
    hue="i4",  # In the palette, or TRUE_COLOUR.
    flags="i4",
)
TRUE_COLOUR = -1
SPLIT = record_type(
    point=("f8", 3),
    normal=("f8", 3),
    child=("i4", 2),  # For each side: the split that divides it further, or -1,
    groups=("i4", 2),  # and how many groups of objects it holds.
    parent="i4",
    side="i4",  # Of the parent.
)
# A large object is shared between threads in equal parts.
PIECE = record_type(object="u4", part="u4", parts="u4")


class Scene(NamedTuple):
    """A world's objects, apart from where they stand."""

    objects: Array
    levels: Array
    surfaces: Array  # Each object's slots, end to end.
    splits: Array
    pieces: Array
    chunks: Array  # Where each chunk of pieces starts, and then the end.
    lit_shades: Array  # Colours by 256 x hue + shade.
    bands: Array  # Colours by hue and phase, for metal and glass.


# ---- Made for each frame ----

# Unless it is `positional`, its position is a unit vector toward it.
LIGHT = record_type(position=("f8", 3), intensity="f4", positional="?")


class Lighting(NamedTuple):
    """A frame's lights, and the palette's shades for them."""

    lights: Array
    ambient: float
    any_positional: bool
    lit_shades: Array


# One eye's camera, viewport and render state.
VIEW = record_type(
    to_camera=("f8", (3, 4)),
    eye=("f8", 3),
    focal_x="f8",  # Pixels for each unit of x / z.
    focal_y="f8",
    centre_x="f8",
    centre_y="f8",
    hither="f8",
    yon="f8",
    lod_scale="f8",  # Pixels for each unit of radius / z, in choosing levels of detail.
    line_width="f8",  # In pixels.
    band_scale="f8",  # Rows of a 200-row screen for each of ours.
    # For the occlusion map, and otherwise 0: draw only clusters whose faces look this many pixels across.
    occluder_size="f8",
    width="i8",
    height="i8",
    strip_shift="i8",  # The picture is filled in strips of 2 ** strip_shift rows.
    sky="u4",
    ground="u4",
    parallel="?",  # Whether it is the camera moved only sideways.
    zbuffer="?",
    wireframe="?",
    stipple="?",  # Show transparency as a checkerboard instead of blending.
    shaded="?",  # Whether the pixel shader will run, and so needs each triangle's SOURCE.
)
View = Record
MAX_EYES = 2


class Frame(NamedTuple):
    """What the geometry stages need that may change from one frame to the next."""

    views: Array
    poses: Array  # Each node's world matrix.
    lighting: Lighting
    occlusion: Array  # The ranks of the occlusion map, or NO_OCCLUSION.


class OcclusionMap(NamedTuple):
    """For each eye, row and column of tiles: see `occlusion.py`. Each row ends in LANES spare tiles."""

    ranks: Array
    # The pixels that have been covered at a higher rank, as a word for each of a tile's rows.
    partial_ranks: Array
    masks: Array


NO_OCCLUSION = np.empty((0, 0, 0), np.int64)


# ---- The geometry stages' working values ----


class Instance(NamedTuple):
    """The object being drawn, where it stands in this frame."""

    obj: Record
    to_world: Matrix  # From the mesh's frame.
    surfaces: Array  # By slot.


# An object as one eye sees it.
OBJECT_VIEW = record_type(
    to_camera=("f8", (3, 4)),  # From the mesh's frame.
    level="i8",  # Of detail, or CULLED.
    key="i8",  # The part of the sort key that all its polygons share.
    far="f8",  # The depth of the back of its bounding sphere.
)
CULLED = -1


class DrawCall(NamedTuple):
    """One object being drawn for one eye."""

    eye_view: View  # Not `view`, which numba takes for the array method.
    obj: Record
    object_view: Record


PROJECTED_VERTEX = record_type(x="f4", y="f4", w="f4", cell="i4")


class Corner(NamedTuple):
    """A corner of one triangle on the screen, after clipping."""

    x: float
    y: float
    w: float
    colour: int


class VertexScratch(NamedTuple):
    """For each vertex of the cluster."""

    # The half of its projection that parallel eyes share.
    y: Array
    w: Array
    cell_rows: Array
    projected: Array  # PROJECTED_VERTEX, for this eye.


class FaceScratch(NamedTuple):
    """For each face of the cluster."""

    shows_back: Array  # To this eye. Set only for a two-sided object.
    # For each group of LANES faces: whether this eye sees any, and whether either eye has had them lit.
    group_visible: Array
    group_lit: Array
    # Every front's, and then from `back_offset` every back's.
    colours: Array
    styles: Array
    back_offset: int


class VisibleFaces(NamedTuple):
    """For each face that is left after back-face removal."""

    numbers: Array  # In the cluster.
    styles: Array
    outline_depths: Array  # The w to sort its polygon by, or 0 if that is a triangle.
    colours: Array  # Every first corner's; for a smooth cluster, then every second's and every third's.
    corner_stride: int


# The batch that a thread is filling for one eye, how many triangles it has so far and how many faces it
# was spared, and where the next ones come from.
BATCH_CURSOR = record_type(
    batch="i8", triangles="i8", hidden_faces="i8", object="i4", first_vertex="i4", first_face="i4"
)


class GeometryScratch(NamedTuple):
    """One thread's working memory in the geometry stages."""

    cursors: Array  # For each eye.
    object_views: Array  # For each eye.
    vertices: VertexScratch
    faces: FaceScratch
    visible: VisibleFaces
    clipper: Array  # The polygon being clipped: see `clip.py`.


# ---- Handed from the geometry stages to the raster stages ----

BIN_ENTRY = record_type(key="i8", first_strip="u4", last_strip="u4")
COVERAGE = record_type(stamp="i8", colour="u4", style="u4")  # A stamp of 0 means: fill it by spans.
STAMP_DEPTH = record_type(w="f4", per_x="f4", per_y="f4", margin="f4")  # From the stamp's first pixel.
CORNERS = record_type(x=("f4", 3), y=("f4", 3), w=("f4", 3), colour=("u4", 3))
# The face that a triangle shows all or part of: its object, where its cluster begins, and its number there.
SOURCE = record_type(object="i4", first_vertex="i4", first_face="i4", face="i4")
NO_FACE = -1  # The triangle is half of a line.


class Triangles(NamedTuple):
    """Triangles on the screen, in parallel arrays, so that each stage touches only what it needs."""

    entries: Array
    coverage: Array
    stamp_depths: Array  # Only for stamps, with a depth buffer.
    corners: Array  # Only for those with no stamp.
    sources: Array  # Only for the pixel shader.


class Batch(NamedTuple):
    """The batch being filled."""

    triangles: Triangles
    cursor: Record
    capacity: int


# How many triangles, and how many places in its bins, a batch needed; and how many faces were hidden.
BATCH_SIZE = record_type(triangles="i8", binned="i8", hidden_faces="i8")


class Batches(NamedTuple):
    """A frame's triangles: one batch for each chunk and eye, numbered chunk x eyes + eye."""

    triangles: Triangles
    capacity: int  # How many of those each batch has to itself.
    bins: Array  # For each batch: the numbers of its triangles, grouped by strip.
    bin_starts: Array  # For each batch: where each strip's group starts, and then the end.
    needed: Array  # BATCH_SIZE. If any batch overflowed, all are made larger and filled again.


# ---- The raster stages ----

SPAN_STEP = 16  # The pixels of a row that are filled at a time, and so the spare ones that it needs.


class Raster(NamedTuple):
    """A framebuffer as kernels see it."""

    pixels: Array  # Flat, from the top left on.
    pitch: int
    width: int
    height: int


class RasterPass(NamedTuple):
    """One eye's picture to fill, and what filling reads besides the triangles."""

    views: Array
    eye: int
    bands: Array
    target: Raster


class StripScratch(NamedTuple):
    """One thread's working memory in the raster stages."""

    sort_words: Array  # Two rows, which the radix sort passes between.
    digit_counts: Array
    depths: Array  # The depth buffer, which is one strip high.


class Strip(NamedTuple):
    """The rows being filled. The arrays are flat, and begin with the row `top`."""

    pixels: Array
    depths: Array
    # The visibility buffer: the triangle that each pixel shows. None in the kernel with no pixel shader.
    owners: Any
    pitch: int
    top: int
    bottom: int


# An owner is a triangle's number plus FIRST_TRIANGLE, or one of these. The sky box's six sides come first.
SKY = 6
GROUND = 7
FIRST_TRIANGLE = 8
SHADED = -1  # The pixel has its final colour.
