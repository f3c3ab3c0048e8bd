"""Input files, and the resolver through which every reader opens them, on disk or in a zip."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from vrtools.io import limits
from vrtools.io.boundary import Boundary, real_path
from vrtools.io.dos_paths import Candidate, candidate_paths
from vrtools.io.errors import FormatError, LimitError, VrtoolsError, counted, system_error
from vrtools.io.zip.paths import Member, ZipPath, case_blind, is_zip, within_zip

if TYPE_CHECKING:
    from vrtools.io.zip.archive import Archive

_BYTE_ORDER_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a text file. Lines count from 1; `start` and `end` are offsets from that line's start."""

    path: Path
    line: int
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Evidence(IntEnum):
    """How well a file's content bears out what another file named it as. `pack` goes by this."""

    NONE = 0
    WEAK = 1  # Other files could pass too, so it is enough only within the world's folder.
    STRONG = 2


class Source:
    """One input file: its bytes, its text, and the means to say what is wrong with it."""

    def __init__(self, path: Path, data: bytes, resolver: Resolver) -> None:
        self.path = path
        self.data = data
        self.resolver = resolver
        self.evidence = Evidence.NONE

    def confirm(self, *, surely: bool = True) -> None:
        """Record that this file is of the kind that it was opened as."""
        self.evidence = max(self.evidence, Evidence.STRONG if surely else Evidence.WEAK)

    def has_suffix(self, *suffixes: str) -> bool:
        """Whether the file itself, and not just a link to it, has one of these extensions."""
        return real_path(self.path).suffix.lower() in suffixes

    @property
    def is_binary(self) -> bool:
        """Whether it holds bytes that no text file would."""
        return bool(_CONTROL_BYTE.search(self.data.rstrip(b"\0") or self.data))

    def decode(self, data: bytes) -> str:
        """Some of its bytes as text. Those that the encoding does not allow are kept, as lone surrogates."""
        try:
            return data.decode(self.resolver.encoding or "utf-8", "surrogateescape")
        except UnicodeError:  # Only bytes above 127 can be kept in that way.
            raise self.error(f"this is not text in {self.resolver.encoding}") from None

    @property
    def exact_text(self) -> str:
        """The text as DOS saw it: up to the first Ctrl-Z."""
        text = self.decode(self.data).removeprefix(_BYTE_ORDER_MARK).partition("\x1a")[0].rstrip("\0")
        if "\0" in text:
            raise self.error("this is binary data, not text (if it is UTF-16 text, save it as UTF-8)")
        return text

    @cached_property
    def text(self) -> str:
        """The same, with every kind of line end made a newline."""
        return self.exact_text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")

    def where(self, line: int | None = None, byte: int | None = None) -> str:
        """The place that a message starts with."""
        if byte is not None:
            return f"{self.path}: byte {byte}"
        return f"{self.path}:{line}" if line else str(self.path)

    def error(self, message: str, line: int | None = None, *, byte: int | None = None) -> FormatError:
        """The exception to raise for a fault in this file."""
        return FormatError(f"{self.where(line, byte)}: {message}")

    def warn(self, message: str, line: int | None = None, *, byte: int | None = None) -> None:
        """Report a fault that reading can go on from. It makes `check` fail."""
        self.resolver.warn(f"{self.where(line, byte)}: {message}")

    def note(self, message: str, line: int | None = None, *, byte: int | None = None) -> None:
        """Report a guess, or something sound that was left out. `check` lists it, and passes."""
        self.resolver.note(f"{self.where(line, byte)}: {message}")

    def beside(self, name: str) -> Source | None:
        """Open a file that this one names, such as a texture, looking from this file's folder."""
        path = self.resolver.find(name, [self.path.parent])
        return self.resolver.open(path) if path else None


class Resolver:
    """Finds and opens the files of one load, and records them and the warnings they gave."""

    def __init__(self, boundary: Boundary | None = None) -> None:
        self.boundary = boundary
        self.encoding: str | None = None  # That the user has named for the files' text.
        self.loaded: dict[Path, Source] = {}  # By real path.
        self.found: dict[tuple[Path, str], Path] = {}  # What each name has led to, by folder and name.
        self.tally = limits.Tally()
        self._zips: dict[Path, None] = {}
        self._zip_paths: dict[Path, ZipPath | None] = {}
        self._warnings: dict[str, None] = {}
        self._notes: dict[str, None] = {}
        self._unlisted = 0  # Warnings past the limit.
        self._reading: list[Source] = []  # The chain of files that led to the one being read.
        self._listings: dict[Path, dict[str, str]] = {}

    @property
    def files(self) -> list[Path]:
        """The real path of each file read, and then of each zip that held one."""
        return [*self.loaded, *self._zips]

    @property
    def warnings(self) -> list[str]:
        """Each distinct warning, in the order it arose."""
        more = [f"and {counted(self._unlisted, 'more warning')}"] if self._unlisted else []
        return [*self._warnings, *more]

    @property
    def silenced(self) -> bool:
        """Whether further warnings are only counted, so that costly wording can be spared."""
        return len(self._warnings) >= limits.WARNINGS.most

    @property
    def nested(self) -> bool:
        """Whether the file being read was named by another."""
        return len(self._reading) > 1

    def is_reading(self, source: Source) -> bool:
        """Whether this is the file being read, or one that led to it."""
        return source in self._reading

    def warn(self, message: str) -> None:
        """Record a warning that already names its place."""
        if self.silenced:
            self._unlisted += 1
        else:
            self._warnings[message] = None

    @property
    def notes(self) -> list[str]:
        """Each distinct note, in the order it arose."""
        listed = list(self._notes)[: limits.WARNINGS.most]
        unlisted = len(self._notes) - len(listed)
        return [*listed, f"and {counted(unlisted, 'more note')}"] if unlisted else listed

    def note(self, message: str) -> None:
        """Record a note that already names its place."""
        self._notes[message] = None

    def open(self, path: Path) -> Source:
        """Read a file. However it is spelt, the same file gives the same `Source`."""
        try:
            if inside := within_zip(path):
                return self._open_member(*inside, path)
            real = real_path(path)
            self._require_allowed(real, path)
            if real not in self.loaded:
                limits.FILE_BYTES.check(path.stat().st_size, path)
                if not path.is_file():
                    what = "a folder, not a file" if path.is_dir() else "not a file"
                    raise VrtoolsError(f"{path}: this is {what}")
                self.loaded[real] = Source(path, path.read_bytes(), self)
        except (OSError, ValueError) as error:  # The second is a NUL in the name.
            raise VrtoolsError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
        return self.loaded[real]

    def may_open(self, path: Path) -> bool:
        """Whether one of a folder's `entries` is a file, and is allowed."""
        inside = within_zip(path)
        is_file = inside.member in inside.archive.members if inside else self._is_file(path)
        return is_file and self.allows(path)

    def allows(self, path: Path) -> bool:
        """Whether reading is not confined to somewhere else."""
        return not (self.boundary and self.boundary.confined) or real_path(path) in self.boundary

    def _require_allowed(self, real: Path, named: Path) -> None:
        if self.boundary and not self.allows(real):
            place = "this is" if real == Path(os.path.abspath(named)) else f"this leads to {real},"  # noqa: PTH100
            raise LimitError(f"{named}: {place} outside {self.boundary.folder}, which reading is confined to")

    def _open_member(self, archive: Archive, typed: Member, path: Path) -> Source:
        member = archive.spelt(typed)
        if member is None:
            raise VrtoolsError(f"{path}: the zip has no such file")
        if member not in archive.members:
            raise VrtoolsError(f"{path}: name a file within this, as in {path / 'NAME'}")
        real_zip = archive.path.resolve()
        self._zips[real_zip] = None
        real = real_zip.joinpath(*member)
        if real not in self.loaded:
            path = archive.path.joinpath(*member)
            self._require_allowed(real, path)
            self.loaded[real] = Source(path, archive.read(member, path), self)
        return self.loaded[real]

    @contextmanager
    def reading(self, source: Source, where: object) -> Iterator[None]:
        """Guard the reading of a file that may load others. `where` is the place that asked for it."""
        if source in self._reading:
            circle = [each.path.name for each in (*self._reading[self._reading.index(source) :], source)]
            raise LimitError(f"{where}: {source.path.name} includes itself ({' -> '.join(circle)})")
        limits.INCLUDE_DEPTH.check(len(self._reading), where)
        self._reading.append(source)
        try:
            yield
        finally:
            self._reading.pop()

    def find(self, name: str, folders: Iterable[Path]) -> Path | None:
        """Look in each folder for a file with a DOS name: any letter case, either kind of slash."""
        for folder in folders:
            candidates = candidate_paths(name, self._absolute(folder))
            if inside := self._in_zip(folder):
                relative = (candidate.parts for candidate in candidates if not candidate.anchor)
                path = inside.archive.follow(inside.member, name, relative)
            else:
                path = self._first_file(folder, candidates)
            if path:
                self.found[folder, name] = path
                return path
        return None

    def entries(self, folder: Path) -> Iterator[Path]:
        """What a folder holds, in order, but for any zips."""
        inside = self._in_zip(folder)
        listing = inside.archive.listing(inside.member) if inside else self._listing(folder)
        paths = (folder / name for name in dict.fromkeys(listing.values()))
        return (path for path in paths if not is_zip(path))

    def below(self, folder: Path) -> list[Path]:
        """The files at any depth in a folder, but for hidden ones."""
        if inside := self._in_zip(folder):
            archive, top = inside
            within = [member[len(top) :] for member in archive.members if member[: len(top)] == top]
            shown = (parts for parts in within if parts and not any(part[0] == "." for part in parts))
            return sorted(folder.joinpath(*parts) for parts in shown)
        paths = []
        for here, folders, names in os.walk(folder, onerror=_refuse_unreadable):
            folders[:] = (name for name in folders if name[0] != ".")
            paths += [Path(here, name) for name in names if name[0] != "."]
        return sorted(paths)

    def _in_zip(self, folder: Path) -> ZipPath | None:
        if folder not in self._zip_paths:
            self._zip_paths[folder] = within_zip(folder)
        return self._zip_paths[folder]

    def _first_file(self, folder: Path, candidates: Iterable[Candidate]) -> Path | None:
        """One that may be read, if there is one; otherwise one that `open` will refuse by name."""
        refused = None
        for candidate in candidates:
            path = self._follow(folder / candidate.anchor, candidate.parts)
            if path and self._is_file(path):
                if self.allows(path):
                    return path
                refused = refused or path
        return refused

    def _follow(self, folder: Path, parts: list[str]) -> Path | None:
        for part in parts:
            if part != "..":
                listing = self._listing(folder)
                part = listing.get(part) or listing.get(part.casefold(), "")
                if not part:
                    return None
            folder = folder / part
        return folder

    # All that `find` asks of the disk.

    def _absolute(self, folder: Path) -> Path:
        return folder.absolute()

    def _is_file(self, path: Path) -> bool:
        return os.path.isfile(path)  # noqa: PTH113

    def _listing(self, folder: Path) -> dict[str, str]:
        """The folder's entries by exact and by case-blind name."""
        if folder not in self._listings:
            try:
                names = [entry.name for entry in folder.iterdir()]
            except (FileNotFoundError, NotADirectoryError):
                names = []
            except OSError as error:
                self.warn(f"{folder}: cannot look in this folder: {error.strerror}")
                names = []
            self._listings[folder] = case_blind({name: name for name in names})
        return self._listings[folder]


def _refuse_unreadable(error: OSError) -> None:
    """A folder that is there, but cannot be listed, must not pass for an empty one."""
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise system_error(error)
