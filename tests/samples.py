"""Small inputs whose right answers can be worked out by hand."""

import struct
from functools import reduce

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
    """A mask of the pixels that have this colour. One channel at a time is several times quicker."""
    channels = np.moveaxis(image == colour, 2, 0)
    return reduce(np.logical_and, channels)


def box_of(mask):
    """Left, top, right and bottom; the last two are past the end."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def placed(world):
    """Every placed vertex, in order."""
    return np.concatenate([mesh.transformed(matrix).vertices for _, mesh, matrix in world.placed()])


def descriptors(node):
    return [node.surfaces[slot].descriptor for slot in node.mesh.slots]


def wedge():
    """One corner of a 2000 x 3000 x 5000 box, each face its own colour. It has no mirror symmetry."""
    corners = [(0, 0, 0), (2000, 0, 0), (0, 3000, 0), (0, 0, 5000)]
    mesh = Mesh(corners, [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]], range(4))
    return World.of(mesh, [RED, GREEN, BLUE, (255, 255, 0)], "wedge")


def chunk(id, *parts):
    """Of a 3DS file."""
    body = b"".join(parts)
    return struct.pack("<HI", id, len(body) + 6) + body


def pack(dtype, *values):
    return np.array(values, dtype).tobytes()


def wedge_3ds(material_extras=b"", mesh_extras=b"", face_extras=b"", others=b""):
    """The wedge in 3D Studio's axes."""
    (node,) = wedge().nodes
    materials = [
        chunk(
            0xAFFF,
            chunk(0xA000, b"m%d\0" % n),
            chunk(0xA020, chunk(0x11, bytes(s.colour[:3]))),
            material_extras,
        )
        for n, s in enumerate(node.surfaces)
    ]
    groups = [chunk(0x4130, b"m%d\0" % n, pack("<u2", 1, n)) for n in range(4)]
    corners = np.pad(node.mesh.triangulation[0], ((0, 0), (0, 1)))
    faces = chunk(0x4120, pack("<u2", 4, *corners.ravel()), *groups, face_extras)
    points = chunk(0x4110, pack("<u2", 4), pack("<f4", *node.mesh.vertices[:, [0, 2, 1]]))
    shape = chunk(0x4000, b"wedge\0", chunk(0x4100, points, mesh_extras, faces))
    return chunk(0x4D4D, chunk(0x3D3D, *materials, shape, others))


# The same solid as typed by hand in the formats that are only read.
WEDGE_TEXTS = {
    "haines.nff": "f 1 0 0 1 0 0 0 1\np 3\n0 0 0\n2000 0 0\n0 3000 0\n"
    "f 0 1 0 1 0 0 0 1\np 3 0 0 0 0 3000 0 0 0 -5000\nf 0 0 1 1 0 0 0 1\np 3 0 0 0 0 0 -5000 2000 0 0\n"
    "f 1 1 0 1 0 0 0 1\np 3 2000 0 0 0 0 -5000 0 3000 0\n",
    "sense8.nff": "nff\nwedge\n4\n0 0 0\n2000 0 0\n0 -3000 0\n0 0 5000\n4\n"
    "3 0 1 2 0xf00\n3 0 2 3 0x00ff00\n3 0 3 1 0x00f\n3 1 3 2 0xff0\n",
    "text.ply": "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\nelement face 4\nproperty list uchar int vertex_index\nproperty uchar red\n"
    "property uchar green\nproperty uchar blue\nend_header\n0 0 0\n2000 0 0\n0 3000 0\n0 0 -5000\n"
    "3 0 1 2 255 0 0\n3 0 2 3 0 255 0\n3 0 3 1 0 0 255\n3 1 3 2 255 255 0\n",
}

# Ground that rises by 1 in 4 toward +X.
RAMP = "polyobj 4 1 -20000,-5000,-20000 -20000,-5000,20000 20000,5000,20000 20000,5000,-20000\n"
