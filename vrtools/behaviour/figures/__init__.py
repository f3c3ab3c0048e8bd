"""Humanoid figures that follow BML."""
