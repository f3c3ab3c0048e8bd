"""Small inputs whose right answers can be worked out by hand."""

import numpy as np

from vrtools import Backdrop, Camera, Mesh, Surface, World

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)

CUBE_CORNERS = [(x, y, z) for z in (0, 100) for y in (0, 100) for x in (0, 100)]
CUBE_FACES = [[0, 1, 3, 2], [5, 4, 6, 7], [4, 0, 2, 6], [1, 5, 7, 3], [2, 3, 7, 6], [4, 5, 1, 0]]
CUBE = Mesh(CUBE_CORNERS, CUBE_FACES)
CUBE_PLG = (
    "cube 8 6\n"
    + "".join(f"{x} {y} {z}\n" for x, y, z in CUBE_CORNERS)
    + "".join(f"0x11FF 4 {a} {b} {c} {d}\n" for a, b, c, d in CUBE_FACES)
)

# In a picture 100 pixels wide, this shows (x, y, 100) at column 50 + x and row (height / 2) - y.
EYE = Camera(zoom=2)


def stage():
    """An empty world with a black sky."""
    world = World()
    world.backdrop = Backdrop(BLACK)
    return world


def solid(colour, **more):
    return Surface(colour, "solid", **more)


def polygon(world, corners, look):
    look = solid(look) if isinstance(look, tuple) else look
    return world.add(Mesh(corners, [range(len(corners))]), surfaces=[look])


def square(world, look, z=100, half=10, x=0, y=0):
    """One that faces EYE."""
    corners = [(-half, -half), (half, -half), (half, half), (-half, half)]
    return polygon(world, [(x + dx, y + dy, z) for dx, dy in corners], look)


def where(image, colour):
    return (image == colour).all(axis=2)


def box_of(mask):
    """Left, top, right and bottom; the last two are past the end."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def placed(world):
    """Every placed vertex, in order."""
    return np.concatenate([mesh.transformed(matrix).vertices for _, mesh, matrix in world.placed()])


def descriptors(node):
    return [node.surfaces[slot].descriptor for slot in node.mesh.slots]
