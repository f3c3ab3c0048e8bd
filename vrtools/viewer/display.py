"""The viewer's picture: drawing it, and knowing when it needs to be drawn again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from vrtools.geometry.arrays import Bytes
from vrtools.render.hud import Hud
from vrtools.scene.camera import Camera
from vrtools.scene.node import Node
from vrtools.scene.settings import Stereo
from vrtools.scene.world import World
from vrtools.viewer.antialiasing import Antialiasing, Overlay, Shot
from vrtools.viewer.highlight import Highlight
from vrtools.viewer.projection import Projection

if TYPE_CHECKING:
    from vrtools.render.renderer import Renderer


class Scene(NamedTuple):
    """What is to be seen, under the HUD."""

    world: World
    camera: Camera
    stereo: Stereo
    selected: Node | None = None


class Display:
    """Draws frames, and remembers what the last one showed."""

    def __init__(self, renderer: Renderer) -> None:
        self.renderer = renderer
        renderer.wait_for_compiler = False  # The window must stay alive.
        self.antialias = True
        self.antialiasing = Antialiasing()
        self.also_lit: Callable[[], frozenset[Node]] = frozenset  # Besides a scene's `selected`.
        self._highlight = Highlight()
        self._drawn_scene: object = None
        self._drawn_hud: Hud | None = None

    @property
    def _smooths(self) -> bool:
        return self.antialias and not self.renderer.classic

    @property
    def can_refine(self) -> bool:
        """Whether drawing the same frame again would make it smoother."""
        return self._smooths and self.antialiasing.can_refine

    def scene_differs(self, scene: Scene) -> bool:
        """Whether this is not what was last drawn."""
        return self._key(scene) != self._drawn_scene

    def hud_differs(self, hud: Hud) -> bool:
        """The same for the HUD, which is dearer to make, and so is asked about second."""
        return replace(hud, frame_rate=0) != self._drawn_hud

    def _key(self, scene: Scene) -> object:
        """All that the picture of a scene depends on."""
        renderer = self.renderer
        world = scene.world
        return (
            (scene, self.also_lit()),
            replace(world.revisions),
            (tuple(world.lights), world.ambient, world.shadows),
            (world.palette, world.backdrop, world.fog),
            (renderer.width, renderer.height, renderer.hidden, renderer.classic, renderer.wireframe),
            (renderer.textures, renderer.shadows, renderer.prepare(world), self.antialias),
        )

    def draw(self, scene: Scene, hud: Hud) -> Bytes:
        """The next frame."""
        renderer = self.renderer
        shot = self._shot(scene)
        key = self._key(scene)
        changed = key != self._drawn_scene
        ready = renderer.prepare(scene.world)
        textured = ready and renderer.textures and not (renderer.classic or renderer.wireframe)
        lit = frozenset([scene.selected]) if scene.selected else self.also_lit()
        renderer.use_substitutes(self._highlight.surfaces(scene.world, lit, textured))
        if self._smooths:
            frame = self.antialiasing.draw(shot, hud.paint, changed=changed)
        else:
            frame = shot.draw(shot.camera, hud.paint)
        # Kernels that came meanwhile call for another frame.
        self._drawn_scene = key if renderer.prepare(scene.world) == ready else None
        self._drawn_hud = replace(hud, frame_rate=0)
        return frame

    def snapshot(self, scene: Scene) -> Bytes:
        """The finished picture, with no HUD. Sequential stereo gives the two eyes side by side."""
        if scene.stereo.mode == "sequential":
            scene = scene._replace(stereo=replace(scene.stereo, mode="side-by-side"))
        self.renderer.use_substitutes({})
        if self._smooths:
            return Antialiasing().draw_finished(self._shot(scene))
        return self.renderer.draw(scene.world, scene.camera, scene.stereo)

    def _shot(self, scene: Scene) -> Shot:
        def draw(camera: Camera, overlay: Overlay) -> Bytes:
            return self.renderer.draw(scene.world, camera, scene.stereo, overlay=overlay)

        return Shot(
            draw,
            scene.camera,
            focal=Projection.of(scene.camera, scene.world, self.renderer, scene.stereo).focal,
            eyes=2 if scene.stereo.mode else 1,
            sequential=scene.stereo.mode == "sequential",
        )
