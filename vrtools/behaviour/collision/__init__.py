"""Rays, swept spheres, and bodies that walk."""
