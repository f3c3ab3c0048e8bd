"""Finding the models in a folder."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from vrtools.formats.registry import HEAD, by_content, by_extension

VAGUE = ("", ".xml")  # Extensions that do not tell, since most XML is something else.

_NOT_MODELS = ("cfg", "pal", "mjcf")
_DEC_HEADERS = (".aoff", ".aof")


def models_in(folder: Path, avoid: Path | None = None) -> tuple[list[Path], list[Path]]:
    """The models at any depth, in order, and the other files. Hidden files and `avoid` are passed by."""
    models, others, avoided = list[Path](), list[Path](), avoid and avoid.resolve()
    for here, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and Path(here, f).resolve() != avoided)
        paths = [Path(here, name) for name in sorted(names) if name[0] != "."]
        named = set(named_as_models(paths))
        for path in paths:
            is_model = _holds_model(path) if path.suffix.lower() in VAGUE else path in named
            (models if is_model else others).append(path)
    return models, others


def named_as_models(paths: Sequence[Path]) -> list[Path]:
    """Those with a model's extension, but for geometry files whose header is among them."""
    headed = {_stem(path) for path in paths if path.suffix.lower() in _DEC_HEADERS}
    return [
        path
        for path in paths
        if any(kind.name not in _NOT_MODELS for kind in by_extension(path))
        and not (path.suffix.lower() in (".geom", ".bgeom") and _stem(path) in headed)
    ]


def _stem(path: Path) -> tuple[Path, str]:
    return path.parent, path.stem.casefold()


def _holds_model(path: Path) -> bool:
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return by_content(file.read(HEAD), path.stat().st_size) is not None
    return False
