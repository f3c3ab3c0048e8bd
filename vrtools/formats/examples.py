"""The worlds and objects that come with vrtools."""

from importlib.resources import files
from pathlib import Path

from vrtools.formats.registry import by_extension


def examples() -> dict[str, Path]:
    """Each bundled file, by its name both with and without the extension. Worlds hide objects."""
    folders = [Path(str(files(package))) for package in ("vrtools.plg", "vrtools.worlds")]
    paths = [path for folder in folders for path in sorted(folder.iterdir()) if by_extension(path)]
    return {name: path for path in paths for name in (path.name, path.stem)}
