"""Gathering a world and all that it loads into one zip. Each file goes in byte for byte."""

import os
import re
import zipfile
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import Any

from vrtools.source import limits
from vrtools.source.errors import VrtoolsError
from vrtools.source.files import Resolver, Source
from vrtools.source.manifest import MANIFEST, Manifest
from vrtools.source.output import Output, encode

_DATE = 1980, 1, 1, 0, 0, 0  # So that the same files make the same zip.


def write_zip(target: Path, world: Source, options: dict[str, Any]) -> list[str]:
    """Write every file that the world's resolver has found, and return their names in the zip.

    `options` are those of `load` that the world was read with.
    """
    resolver = world.resolver
    found = {lookup: resolver.open(path) for lookup, path in resolver.found.items()}
    layout = _Layout(resolver.loaded.values(), found)
    members: dict[str, bytes] = {}
    for source in resolver.loaded.values():
        if (name := layout.name(source.path)) == MANIFEST or name in members:
            raise VrtoolsError(f"{source.path}: another file would have its name in the zip, so rename it")
        members[name] = source.data

    def member(file: Path) -> str:
        return layout.name(resolver.open(file).path)

    links: dict[str, dict[str, str]] = {}
    for (folder, name), source in found.items():
        if layout.plain(folder, name) != layout.name(source.path).casefold():
            links.setdefault(layout.name(folder), {})[name] = layout.name(source.path)
            _warn_if_absolute(resolver, name, folder, source)
    kept = {
        key: member(Path(value)) if key in ("cfg", "palette") else value for key, value in options.items()
    }
    contents = members | {MANIFEST: Manifest(layout.name(world.path), kept, links).to_bytes()}

    limits.ZIP_MEMBERS.check(len(contents), target)
    limits.ZIP_BYTES.check(sum(map(len, contents.values())), target)
    with Output(target, set(resolver.files)) as output, zipfile.ZipFile(output.open(), "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name, _DATE)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return list(members)


def _warn_if_absolute(resolver: Resolver, name: str, folder: Path, source: Source) -> None:
    if re.match(r"[/\\]|[A-Za-z]:", name) and not _whole(source.path).is_relative_to(_whole(folder)):
        resolver.warn(f"{source.path}: it is named by an absolute path, which will not find an unpacked copy")


def _whole(path: Path) -> Path:
    """Links are not followed, since a file's neighbours are looked for beside the name that it was given."""
    return Path(os.path.abspath(path))  # noqa: PTH100


class _Layout:
    """Files keep their places below the nearest folder that holds them all, so relative names still work."""

    def __init__(self, sources: Iterable[Source], lookups: Iterable[tuple[Path, str]]) -> None:
        folders = [source.path.parent for source in sources]
        folders += [folder.joinpath(*[".."] * _steps(name)[0]) for folder, name in lookups]
        levels = zip(*(_whole(folder).parts for folder in folders), strict=False)
        self._depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))

    def name(self, path: Path) -> str:
        """A file's or a folder's path in the zip. Bytes that are not UTF-8 are taken as DOS took them."""
        name = "/".join(re.sub(r"[\\:]", "_", part) for part in _whole(path).parts[self._depth :])
        return re.sub("[\udc80-\udcff]", lambda byte: encode(byte[0]).decode("cp437"), name)

    def plain(self, folder: Path, name: str) -> str:
        """Where a name leads from a folder when it is simply followed, in lower case."""
        if name.startswith(("/", "\\")):
            return ""
        ups, rest = _steps(name)
        return "/".join(filter(None, [self.name(folder.joinpath(*[".."] * ups)), *rest])).casefold()


def _steps(name: str) -> tuple[int, list[str]]:
    """How many folders a name starts by climbing, and its parts after that."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    ups = next((at for at, part in enumerate(parts) if part != ".."), 0)
    return ups, parts[ups:]
