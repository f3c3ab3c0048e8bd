"""Opening any file as a World."""

import os
from pathlib import Path

from vrtools.formats.examples import examples
from vrtools.formats.options import ReadOptions
from vrtools.formats.registry import format_named, format_of, read_source
from vrtools.scene.world import World
from vrtools.source.errors import VrtoolsError, did_you_mean
from vrtools.source.files import Resolver

PathLike = str | os.PathLike[str]


def load(path: PathLike, *, format: str | None = None, cfg: PathLike | None = None) -> World:
    """Read a file, or a bundled example by name. What was passed over is listed in `world.warnings`.

    `format` overrides the extension. `cfg` is a REND386 or AVRIL configuration file to read first.
    Raises `VrtoolsError` if the file cannot be used.
    """
    resolver = Resolver()
    source = resolver.open(locate(path))
    options = ReadOptions(cfg=Path(cfg) if cfg else None)
    kind = format_named(format) if format else format_of(source) if source.data else None
    world = read_source(source, options, known=kind)
    if options.cfg and world.format != "wld":
        from vrtools.formats.wld import configure

        configure(world, resolver.open(options.cfg))
    world.warnings, world.files = resolver.warnings, list(resolver.loaded)
    return world


def locate(path: PathLike) -> Path:
    """The file itself if there is one, otherwise the bundled example of that name."""
    if os.path.lexists(path):
        return Path(path)
    bundled, typed = examples(), Path(path)
    if example := bundled.get(os.fspath(path).lower()):
        return example
    neighbours = [entry.name for entry in typed.parent.glob("*")] if os.path.isdir(typed.parent) else []  # noqa: PTH112
    same = [name for name in neighbours if name.casefold() == typed.name.casefold()]
    if len(same) == 1:
        return typed.with_name(same[0])
    raise VrtoolsError(f"{os.fspath(path)}: no such file{did_you_mean(typed.name, [*neighbours, *bundled])}")
