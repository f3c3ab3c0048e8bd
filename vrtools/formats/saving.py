"""Writing a World in any format."""

from pathlib import Path

from vrtools.formats.loading import PathLike
from vrtools.formats.options import WriteOptions
from vrtools.formats.registry import FORMATS, Format, by_extension, format_named
from vrtools.scene.world import World
from vrtools.source.errors import VrtoolsError
from vrtools.source.output import Output


def save(world: World, path: PathLike, *, format: str | None = None) -> list[str]:
    """Write a world in the format of the path's extension, and return what that format could not keep.

    If writing fails, a file already at `path` is left as it was.
    """
    kind = writable_format(Path(path), format)
    with Output(Path(path)) as output:
        kind.module.write(world, output, WriteOptions())
    return output.warnings


def writable_format(path: Path, name: str | None = None) -> Format:
    """The format to write: the one named, or else the extension's."""
    for kind in [format_named(name)] if name else by_extension(path):
        if kind.writes:
            return kind
    known = ", ".join(f.extensions.split()[0] for f in FORMATS if f.writes)
    raise VrtoolsError(
        f"{path}: vrtools does not write {name or path.suffix or 'files with no extension'} ({known})"
    )
