"""Finding every model in folders and zips."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from vrtools.formats._locate.folders import models_in
from vrtools.formats._locate.zips import choose_member, several_in_zip
from vrtools.formats.load import PathLike
from vrtools.io.boundary import real_path
from vrtools.io.errors import NoModel, VrtoolsError
from vrtools.io.zip.paths import is_zip, within_zip


def find_models(paths: PathLike | Iterable[PathLike], *, confine: bool = False) -> Iterator[str]:
    """A path that `load` takes for each model in some files, folders and zips, at any depth.

    A zip that stands for one world counts as that world. What cannot be looked into, or holds no model, is
    given as it is, for `load` to explain. With `confine`, links that lead out of a folder are passed by.
    """
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if os.path.isdir(path):  # noqa: PTH112
            yield from _in_folder(Path(path), confine) or [os.fspath(path)]
        else:
            yield from _in_file(path)


def _in_folder(folder: Path, confine: bool) -> list[str]:
    contents = models_in(folder)
    zips = [path for path in contents.others if is_zip(path) and _may_hold_models(path)]
    files = sorted([*contents.models, *zips, *contents.unreadable, *contents.refusals])
    if confine:
        files = [path for path in files if real_path(path).is_relative_to(real_path(folder))]
    return [model for path in files for model in _in_file(path)]


def _in_file(path: PathLike) -> list[str]:
    contents = several_in_zip(Path(path))
    return list(map(str, [*contents.models, *contents.refusals])) if contents else [os.fspath(path)]


def _may_hold_models(path: Path) -> bool:
    try:
        if inside := within_zip(path):
            choose_member(*inside)
    except VrtoolsError as error:
        return not isinstance(error, NoModel)
    return True
