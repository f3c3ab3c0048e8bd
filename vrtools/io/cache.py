"""Where compiled kernels and parser tables are kept between runs.

The cache only ever saves time. An entry that is missing or damaged is made again, and one that cannot be
written is not kept.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

_CHECKSUM_SIZE = hashlib.sha256().digest_size


def cache_folder(name: str) -> Path:
    """A folder in the user's cache, which may not exist yet."""
    return Path(os.environ.get("VRTOOLS_CACHE") or user_cache_path("vrtools", appauthor=False)) / name


def is_writable(folder: Path) -> bool:
    """Whether files can be put in a folder, which is made if need be."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


class CacheEntry:
    """One file in the cache: a checksum, and then the data.

    `key` says everything that the data was made from. The checksum covers it too, so a file that holds
    another entry's bytes counts as damaged.
    """

    def __init__(self, folder: Path, name: str, key: str) -> None:
        self._key = hashlib.sha256(key.encode()).digest()
        self._path = folder / f"{name}-{self._key.hex()[:16]}"

    def read(self) -> bytes | None:
        """The data, if it is there and is exactly what was written."""
        try:
            content = self._path.read_bytes()
        except OSError:
            return None
        data = content[_CHECKSUM_SIZE:]
        return data if content[:_CHECKSUM_SIZE] == self._checksum(data) else None

    def write(self, data: bytes) -> None:
        """Keep the data if possible. Other processes see the whole file or none of it."""
        draft = self._path.with_name(f".{os.urandom(6).hex()}.part")
        try:
            with suppress(OSError):
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(self._checksum(data) + data)
                draft.replace(self._path)
        finally:
            with suppress(OSError):
                draft.unlink()

    def _checksum(self, data: bytes) -> bytes:
        return hashlib.sha256(self._key + data).digest()
