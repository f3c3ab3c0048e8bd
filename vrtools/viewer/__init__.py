"""The window, its input and its overlays. Nothing else imports pyglet."""
