"""Where compiled kernels and parser tables are kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path | None:
    """A folder in the user's cache, or None if there is nowhere to write; then every run compiles."""
    folder = Path(os.environ.get("VRTOOLS_CACHE") or user_cache_path("vrtools", appauthor=False)) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
