"""Bundled worlds, read once for all the tests: the larger ones take seconds."""

from functools import cache

import vrtools
from vrtools.formats.load import open_file, read_world
from vrtools.formats.options import ReadOptions

_FILES = frozenset(vrtools.examples().values())


@cache
def _read(path, options):
    source, _ = open_file(path, {})
    return read_world(source, options)


def bundled(name):
    """A copy of its own, for a test to change."""
    return _read(vrtools.examples()[name], ReadOptions()).copy()


def read_world_or_copy(source, options):
    """As `read_world`, but a bundled file is read only the first time."""
    if source.path in _FILES:
        return _read(source.path, options).copy()
    return read_world(source, options)
