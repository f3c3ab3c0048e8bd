"""The world matrices of all a world's nodes, as arrays that are kept up to date."""

import struct
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from vrtools.geometry import transforms
from vrtools.geometry.arrays import Floats, Ints
from vrtools.scene.node import Node

_NO_ROW = -1


class _Jump(NamedTuple):
    """One round of pointer jumping: the rows that have yet to take in an ancestor, and that one's rows."""

    rows: Ints
    above: Ints


class PoseCache:
    """Does Python work only for the nodes that have moved. The arrays are read-only, with a row a node."""

    poses: Floats
    matrices: Floats

    def __init__(self) -> None:
        self.moved: dict[Node, None] = {}
        self._structure: int | None = None

    def update(self, nodes: Iterable[Node], structure: int, scaled: Iterable[Node]) -> None:
        """`structure` is the revision of the tree, and `scaled` are the nodes that have a scale."""
        if self._structure != structure:
            self._structure = structure
            self._number(nodes)
        elif not self.moved:
            return
        self._read_joints()
        joints = self._joints[:-1]
        self.poses = self.matrices = _concatenated(joints, self._jumps)
        if scales := {self._rows[node]: node.scale for node in scaled}:
            local = joints.copy()
            local[list(scales), :3, :3] *= np.array(list(scales.values()))[:, None]
            self.matrices = _concatenated(local, self._jumps)
            self.poses[:, :3, 3] = self.matrices[:, :3, 3]
        self.poses.flags.writeable = self.matrices.flags.writeable = False

    def rows_of(self, nodes: Iterable[Node]) -> Ints:
        return np.fromiter((self._rows[node] for node in nodes), np.intp)

    def _number(self, nodes: Iterable[Node]) -> None:
        self._rows = {node: row for row, node in enumerate(nodes)}
        parents = [self._rows[node.parent] if node.parent else _NO_ROW for node in self._rows]
        self._jumps = _jumps(np.array(parents, np.intp))
        self._last_moved: list[Node] | None = None
        # The last row is a spare, for nodes that moved and have since been removed.
        self._joints = np.tile(transforms.IDENTITY, (len(self._rows) + 1, 1, 1))
        self.moved = dict.fromkeys(self._rows)

    def _read_joints(self) -> None:
        moved = list(self.moved)
        if moved != self._last_moved:  # From one frame to the next, they are mostly the same.
            self._last_moved = moved
            self._moved_rows = np.fromiter(map(self._rows.get, moved, repeat(_NO_ROW)), np.intp)
        numbers: list[float] = []
        for node in moved:  # One flat list, packed, is the quickest way into an array.
            numbers += node._position
            numbers += node._rotation
        places = np.frombuffer(struct.pack(f"{len(numbers)}d", *numbers)).reshape(len(moved), 6)
        self._joints[self._moved_rows, :3, :3] = transforms.rotations(places[:, 3:])
        self._joints[self._moved_rows, :3, 3] = places[:, :3]
        self.moved.clear()


def _jumps(parents: Ints) -> list[_Jump]:
    """Each round doubles the ancestors taken in."""
    jumps = []
    above = parents.copy()
    while len(rows := np.flatnonzero(above != _NO_ROW)):
        jumps.append(_Jump(rows, above[rows]))
        above[rows] = above[above[rows]]
    return jumps


def _concatenated(local: Floats, jumps: list[_Jump]) -> Floats:
    """World matrices from local ones."""
    matrices = local.copy()
    for rows, above in jumps:
        matrices[rows] = matrices.take(above, axis=0) @ matrices.take(rows, axis=0)
    return matrices
