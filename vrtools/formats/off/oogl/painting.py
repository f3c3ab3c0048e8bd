"""Shapes with their appearances, as meshes and surfaces."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from vrtools.formats._reader.mesh import colour_bytes, with_inferred_sides, with_two_sides
from vrtools.formats.off.oogl.appearance import Appearance
from vrtools.formats.off.oogl.graph import Dice, Shape, Styled
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.normals import smoothed
from vrtools.geometry.repair import welded
from vrtools.geometry.winding import oriented
from vrtools.io import limits
from vrtools.io.files import Source
from vrtools.scene.flatten import Painted, join_painted
from vrtools.scene.instance_cost import copy_cost
from vrtools.scene.surface import Rgb, Surface

_GREY = tuple(channel / 255 for channel in Surface().colour[:3])
_WHITE = 1, 1, 1
_USUAL_KS = 0.3  # Geomview's, as is the next.
_USUAL_SHININESS = 15


class _Look:
    """What an appearance means for one kind of shape, which may have colours of its own."""

    def __init__(self, appearance: Appearance, kind: str, coloured: bool) -> None:
        self._values: dict[str, Any] = {setting.name: setting.value for setting in appearance}
        self._is_lines = kind in ("VECT", "SKEL", "BBOX")
        self._colour_name = "edgecolor" if self._is_lines else "diffuse"
        overridden = any(each.name == self._colour_name and each.overrides for each in appearance)
        self.keeps_colours = coloured and not overridden
        self.shading: str = "" if self._is_lines else self._values.get("shading", "")
        self.culls_backs: bool = self._values.get("backcull", False)
        dice = self._values.get("patchdice") if kind == "BEZ" else None
        self.changes_surfaces = bool(appearance) or not self.keeps_colours
        self.dice = Dice(*(max(int(points), 2) for points in dice)) if dice else None

    def _number(self, name: str, usual: float) -> float:
        return self._values.get(name, [usual])[0]

    def applied(self, surface: Surface, mesh: Mesh) -> Surface:
        """One of the shape's own surfaces, with this look."""
        values = self._values
        texture = values.get("texture") if values.get("texturing") and mesh.uv is not None else None
        *rgb, alpha = surface.colour
        if not self.keeps_colours:
            colour = values.get(self._colour_name, _WHITE if texture else _GREY)
            rgb = list(_rgb(colour, 1 if self._is_lines else self._number("kd", 1)))
            alpha = 255
        if values.get("transparent") and alpha == 255:
            alpha = round(255 * min(max(self._number("alpha", 1), 0), 1))
        rgba = rgb[0], rgb[1], rgb[2], alpha
        if rgba != surface.colour or texture is not surface.texture:
            surface = replace(surface, colour=rgba, texture=texture)
        if self._is_lines:
            return surface
        if texture and not values.get("transparent") and alpha == 255 and texture.mean[3] < 1:
            surface = replace(surface, alpha_mode="cutout")
        if self.shading in ("constant", "csmooth"):
            surface = replace(surface, kind="solid")
        if values.keys() & {"specular", "ks", "shininess"}:
            specular = _rgb(values.get("specular", _WHITE), self._number("ks", _USUAL_KS))
            shininess = max(self._number("shininess", _USUAL_SHININESS), 0)
            surface = replace(surface, specular=specular, shininess=shininess)
        if "emission" in values:
            surface = replace(surface, emission=_rgb(values["emission"], 1))
        return surface


@lru_cache(256)
def _rgb(colour: Any, factor: float) -> Rgb:
    red, green, blue, _ = colour_bytes(np.multiply(colour, factor)).tolist()
    return red, green, blue


class _Form(NamedTuple):
    """As much of a look as decides the mesh. Instances that differ in no more than colour share theirs."""

    shape: Shape
    dice: Dice | None
    shading: str
    keeps_colours: bool
    culls_backs: bool


class Painter:
    """Makes the meshes of one model. `alone` says that the model is one mesh, placed once."""

    def __init__(self, source: Source, *, alone: bool) -> None:
        self._source = source
        self._alone = alone
        self._look = cache(_Look)
        self._sided: dict[_Form, Painted] = {}
        self._made: set[Shape] = set()

    def paint(self, shapes: Sequence[Styled]) -> Painted:
        """Some shapes as one mesh."""
        looks = [self._look(appearance, shape.kind, shape.coloured) for shape, appearance in shapes]
        forms = [
            _Form(shape, look.dice, look.shading, look.keeps_colours, look.culls_backs)
            for (shape, _), look in zip(shapes, looks, strict=True)
        ]
        if len(forms) == 1:
            if forms[0] not in self._sided:
                self._sided[forms[0]] = self._with_sides(self._make(forms[0]), forms)
            return _with_look(self._sided[forms[0]], looks[0])
        parts = [_with_look(self._make(form), look) for form, look in zip(forms, looks, strict=True)]
        mesh, surfaces = join_painted(parts)
        return self._with_sides((welded(mesh), surfaces), forms)

    def _make(self, form: _Form) -> Painted:
        mesh, surfaces = form.shape.make(form.dice)
        if form.shape in self._made:
            self._source.resolver.tally.spend(limits.COPIED, copy_cost(mesh), self._source.path)
        self._made.add(form.shape)
        if form.shape.coloured and not form.keeps_colours:
            mesh = mesh.replace(colours=None)
        if form.shading in ("flat", "vcflat"):
            mesh = mesh.replace(normals=None)
        elif form.shading == "smooth" and mesh.normals is None:
            mesh = smoothed(mesh, np.ones(len(mesh), np.int32))
        return mesh, surfaces

    def _with_sides(self, painted: Painted, forms: list[_Form]) -> Painted:
        """Geomview draws both sides unless it is told not to. A closed shell needs only its outside."""
        mesh, surfaces = painted
        if all(form.culls_backs for form in forms):
            return painted
        if self._alone and all(form.shape.kind == "OFF" for form in forms):
            mesh, surfaces = with_inferred_sides(mesh, surfaces)  # As it would be with no wrapping.
        else:
            mesh, closed = oriented(mesh) if len(mesh) > 1 else (mesh, np.zeros(len(mesh), bool))
            mesh, surfaces = with_two_sides(mesh, surfaces, ~closed & (mesh.polygons.sizes > 2))
        return _with_normals_in_front(mesh), surfaces


def _with_normals_in_front(mesh: Mesh) -> Mesh:
    """Geomview turns normals toward the eye, so a file's may point either way."""
    if mesh.normals is None:
        return mesh
    fronts = np.zeros_like(mesh.vertices)
    np.add.at(fronts, mesh.polygons.indices, np.repeat(mesh.face_normals, mesh.polygons.sizes, axis=0))
    is_behind = (fronts * mesh.normals).sum(axis=1, keepdims=True) < 0
    return mesh.replace(normals=np.where(is_behind, -mesh.normals, mesh.normals))


def _with_look(painted: Painted, look: _Look) -> Painted:
    if not look.changes_surfaces:
        return painted
    mesh, surfaces = painted
    return mesh, [look.applied(surface, mesh) for surface in surfaces]
