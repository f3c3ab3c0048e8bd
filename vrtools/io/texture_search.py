"""Finding a texture that is not where its model says, or not under that name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from vrtools.io.files import Resolver
from vrtools.io.zip.paths import within_zip

_USUAL_FOLDERS = ("maps", "textures", "texture", "tex", "images", "materials")
# In the order in which they stand in for another.
_SUFFIXES = [
    ".png",
    ".jpg",
    ".jpeg",
    ".tga",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".webp",
    ".pcx",
    ".dds",
    ".rgb",
    ".rgba",
    ".sgi",
    ".ppm",
    ".pgm",
]
_DOS_STEM = 8
_DOS_NAME = 12
_ALIAS_PREFIX = 6  # Windows keeps so many characters before the `~1`.
_ALIAS = re.compile(r"(.{6})~\d")


class Found(NamedTuple):
    """The files that fit a name best. With more than one, there is no telling which was meant."""

    paths: list[Path]
    is_guess: bool = True


class _Folder:
    """What a folder holds, by names in lower case."""

    def __init__(self, entries: Iterator[Path]) -> None:
        self.by_name = {entry.name.casefold(): entry for entry in entries}
        self._pictures: dict[str, list[Path]] = defaultdict(list)
        for entry in self.by_name.values():
            if entry.suffix.lower() in _SUFFIXES:
                self._pictures[_squeezed(entry.stem)[:_ALIAS_PREFIX]].append(entry)

    def starting_like(self, stem: str) -> list[Path]:
        return self._pictures.get(_squeezed(stem)[:_ALIAS_PREFIX], [])


class TextureSearch:
    """The searches of one load. Each folder is listed once."""

    def __init__(self) -> None:
        self._folders: dict[Path, _Folder] = {}

    def find(self, resolver: Resolver, name: str, home: Path) -> Found:
        """Look in the folders that the user gave, in the model's `home`, and in the usual ones near that.

        The very name in any of them is better than another extension, and that than a shortened name.
        """
        wanted = PurePosixPath(name.replace("\\", "/").casefold())
        given = resolver.boundary.texture_folders if resolver.boundary else ()
        for folder in given:
            path = resolver.find(name, [folder]) if ".." not in wanted.parts else None
            path = path or resolver.find(wanted.name, [folder])
            if path and resolver.allows(path):
                return Found([path], is_guess=False)
        folders = [self._listed(resolver, each) for each in (home, *given, *self._nearby(resolver, home))]
        for matches in (_same_name, _other_extension, _shortened):
            for listed in folders:
                paths = [path for path in matches(wanted, listed) if resolver.may_open(path)]
                if paths:
                    return Found(paths)
        return Found([])

    def _nearby(self, resolver: Resolver, home: Path) -> Iterator[Path]:
        """Those below the model's folder, and then those next to it. The search never leaves a zip."""
        inside = within_zip(home)
        parents = [home]
        if not inside:
            parents.append(home / "..")
        elif inside.member:
            parents.append(home.parent)
        for parent in filter(resolver.allows, parents):
            by_name = self._listed(resolver, parent).by_name
            usual = (by_name[name] for name in _USUAL_FOLDERS if name in by_name)
            yield from filter(resolver.allows, usual)

    def _listed(self, resolver: Resolver, folder: Path) -> _Folder:
        if folder not in self._folders:
            self._folders[folder] = _Folder(resolver.entries(folder))
        return self._folders[folder]


def _same_name(wanted: PurePosixPath, folder: _Folder) -> list[Path]:
    path = folder.by_name.get(wanted.name)
    return [path] if path else []


def _other_extension(wanted: PurePosixPath, folder: _Folder) -> list[Path]:
    names = (wanted.stem + suffix for suffix in _SUFFIXES)
    return [folder.by_name[name] for name in names if name in folder.by_name][:1]


def _shortened(wanted: PurePosixPath, folder: _Folder) -> list[Path]:
    """Either the model's name or the file's may be the short one."""
    matches = []
    for path in folder.starting_like(wanted.stem):
        stem = path.stem.casefold()
        is_cut_off = len(wanted.name) == _DOS_NAME and path.name.casefold().startswith(wanted.name)
        if is_cut_off or _is_short_for(wanted.stem, stem) or _is_short_for(stem, wanted.stem):
            matches.append(path)
    same_kind = [path for path in matches if path.suffix.lower() == wanted.suffix]
    return sorted(same_kind or matches)


def _is_short_for(short: str, long: str) -> bool:
    if alias := _ALIAS.fullmatch(short):
        return long != short and not _ALIAS.fullmatch(long) and _squeezed(long).startswith(alias[1])
    return len(long) > _DOS_STEM and short in (long[:_DOS_STEM], _squeezed(long)[:_DOS_STEM])


def _squeezed(stem: str) -> str:
    """Without the characters that a DOS name leaves out."""
    return re.sub("[ .]", "", stem.casefold())
