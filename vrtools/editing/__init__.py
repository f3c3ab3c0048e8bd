"""Undoable edits of a world, and saving them into its source."""
