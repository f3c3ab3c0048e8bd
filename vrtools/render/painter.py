"""Running the pipeline for one eye: the view, the lights, and the buffers between the stages."""

from dataclasses import dataclass

import numpy as np

from vrtools.geometry.arrays import Floats
from vrtools.render.clip import RING_SHAPE
from vrtools.render.jit import share
from vrtools.render.packing import Packer, word
from vrtools.render.picture import Picture
from vrtools.render.pipeline import draw_geometry, draw_strips
from vrtools.render.records import LIGHT, TRIANGLE, Array, Batches, Meshes, Scene, SortSpace, View, Workspace
from vrtools.render.sort import MOST_DIGIT_BITS
from vrtools.scene.camera import Camera
from vrtools.scene.world import World

_STRIP_SHIFT = 5
_PROBE_WIDTH = 256
# For a world with no lights: a key light over the left shoulder and a fill from the right.
_STUDIO = (((-0.45, 0.75, -0.55), 0.52), ((0.75, -0.05, -0.5), 0.2))


@dataclass(frozen=True)
class Shot:
    """One eye's view of the world."""

    camera: Camera  # For its clip distances, and as what the studio lights stand beside.
    pose: Floats
    zoom: float
    shift: float = 0.0  # Of the picture to the right, as a fraction of its width.


@dataclass(frozen=True)
class Manner:
    """How to draw."""

    zbuffer: bool
    wireframe: bool = False
    stipple: bool = False
    samples: int = 1  # Pixels drawn across each one that is shown.
    pixel_aspect: float = 1.0  # A pixel's width over its height.


class Painter:
    """Draws shots into pictures, keeping its buffers from one to the next."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._packer = Packer()
        self._batches = _batches(0, 0, 0, 0)
        self._workspaces: tuple[Meshes | None, list[Workspace]] = None, []
        self._sort_spaces = [_sort_space(0, 0)]

    def paint(self, world: World, shot: Shot, manner: Manner, picture: Picture) -> None:
        """Fill a picture."""
        self._run(world, shot, _view(world, shot, manner, picture, _STRIP_SHIFT), picture)

    def visible_depths(self, world: World, shot: Shot, aspect: float) -> Array:
        """The depth at each pixel of a small picture where it shows an opaque surface."""
        picture = Picture(_PROBE_WIDTH, int(np.clip(_PROBE_WIDTH / aspect, 1, 4 * _PROBE_WIDTH)))
        # As one strip, the whole picture's depths are left in the first thread's scratch.
        view = _view(world, shot, Manner(zbuffer=True), picture, picture.height.bit_length())
        if not self._run(world, shot, view, picture):
            return np.empty(0)
        w = self._sort_spaces[0].depths[: picture.rows.size].reshape(picture.rows.shape)[:, : picture.width]
        return 1 / w[w > 0].astype(np.float64)

    def _run(self, world: World, shot: Shot, view: View, picture: Picture) -> bool:
        """Returns whether any triangle was on the screen."""
        scene, strips = self._packer.pack(world), (view.height - 1 >> view.strip_shift) + 1
        batches = self._geometry(scene, view, world.poses, _lights(world, shot.camera), strips)

        longest = int(np.diff(batches.starts.sum(axis=0)).max())
        depth_size = picture.rows.shape[1] << view.strip_shift
        space = self._sort_spaces[0]
        if longest > space.keys.shape[1] or depth_size > len(space.depths):
            sizes = max(longest * 3 // 2, space.keys.shape[1]), max(depth_size, len(space.depths))
            self._sort_spaces = [_sort_space(*sizes) for _ in range(self._threads)]
        arguments = view, scene.bands, batches, batches.triangles.reshape(-1), picture.rows.reshape(-1)
        share(draw_strips, arguments, self._sort_spaces[:strips])
        return longest > 0

    def _geometry(self, scene: Scene, view: View, poses: Floats, lights: Array, strips: int) -> Batches:
        meshes, chunks = self._packer.store.buffers, len(scene.chunks) - 1
        if self._workspaces[0] is not meshes:
            self._workspaces = meshes, [_workspace(meshes) for _ in range(self._threads)]
        if len(self._batches.starts) != chunks:
            guess = min(self._packer.chunk_work, 1 << 14)
            self._batches = _batches(chunks, strips, guess, 2 * guess)
        elif self._batches.starts.shape[1] != strips + 1:
            self._batches = self._batches._replace(starts=np.empty((chunks, strips + 1), np.int64))
        while True:
            batches = self._batches
            share(draw_geometry, (view, scene, meshes, poses, lights, batches), self._workspaces[1][:chunks])
            triangles, listed = batches.needed.max(axis=0).tolist()
            room = batches.triangles.shape[1], batches.listed.shape[1]
            if triangles <= room[0] and listed <= room[1]:
                return batches
            self._batches = _batches(
                chunks, strips, max(triangles * 5 // 4, room[0]), max(listed * 2, room[1])
            )


def _batches(chunks: int, strips: int, triangles: int, listed: int) -> Batches:
    # Starting on a cache line keeps each 64-byte triangle in one.
    memory = np.empty((chunks * triangles + 1) * TRIANGLE.itemsize, np.uint8)
    aligned = memory[-memory.ctypes.data % 64 :][: chunks * triangles * TRIANGLE.itemsize]
    return Batches(
        aligned.view(TRIANGLE).reshape(chunks, triangles),
        np.empty((chunks, listed), np.uint32),
        np.empty((chunks, strips + 1), np.int64),
        np.empty((chunks, 2), np.int64),
    )


def _workspace(meshes: Meshes) -> Workspace:
    # The spare entries keep two threads' small arrays off one cache line.
    vertices, faces = (
        int(meshes.clusters[name].max(initial=0)) + 32 for name in ("vertex_count", "face_count")
    )
    x, y, w = np.empty((3, vertices), np.float32)
    kept, stamps = np.empty((2, faces), np.uint32)
    return Workspace(x, y, w, np.empty(vertices, np.int32), kept, stamps, np.empty(RING_SHAPE))


def _sort_space(triangles: int, depths: int) -> SortSpace:
    return SortSpace(
        np.empty((2, triangles), np.int64),
        np.empty((2, triangles), np.uint32),
        np.empty(1 << MOST_DIGIT_BITS, np.uint32),
        np.empty(depths, np.float32),
    )


def _view(world: World, shot: Shot, manner: Manner, picture: Picture, strip_shift: int) -> View:
    *axes, (ex, ey, ez) = shot.pose[:3].T.tolist()
    right, up, forward = ((x, y, z, -(x * ex + y * ey + z * ez)) for x, y, z in axes)
    focal, backdrop = shot.zoom * picture.width / 2, world.backdrop
    return View(
        to_camera=(right, up, forward),
        eye=(ex, ey, ez),
        focal_x=float(focal),
        focal_y=float(focal * manner.pixel_aspect),
        centre_x=picture.width * (0.5 + float(shot.shift)) - 0.5,
        centre_y=picture.height / 2 - 0.5,
        hither=float(shot.camera.hither),
        yon=float(shot.camera.yon),
        detail=float(focal / manner.samples),
        pen=float(manner.samples),
        ambient=float(world.ambient),
        band_scale=200 / picture.height,
        width=picture.width,
        height=picture.height,
        strip_shift=strip_shift,
        sky=word(world.palette.rgb(backdrop.sky)),
        ground=word(world.palette.rgb(backdrop.sky if backdrop.ground is None else backdrop.ground)),
        zbuffer=bool(manner.zbuffer),
        wireframe=bool(manner.wireframe),
        stipple=bool(manner.stipple),
    )


def _lights(world: World, camera: Camera) -> Array:
    if not world.lights:
        turn = camera.pose[:3, :3]
        return np.array([(turn @ toward, 0, intensity) for toward, intensity in _STUDIO], LIGHT)
    return np.array(
        [(light.world_position, not light.directional, light.intensity) for light in world.lights], LIGHT
    )
