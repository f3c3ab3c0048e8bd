"""glTF 2 and GLB. Done here, since trimesh loses lights, cameras, names and three of the primitive modes."""

import lazy_loader

from vrtools.geometry.axes import Y_UP as AXES  # noqa: F401

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"reader": ["read"], "writer": ["write"]}
)
