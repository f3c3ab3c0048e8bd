"""The object library that the example worlds use."""
