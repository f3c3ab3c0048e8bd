"""Wavefront OBJ and MTL. Read here, since trimesh drops lines and cuts concave faces wrongly."""

import lazy_loader

from vrtools.geometry.axes import Y_UP as AXES  # noqa: F401

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"reader": ["open_companions", "read"], "writer": ["write"]}
)
