"""3D Studio's 3DS."""

from vrtools.formats.tds.reader import read
from vrtools.geometry.axes import Z_UP as AXES

__all__ = ["AXES", "read"]
