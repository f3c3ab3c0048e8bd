"""Gathering a world and all that it loads into one zip. Each file goes in byte for byte."""

import os
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vrtools.formats._locate.folders import named_as_models
from vrtools.formats.load import PathLike, open_file, read_world
from vrtools.formats.options import ReadOptions
from vrtools.formats.registry import read_source
from vrtools.formats.save import outside_warnings
from vrtools.io import limits
from vrtools.io.boundary import real_path
from vrtools.io.bundled import is_installed
from vrtools.io.errors import VrtoolsError
from vrtools.io.files import Evidence, Resolver, Source
from vrtools.io.inputs import Inputs
from vrtools.io.output import Output
from vrtools.io.zip.manifest import MANIFEST, Manifest
from vrtools.io.zip.paths import within_zip
from vrtools.operations.survey import open_script_models
from vrtools.operations.zip_layout import Layout, Lookup, absolute
from vrtools.scene.world import World

_DATE = 1980, 1, 1, 0, 0, 0  # So that the same files make the same zip.
_READABLE_FILE = 0o100644 << 16  # A Unix mode, where a zip keeps it.


@dataclass(frozen=True)
class Pack:
    """A zip that was written."""

    target: Path
    members: list[str]  # The files in it, but for the manifest.
    warnings: list[str]


def pack(
    source: PathLike, target: PathLike | None = None, *, add: Iterable[PathLike] = (), **options: Any
) -> Pack:
    """Put a world, all that it loads, and the files and folders in `add` into a zip that `load` opens.

    Takes the options of `load`, and keeps them in the zip. With no `target`, the zip gets the world's
    name in the working folder, and replaces only one that `pack` made.
    """
    top, options = open_file(source, options)
    resolver = top.resolver
    path = Path(target) if target else _default_target(top)
    if path.suffix.lower() != ".zip":
        raise VrtoolsError(f"{path}: the name of a pack must end in .zip")
    world = read_world(top, ReadOptions.of(options))
    open_script_models(world, top.path.parent, resolver)
    _open_linked_worlds(world, top)
    for extra in add:
        _open_extra(Path(extra), path, resolver)

    assert resolver.boundary
    files = genuine_files(resolver)
    for real, file in resolver.loaded.items():
        if real not in files:
            resolver.warn(
                f"{file.path}: left out, since it does not seem to be the kind of file that it was "
                "named as; to pack it all the same, use --add"
            )
    contents = _contents(top, _without_bundled(files, resolver), options)
    _write(path, contents, Inputs.of(resolver.files, resolver.boundary.given))
    warnings = resolver.warnings + outside_warnings(resolver.boundary.outside(files), path)
    return Pack(path, [name for name in contents if name != MANIFEST], warnings)


def genuine_files(resolver: Resolver) -> dict[Path, Source]:
    """By real path, the open files that may be passed on to others.

    A stranger's model can name any file as its palette or its material library. So a file is taken only if
    the user named it, or if its reader confirmed that it is of that kind.
    """
    boundary = resolver.boundary
    assert boundary

    def is_genuine(real: Path, source: Source) -> bool:
        enough = Evidence.WEAK if real in boundary else Evidence.STRONG
        return real in boundary.given or source.evidence >= enough

    return {real: source for real, source in resolver.loaded.items() if is_genuine(real, source)}


def _without_bundled(files: dict[Path, Source], resolver: Resolver) -> dict[Path, Source]:
    """Bundled models that were only asked for by name stay out, since the name finds them anywhere."""
    assert resolver.boundary
    from_own_folders = (
        path for (folder, _), path in resolver.found.items() if not is_installed(real_path(folder))
    )
    if any(is_installed(real_path(path)) for path in (*resolver.boundary.given, *from_own_folders)):
        return files
    return {real: source for real, source in files.items() if not is_installed(real)}


def _default_target(top: Source) -> Path:
    target = Path(f"{top.path.stem}.zip")
    if os.path.lexists(target) and not _is_pack(target):
        raise VrtoolsError(
            f"{target}: this is already here, and pack did not make it; to replace it, give -o {target}"
        )
    return target


def _is_pack(path: Path) -> bool:
    with suppress(VrtoolsError):
        return bool((inside := within_zip(path)) and inside.archive.manifest.world)
    return False


def _open_linked_worlds(world: World, top: Source) -> None:
    """Those that its links lead to, and so on from those. Reading each brings in what it loads."""
    resolver = top.resolver
    seen = {real_path(top.path)}
    waiting = list(world.links)
    while waiting:
        file = waiting.pop().file
        if file is None or real_path(file) in seen:
            continue
        seen.add(real_path(file))
        try:
            waiting += read_source(resolver.open(file), ReadOptions()).links
        except VrtoolsError as error:
            resolver.warn(f"a link leads to a world that could not be packed whole: {error}")


def _open_extra(extra: Path, target: Path, resolver: Resolver) -> None:
    """A link in a folder does not count as named by the user, since it may lead anywhere."""
    assert resolver.boundary
    paths = [path for path in resolver.below(extra) if real_path(path) != real_path(target)] or [extra]
    named = (path for path in paths if real_path(path).is_relative_to(real_path(extra)))
    resolver.boundary = resolver.boundary.giving(named)
    sources = {path: resolver.open(path) for path in paths}
    for model in named_as_models(paths):
        with suppress(VrtoolsError):  # Reading it brings in its textures and parts.
            read_source(sources[model], ReadOptions())


def _contents(top: Source, files: dict[Path, Source], options: dict[str, Any]) -> dict[str, bytes]:
    """The bytes of each member by its name, the manifest included."""
    resolver = top.resolver
    reals = {Lookup(*lookup): real_path(path) for lookup, path in resolver.found.items()}
    found = {lookup: files[real] for lookup, real in reals.items() if real in files}
    layout = Layout(files.values(), found)
    members: dict[str, bytes] = {}
    for source in files.values():
        if (name := layout.name(source.path)) == MANIFEST or name in members:
            raise VrtoolsError(f"{source.path}: another file would have its name in the zip, so rename it")
        members[name] = source.data

    links: dict[str, dict[str, str]] = {}
    for lookup, source in found.items():
        if layout.plain(lookup) != layout.name(source.path).casefold():
            links.setdefault(layout.name(lookup.folder), {})[lookup.name] = layout.name(source.path)
            _warn_if_absolute(lookup, source)
    kept = {key: value for key, value in options.items() if key not in ("confine", "texture_path")}
    for key in kept.keys() & {"cfg", "palette"}:
        kept[key] = layout.name(resolver.open(Path(kept[key])).path)
    return members | {MANIFEST: Manifest(layout.name(top.path), kept, links).to_bytes()}


def _warn_if_absolute(lookup: Lookup, source: Source) -> None:
    is_absolute = re.match(r"[/\\]|[A-Za-z]:", lookup.name)
    if is_absolute and not absolute(source.path).is_relative_to(absolute(lookup.folder)):
        source.warn("it is named by an absolute path, which will not find an unpacked copy")


def _write(target: Path, contents: dict[str, bytes], inputs: Inputs) -> None:
    limits.ZIP_MEMBERS.check(len(contents), target)
    limits.ZIP_BYTES.check(sum(map(len, contents.values())), target)
    with Output(target, inputs) as output, zipfile.ZipFile(output.open(), "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name, _DATE)
            entry.external_attr = _READABLE_FILE
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
