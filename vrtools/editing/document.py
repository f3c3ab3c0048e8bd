"""A file that is open for a long time: as it was loaded, as it has been edited, and as it changes on disk."""

import time
from pathlib import Path
from typing import Any

from vrtools.editing.editor import Editor
from vrtools.editing.proposal import new_warnings
from vrtools.editing.provenance import EditError
from vrtools.editing.recovery import Recovery, abandoned
from vrtools.editing.watching import FileWatcher
from vrtools.editing.world_copy import WorldCopy
from vrtools.formats.load import PathLike, load, locate
from vrtools.scene.world import World

NO_FILE = (
    "This world was passed in from Python, so it cannot be edited, saved or reloaded here. "
    "Save it with vrtools.save, and view that file"
)

_LASTING_OPTIONS = "confine", "encoding", "texture_path"


class Document:
    """The editor is made only when it is first wanted, so that looking costs no more than loading."""

    def __init__(self, file: PathLike | None, options: dict[str, Any], world: World) -> None:
        """`world` is what `load(file, **options)` gave. With no file, it can only be played."""
        self.file = None if file is None else Path(file)
        self._options = options
        self._loaded = world
        self._editor: Editor | None = None
        self._loaded_scale = self._edited_scale = 1.0
        self.watcher: FileWatcher | None = None
        self.was_saved = False  # Even if there was nothing to write.

    def require_file(self) -> Path:
        """Raises `VrtoolsError` if the world has none."""
        if self.file is None:
            raise EditError(NO_FILE)
        return self.file

    @property
    def editor(self) -> Editor:
        """Raises `VrtoolsError` if there is no file, or it can no longer be read."""
        return self._editor or self._adopt(self._open_editor())

    def _open_editor(self) -> Editor:
        return Editor(self.require_file(), recovery=True, **self._options)

    def _adopt(self, editor: Editor) -> Editor:
        """The edits of any earlier editor have been saved or given up by now."""
        self.close(discard=True)
        self._editor = editor
        self._loaded = editor.original
        self._edited_scale = self._loaded_scale * editor.magnification
        return editor

    @property
    def _edited(self) -> bool:
        """Until a model is edited, it stands for itself, with its own cameras, lights and physics."""
        editor = self._editor
        return bool(editor and (self._loaded.format == "wld" or editor.undoable))

    @property
    def world(self) -> World:
        """The world to play."""
        return self.editor.world if self._edited else self._loaded

    def scale_of(self, world: World) -> float:
        """How much larger the numbers of `world` or `editor.world` are than the file's at first."""
        return self._edited_scale if self._editor and world is self._editor.world else self._loaded_scale

    @property
    def name(self) -> str:
        """Of the file that is shown, or that saving would write."""
        file = self.editor.path if self._edited else self.file
        return file.name if file else "Untitled"

    @property
    def unsaved(self) -> bool:
        """Whether there are edits that the disk lacks."""
        return bool(self._editor and self._editor.unsaved)

    @property
    def history(self) -> tuple[str, str]:
        """The actions that there are to undo and to redo, if any."""
        return (self._editor.undoable, self._editor.redoable) if self._editor else ("", "")

    @property
    def recovery_error(self) -> str:
        """Why the recovery copy is not up to date, if it is not."""
        return self._editor.recovery_error if self._editor else ""

    def recoveries(self) -> list[Recovery]:
        """The unsaved edits that earlier editors left behind, the newest first."""
        if self.file and (self._editor or abandoned(locate(self.file))):
            return self.editor.recoveries()
        return []

    def close(self, *, discard: bool = False) -> None:
        """Leave any unsaved edits for the next opening, unless `discard`."""
        if self._editor:
            self._editor.close(discard=discard)

    def save(self) -> list[Path]:
        """Write the files that have changed, and return them."""
        editor = self.editor
        written = editor.save()
        self.was_saved = True
        if self._loaded.format != "wld":
            self._become(editor.path)
        if self.watcher:
            self.watcher.settle(written)
        return written

    def save_copy(self) -> WorldCopy:
        """Write a copy in the working folder, and go on with that."""
        copy = WorldCopy(self.editor.save_copy(), self.editor.copy_warnings)
        self._become(copy.path)
        self._adopt(self._open_editor())
        if self.watcher:
            self.start_watching()
        return copy

    def linked(self, file: Path) -> "Document":
        """Another world that this one leads to. It is read with those options that are not about one file."""
        options = {name: value for name, value in self._options.items() if name in _LASTING_OPTIONS}
        boundary = self.world.boundary
        if options.get("confine") and boundary:
            options["confine"] = boundary.folder
        document = Document(file, options, load(file, **options))
        if self.watcher:
            document.start_watching()
        return document

    def _become(self, file: Path) -> None:
        editor = self.editor
        self.file = file
        self._options = editor.options
        self._loaded = editor.world
        self._loaded_scale = self._edited_scale

    def start_watching(self, since: int | None = None) -> None:
        """`since` is when the files were read, from `time.time_ns`."""
        self.watcher = FileWatcher()
        self.watcher.follow(self.require_file(), self._options, self.world, since)

    def reload(self, *, force: bool = False) -> None:
        """Read the files again. If that fails, the world stays as it was.

        Without `force`, no edits are dropped, and a reading that loses objects and warns counts as a failure.
        Edits and their history go on if only models and the like have changed.
        """
        since = time.time_ns()
        world = None
        try:
            if force or not (self._edited and self.editor.refresh(self._require_whole)):
                self._read(force)
            world = self.world
        finally:
            if self.watcher:
                self.watcher.follow(self.require_file(), self._options, world, since)

    def _read(self, force: bool) -> None:
        if self.unsaved and not force:
            raise EditError(
                f"{self.name} has changed on disk, and there are unsaved edits here. "
                "In the World menu, Save a copy keeps them, and Reload drops them"
            )
        editor = self._open_editor() if self._editor else None
        world = editor.original if editor else load(self.require_file(), **self._options)
        if not force:
            self._require_whole(world)
        self._loaded = world
        if editor:
            self._adopt(editor)

    def _require_whole(self, world: World) -> None:
        """A world's reader leaves out what it cannot read, and only warns."""
        warnings = new_warnings(self.world.warnings, world)
        if warnings and len(world.nodes) < len(self.world.nodes):
            raise EditError(*warnings, "Reload, in the World menu, shows what is left")
