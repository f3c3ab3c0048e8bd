"""The Bob language: compiled to closures, and run within limits."""
