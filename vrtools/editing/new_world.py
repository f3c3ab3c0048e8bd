"""Starting a world from nothing."""

import os
from contextlib import suppress
from pathlib import Path

from vrtools.editing.provenance import EditError
from vrtools.editing.recovery import abandoned
from vrtools.formats._locate.examples import examples
from vrtools.formats.load import PathLike
from vrtools.io.errors import explaining_failures, quote
from vrtools.io.inputs import Listings
from vrtools.io.output import encode

_SUFFIX = ".wld"
# In millimetres, for a person who walks briskly.
_EMPTY_WORLD = """\
hidden zbuffer
sky 215,228,240 80,145,225 36,92,148
ambient 58
light -7000,6000,-4000 spot
eyeheight 1700
stepsize 12
"""


def is_new_world(file: PathLike) -> bool:
    """Whether it is a WLD's name, and neither a file's in any letter case nor a bundled world's."""
    path = Path(file)
    is_taken = path in Listings() or os.fspath(file).lower() in examples()
    return path.suffix.lower() == _SUFFIX and os.path.isdir(path.parent) and not is_taken  # noqa: PTH112


def start_world(file: PathLike) -> Path:
    """Write an empty world, under a name that nothing has. `.wld` is added if need be."""
    path = Path(file)
    if not path.name or not path.name.isprintable():
        raise EditError(f"A world needs a name, and {quote(os.fspath(file))} is none")
    if path.suffix.lower() != _SUFFIX:
        path = path.with_name(path.name + _SUFFIX)
    if path in Listings():
        raise EditError(f"There is a {path.name} already. Choose another name")
    with explaining_failures(path), path.open("xb") as stream:
        stream.write(encode(_EMPTY_WORLD))
    return path


def remove_if_unused(path: Path) -> bool:
    """Whether a world from `start_world` was removed. It stays if it has changed, or has edits to recover."""
    with suppress(OSError):  # The user may have moved it.
        if path.read_bytes() == encode(_EMPTY_WORLD) and not abandoned(path):
            path.unlink()
            return True
    return False
