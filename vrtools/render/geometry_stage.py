"""Running the geometry kernel, and keeping the batches that it fills large enough."""

import numpy as np

from vrtools.io import limits
from vrtools.render.allocate import allocate_batches, allocate_geometry_scratch, no_batches
from vrtools.render.buffers import Batches, Frame, GeometryScratch, Meshes, Scene
from vrtools.render.jit.compile import await_precompile
from vrtools.render.jit.threads import run_parallel
from vrtools.render.pipeline import draw_geometry
from vrtools.render.simd.vector import LANES

_FEW_TRIANGLES = 1 << 20  # It is quicker to have room for them all in one strip than to count them by strip.


class GeometryStage:
    """Turns a scene into batches of triangles, which last until it is next run."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self.triangle_count = 0  # In all the batches.
        self.strip_capacity = 0  # No strip of either eye's picture has more triangles than this.
        self.hidden_faces = 0  # In the clusters that the occlusion map hid.
        self._batches = no_batches()
        self._scratches: list[GeometryScratch] = []
        self._scratch_meshes: Meshes | None = None  # What those have room for.

    def run(self, frame: Frame, scene: Scene, meshes: Meshes, strips: int, first_capacity: int) -> Batches:
        """A batch starts with room for `first_capacity`. If any overflows, all grow and are refilled."""
        if self._scratch_meshes is not meshes:
            self._scratches = [allocate_geometry_scratch(meshes) for _ in range(self._threads)]
            self._scratch_meshes = meshes
        chunks = len(scene.chunks) - 1
        batch_count = chunks * len(frame.views)
        self._reserve(batch_count, strips, first_capacity + LANES)
        while True:
            batches = self._batches
            run_parallel(draw_geometry, (frame, scene, meshes, batches), self._scratches[:chunks])
            triangles, binned, hidden_faces = zip(*batches.needed.tolist(), strict=True)
            bin_capacity = batches.bins.shape[1]
            if max(triangles) <= batches.capacity and max(binned) <= bin_capacity:
                break
            limits.VISIBLE_TRIANGLES.check(sum(triangles))
            self._batches = allocate_batches(
                batch_count,
                strips,
                capacity=max(max(triangles) * 5 // 4, batches.capacity),
                bin_capacity=max(max(binned) * 2, bin_capacity),
            )
        self.hidden_faces = sum(hidden_faces)
        self.triangle_count = sum(triangles) - LANES * batch_count
        few = self.triangle_count <= _FEW_TRIANGLES
        self.strip_capacity = self.triangle_count if few else _fullest_strip(batches, len(frame.views))
        await_precompile()
        return batches

    def _reserve(self, count: int, strips: int, capacity: int) -> None:
        old_count, old_starts = self._batches.bin_starts.shape
        if old_count != count:
            self._batches = allocate_batches(count, strips, capacity=capacity, bin_capacity=2 * capacity)
        elif old_starts != strips + 1:
            self._batches = self._batches._replace(bin_starts=np.empty((count, strips + 1), np.int64))


def _fullest_strip(batches: Batches, eyes: int) -> int:
    """The most triangles that touch one strip of one eye's picture."""
    by_chunk_and_eye = batches.bin_starts.reshape(-1, eyes, batches.bin_starts.shape[1])
    starts = by_chunk_and_eye.sum(axis=0)
    return int((starts[:, 1:] - starts[:, :-1]).max())
