"""The hidden files that outputs are written to, listed so that an ending process can remove them all."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, NoReturn

# Each is told of a draft before it exists, so that another process can clear up if this one is killed.
observers: list[Callable[[Path], None]] = []

_paths: set[Path] = set()
_lock = threading.RLock()


class Draft(NamedTuple):
    """An output that is not yet whole."""

    path: Path
    file: BinaryIO


def start_draft(target: Path) -> Draft:
    """Make an empty draft beside its target."""
    path = target.with_name(f".{os.urandom(6).hex()}.part")
    for observer in observers:
        observer(path)
    with _lock:
        _paths.add(path)
        return Draft(path, path.open("xb"))


def discard_draft(path: Path) -> None:
    """Remove a draft, if it is still there."""
    with suppress(OSError):
        path.unlink()
    _paths.discard(path)


def discard_all_drafts() -> None:
    """Remove every draft of this process."""
    for path in list(_paths):
        discard_draft(path)


def exit_without_drafts(status: int) -> NoReturn:
    """End the process at once, from any thread, whatever the others are doing."""
    with _lock:
        discard_all_drafts()
        os._exit(status)
