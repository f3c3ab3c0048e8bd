"""The files that belong to a model which is about to be replaced, and so may be replaced with it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from vrtools.formats.load import open_file, read_world
from vrtools.formats.options import ReadOptions
from vrtools.formats.registry import Format
from vrtools.io.errors import VrtoolsError
from vrtools.io.files import Source
from vrtools.io.inputs import NO_INPUTS, Inputs


class Companions:
    """Those that are loaded by the model now at a path, if there is one. No more is read than must be."""

    def __init__(self, path: Path, kind: Format) -> None:
        self._path = path.absolute()
        self._kind = kind

    def include(self, path: Path) -> bool:
        """Whether this file is one of them."""
        match self._kind.name:
            case "obj":
                return path in self._named
            case "wld":  # What it includes or places may name more.
                return path in self._named or path in self._loaded
            case _:
                return path in self._loaded

    @cached_property
    def _named(self) -> Inputs:
        """Found without reading any geometry."""
        return self._opened_by(self._kind.module.open_companions)

    @cached_property
    def _loaded(self) -> Inputs:
        return self._opened_by(partial(read_world, options=ReadOptions(format=self._kind.name)))

    def _opened_by(self, reader: Callable[[Source], object]) -> Inputs:
        try:
            source, _ = open_file(self._path, {})
        except VrtoolsError:
            return NO_INPUTS
        if source.path != self._path:  # It was found in another letter case, so it will not be replaced.
            return NO_INPUTS
        with suppress(VrtoolsError):
            reader(source)
        return Inputs.of(source.resolver.files, given=source.resolver.files)
