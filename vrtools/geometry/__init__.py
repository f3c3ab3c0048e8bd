"""Meshes, transforms, axes and triangulation."""
