"""The table of formats.

A format's module has `AXES`, and one or both of

    read(source: Source, options: ReadOptions) -> World
    write(world: World, output: Output, options: WriteOptions) -> None

and is imported only when a file of that format is met.
"""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from vrtools.formats.options import ReadOptions
from vrtools.scene.world import World
from vrtools.source.errors import VrtoolsError, did_you_mean
from vrtools.source.files import Source

MILLIMETRE = 0.001


@dataclass(frozen=True)
class Format:
    """One row of the table."""

    name: str
    module_name: str
    extensions: str
    unit: float | None = None  # Metres per unit.
    writes: bool = False
    signature: bytes | None = None  # Matches the start of such a file, where the extension does not tell.

    @property
    def module(self) -> ModuleType:
        """The code that reads and writes it."""
        return import_module(f"vrtools.formats.{self.module_name}")


_COMMENTS = rb"(?:\s|[#*;][^\r\n]*+)*+"
_WLD_WORD = rb"(?:object|figure|polyobj2?|loadpath|include|camera|start|surfacedef|hither|yon|title|options)"

FORMATS = (
    Format(
        "plg", "plg", ".plg .plx", MILLIMETRE, True, _COMMENTS + rb"(?:\d+\s+)??[a-z_]\S*[ \t]+\d+[ \t]+\d+\s"
    ),
    Format("wld", "wld", ".wld .ani", MILLIMETRE, True, rb"(?s:.*?)^[ \t]*" + _WLD_WORD + rb"[ \t]"),
    Format("fig", "fig", ".fig", MILLIMETRE, True, rb"(?s:.*?)\bplgfile\s*="),
    Format("cfg", "wld", ".cfg", MILLIMETRE),
    Format("pal", "pal", ".pal"),
)


def format_named(name: str) -> Format:
    """The format with this name or extension."""
    name = name.lower().lstrip(".")
    found = [f for f in FORMATS if f.name == name] or by_extension(Path(f"x.{name}"))
    if not found:
        names = [f.name for f in FORMATS]
        raise VrtoolsError(f"no format is called {name!r}{did_you_mean(name, names)} ({', '.join(names)})")
    return found[0]


def by_extension(path: Path) -> list[Format]:
    """The formats that use this file's extension."""
    return [f for f in FORMATS if path.suffix.lower() in f.extensions.split()]


def format_of(source: Source) -> Format:
    """A file's format: by its extension, or by its content where that is unknown or shared."""
    candidates = by_extension(source.path)
    if len(candidates) != 1:
        head = source.data[:16384].removeprefix(b"\xef\xbb\xbf")
        for candidate in candidates or FORMATS:
            if candidate.signature and re.match(candidate.signature, head, re.IGNORECASE | re.MULTILINE):
                return candidate
    if not candidates:
        names = ", ".join(f.name for f in FORMATS)
        raise source.error(f"neither its name nor its content shows a format that vrtools reads ({names})")
    return candidates[0]


def read_source(
    source: Source, options: ReadOptions, where: object = None, known: Format | None = None
) -> World:
    """Read an open file in its format. `where` is the place in another file that names it."""
    if not source.data:
        raise source.error("the file is empty")
    kind = known or format_of(source)
    with source.resolver.reading(source, where):
        world: World = kind.module.read(source, options)
    world.format, world.unit = kind.name, world.unit or kind.unit
    return world
