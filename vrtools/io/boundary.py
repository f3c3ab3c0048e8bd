"""The folder that a world's files are expected in, so that what it takes from elsewhere can be noticed."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from vrtools.io.bundled import bundled_folders
from vrtools.io.zip.paths import within_zip

Confine = bool | str | os.PathLike[str]  # Whether to keep to the input's folder, or the folder to keep to.


@dataclass(frozen=True)
class Boundary:
    """What is inside: one folder, the files and folders that the user named, and what comes with vrtools.

    Paths here are real ones, so a link that leads out of the folder is outside it.
    """

    folder: Path
    given: frozenset[Path] = frozenset()
    confined: bool = False  # Whether reading outside is refused, or only reported.
    texture_folders: tuple[Path, ...] = ()  # Where the user says that textures are.

    @staticmethod
    def around(file: Path, confine: Confine = False) -> Boundary:
        """The boundary for a file that the user named. For a file in a zip, the folder is the zip."""
        if not isinstance(confine, bool):
            return Boundary(real_path(confine), confined=True).giving([file])
        inside = within_zip(file)
        folder = inside.archive.path if inside else file.parent
        return Boundary(real_path(folder), confined=confine).giving([file])

    def giving(self, paths: Iterable[Path]) -> Boundary:
        """The same, with more files that the user named."""
        return replace(self, given=self.given | set(map(real_path, paths)))

    def __contains__(self, real: Path) -> bool:
        folders = self.folder, *self.texture_folders, *bundled_folders()
        return real in self.given or any(map(real.is_relative_to, folders))

    def outside(self, reals: Iterable[Path]) -> list[Path]:
        """Those of some files that are not inside."""
        return [real for real in reals if real not in self]


def real_path(path: str | os.PathLike[str]) -> Path:
    """The absolute path with every link followed. Unlike `Path.resolve`, a loop of links does not raise."""
    return Path(os.path.realpath(path))
