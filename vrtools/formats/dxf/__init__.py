"""AutoCAD's DXF."""

import lazy_loader

from vrtools.geometry.axes import Z_UP as AXES  # noqa: F401

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"reader": ["read"], "writer": ["write"]}
)
