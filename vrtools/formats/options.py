"""The choices that a reader or a writer may be given."""

from dataclasses import dataclass
from pathlib import Path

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
