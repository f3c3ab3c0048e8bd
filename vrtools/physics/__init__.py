"""Primitive fitting, mass properties, physics cost, MJCF and simulation."""
