"""The choices that a reader or a writer may be given."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vrtools.geometry.axes import Up


@dataclass(frozen=True)
class ReadOptions:
    """Each reader takes the options that concern it."""

    cfg: Path | None = None  # A configuration file to read before a world.
    up: Up | None = None  # The file's up axis, where the user knows better. Loading does the turning.
    dialect: str | None = None  # Which program's PLG this is.
    palette: Path | None = None  # The palette that the file's colour numbers refer to.
    lines: bool = False  # Bring in a DXF's lines and curves even if it has surfaces.
    acis: bool = False  # Bring in a DXF's flat-faced ACIS bodies.
    unit: float | None = None  # Metres per unit, where the user knows better. Loading records it.


@dataclass(frozen=True)
class WriteOptions:
    """Each writer takes the options that concern it."""

    dos: bool = False  # Keep to what REND386 itself can load.
    lod: bool = False  # Add simplified levels of detail.
    format: str = ""  # Its name, for a module that writes more than one.
    # How primitives are fitted, for XML and MJCF. None leaves each to `physics.solidifying.Fitting`.
    max_parts: int | None = None
    tolerance: float | None = None
    density: float | None = None
    shapes: Mapping[str, str] | None = None  # Shape types by node name. The empty name is every root.
    progress: Callable[[float], None] | None = None  # Is given the share of the fitting that is done.

    @property
    def fitting(self) -> dict[str, Any]:
        """The numbers for fitting that were given."""
        given = {"max_parts": self.max_parts, "tolerance": self.tolerance, "density": self.density}
        return {name: value for name, value in given.items() if value is not None}


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Keyword arguments, parted into those for reading and those for writing."""
    writing = {name: options[name] for name in vars(WriteOptions()) if name in options and name != "format"}
    return {name: value for name, value in options.items() if name not in writing}, writing
