"""A world's files as they stand in memory: reading a world from them, and writing them out."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from vrtools.editing.add_remove import file_argument
from vrtools.editing.line import format_vector
from vrtools.editing.patch import Files
from vrtools.editing.provenance import EditError
from vrtools.editing.recovery import NEW_WORLD
from vrtools.editing.scripts import SUFFIX, UnsavedResolver, is_script
from vrtools.editing.world_copy import WorldCopy, is_bundled, unused_path, write_world_copy
from vrtools.formats._locate.examples import examples
from vrtools.formats._writer.names import file_word
from vrtools.formats.load import PathLike, open_file, read_world
from vrtools.formats.options import ReadOptions
from vrtools.io.boundary import Boundary, real_path
from vrtools.io.errors import VrtoolsError
from vrtools.io.files import Resolver, Source
from vrtools.io.inputs import Listings
from vrtools.io.output import Output, encode
from vrtools.io.zip.paths import within_zip
from vrtools.operations.survey import open_script_models
from vrtools.scene.world import World

# The sky, ground and light of a new WLD that places a model.
_BACKDROP = """hidden zbuffer
skycolor 0xE9
groundcolor 0xE9
ambient 58
light -4500,7500,-5500 spot
"""
# The options that mean the same for a model and for a world that places it.
_WORLD_OPTIONS = ("cfg", "palette", "encoding", "confine")


class _RecordingResolver(UnsavedResolver):
    """Records which files a reading uses, since `loaded` starts with those of earlier readings."""

    def __init__(self, boundary: Boundary, unsaved: Iterable[Path]) -> None:
        super().__init__(boundary, unsaved)
        self.used: set[Source] = set()

    def open(self, path: Path) -> Source:
        source = super().open(path)
        self.used.add(source)
        return source


class WorldFiles:
    """The files of a world that is being edited.

    A file that is not a WLD gets a new one, which places it, and which is written only on saving.
    """

    def __init__(self, file: PathLike, options: dict[str, Any]) -> None:
        """Takes what `load` takes."""
        source, self.options = open_file(file, options)
        self.original = world = read_world(source, ReadOptions.of(self.options))
        self._opened = source.path
        assert world.boundary
        self._boundary = world.boundary
        self.in_zip = within_zip(source.path) is not None
        self.read_only = ""  # Why only a copy can be saved, if so.
        if self.in_zip:
            self.read_only = "is in a zip"
        elif not os.path.lexists(file) and os.fspath(file).lower() in examples():
            self.read_only = "came with vrtools"
        self._sources = source.resolver.loaded  # Every file opened so far. Edits do not read the disk again.
        self.stored: dict[Path, bytes | None] = {}  # What the disk held, when last read or written.
        self.first_scripts: dict[Path, bytes] = {}  # Those from the disk that edits change, as they were.
        if world.format == "wld":
            self.top = source.path
            self.first_texts = dict(world.sources)
            self.note_stored(self.first_texts)
        else:
            self.top = unused_path(source.path.parent, file_word(source.path.stem), ".wld")
            self.first_texts = {self.top: encode(_BACKDROP + _placing(source.path, world) + "\n")}
            self.stored[self.top] = None
            self.options = {key: self.options[key] for key in _WORLD_OPTIONS if key in self.options}

    @property
    def is_new(self) -> bool:
        """Whether the WLD is one that places a model, and has yet to be saved."""
        return self.stored[self.top] is None

    @property
    def file_to_open(self) -> Path:
        """What a user would open to go on with this world: the model, until its WLD is saved."""
        return self._opened if self.is_new else self.top

    def real_name(self, path: Path) -> str:
        """What a recovery copy calls one of the texts, which holds in any working folder."""
        return NEW_WORLD if path == self.top and self.is_new else str(path.resolve())

    def read(self, files: Files) -> World:
        """The world that these texts, and the other files that they name, make."""
        return self._read_with(
            UnsavedResolver(self._boundary, filter(is_script, files)), self._sources, files
        )

    def _read_with(self, resolver: Resolver, sources: dict[Path, Source], files: Files) -> World:
        for path, data in files.items():
            real = path.resolve()
            if real in sources and sources[real].data != data and is_script(path):
                _forget_composites(sources)
            if real not in sources or sources[real].data != data:
                sources[real] = Source(path, data, resolver)
        for source in sources.values():
            source.resolver = resolver
        resolver.loaded = sources
        options: dict[str, Any] = self.options | {"format": "wld"}
        world = read_world(sources[self.top.resolve()], ReadOptions.of(options))
        world.files = list(dict.fromkeys([self.top.resolve(), *world.files]))
        return world

    def note_stored(self, files: Files) -> None:
        """Take these texts to be what the disk holds, unless they are already known."""
        self.stored = {**files, **self.stored}

    def forget(self, file: Path) -> None:
        """Read this file from the disk when it is next named."""
        self._sources.pop(file.resolve(), None)

    def new_script(self, name: str, files: Files) -> Path:
        """A path beside the world that is free, and that would hide no file which the world loads."""
        taken = [*files, *(each.path for each in self._sources.values() if each.path.exists())]
        return unused_path(self.top.parent, name, SUFFIX, taken)

    def script_data(self, path: Path, files: Files) -> bytes:
        """The bytes of a script that the world has loaded. Refuses if the disk has others by now."""
        loaded = self._sources[path.resolve()].data
        first_read = self.stored.get(path, None if path in files else loaded)
        if not self.in_zip and first_read is not None and contents(path) != first_read:
            raise EditError(f"{path.name} has changed on disk since it was read. Save, and then reload")
        return files.get(path, loaded)

    def track_script(self, path: Path, files: Files) -> Path:
        """Get ready for edits to a script, by any path to it. Returns the one that it goes by in `files`."""
        real = path.resolve()
        known = next((each for each in files if each.resolve() == real), None)
        if known:
            return known
        source = self._sources.get(real)
        path = source.path if source else self.top.parent / os.path.relpath(real, self.top.parent.resolve())
        if real.exists():
            self.first_scripts[path] = source.data if source else contents(real) or b""
            self.note_stored(self.first_scripts)
        return path

    def without_unused_scripts(self, files: Files) -> dict[Path, bytes]:
        """A script whose objects are all deleted before it is first saved never reaches the disk."""

        def is_unused(path: Path) -> bool:
            is_new = is_script(path) and self.stored.get(path) is None
            name = path.name.encode(self.options.get("encoding") or "utf-8", "replace")
            return is_new and not any(name in data for data in files.values())

        return {path: data for path, data in files.items() if not is_unused(path)}

    def read_afresh(self, files: Files, check: Callable[[World], None]) -> World | None:
        """Like `read`, with the other files as they now are. None if the texts have changed on disk too.

        If `check` refuses the world, later readings still use the files as they were.
        """
        if self.in_zip or any(contents(path) != data for path, data in self.stored.items()):
            return None
        known = self._sources
        self._sources = {}
        try:
            world = self.read(files)
            check(world)
        except VrtoolsError:
            self._sources = known
            raise
        return world

    def write(self, files: Files) -> list[Path]:
        """Replace the files that differ, all or none. Returns them."""
        changed = [path for path, data in files.items() if data != self.stored.get(path)]
        for path in changed:
            self._require_replaceable(path)
        with Output(self.top) as output:
            for path in changed:
                output.open(path).write(files[path])
        self.stored.update(files)
        return changed

    def _require_replaceable(self, path: Path) -> None:
        on_disk = contents(path)
        if on_disk != self.stored.get(path):
            happened = "has gone from the disk" if on_disk is None else "has changed on disk"
            raise EditError(
                f"{path} {happened} since it was read, so nothing was saved. "
                "Save a copy to keep these edits, or reload to drop them"
            )
        if on_disk is None and path in Listings():  # In another letter case, or as a broken link.
            obstacle = "has the name of another file by now"
        elif is_bundled(real_path(path), self._boundary):
            obstacle = "came with vrtools"
        elif on_disk is not None and not os.access(path, os.W_OK):
            obstacle = "is read-only"
        else:
            return
        raise EditError(f"{path} {obstacle}, so nothing was saved. Save a copy to keep these edits")

    def write_copy(self, files: Files, parent: Path) -> WorldCopy:
        """Write the world and what it loads into a new folder in `parent`."""
        resolver = _RecordingResolver(self._boundary, filter(is_script, files))
        # A model is cached by its `Source`. With new ones, each is read again, and opens the files it names.
        sources = {real: Source(each.path, each.data, resolver) for real, each in self._sources.items()}
        world = self._read_with(resolver, sources, files)
        open_script_models(world, self.top.parent, resolver)
        resolver.used.add(sources[self.top.resolve()])
        used = {real: source for real, source in sources.items() if source in resolver.used}
        edited = {real_path(path) for path, data in files.items() if data != self.stored.get(path)}
        return write_world_copy(self.top, used, edited, parent)


def _forget_composites(sources: dict[Path, Source]) -> None:
    """A model is cached by its `Source`, so each that could have loaded a script gets a new one."""
    for real, source in sources.items():
        if source.has_suffix(SUFFIX, ".wld", ".fig", ".xml"):
            sources[real] = Source(source.path, source.data, source.resolver)


def _placing(file: Path, model: World) -> str:
    keyword = "figure" if model.format == "fig" else "object"
    return f"{keyword} {file_word(file.stem)}={file_argument(file, file.parent)} {format_vector([1] * 3)}"


def contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise EditError(f"{path}: {error.strerror}") from None
