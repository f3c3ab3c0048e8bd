"""What turtles note as they go, and the segments and polygons that it comes to.

Branches are walked out of order, so each note starts with its place: the number of its instruction.
"""

from struct import Struct

import numpy as np
from numpy.typing import NDArray

from vrtools.generate.lsystems import program as op
from vrtools.generate.lsystems.drawing import Outlines, Segments
from vrtools.generate.lsystems.frame import Number
from vrtools.geometry.arrays import Bytes, Floats
from vrtools.io import limits

NOWHERE = -1  # The place of a note that is void, and of the segment before a first one.

# The fields of a segment have the meanings of `Segments`, but `previous` is a place.
SEGMENT = np.dtype(
    [
        ("place", float),
        ("start", float, 3),
        ("end", float, 3),
        ("up", float, 3),
        ("thickness", float),
        ("colour", float),
        ("previous", float),
    ]
)
CORNER = np.dtype([("place", float), ("position", float, 3)])
POLYGON_END = np.dtype([("place", float), ("colour", float)])


class Table:
    """Rows of floats, which come singly or in blocks."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._pack = Struct(f"{width}d").pack
        self._singles = bytearray()  # Which costs less than objects would.
        self._blocks: list[tuple[Number, ...]] = []

    def add(self, row: tuple[Number, ...]) -> None:
        """A row, or a block of them if the first number is an array."""
        if type(row[0]) is np.ndarray:
            self._blocks.append(row)
        else:
            self._singles += self._pack(*row)

    def drain(self) -> Floats:
        """Take out all that was added, in no particular order. Each field is a row of the result."""
        singles = np.frombuffer(self._singles).reshape(-1, self._width).T
        self._singles = bytearray()
        if not self._blocks:
            return singles
        start = singles.shape[1]
        fields = np.empty((self._width, start + sum(len(block[0]) for block in self._blocks)))
        fields[:, :start] = singles
        while self._blocks:
            block = self._blocks.pop()
            stop = start + len(block[0])
            for field, values in enumerate(block):
                fields[field, start:stop] = values
            start = stop
        return fields


class Records:
    """The notes of one walk."""

    def __init__(self) -> None:
        self.segments = Table(SEGMENT.itemsize // 8)
        self.corners = Table(CORNER.itemsize // 8)
        self.polygon_ends = Table(POLYGON_END.itemsize // 8)

    def drawn(self, operations: Bytes, where: object) -> tuple[Segments, Outlines]:
        """All in the order that one turtle would draw it."""
        rows = _in_order(self.segments, SEGMENT)
        _check_size(rows.view(float), where)
        previous = rows["previous"]
        segments = Segments(
            starts=rows["start"],
            ends=rows["end"],
            ups=rows["up"],
            widths=abs(rows["thickness"]),
            colours=rows["colour"].astype(np.int64),
            previous=np.where(previous == NOWHERE, -1, np.searchsorted(rows["place"], previous)),
        )
        outlines = self._outlines(operations, rows["place"])
        _check_size(outlines.corners, where)
        return segments, outlines

    def _outlines(self, operations: Bytes, segment_places: Floats) -> Outlines:
        """A corner belongs to the innermost open polygon. One needs three corners, and an end."""
        corners = _in_order(self.corners, CORNER)
        ends = _in_order(self.polygon_ends, POLYGON_END)
        if not len(ends):
            return Outlines()
        owners = op.closers(operations == op.BEGIN, operations == op.END, corners["place"].astype(np.int64))
        sizes = np.bincount(owners, minlength=len(ends) + 1)
        whole = sizes >= 3
        whole[len(ends)] = False  # The corners of those that never end.
        order = np.argsort(owners, kind="stable")
        order = order[whole[owners[order]]]
        kept = np.flatnonzero(whole)
        return Outlines(
            corners=corners["position"].take(order, axis=0),
            sizes=sizes[kept],
            colours=ends["colour"][kept].astype(np.int64),
            after=np.searchsorted(segment_places, ends["place"][kept]),
        )


def _in_order(table: Table, fields: np.dtype[np.void]) -> NDArray[np.void]:
    """Its rows by place, without the void ones."""
    rows = table.drain().T
    places = rows[:, 0]
    order = np.argsort(places, kind="stable")[np.count_nonzero(places == NOWHERE) :]
    return np.ascontiguousarray(rows[order]).view(fields).ravel()


def _check_size(values: Floats, where: object) -> None:
    limits.COORDINATE.check(np.maximum(values.max(initial=0), -values.min(initial=0)), where)
