"""The two unrelated families of OFF: Geomview's, which is also written, and DEC's."""

from vrtools.formats.off import dec, geomview
from vrtools.formats.off.writer import write
from vrtools.formats.options import ReadOptions
from vrtools.geometry.axes import Y_UP as AXES
from vrtools.scene.world import World
from vrtools.source.files import Source

__all__ = ["AXES", "read", "write"]


def read(source: Source, options: ReadOptions) -> World:
    """Read either family. They share extensions, so the content decides."""
    painted = dec.read(source)
    world = World.of(*(painted or geomview.read(source)), source.path.stem)
    world.format = "aoff" if painted else "off"
    return world
