"""glTF 2 and GLB. Done here, since trimesh loses lights, cameras, names and three of the primitive modes."""

from vrtools.formats.gltf.reader import read
from vrtools.formats.gltf.writer import write
from vrtools.geometry.axes import Y_UP as AXES

__all__ = ["AXES", "read", "write"]
