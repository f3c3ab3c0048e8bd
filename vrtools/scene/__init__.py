"""The model in the middle: every reader gives a World, and every writer and the renderer take one."""
