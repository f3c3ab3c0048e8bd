"""Mass, centre of mass and inertia."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vrtools.geometry.arrays import Floats
from vrtools.scene.mechanics import DEFAULT_MATERIAL, Material, Mechanics, Primitive, Solid

WATER = 1000.0  # The density, in kg a cubic metre, where none is given.


@dataclass(frozen=True)
class Mass:
    """Kilograms, their centre, and the inertia tensor about that centre."""

    mass: float
    centre: Floats
    inertia: Floats

    @staticmethod
    def of(moments: Floats) -> "Mass":
        """From the 4x4 integral of (x, y, z, 1) times itself over the mass. Those of parts simply add."""
        mass = float(moments[3, 3])
        centre = moments[:3, 3] / mass
        spread = moments[:3, :3] - mass * np.outer(centre, centre)
        return Mass(mass, centre, np.trace(spread) * np.eye(3) - spread)


def simplex_moments(corners: Floats, masses: Floats) -> Floats:
    """The moments of triangles or tetrahedra, given as (N, 3 or 4, 3), each with its own mass."""
    points, count = np.concatenate([corners, np.ones((*corners.shape[:2], 1))], axis=2), corners.shape[1]
    sums = points.sum(axis=1)
    total = np.einsum("n,nki,nkj->ij", masses, points, points) + np.einsum("n,ni,nj->ij", masses, sums, sums)
    return total / (count * (count + 1))


def _primitive_moments(primitive: Primitive) -> Floats:
    """At a density of 1."""
    sizes = np.array(primitive.sizes)
    if primitive.kind == "box":
        return sizes.prod() * np.diag([*sizes**2 / 12, 1])
    if primitive.kind == "sphere":
        return 4 / 3 * np.pi * sizes[0] ** 3 * np.diag([*[sizes[0] ** 2 / 5] * 3, 1])
    if primitive.kind == "cylinder":
        radius, height = sizes
        return np.pi * radius**2 * height * np.diag([radius**2 / 4, radius**2 / 4, height**2 / 12, 1])
    return np.zeros((4, 4))


def _first(values: Iterable[float | None]) -> float:
    return next(filter(None, values), WATER)


def mass_of(solid: Solid, mechanics: Mechanics) -> Mass:
    """What its BODY says, and for the rest what its parts and their densities give."""
    moments = np.zeros((4, 4))
    for part in solid.parts:
        own, shared = (
            mechanics.materials.get(name or "", Material()) for name in (part.material, solid.material)
        )
        usual = mechanics.materials.get(DEFAULT_MATERIAL, Material())
        density = _first([part.density, own.density, solid.density, shared.density, usual.density])
        moments += density * part.pose @ _primitive_moments(mechanics.geometries[part.geometry]) @ part.pose.T
    shaped = Mass.of(moments if moments[3, 3] > 0 else np.diag([0.002, 0.002, 0.002, 1]))
    body = solid.body
    mass = body.mass or shaped.mass
    inertia = (
        np.array(body.moi)[[[0, 1, 2], [1, 3, 4], [2, 4, 5]]]
        if body.moi
        else shaped.inertia * mass / shaped.mass
    )
    return Mass(mass, np.array(body.com) if body.com else shaped.centre, inertia)
