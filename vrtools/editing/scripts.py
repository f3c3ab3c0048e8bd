"""Object scripts that are edited along with a world, and so may be read before they are on the disk."""

from collections.abc import Iterable
from pathlib import Path

from vrtools.io.boundary import Boundary, real_path
from vrtools.io.files import Resolver
from vrtools.io.zip.paths import case_blind

SUFFIX = ".ogre"


def is_script(path: Path) -> bool:
    """By its name."""
    return path.suffix.lower() == SUFFIX


class UnsavedResolver(Resolver):
    """Finds some files whether or not the disk has them. They must be among those `loaded`."""

    def __init__(self, boundary: Boundary, unsaved: Iterable[Path]) -> None:
        super().__init__(boundary)
        self._unsaved = set(map(real_path, unsaved))

    def _is_file(self, path: Path) -> bool:
        return super()._is_file(path) or real_path(path) in self._unsaved

    def _listing(self, folder: Path) -> dict[str, str]:
        names = {path.name: path.name for path in self._unsaved if path.parent == real_path(folder)}
        listing = super()._listing(folder)
        return case_blind(names) | listing if names else listing
