"""The example worlds."""
