"""Shading one frame: running the kernels of `pipeline.py`, and keeping the buffers between them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrtools.render.buffers import FIRST_TRIANGLE, Batches, Frame, RasterPass, Scene, StripScratch
from vrtools.render.effects import Effects
from vrtools.render.framebuffer import Framebuffer
from vrtools.render.jit.threads import run_parallel
from vrtools.render.scene_buffers import ScenePacker
from vrtools.render.shading.buffers import BLOCK, PLANE, PLANE_COUNT, Shader, ShadingScratch
from vrtools.render.shading.casters import Casters
from vrtools.render.shading.materials import MaterialTable
from vrtools.render.shading.pipeline import draw_shaded_strips
from vrtools.render.shading.planes import PlanePass, set_up_planes
from vrtools.render.shading.shadow_maps import NO_SHADOWS, ShadowMaps, Shadows
from vrtools.render.shading.uniforms import pack_lights, pack_uniforms, set_backdrop_planes
from vrtools.render.simd.vector import LANES
from vrtools.render.views import lights_of
from vrtools.scene.camera import Camera
from vrtools.scene.light import Light
from vrtools.scene.world import World


class Geometry(NamedTuple):
    """A frame as the geometry stages leave it."""

    world: World
    camera: Camera
    frame: Frame
    scene: Scene
    batches: Batches


class ShadingStages:
    """Turns the triangles of a frame into pictures, with the pixel shader."""

    def __init__(self, packer: ScenePacker, threads: int) -> None:
        self._packer = packer
        self._threads = threads
        self._planes = np.empty((PLANE_COUNT, 0), PLANE)
        self._scratches: list[ShadingScratch] = []
        self._table: MaterialTable
        self._table_version: object = None
        self._shadow_maps: ShadowMaps | None = None

    @np.errstate(over="ignore")  # What is too large for single precision does no harm as infinity.
    def draw(
        self,
        geometry: Geometry,
        effects: Effects,
        targets: Sequence[Framebuffer],
        scratches: Sequence[StripScratch],
    ) -> None:
        """Fill a framebuffer for each eye."""
        world, camera, frame, scene, batches = geometry
        self._pack_materials(geometry, effects)
        lights = sorted(lights_of(world, camera, effects), key=lambda light: -light.intensity)
        shadows = self._update_shadows(geometry, lights[0]) if effects.shadows else NO_SHADOWS
        lit = self._table.any_lit or effects.shadows
        self._set_up_planes(geometry, lit)
        if not self._scratches or self._scratches[0].raster is not scratches[0]:
            self._scratches = [allocate_shading_scratch(scratch) for scratch in scratches]

        strips = batches.bin_starts.shape[1] - 1
        for eye, target in enumerate(targets):
            view = frame.views[eye]
            uniforms = pack_uniforms(world, view, effects, shadows, lit)
            set_backdrop_planes(self._planes, world, view, uniforms[0])
            shader = Shader(
                uniforms=uniforms,
                planes=self._planes,
                materials=self._table.buffers.table,
                lights=pack_lights(lights if lit else [], view, effects),
                cascades=shadows.cascades,
                shadow_maps=shadows.maps,
            )
            job = RasterPass(frame.views, eye, scene.bands, target.raster)
            run_parallel(draw_shaded_strips, (job, batches, shader), self._scratches[:strips])

    def _pack_materials(self, geometry: Geometry, effects: Effects) -> None:
        backdrop = geometry.world.backdrop
        sky_box = backdrop.box if effects.textures else None
        sky_gradient = effects.atmosphere and backdrop.zenith is not None
        version = self._packer.surfaces_version, sky_box, sky_gradient
        if version != self._table_version:
            earlier = self._table if self._table_version else None
            self._table = MaterialTable(self._packer.surfaces, sky_box, sky_gradient, earlier)
            self._table_version = version

    def _update_shadows(self, geometry: Geometry, light: Light) -> Shadows:
        world, camera, frame, scene, _ = geometry
        store = self._packer.store
        casters = Casters(
            scene=scene,
            meshes=store.buffers,
            uv=store.uv.reshape(-1),
            poses=frame.poses,
            materials=self._table.buffers,
            version=self._packer.structure_version,
            casting=self._table.casting,
            morph_counts=self._packer.morph_counts,
            chosen=self._packer.casts_shadow,
        )
        self._shadow_maps = self._shadow_maps or ShadowMaps(self._threads)
        sight = min(camera.yon, world.fog.far) if world.fog else camera.yon
        return self._shadow_maps.update(casters, light, camera, sight)

    def _set_up_planes(self, geometry: Geometry, lit: bool) -> None:
        _, _, frame, scene, batches = geometry
        owners = FIRST_TRIANGLE + len(batches.triangles.sources) + LANES
        if self._planes.shape[1] < owners:
            self._planes = np.empty((PLANE_COUNT, owners), PLANE)
        store = self._packer.store
        job = PlanePass(
            self._planes, self._table.buffers, store.uv.reshape(-1), self._table.any_textured, lit
        )
        threads = min(self._threads, len(batches.needed))
        run_parallel(set_up_planes, (job, frame, scene, store.buffers, batches), [None] * threads)


def allocate_shading_scratch(raster: StripScratch) -> ShadingScratch:
    """For strips as large as the rasterizer's scratch has room for."""
    pixels = len(raster.depths)
    return ShadingScratch(
        raster=raster,
        owners=np.empty(pixels, np.int32),
        blocks=np.zeros(1, BLOCK),
        layer_pixels=np.empty(pixels, np.uint32),
        layer_owners=np.empty(pixels, np.int32),
    )
