"""The worlds and objects that come with vrtools."""

import re
from pathlib import Path

from vrtools.formats._locate.folders import named_as_models
from vrtools.formats.registry import by_extension
from vrtools.io.bundled import package_folder

_OPENING_COMMENT = re.compile(r"\s*(?:<\?.*?\?>\s*)?(?:#|<!--)\s*(.*?)(?:\.\s|\.?\s*-->|\.?\n)")


def examples() -> dict[str, Path]:
    """Each bundled file, by its name both with and without the extension. Worlds hide objects."""
    paths = [*_files("vrtools.plg"), *_files("vrtools.worlds")]
    return {name: path for path in paths for name in (path.name, path.stem)}


def catalogue() -> dict[str, dict[str, str]]:
    """Under a heading each, the worlds and the objects: the shortest name, and the file's first sentence."""
    known = examples()
    return {
        heading: {
            path.stem if known[path.stem] == path else path.name: _summary(path)
            for path in named_as_models(_files(package))
            if known[path.name] == path
        }
        for heading, package in (("Worlds", "vrtools.worlds"), ("Objects", "vrtools.plg"))
    }


def _files(package: str) -> list[Path]:
    return [path for path in sorted(package_folder(package).iterdir()) if by_extension(path)]


def _summary(path: Path) -> str:
    comment = _OPENING_COMMENT.match(path.read_text("utf-8", "replace"))
    return comment[1] if comment else ""
