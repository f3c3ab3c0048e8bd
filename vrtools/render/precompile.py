"""Fills the cache with the raster kernels, as a process of its own. See `jit`."""

from vrtools.render.layouts import compile_layouts
from vrtools.render.painter import compile_strips

if __name__ == "__main__":
    compile_strips()
    compile_layouts()
