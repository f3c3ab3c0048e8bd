"""Pieces of VRML 1.0 and Inventor, and the means to see what they became."""

import numpy as np

VRML1 = "#VRML V1.0 ascii\n"
INVENTOR = "#Inventor V2.1 ascii\n"
RED, GREEN, BLUE, GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (204, 204, 204)
THREE_COLOURS = "Material { diffuseColor [1 0 0, 0 1 0, 0 0 1] } "
GRID = "Coordinate3 { point [0 0 0, 1 0 0, 2 0 0, 0 1 0, 1 1 0, 2 1 0, 0 2 0, 1 2 0, 2 2 0] } "
SQUARE = GRID + "IndexedFaceSet { coordIndex [0, 1, 4, 3] } "


def shown(world):
    return [node for node in world.nodes if node.mesh]


def places(world):
    return np.array([node.pose[:3, 3] * (1, 1, -1) for node in shown(world)]).round(6).tolist()


def colours(world):
    return [node.surfaces[slot].colour[:3] for node in shown(world) for slot in node.mesh.slots]
