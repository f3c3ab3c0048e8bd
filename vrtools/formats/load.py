"""Opening any file as a World."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from vrtools.formats._locate.examples import examples
from vrtools.formats._locate.zips import choose_member, packed_options
from vrtools.formats.options import ReadOptions
from vrtools.formats.registry import Format, format_named, format_of, other_format, read_source
from vrtools.formats.rend386.pal import read_palette
from vrtools.geometry.axes import Axes, Up
from vrtools.geometry.transforms import affine
from vrtools.io.boundary import Boundary, Confine
from vrtools.io.errors import FormatError, VrtoolsError, did_you_mean, explaining_failures
from vrtools.io.files import Resolver, Source
from vrtools.io.scratch_memory import keep_scratch_memory
from vrtools.io.zip.paths import within_zip
from vrtools.scene.transform import apply_matrix
from vrtools.scene.world import World

PathLike = str | os.PathLike[str]


def load(
    path: PathLike,
    *,
    format: str | None = None,
    cfg: PathLike | None = None,
    unit: str | float | None = None,
    up: Up | None = None,
    dialect: str | None = None,
    palette: PathLike | None = None,
    lines: bool = False,
    acis: bool = False,
    confine: Confine = False,
    encoding: str | None = None,
    texture_path: PathLike | Sequence[PathLike] = (),
) -> World:
    """Read a file, or a bundled example by name. See its `warnings` and `notes` for what was passed over.

    A zip stands for the one world in it, and `old.zip/park.wld` for one of several.
    `format` overrides the extension. `cfg` is a REND386 or AVRIL configuration file to read first.
    `unit` (a name such as "in", or metres) and `up` say what the file's own are. `dialect` names a PLG's,
    and `palette` is the file that colour numbers refer to. `lines` and `acis` bring in more of a DXF.
    The unit "auto" is the one that the file declares. `encoding` names the code page of its text.
    With `confine`, a file that names one outside its own folder is refused; it may also be the folder.
    `texture_path` is a folder, or several, to look in for textures that are not where the file says.
    Raises `VrtoolsError` if the file cannot be used.
    """
    source, keywords = open_file(
        path,
        {
            "format": format,
            "cfg": cfg,
            "unit": unit,
            "up": up,
            "dialect": dialect,
            "palette": palette,
            "lines": lines,
            "acis": acis,
            "confine": confine,
            "encoding": encoding,
            "texture_path": texture_path,
        },
    )
    return read_world(source, ReadOptions.of(keywords))


def open_file(
    path: PathLike, options: dict[str, Any], boundary: Boundary | None = None
) -> tuple[Source, dict[str, Any]]:
    """The file that `load` would read, and the options that are set: here, or else when it was packed.

    `boundary` is for a file that the user did not name, such as one found in a folder.
    """
    source = Resolver(boundary).open(locate(path))
    given = {key: value for key, value in options.items() if value is not None and value is not False}
    return source, packed_options(source.path) | given


def read_world(source: Source, options: ReadOptions) -> World:
    """Read an open file as the top file of a load, with all that it names, and apply the options."""
    keep_scratch_memory()
    resolver = source.resolver
    resolver.encoding = options.encoding
    boundary = resolver.boundary or Boundary.around(source.path, options.confine)
    boundary = replace(boundary, texture_folders=options.texture_path or boundary.texture_folders)
    resolver.boundary = boundary = boundary.giving(filter(None, [options.cfg, options.palette]))
    kind = _format_to_read(source, options)
    try:
        world = read_source(source, options, known=kind)
    except FormatError as error:
        *earlier, last = error.lines
        raise FormatError(*earlier, last + other_format(source, kind)) from None
    if options.up and kind:
        axes: Axes = kind.module.AXES
        apply_matrix(world, affine(Axes(options.up, axes.right_handed).matrix @ axes.matrix.T))
    world.unit = options.unit or world.unit
    if options.auto_unit:
        world.unit = world.declared_unit or world.unit
        if world.unit is None:
            source.note("it declares no unit, so there is none to take")
    if options.cfg and world.format != "wld":
        from vrtools.formats.rend386.wld import configure

        configure(world, resolver.open(options.cfg))
    if options.palette:
        world.palette = read_palette(resolver.open(options.palette))
    world.warnings = resolver.warnings
    world.notes = resolver.notes
    world.files = resolver.files
    world.boundary = boundary
    world.outside_files = boundary.outside(resolver.loaded)
    return world


def _format_to_read(source: Source, options: ReadOptions) -> Format | None:
    """None for an empty file, which is refused as such, and not for showing no format."""
    if options.format:
        return format_named(options.format)
    return format_of(source) if source.data else None


def locate(path: PathLike) -> Path:
    """The file itself if there is one, or the world in a zip, otherwise the bundled example of that name."""
    if inside := within_zip(Path(path)):
        return choose_member(*inside)
    with explaining_failures(path), suppress(FileNotFoundError, NotADirectoryError, ValueError):
        os.lstat(path)
        return Path(path)
    bundled = examples()
    if example := bundled.get(os.fspath(path).lower()):
        return example
    typed = Path(path)
    try:
        neighbours = [entry.name for entry in typed.parent.iterdir()]
    except (OSError, ValueError):
        neighbours = []
    same = [name for name in neighbours if name.casefold() == typed.name.casefold()]
    if len(same) == 1:
        return locate(typed.with_name(same[0]))
    raise VrtoolsError(f"{os.fspath(path)}: no such file{did_you_mean(typed.name, [*neighbours, *bundled])}")
