"""The renderer as programs use it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from vrtools.geometry.arrays import Bytes
from vrtools.io.images import CLASSIC_SCREEN
from vrtools.render import classic
from vrtools.render.effects import Effects, has_material
from vrtools.render.frame import Pipeline
from vrtools.render.framebuffer import Framebuffer
from vrtools.render.jit.compile import has_compiled
from vrtools.render.jit.threads import core_count
from vrtools.render.stereo import LEFT, RIGHT, eye_view
from vrtools.render.stereo_modes import LAYOUTS, compile_layouts
from vrtools.render.views import EyeView, RenderState
from vrtools.scene.camera import Camera
from vrtools.scene.modes import HIDDEN_METHODS
from vrtools.scene.node import Node
from vrtools.scene.settings import Stereo
from vrtools.scene.surface import Surface
from vrtools.scene.world import World

Overlay = Callable[[Bytes], None]
_SPACING_PER_CONVERGENCE = 1 / 30
_EMPTY_CONVERGENCE_PER_HITHER = 1000  # For a camera that sees nothing.


class Renderer:
    """Draws worlds in software. Every argument but `threads` is an attribute that may change between draws.

    `hidden` is "sort" or "zbuffer"; None leaves it to the world. `classic` gives the 320x200 palette look,
    enlarged to the size asked for. `supersample` draws that many pixels across each one, to smooth edges.
    Without `textures` a texture counts as its mean, lights are white, and there is no highlight, glow or sky
    box. `shadows` overrides the world's choice. While `wait_for_compiler` is False, a world is drawn plain
    until `prepare` says that it is ready. A renderer keeps its buffers, so
    reuse it; and use it from one thread at a time.
    """

    def __init__(
        self,
        width: int = 1280,
        height: int = 720,
        hidden: str | None = None,
        *,
        classic: bool = False,
        wireframe: bool = False,
        supersample: int = 1,
        threads: int | None = None,
        textures: bool = True,
        shadows: bool | None = None,
    ) -> None:
        self.width, self.height = width, height
        self.hidden = hidden
        self.classic = classic
        self.wireframe = wireframe
        self.supersample = supersample
        self.textures = textures
        self.shadows = shadows
        self.wait_for_compiler = True
        self._check()
        self._threads = max(threads or core_count(), 1)
        self._pipeline = Pipeline(self._threads)
        self._framebuffers: dict[str, Framebuffer] = {}
        self._convergence = 0.0
        self._convergence_key: object = None  # What that was measured for.
        self._any_material = False
        self._any_material_key: object = None
        self._last_side = RIGHT

    def _check(self) -> None:
        if self.hidden not in (None, *HIDDEN_METHODS):
            raise ValueError(f"hidden must be {' or '.join(HIDDEN_METHODS)}, not {self.hidden!r}")
        if min(self.width, self.height, self.supersample) < 1:
            raise ValueError("width, height and supersample must be at least 1")

    def draw(
        self,
        world: World,
        camera: Camera | None = None,
        stereo: Stereo | str | None = None,
        *,
        overlay: Overlay | None = None,
    ) -> Bytes:
        """The picture as RGB bytes, (height, width, 3), from `camera` or else the world's starting view.

        The array is a view of the renderer's own buffer, valid until the next draw: copy it to keep it.
        `stereo` is a mode, to use with the world's settings, or a whole `Stereo`. In "sequential" mode the
        eyes take turns, left first. `overlay` may paint on each eye's picture before they are combined.
        """
        self._check()
        if isinstance(stereo, str):
            stereo = replace(world.stereo, mode=None if stereo == "off" else stereo)
        camera = camera or self.starting_camera(world, stereo)
        if stereo is None or stereo.mode is None:
            screen = self._framebuffer("screen", self.width, self.height)
            self._draw_views(world, [EyeView(camera, camera.pose, camera.zoom)], [screen], overlay)
            return screen.rgb
        stereo = self.settle(world, stereo, camera if world.cameras.automatic else world.start)
        return self._draw_stereo(world, camera, stereo, overlay).rgb

    def use_substitutes(self, surfaces: Mapping[Node, Sequence[Surface]]) -> None:
        """From now on, draw these nodes with other surfaces than their own, as for a highlight."""
        self._pipeline.packer.substitutes = surfaces

    def prepare(self, world: World) -> bool:
        """Whether the kernels that shade this world are ready. If not, compiling starts in the background."""
        from vrtools.render.shading.kernels import shading_kernels

        kernels = shading_kernels()
        return kernels.ready or not self._needs_shader(world) or kernels.prepare()

    def _effects(self, world: World) -> Effects:
        """What the settings ask for."""
        if self.wireframe:
            return Effects(atmosphere=not self.classic)
        if self.classic:
            return Effects(shadows=bool(self.shadows))
        shadows = world.shadows if self.shadows is None else self.shadows
        return Effects(textures=self.textures, atmosphere=True, shadows=shadows)

    def _needs_shader(self, world: World) -> bool:
        effects = self._effects(world)
        key = world, world.revisions.structure, world.revisions.surfaces
        if key != self._any_material_key:
            surfaces = {id(surface): surface for node in world.nodes for surface in node.surfaces}
            self._any_material = any(map(has_material, surfaces.values()))
            self._any_material_key = key
        return effects.need_shader(world) or (effects.textures and self._any_material)

    def starting_camera(self, world: World, stereo: Stereo | None = None) -> Camera:
        """The world's starting view, or if it has none, one that fits the world into each eye's picture."""
        if not world.cameras.automatic or "start" in world.cameras:
            return world.start
        if stereo is None or not stereo.mode:
            return world.cameras.framed(self.width / self.height, None)
        width, height = self.eye_size(stereo.mode)
        return world.cameras.framed(width / height, stereo.zoom)

    def eye_size(self, mode: str | None) -> tuple[int, int]:
        """The width and height of each eye's picture in a stereo mode."""
        if mode not in LAYOUTS or min(self.width, self.height) == 1:
            return self.width, self.height
        return self.width // LAYOUTS[mode].across, self.height // LAYOUTS[mode].down

    def settle(self, world: World, stereo: Stereo, camera: Camera) -> Stereo:
        """The settings with their gaps filled: converge at the median depth that this camera sees."""
        if stereo.convergence is None:
            key = world, world.revisions.structure, camera, stereo.zoom
            if key != self._convergence_key:
                self._convergence = self._median_depth(world, camera, stereo.zoom or camera.zoom)
                self._convergence_key = key
            stereo = replace(stereo, convergence=self._convergence)
        if stereo.eye_spacing is None:
            stereo = replace(stereo, eye_spacing=(stereo.convergence or 0) * _SPACING_PER_CONVERGENCE)
        return stereo

    def _median_depth(self, world: World, camera: Camera, zoom: float) -> float:
        eye = EyeView(camera, camera.pose, zoom)
        depths = self._pipeline.visible_depths(world, eye, self.width / self.height)
        return float(np.median(depths)) if len(depths) else _EMPTY_CONVERGENCE_PER_HITHER * camera.hither

    def _draw_stereo(
        self, world: World, camera: Camera, stereo: Stereo, overlay: Overlay | None
    ) -> Framebuffer:
        def draw_eyes(sides: list[int], targets: list[Framebuffer]) -> None:
            self._draw_views(world, [eye_view(camera, stereo, side) for side in sides], targets, overlay)
            for side, target in zip(sides, targets, strict=True):
                optics = stereo.left if side == LEFT else stereo.right
                if optics.mirrored:
                    target.pixels[:] = target.pixels[:, ::-1]

        if stereo.mode == "sequential":
            self._last_side = -self._last_side
            target = self._framebuffer(f"eye {self._last_side}", self.width, self.height)
            draw_eyes([self._last_side], [target])
            return target

        screen = self._framebuffer("screen", self.width, self.height)
        if min(self.width, self.height) == 1:  # No room for two.
            draw_eyes([LEFT], [screen])
            return screen

        layout = LAYOUTS[str(stereo.mode)]
        if layout.combine:
            left = self._framebuffer(f"eye {LEFT}", *self.eye_size(stereo.mode))
            right = self._framebuffer(f"eye {RIGHT}", *self.eye_size(stereo.mode))
            draw_eyes([LEFT, RIGHT], [left, right])
            layout.combine(left, right, screen, self._threads)
        else:
            draw_eyes([LEFT, RIGHT], layout.viewports(screen))
        return screen

    def _draw_views(
        self, world: World, eyes: list[EyeView], targets: list[Framebuffer], overlay: Overlay | None
    ) -> None:
        state = RenderState(
            zbuffer=(self.hidden or world.hidden) == "zbuffer",
            effects=self._effects(world) if self.wait_for_compiler or self.prepare(world) else Effects(),
            wireframe=self.wireframe,
        )
        if self.classic:
            for eye, target in zip(eyes, targets, strict=True):
                self._draw_classic(world, eye, state, target)
        elif self.supersample > 1:
            for eye, target in zip(eyes, targets, strict=True):
                self._draw_supersampled(world, eye, state, target)
        else:
            self._pipeline.draw(world, eyes, state, targets)
        if has_compiled():
            compile_layouts()
        if overlay:
            for target in targets:
                overlay(target.rgb)

    def _draw_supersampled(self, world: World, eye: EyeView, state: RenderState, target: Framebuffer) -> None:
        samples = self.supersample
        large = self._framebuffer("large", target.width * samples, target.height * samples)
        self._pipeline.draw(world, [eye], replace(state, samples=samples), [large])
        target.paste(large.image().reduce(samples))

    def _draw_classic(self, world: World, eye: EyeView, state: RenderState, target: Framebuffer) -> None:
        """Draw into this eye's share of a 320x200 screen, and enlarge that."""
        screen_width, screen_height = CLASSIC_SCREEN
        width = max(round(screen_width * target.width / self.width), 1)
        height = max(round(screen_height * target.height / self.height), 1)
        window = world.viewing.window if (width, height) == CLASSIC_SCREEN else None
        left, top, window_width, window_height = window or (0, 0, width, height)
        small = self._framebuffer("small", window_width, window_height)
        aspect = target.width / width / (target.height / height)
        self._pipeline.draw(world, [eye], replace(state, stipple=True, pixel_aspect=aspect), [small])
        classic.to_palette(small, world.palette)
        image = small.image()
        if window:
            image = classic.surround(world.viewing.surround).copy()
            image.paste(small.image(), (left, top))
        target.paste(image.resize((target.width, target.height), Image.Resampling.NEAREST))

    def _framebuffer(self, purpose: str, width: int, height: int) -> Framebuffer:
        """The one that is kept for a purpose, made afresh if its size has changed."""
        kept = self._framebuffers.get(purpose)
        if kept is None or (kept.width, kept.height) != (width, height):
            self._framebuffers[purpose] = Framebuffer(int(width), int(height))
        return self._framebuffers[purpose]
