"""The files that come with vrtools, which a world or a script may ask for by name."""

from functools import cache
from importlib import import_module
from pathlib import Path

_MODEL_SUFFIXES = (".plg", ".fig", ".ogre", ".lsys", ".ls")
_WORLD_SUFFIXES = (".wld", ".xml")


def package_folder(package: str) -> Path:
    """Where one of our packages is installed. `importlib.resources` is slow to import."""
    return Path(import_module(package).__path__[0])


@cache
def bundled_folders() -> tuple[Path, Path]:
    """The real paths of the objects' folder and the worlds'."""
    return package_folder("vrtools.plg").resolve(), package_folder("vrtools.worlds").resolve()


def is_installed(real: Path) -> bool:
    """Whether a real path is within those folders."""
    return any(map(real.is_relative_to, bundled_folders()))


@cache
def bundled_pictures() -> dict[str, Path]:
    """Each by its name, with and without its extension."""
    objects, _ = bundled_folders()
    return {
        name: path for path in sorted((objects / "textures").iterdir()) for name in (path.stem, path.name)
    }


@cache
def bundled_models() -> dict[str, Path]:
    """Each object by its name, with and without its extension, and each world by its whole name.

    A world needs its extension so that an old file's missing `maze.plg` does not become a whole game.
    """
    objects, worlds = (sorted(folder.iterdir()) for folder in bundled_folders())
    models = [path for path in objects if path.suffix in _MODEL_SUFFIXES]
    by_name = {name: path for path in models for name in (path.stem, path.name)}
    return by_name | {path.name: path for path in worlds if path.suffix in _WORLD_SUFFIXES}
