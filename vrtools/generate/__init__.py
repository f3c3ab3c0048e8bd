"""Generators: plain functions that each return a `World`.

The names in `__all__` are the public interface. Each is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vrtools.generate.booleans import difference, intersection, union
    from vrtools.generate.cities import city
    from vrtools.generate.landscape import terrain
    from vrtools.generate.lettering import text
    from vrtools.generate.lsystems.drawing import LsystemStats
    from vrtools.generate.lsystems.growing import lsystem, lsystem_entries, lsystem_stats
    from vrtools.generate.mazes import maze
    from vrtools.generate.polyhedra import (
        cube,
        dodecahedron,
        geodesic,
        icosahedron,
        octahedron,
        soccer_ball,
        tetrahedron,
    )
    from vrtools.generate.primitives import box, chessboard, cone, cylinder, prism, sphere, stars, torus
    from vrtools.generate.profiles import read_outlines
    from vrtools.generate.relief import heights
    from vrtools.generate.scripts.running import script
    from vrtools.generate.subdivision import fractal
    from vrtools.generate.sweeps import extrude, helix, revolve, sweep

__all__ = [
    "LsystemStats",
    "box",
    "chessboard",
    "city",
    "cone",
    "cube",
    "cylinder",
    "difference",
    "dodecahedron",
    "extrude",
    "fractal",
    "geodesic",
    "heights",
    "helix",
    "icosahedron",
    "intersection",
    "lsystem",
    "lsystem_entries",
    "lsystem_stats",
    "maze",
    "octahedron",
    "prism",
    "read_outlines",
    "revolve",
    "script",
    "soccer_ball",
    "sphere",
    "stars",
    "sweep",
    "terrain",
    "tetrahedron",
    "text",
    "torus",
    "union",
]

_HOMES = {
    "booleans": ["difference", "intersection", "union"],
    "cities": ["city"],
    "landscape": ["terrain"],
    "lettering": ["text"],
    "lsystems.drawing": ["LsystemStats"],
    "lsystems.growing": ["lsystem", "lsystem_entries", "lsystem_stats"],
    "mazes": ["maze"],
    "polyhedra": [
        "cube",
        "dodecahedron",
        "geodesic",
        "icosahedron",
        "octahedron",
        "soccer_ball",
        "tetrahedron",
    ],
    "primitives": ["box", "chessboard", "cone", "cylinder", "prism", "sphere", "stars", "torus"],
    "profiles": ["read_outlines"],
    "relief": ["heights"],
    "scripts.running": ["script"],
    "subdivision": ["fractal"],
    "sweeps": ["extrude", "helix", "revolve", "sweep"],
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
