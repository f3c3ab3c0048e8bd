"""Transform: from a mesh's frame to the world's and the camera's."""

from vrtools.render.buffers import Array, Cluster, Matrix, MatrixRow, Vector
from vrtools.render.jit.compile import inline
from vrtools.render.simd.memory import load
from vrtools.render.simd.vector import Lanes, sqrt


@inline
def matrix_of(rows: Array) -> Matrix:
    """The top three rows of an array, as values that can stay in registers."""
    return (
        (rows[0, 0], rows[0, 1], rows[0, 2], rows[0, 3]),
        (rows[1, 0], rows[1, 1], rows[1, 2], rows[1, 3]),
        (rows[2, 0], rows[2, 1], rows[2, 2], rows[2, 3]),
    )


@inline
def vector_of(values: Array) -> Vector:
    """Three numbers from an array, in double precision."""
    return values[0] * 1.0, values[1] * 1.0, values[2] * 1.0


@inline
def vertex_of(cluster: Cluster, vertex: int) -> Vector:
    """One vertex, in its mesh's frame."""
    return cluster.x[vertex], cluster.y[vertex], cluster.z[vertex]


@inline
def vertices_of(cluster: Cluster, at: Lanes) -> Vector:
    """Eight vertices, as lanes of x, y and z."""
    return load(cluster.x, at), load(cluster.y, at), load(cluster.z, at)


@inline
def dot(a: Vector | MatrixRow, b: Vector | MatrixRow) -> float:
    """The dot product of the first three components."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def scaled(vector: Vector | MatrixRow, factor: Lanes) -> Vector:
    """A vector times a number."""
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


@inline
def unit(vector: Vector) -> Vector:
    """At unit length. A zero vector gives NaN."""
    return scaled(vector, 1 / sqrt(dot(vector, vector)))


@inline
def cross(a: Vector | MatrixRow, b: Vector | MatrixRow) -> MatrixRow:
    """The cross product, as a matrix row with no translation."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0.0


@inline
def transform_point(m: Matrix, point: Vector) -> Vector:
    """Apply an affine transform to a point."""
    return dot(m[0], point) + m[0][3], dot(m[1], point) + m[1][3], dot(m[2], point) + m[2][3]


@inline
def _row_times(r: MatrixRow, m: Matrix) -> MatrixRow:
    return (
        r[0] * m[0][0] + r[1] * m[1][0] + r[2] * m[2][0],
        r[0] * m[0][1] + r[1] * m[1][1] + r[2] * m[2][1],
        r[0] * m[0][2] + r[1] * m[1][2] + r[2] * m[2][2],
        r[0] * m[0][3] + r[1] * m[1][3] + r[2] * m[2][3] + r[3],
    )


@inline
def compose(outer: Matrix, inner: Matrix) -> Matrix:
    """The transform that applies `inner` and then `outer`."""
    return _row_times(outer[0], inner), _row_times(outer[1], inner), _row_times(outer[2], inner)


@inline
def normal_matrix(m: Matrix, mirrored: bool) -> Matrix:
    """The transform for outward normals: the cofactors, negated for a mirror image."""
    if mirrored:
        return cross(m[2], m[1]), cross(m[0], m[2]), cross(m[1], m[0])
    return cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])
