"""Finding the models in a folder."""

import os
from contextlib import suppress
from pathlib import Path

from vrtools.formats.registry import HEAD, by_content, by_extension

_NOT_MODELS = ("cfg", "pal", "mjcf")
_DEC_HEADERS = (".aoff", ".aof")


def models_in(folder: Path, avoid: Path | None = None) -> tuple[list[Path], list[Path]]:
    """The models at any depth, in order, and the other files. Hidden files and `avoid` are passed by."""
    models, others, avoided = list[Path](), list[Path](), avoid and avoid.resolve()
    for here, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and Path(here, f).resolve() != avoided)
        headers = {Path(name).stem.casefold() for name in names if Path(name).suffix.lower() in _DEC_HEADERS}
        for path in (Path(here, name) for name in sorted(names) if name[0] != "."):
            has_header = path.suffix.lower() in (".geom", ".bgeom") and path.stem.casefold() in headers
            (models if not has_header and _is_model(path) else others).append(path)
    return models, others


def _is_model(path: Path) -> bool:
    """By its extension; or if that does not tell, by its content."""
    if path.suffix and path.suffix.lower() != ".xml":  # Most XML is something else.
        return any(kind.name not in _NOT_MODELS for kind in by_extension(path))
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return by_content(file.read(HEAD), path.stat().st_size) is not None
    return False
