"""The scenes of the drawing benchmark. Each is wholly in view from every point of its camera's path."""

from dataclasses import dataclass

import numpy as np

from vrtools import Camera, Light, Mesh, World

SUN = (-0.4, 0.8, -0.45)
_COLOURS = [(52, 104, 176), (208, 192, 136), (84, 148, 64), (48, 104, 52), (128, 112, 96), (240, 240, 244)]


@dataclass
class Scene:
    name: str
    world: World

    def camera(self, progress: float) -> Camera:
        """The view from a point on a circle round the scene; `progress` runs from 0 to 1."""
        turn = 2 * np.pi * progress
        eye = (1950 * np.sin(turn), 1500, -1950 * np.cos(turn))
        return Camera(position=eye, zoom=1.3, hither=100, yon=10_000).looking_at((0, -330, 0))


def _lit() -> World:
    world = World()
    world.ambient, world.lights = 0.35, [Light(SUN, directional=True, intensity=0.65)]
    return world


def terrain(name: str, triangles: int) -> Scene:
    """Hills on a square grid, coloured by height."""
    side = round((triangles / 2) ** 0.5) + 1
    x, z = np.meshgrid(*[np.linspace(-1000, 1000, side)] * 2)
    random, y = np.random.default_rng(1), np.zeros_like(x)
    for frequency in np.repeat(2.0 ** np.arange(6), 3):
        angle, phase = random.uniform(0, 2 * np.pi, 2)
        y += 50 / frequency * np.sin((x * np.cos(angle) + z * np.sin(angle)) * frequency / 300 + phase)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
    faces = (corner[:, None, None] + [[0, 1, side + 1], [side + 1, side, 0]]).reshape(-1, 3)
    heights = y.ravel()[faces].mean(axis=1)
    slots = np.digitize(heights, np.quantile(heights, [0.15, 0.25, 0.55, 0.8, 0.95]))
    world = _lit()
    world.add(Mesh(np.stack([x, y, z], -1).reshape(-1, 3), faces, slots), surfaces=_COLOURS)
    return Scene(name, world)


def objects(name: str, count: int) -> Scene:
    """Small cubes, each a node with its own pose and colour."""
    corners = [(x, y, z) for z in (-5, 5) for y in (-5, 5) for x in (-5, 5)]
    cube = Mesh(corners, [[0, 1, 3, 2], [5, 4, 6, 7], [4, 0, 2, 6], [1, 5, 7, 3], [2, 3, 7, 6], [4, 5, 1, 0]])
    random, world, side = np.random.default_rng(2), _lit(), round(count**0.5)
    for x in np.linspace(-1000, 1000, side):
        for z in np.linspace(-1000, 1000, side):
            position, rotation = (x, random.uniform(-40, 40), z), random.uniform(0, 360, 3)
            world.add(cube, position=position, rotation=rotation, surfaces=[_COLOURS[random.integers(6)]])
    return Scene(name, world)


SCENES = {
    "terrain-2k": lambda name: terrain(name, 2_000),
    "terrain-100k": lambda name: terrain(name, 100_000),
    "terrain-1m": lambda name: terrain(name, 1_000_000),
    "objects-10k": lambda name: objects(name, 10_000),
}
