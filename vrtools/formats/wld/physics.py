"""The statement that gives an object a physics shape type."""

from vrtools.formats.wld.context import Skip, Statements
from vrtools.scene.mechanics import SHAPE_TYPES
from vrtools.source.errors import quote


class Physics(Statements):
    """`physics NAME prim|convex|none`."""

    def physics(self, name: str, shape: str) -> None:
        kind = shape.lower().removeprefix("physics_shape_")
        if kind not in SHAPE_TYPES:
            raise Skip(f"a shape type is prim, convex or none, not {quote(shape)}")
        self.world.mechanics.shape_types[self.context.node(name)] = kind
