"""Saving a copy of a world, and of all that it loads, in a new folder."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from vrtools.formats._writer.names import file_word
from vrtools.formats.save import outside_warnings
from vrtools.io.boundary import Boundary, real_path
from vrtools.io.files import Resolver, Source
from vrtools.io.inputs import Listings
from vrtools.io.output import Output
from vrtools.io.zip.paths import within_zip
from vrtools.operations.pack import genuine_files


@dataclass(frozen=True)
class WorldCopy:
    """A copy that was written."""

    path: Path  # Of its WLD.
    warnings: list[str]  # One for each file that was left out, or that came from outside the world's folder.


def write_world_copy(
    top: Path, sources: dict[Path, Source], edited: Collection[Path], parent: Path
) -> WorldCopy:
    """Write the WLD `top` and its `sources` into a new folder in `parent`, laid out as they are now.

    `sources` and `edited` go by real path. A stranger's model can name any file at all, so one goes in
    only if `pack` would take it, or if the user has edited it.
    """
    resolver = sources[real_path(top)].resolver
    boundary = resolver.boundary
    assert boundary
    trusted = {real_path(top), *edited, *genuine_files(resolver)}
    folder = unused_path(parent, f"{file_word(top.stem)}-copy", "")

    taken: dict[Path, Source] = {}
    set_apart: dict[Path, Source] = {}  # Edited files that the copy's own text does not lead to.
    warnings = []
    for real, source in sources.items():
        if real not in trusted:
            reason = "it does not seem to be the kind of file that it was named as"
            warnings.append(f"{source.path}: left out of the copy, since {reason}")
        elif _is_found_from(top, source.path):
            taken[real] = source
        elif real in edited:
            set_apart[real] = source
        elif real not in boundary.given and not is_bundled(real, boundary):
            warnings.append(f"{source.path}: left out of the copy, which loads it by its whole path")

    contents = {_absolute(source.path): source.data for source in taken.values()}
    root = os.path.commonpath([path.parent for path in contents])
    with Output(folder) as output:
        for path, data in contents.items():
            output.open(folder / path.relative_to(root)).write(data)
        for number, source in enumerate(set_apart.values(), 1):
            target = folder / f"edited-{number}-{source.path.name}"
            output.open(target).write(source.data)
            warnings.append(
                f"{source.path}: the copy loads this by its whole path; its edits are in {target}"
            )
    warnings += outside_warnings(boundary.outside(taken | set_apart), folder)
    return WorldCopy(folder / os.path.relpath(top, root), warnings)


def is_bundled(real: Path, boundary: Boundary) -> bool:
    """Whether a file came with vrtools, and is neither in the world's folder nor named by the user."""
    return real in boundary and not (real.is_relative_to(boundary.folder) or real in boundary.given)


def unused_path(folder: Path, stem: str, suffix: str, taken: Collection[Path] = ()) -> Path:
    """The first of `stem`, `stem-2` and so on that nothing in a folder or a zip has, in any letter case.

    The names of the files that are `taken` count too, wherever those are.
    """
    listed = {entry.name.casefold() for entry in (*Resolver().entries(folder), *taken)}
    on_disk = Listings()
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    paths = (folder / f"{each}{suffix}" for each in stems)
    return next(path for path in paths if path.name.casefold() not in listed and path not in on_disk)


def _is_found_from(top: Path, path: Path) -> bool:
    """Whether the way to a file starts at the world's folder, so that a copy will need its own."""
    if within_zip(top) and within_zip(path):
        return True
    return path.is_relative_to(top.parent)


def _absolute(path: Path) -> Path:
    """With `..` worked out, but no link followed, so that a file keeps the name that the world uses."""
    return Path(os.path.abspath(path))  # noqa: PTH100
