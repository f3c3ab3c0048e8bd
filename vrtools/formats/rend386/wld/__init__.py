"""WLD worlds and CFG configuration files, which share one language."""

from vrtools.formats.rend386.wld.companions import open_companions
from vrtools.formats.rend386.wld.reader import configure, read
from vrtools.formats.rend386.wld.writer import write
from vrtools.geometry.axes import REND386 as AXES

__all__ = ["AXES", "configure", "open_companions", "read", "write"]
