"""Undoable edits to a world, made in its own text."""

from vrtools.editing.editor import Editor
from vrtools.editing.placing import Change

__all__ = ["Change", "Editor"]
