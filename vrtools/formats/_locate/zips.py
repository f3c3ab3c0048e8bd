"""Choosing the file to open in a zip."""

from __future__ import annotations

import re
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from vrtools.formats._locate.folders import Contents, named_as_models
from vrtools.formats.registry import BORROWED_FORMATS, VAGUE_SUFFIXES, by_content, by_extension
from vrtools.formats.unread import unread_by_extension
from vrtools.io.errors import NoModel, VrtoolsError, counted, did_you_mean, quote
from vrtools.io.files import Resolver
from vrtools.io.zip.paths import Member, within_zip

if TYPE_CHECKING:
    from vrtools.io.zip.archive import Archive

_FIRST_CHOICES = ("wld", "xml"), ("fig",)  # Files of these formats load the others.
_TAKING_IN = "include", "object", "fixedobj", "scatter", "row"  # These may name another world.
_MOST_LISTED = 30


def choose_member(archive: Archive, typed: Member) -> Path:
    """The member that a path stands for: the one it names, or the one world in the zip or in that folder."""
    packed_world = "" if typed else archive.manifest.world
    member = archive.spelt(packed_world.split("/") if packed_world else typed)
    if member is not None and member in archive.members:
        return archive.path.joinpath(*member)
    if packed_world:
        raise VrtoolsError(f"{archive.path}: its world, {quote(packed_world)}, is missing")
    shown = _shown(archive)
    folder = member or ()
    paths = sorted(Path(*each) for each in shown if each[: len(folder)] == folder)
    where = archive.path.joinpath(*typed)
    if member is None:  # A bare name may stand for a file in any folder.
        name = typed[-1].casefold()
        paths = [path for path in paths if name in (path.name.casefold(), path.stem.casefold())]
        if len(typed) > 1 or not paths:
            suggestion = did_you_mean(name, [each[-1].lower() for each in shown[:2000]])
            raise VrtoolsError(f"{where}: the zip has no such file{suggestion}")
    choices = _choices(archive, paths)
    # An archive often has one model in several formats. Those that we read ourselves lose the least.
    choices = [path for path in choices if set(by_extension(path)).isdisjoint(BORROWED_FORMATS)] or choices
    if member is None:
        choices = choices or paths
    if not choices:
        held = f"; it holds {', '.join(_listed(paths))}" if paths else ""
        raise NoModel(f"{where}: there is no world or model here{held}")
    if len(choices) > 1:
        lines = [f"  {name}" for name in _listed([archive.path / path for path in choices])]
        raise VrtoolsError(f"{where}: there are {counted(len(choices), 'file')} to open; name one:", *lines)
    return archive.path / choices[0]


def several_in_zip(path: Path) -> Contents | None:
    """What a zip, or a folder in one, holds. None for any other path, or if it stands for one world."""
    try:
        inside = within_zip(path)
        if inside is None or (inside.archive.manifest.world and not inside.member):
            return None
        archive = inside.archive
        folder = archive.spelt(inside.member)
        if folder is None:
            return None
        paths = sorted(Path(*each) for each in _shown(archive) if each[: len(folder)] == folder)
        choices = _choices(archive, paths)
        if len(choices) < 2:
            return None
        models = dict.fromkeys(_models(archive, paths) or choices)
    except VrtoolsError:
        return None  # Opening it will say what is wrong.
    within = {each: path.joinpath(*each.parts[len(folder) :]) for each in paths}
    others = [within[each] for each in paths if each not in models]
    refusals: dict[Path, VrtoolsError] = {
        other: unread.refusal(other) for other in others if (unread := unread_by_extension(other))
    }
    return Contents([within[each] for each in models], others, {}, refusals)


def _shown(archive: Archive) -> list[Member]:
    """Macs add a folder of resource forks, which have the names of the real files."""
    return [each for each in archive.members if each[0] != "__MACOSX" and not each[-1].startswith(".")]


def _models(archive: Archive, paths: list[Path]) -> list[Path]:
    return [
        path
        for path in named_as_models(paths)
        if path.suffix.lower() not in VAGUE_SUFFIXES or _holds_model(archive, path)
    ]


def _choices(archive: Archive, paths: list[Path]) -> list[Path]:
    """The models that a user may mean: worlds before their parts, and one above all the others alone."""
    models = _models(archive, paths)
    for names in _FIRST_CHOICES:
        if firsts := [path for path in models if by_extension(path)[0].name in names]:
            parts = _parts_of_others(archive, firsts) if len(firsts) > 1 else set()
            whole = [path for path in firsts if path.name.casefold() not in parts] or firsts
            top = min(whole, key=lambda path: len(path.parts))
            below = (top.parent in path.parent.parents for path in whole if path != top)
            return [top] if all(below) else whole
    return models or [path for path in paths if unread_by_extension(path)]


def _holds_model(archive: Archive, path: Path) -> bool:
    data = archive.read(path.parts, archive.path / path)
    return by_content(data, len(data), by_extension(path)) is not None


def _parts_of_others(archive: Archive, paths: list[Path]) -> set[str]:
    """The names of the files that these worlds take in."""
    from vrtools.formats.rend386.wld.syntax import parse_statements

    names = set()
    for path in (path for path in paths if by_extension(path)[0].name == "wld"):
        try:
            source = Resolver().open(archive.path / path)
            for statement in parse_statements(source, re.compile(r"include|\.wld|\.ani", re.IGNORECASE)):
                if statement.kind in _TAKING_IN:
                    file = statement.argument("file")
                    names.add(PureWindowsPath(file.strip('"')).name.casefold())
        except VrtoolsError:
            continue  # It stays a choice, and says what is wrong if it is chosen.
    return names


def _listed(paths: list[Path]) -> list[str]:
    names = [quote(str(path), 300)[1:-1] for path in paths[:_MOST_LISTED]]
    if len(paths) > _MOST_LISTED:
        names.append(f"and {len(paths) - _MOST_LISTED:,} more")
    return names


def packed_options(path: Path) -> dict[str, Any]:
    """The options of `load` that the world at this path was packed with, if it was."""
    inside = within_zip(path)
    if not inside or "/".join(inside.member) != inside.archive.manifest.world:
        return {}
    archive = inside.archive
    options = dict(archive.manifest.options)
    for key in options.keys() & {"cfg", "palette"}:
        member = archive.spelt(options[key].split("/"))
        if member is None or member not in archive.members:
            raise VrtoolsError(f"{archive.path}: its {key}, {quote(options[key])}, is missing")
        options[key] = archive.path.joinpath(*member)
    return options
