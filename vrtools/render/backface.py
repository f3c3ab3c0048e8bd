"""Back-face removal, and the rejection of triangles that cover no pixel centre.

Both passes write every candidate and advance only past the keepers. Which way each triangle goes is
close to random, and a branch that the processor cannot predict would cost more than the test.
"""

from vrtools.render.jit import inline, uint64
from vrtools.render.project import corner_of
from vrtools.render.records import Array, Corner, Meshes, Record, Vector, Workspace
from vrtools.render.stamp import stamp_of
from vrtools.render.transform import cross, dot


@inline
def corners_of(corners: Array, face: int) -> tuple[int, int, int]:
    """A face's three vertices."""
    at = face * uint64(3)
    return corners[at], corners[at + uint64(1)], corners[at + uint64(2)]


@inline
def frontness(a: Corner, b: Corner, c: Corner) -> float:
    """Twice a triangle's area on screen; positive if it runs counter-clockwise as the viewer sees it."""
    return (c[0] - a[0]) * (b[1] - a[1]) - (b[0] - a[0]) * (c[1] - a[1])


@inline
def faces_eye(a: Vector, b: Vector, c: Vector) -> bool:
    """The same test in the camera's frame, for a triangle that cannot be projected until it is clipped."""
    return dot(cross((b[0] - a[0], b[1] - a[1], b[2] - a[2]), (c[0] - a[0], c[1] - a[1], c[2] - a[2])), a) > 0


@inline
def must_clip(space: Workspace, a: int, b: int, c: int) -> bool:
    """Whether a corner is nearer than hither or outside the guard band."""
    return (space.cells[a] | space.cells[b] | space.cells[c]) < 0


@inline
def keep_covering(meshes: Meshes, cluster: Record, space: Workspace) -> int:
    """List the faces whose box holds a pixel centre. That drops those off the screen as well."""
    kept = 0
    for face in range(uint64(cluster.face_count)):
        a, b, c = corners_of(meshes.corners, cluster.first_face + face)
        spread = (space.cells[a] ^ space.cells[b]) | (space.cells[a] ^ space.cells[c])
        space.kept[uint64(kept)] = face
        kept += ((spread & 0xFFFF != 0) & (spread >> 16 != 0)) | must_clip(space, a, b, c)
    return kept


@inline
def keep_facing(meshes: Meshes, cluster: Record, space: Workspace, candidates: int, shown: float) -> int:
    """Narrow the list to the faces that turn toward the eye and cover a pixel, and note their stamps.

    `shown` is 1 to keep fronts, -1 for a mirror image, and 0 for both. Faces that need clipping all stay.
    """
    kept = 0
    for i in range(candidates):
        face = space.kept[i]
        a, b, c = corners_of(meshes.corners, cluster.first_face + face)
        area = frontness(corner_of(space, a, 0), corner_of(space, b, 0), corner_of(space, c, 0))
        stamp = stamp_of(space, a, b, c)
        space.kept[uint64(kept)], space.stamps[uint64(kept)] = face, stamp
        kept += ((area * shown >= 0) & (area != 0) & (stamp != 0)) | must_clip(space, a, b, c)
    return kept
