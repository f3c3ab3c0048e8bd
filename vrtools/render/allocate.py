"""Making the buffers that the kernels fill. Kernels allocate nothing themselves."""

import numpy as np

from vrtools.render.binning import MAX_DIGIT_BITS
from vrtools.render.buffers import (
    BATCH_CURSOR,
    BATCH_SIZE,
    BIN_ENTRY,
    CORNERS,
    COVERAGE,
    MAX_EYES,
    OBJECT_VIEW,
    PROJECTED_VERTEX,
    SOURCE,
    STAMP_DEPTH,
    Batches,
    FaceScratch,
    GeometryScratch,
    Meshes,
    OcclusionMap,
    StripScratch,
    Triangles,
    VertexScratch,
    VisibleFaces,
)
from vrtools.render.clip import CLIPPER_SHAPE
from vrtools.render.occlusion import TILE_HEIGHT, TILE_WIDTH
from vrtools.render.simd.vector import LANES

# Spare entries, which take the last lanes and keep two threads' small arrays off one cache line.
_SPARE = 64


def allocate_batches(count: int, strips: int, *, capacity: int, bin_capacity: int) -> Batches:
    """`count` batches, each with room for `capacity` triangles."""
    size = count * capacity
    return Batches(
        triangles=Triangles(
            entries=np.empty(size, BIN_ENTRY),
            coverage=np.empty(size, COVERAGE),
            stamp_depths=np.empty(size, STAMP_DEPTH),
            corners=np.empty(size, CORNERS),
            sources=np.empty(size, SOURCE),
        ),
        capacity=capacity,
        bins=np.empty((count, bin_capacity), np.uint32),
        bin_starts=np.empty((count, strips + 1), np.int64),
        needed=np.empty(count, BATCH_SIZE),
    )


def no_batches() -> Batches:
    """Of the right types, with no room."""
    return allocate_batches(0, 0, capacity=0, bin_capacity=0)


def allocate_occlusion_map(eyes: int, width: int, height: int) -> OcclusionMap:
    """For pictures of that size."""
    rows = (height + TILE_HEIGHT - 1) // TILE_HEIGHT
    columns = width // TILE_WIDTH + LANES
    return OcclusionMap(
        ranks=np.empty((eyes, rows, columns), np.int64),
        partial_ranks=np.empty((eyes, rows, columns), np.int64),
        masks=np.empty((eyes, rows, columns * TILE_HEIGHT), np.int32),
    )


def allocate_geometry_scratch(meshes: Meshes) -> GeometryScratch:
    """With room for the largest cluster."""
    vertices = int(meshes.headers["vertex_count"].max(initial=0)) + _SPARE
    faces = int(meshes.headers["face_count"].max(initial=0)) + _SPARE
    return GeometryScratch(
        cursors=np.zeros(MAX_EYES + _SPARE, BATCH_CURSOR),
        object_views=np.zeros(MAX_EYES + _SPARE, OBJECT_VIEW),
        vertices=VertexScratch(
            y=np.zeros(vertices, np.float32),
            w=np.zeros(vertices, np.float64),
            cell_rows=np.zeros(vertices, np.int32),
            projected=np.zeros(vertices, PROJECTED_VERTEX),
        ),
        faces=FaceScratch(
            shows_back=np.zeros(faces, np.int32),
            group_visible=np.zeros(faces, np.uint8),
            group_lit=np.zeros(faces, np.bool_),
            colours=np.zeros(2 * faces, np.uint32),
            styles=np.zeros(2 * faces, np.int32),
            back_offset=faces,
        ),
        visible=VisibleFaces(
            numbers=np.zeros(faces, np.uint32),
            styles=np.zeros(faces, np.int32),
            outline_depths=np.zeros(faces, np.float32),
            colours=np.zeros(3 * faces, np.uint32),
            corner_stride=faces,
        ),
        clipper=np.zeros(CLIPPER_SHAPE),
    )


def allocate_strip_scratch(triangles: int, pixels: int) -> StripScratch:
    """For a strip with up to that many of each."""
    return StripScratch(
        sort_words=np.empty((2, triangles), np.int64),
        digit_counts=np.empty(1 << MAX_DIGIT_BITS, np.uint32),
        depths=np.empty(pixels, np.float32),
    )


def enlarged_strip_scratches(
    scratches: list[StripScratch], triangles: int, pixels: int
) -> list[StripScratch]:
    """The threads' scratches, or new ones if a strip with that many of each would not fit."""
    old_triangles = scratches[0].sort_words.shape[1]
    old_pixels = len(scratches[0].depths)
    if triangles <= old_triangles and pixels <= old_pixels:
        return scratches
    triangles = max(triangles * 3 // 2, old_triangles)
    return [allocate_strip_scratch(triangles, max(pixels, old_pixels)) for _ in scratches]
