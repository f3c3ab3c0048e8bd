"""OOGL's objects as they are written, before any is placed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from vrtools.geometry.arrays import Floats
from vrtools.scene.flatten import Painted

if TYPE_CHECKING:
    from vrtools.formats.off.oogl.appearance import Appearance


class Dice(NamedTuple):
    """The points along each side of a curved patch."""

    u: int
    v: int


@dataclass(eq=False, slots=True)
class Shape:
    """Faces or lines. Only curved ones depend on the dice that they are made with."""

    kind: str
    make: Callable[[Dice | None], Painted]
    coloured: bool = False  # Whether it has colours of its own, in place of its material's.


class Styled(NamedTuple):
    """A shape, and the appearance that was written with it."""

    shape: Shape
    appearance: Appearance


@dataclass(eq=False, slots=True)
class Geom:
    """Any object. Several others may hold the same one, through its name or its file."""

    name: str = ""
    appearance: Appearance = frozenset()
    shapes: list[Styled] = field(default_factory=list)  # Together they make one mesh.
    matrices: Floats | None = None  # A TLIST's, for column vectors in the library's frame.
    children: list[Geom] = field(default_factory=list)
    # An INST's lists of matrices, the outermost first. What it holds is placed by every product of them.
    placings: list[Geom] = field(default_factory=list)

    @staticmethod
    def of(*shapes: Shape) -> Geom:
        """An object of bare shapes."""
        return Geom(shapes=[Styled(shape, frozenset()) for shape in shapes])
