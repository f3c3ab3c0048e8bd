"""Noticing that a world's files have changed."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from vrtools.formats.loading import locate, read_world
from vrtools.source.errors import VrtoolsError
from vrtools.source.files import Resolver

Wanted = tuple[str, tuple[Path, ...]]  # A file's name, and the folders that it was looked for in.


class _Seeker(Resolver):
    """Remembers what it did not find."""

    def __init__(self) -> None:
        super().__init__()
        self.missing: dict[Wanted, None] = {}

    def find(self, name: str, folders: Iterable[Path]) -> Path | None:
        folders = tuple(folders)
        if (path := super().find(name, folders)) is None:
            self.missing[name, folders] = None
        return path


class Watch:
    """Looks, when asked, at the files that were loaded and for those that were missing."""

    def __init__(self, files: Iterable[Path], missing: Iterable[Wanted] = ()) -> None:
        self.files, self._missing = list(dict.fromkeys(files)), list(missing)
        self.settle()

    @staticmethod
    def of_faulty(file: Path, options: Mapping[str, Any], others: Iterable[Path] = ()) -> "Watch":
        """For a world that has warnings or does not load: reads it again to see what it asks for."""
        seeker = _Seeker()
        with suppress(VrtoolsError):
            read_world(seeker.open(locate(file)), **options)
        return Watch([file, *others, *seeker.loaded], seeker.missing)

    def _look(self) -> object:
        resolver = Resolver()
        try:
            found = [resolver.find(*wanted) for wanted in self._missing]
        except VrtoolsError:  # A zip that is half written.
            found = []
        return list(map(_stamp, self.files)), found

    def settle(self) -> None:
        """Take the files as they are now to be unchanged."""
        self._known = self._latest = self._look()

    def changed(self) -> bool:
        """True once for each change, when two looks in a row agree: an editor may save in several steps."""
        previous, self._latest = self._latest, self._look()
        if self._latest != previous or self._latest == self._known:
            return False
        self._known = self._latest
        return True


def _stamp(path: Path) -> object:
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size, facts.st_ino
