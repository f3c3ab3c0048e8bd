"""Paths that lead into zips: `old.zip/PARK/TREE.PLG` is a path like any other.

Every load asks about these, so what reads a zip is imported only when one is met.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vrtools.io.errors import VrtoolsError

if TYPE_CHECKING:
    from vrtools.io.zip.archive import Archive

Member = tuple[str, ...]  # The parts of a path within a zip. The zip's own folder is ().


class ZipPath(NamedTuple):
    """A path that leads to a zip, or into one."""

    archive: Archive
    member: Member  # As it was typed. There may be no such member or folder.


def parts_of(name: str) -> Member:
    """Those of a name that has forward slashes."""
    return tuple(part for part in name.split("/") if part not in ("", "."))


def normal_parts(parts: Iterable[str]) -> Member:
    """With each `..` applied."""
    return parts_of(posixpath.normpath("/".join(parts)))


def case_blind(names: dict[str, str]) -> dict[str, str]:
    """Names by each of their spellings, and by those in any letter case. An exact spelling wins."""
    ordered = sorted(names.items())
    return {alias.casefold(): name for alias, name in ordered} | dict(ordered)


def is_zip(path: Path) -> bool:
    """Whether this is a file on disk that is a zip: by its name, or as a self-extracting program."""
    if not os.path.isfile(path):  # noqa: PTH113
        return False
    suffix = path.suffix.lower()
    if suffix in ("", ".exe"):
        from zipfile import is_zipfile

        return is_zipfile(path)
    return suffix == ".zip"


def within_zip(path: Path) -> ZipPath | None:
    """The zip that a path leads to or into, and the rest of the path. None for an ordinary path."""
    for depth, outer in enumerate((path, *path.parents)):
        if os.path.lexists(outer):
            rest = path.parts[len(path.parts) - depth :]
            return ZipPath(_opened(outer), normal_parts(rest)) if is_zip(outer) else None
    return None


def _opened(path: Path) -> Archive:
    try:
        status = path.stat()
        version = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return _cached(path, version)
    except OSError as error:
        raise VrtoolsError(f"{path}: {error.strerror or error}") from None


@lru_cache(maxsize=2)
def _cached(path: Path, version: object) -> Archive:
    """A running script opens model after model, each with a resolver of its own."""
    from vrtools.io.zip.archive import Archive

    return Archive(path)
