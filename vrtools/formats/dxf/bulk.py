"""Reading the 3DFACEs and polyface meshes of a drawing with numpy, since ezdxf makes an object of each.

Neighbouring faces that look alike become a batch. Only the first record of each is left in the drawing,
where it settles the batch's block, layer and colour.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vrtools.formats.dxf.tags import Code, Tags, read_tags
from vrtools.geometry.arrays import Floats, Ints, Mask, offsets_of, ranges
from vrtools.geometry.topology import distinct_rows
from vrtools.io.files import Source

POLYFACE = 64  # A flag of a POLYLINE.
_MESH_VERTEX = 64  # Flags of a VERTEX. One with only the second is a face.
_POLYFACE_VERTEX = 128

_RECORDS_IN_BATCH = 1 << 12  # Whose tags and text stay in the processor's cache.

_COLOUR_AND_LAYER = [Code.LAYER, Code.COLOUR, Code.TRUE_COLOUR]


@dataclass(frozen=True)
class Batch:
    """Faces as four corners each, of which only some are `used`."""

    corners: Floats
    used: Mask

    def __len__(self) -> int:
        return len(self.used)


class Record(NamedTuple):
    """An entity, a table's entry or the like: a tag of code 0, and those up to the next."""

    kind: str
    codes: list[int]
    values: list[Any]
    batch: Batch | None  # That it stands for.


class _Cells(NamedTuple):
    """Part of a table that has a row for each of some records, and a column for each of some codes."""

    places: Ints  # In the table, counted row by row.
    tags: Ints


def read_records(source: Source) -> list[Record]:
    """What is left of a sound file, text or binary. A damaged one raises almost any kind of exception."""
    records = _Records(read_tags(source))
    _lift_3dfaces(records)
    _lift_polyfaces(records)
    return records.remaining()


class _Records:
    """All of a file's records, as arrays."""

    def __init__(self, tags: Tags) -> None:
        self._tags = tags
        starts = np.flatnonzero(tags.codes == Code.KIND)
        self._offsets = np.append(starts, len(tags.codes))
        # Counted from 1, since comments may come before the first.
        sizes = np.diff(self._offsets, prepend=0)
        self._record_of_tag = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        kinds, self._kind_numbers = tags.labels(starts)
        self._kinds = [kind.strip() for kind in kinds]
        self._batches: dict[int, Batch] = {}  # By the record that stands for each.
        self.kept = np.ones(len(starts), bool)

    def are(self, kind: str) -> Mask:
        """Which are of this kind."""
        return np.array([each == kind for each in self._kinds])[self._kind_numbers]

    def floats(self, rows: Ints, codes: Sequence[int], defaults: ArrayLike) -> Floats:
        """For each of these records, the last value that it gives to each code."""
        table = np.full((len(rows), len(codes)), defaults, np.float64)
        for places, tags in self._cells(rows, codes):
            table.ravel()[places] = self._tags.floats(tags)
        return table

    def _cells(self, rows: Ints, codes: Sequence[int]) -> Iterator[_Cells]:
        """A few records at a time, their tags that have these codes."""
        column_of_code = np.full(max(codes) + 2, -1, np.int8)
        column_of_code[list(codes)] = range(len(codes))
        for at in range(0, len(rows), _RECORDS_IN_BATCH):
            batch = rows[at : at + _RECORDS_IN_BATCH]
            starts = self._offsets[batch]
            sizes = self._offsets[batch + 1] - starts
            tags = ranges(starts, sizes)
            columns = column_of_code.take(self._tags.codes.take(tags), mode="clip")
            wanted = np.flatnonzero(columns >= 0)
            row_starts = np.repeat(np.arange(at, at + len(batch)) * len(codes), sizes)
            yield _Cells(row_starts.take(wanted) + columns.take(wanted), tags.take(wanted))

    def integers(self, rows: Ints, codes: Sequence[int]) -> Ints:
        table = self.floats(rows, codes, 0)
        if not (abs(table) < 2**63).all():
            raise ValueError("an integer is out of range")
        return table.astype(np.int64)

    def flags(self, rows: Ints) -> Ints:
        return self.integers(rows, [Code.FLAGS]).ravel()

    def points(self, rows: Ints, count: int) -> tuple[Floats, Mask]:
        """So many points from each record, and whether it has each."""
        codes = [Code.POINT + point + axis for point in range(count) for axis in (0, 10, 20)]
        points = self.floats(rows, codes, [np.nan, np.nan, 0] * count).reshape(-1, count, 3)
        missing = np.isnan(points[..., 0])
        if (missing != np.isnan(points[..., 1])).any():
            raise ValueError("a point lacks a coordinate")
        points[missing] = 0
        return points, ~missing

    def _labels(self, rows: Ints, code: int) -> Ints:
        """Numbers that are equal where the records agree in a code."""
        tags = np.flatnonzero(self._tags.codes == code)
        if not len(tags):
            return np.full(len(rows), -1)
        last_tags = np.full(len(self._offsets), -1)
        last_tags[self._record_of_tag.take(tags)] = tags
        column = last_tags.take(rows + 1)
        given = column >= 0
        column[given] = self._tags.labels(column[given]).numbers
        return column

    def lift(self, rows: Ints, faces: Batch, runs: Ints, style_codes: list[int]) -> None:
        """Replace records by one for each batch: those of a run that agree in the `style_codes`."""
        styles = [self._labels(rows, code) for code in style_codes]
        varying = [column for column in styles if (column != column[:1]).any()]
        firsts, batch_numbers = distinct_rows(np.column_stack([runs, *varying]))
        self.kept[rows] = False
        self.kept[rows[firsts]] = True

        if (np.diff(batch_numbers) < 0).any():
            order = np.argsort(batch_numbers, kind="stable")
            faces = Batch(faces.corners.take(order, axis=0), faces.used.take(order, axis=0))
        spans = pairwise(offsets_of(np.bincount(batch_numbers)).tolist())
        for row, (start, end) in zip(rows[firsts].tolist(), spans, strict=True):
            self._batches[row] = Batch(faces.corners[start:end], faces.used[start:end])

    def remaining(self) -> list[Record]:
        """Those that are kept, without their comments."""
        rows = np.flatnonzero(self.kept)
        tags = ranges(self._offsets[rows], np.diff(self._offsets)[rows])
        tags = tags[self._tags.codes[tags] != Code.COMMENT]
        codes = self._tags.codes[tags].tolist()
        values = self._tags.values(tags)
        spans = pairwise([*np.searchsorted(tags, self._offsets[rows]).tolist(), len(tags)])
        return [
            Record(
                values[start].strip(), codes[start + 1 : end], values[start + 1 : end], self._batches.get(row)
            )
            for row, (start, end) in zip(rows.tolist(), spans, strict=True)
        ]


def _lift_3dfaces(records: _Records) -> None:
    rows = np.flatnonzero(records.are("3DFACE"))
    if not len(rows):
        return
    points, given = records.points(rows, 4)
    used = np.ones((len(rows), 4), bool)
    used[:, 3] = given[:, 3] & np.logical_or.reduce(
        [points[:, 3, axis] != points[:, 2, axis] for axis in range(3)]
    )
    runs = rows - np.arange(len(rows))  # Equal for faces with no other record between them.
    style_codes = [*_COLOUR_AND_LAYER, Code.TRANSPARENCY, Code.INVISIBLE, Code.PAPER, Code.OWNER]
    records.lift(rows, Batch(points, used), runs, style_codes)


def _lift_polyfaces(records: _Records) -> None:
    """A polyface is a POLYLINE followed by VERTEX records, of which some are points and some are faces."""
    polylines = np.flatnonzero(records.are("POLYLINE"))
    if not len(polylines):
        return
    is_vertex = records.are("VERTEX")
    heads = np.maximum.accumulate(np.where(is_vertex, 0, np.arange(len(is_vertex))))  # What each follows.
    polyfaces = polylines[records.flags(polylines) & POLYFACE > 0]
    rows = np.flatnonzero(is_vertex & np.isin(heads, polyfaces))
    roles = records.flags(rows) & (_MESH_VERTEX | _POLYFACE_VERTEX)
    vertices = rows[roles != _POLYFACE_VERTEX]
    faces = rows[roles == _POLYFACE_VERTEX]

    # A negative index only hides an edge, and 0 is unused.
    numbers = abs(records.integers(faces, Code.INDICES))
    first_vertex = np.searchsorted(heads[vertices], heads[faces], "left")
    vertex_count = np.searchsorted(heads[vertices], heads[faces], "right") - first_vertex
    faulty = heads[faces][numbers.max(axis=1) > vertex_count]  # Left to be reported.
    sound = ~np.isin(heads[faces], faulty) & numbers.any(axis=1)

    indices = np.maximum(first_vertex[:, None] + numbers - 1, 0)[sound]
    points, _ = records.points(vertices, 1)
    batch = Batch(points[:, 0].take(indices, axis=0), numbers[sound] > 0)
    records.kept[vertices] = np.isin(heads[vertices], faulty)
    records.lift(faces[sound], batch, heads[faces][sound], _COLOUR_AND_LAYER)
