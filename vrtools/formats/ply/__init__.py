"""Stanford PLY. Read here, since trimesh drops edges and cuts concave faces wrongly."""

from vrtools.formats.ply.reader import read
from vrtools.formats.ply.writer import write
from vrtools.geometry.axes import Y_UP as AXES

__all__ = ["AXES", "read", "write"]
