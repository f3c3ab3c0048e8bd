"""What the pixel shader's stages read about eight pixels of a block."""

from vrtools.render.buffers import Array, Vector
from vrtools.render.edges import Gradient
from vrtools.render.jit.compile import inline, uint64
from vrtools.render.shading.buffers import Block
from vrtools.render.simd.memory import gather_rows, load
from vrtools.render.simd.vector import ALL_LANES, Lanes, lane, lane_indices, mask_of, splat, to_f32
from vrtools.render.transform import scaled


@inline
def columns_at(block: Block, at: int) -> Lanes:
    """Their x on the screen."""
    return to_f32(lane_indices() + (block.left + at))


@inline
def rays_at(block: Block, at: int) -> Vector:
    """The rays to them from the eye, with a z of 1."""
    x = to_f32(lane_indices() + at) * block.ray_per_x + block.ray_left
    return x, splat(block.ray_y), to_f32(splat(1.0))


@inline
def points_at(block: Block, at: int) -> Vector:
    """The points that they show, in the camera's frame."""
    return scaled(rays_at(block, at), load(block.z, at))


@inline
def normals_at(block: Block, at: int) -> Vector:
    """The unit normals there."""
    return load(block.normal_x, at), load(block.normal_y, at), load(block.normal_z, at)


@inline
def plane_of(planes: Array, owners: Lanes) -> tuple[Gradient, Lanes]:
    """Each owner's plane, and its `extra`. Inside a large triangle they are all one."""
    first = lane(owners, 0)
    if mask_of(owners == first) == ALL_LANES:
        one = planes[uint64(first)]
        return Gradient(splat(one.per_x), splat(one.per_y), splat(one.at_origin)), splat(one.extra)
    each = gather_rows(planes, owners)
    return Gradient(each.per_x, each.per_y, each.at_origin), each.extra
