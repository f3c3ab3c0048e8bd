"""Reading OBJ."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrtools.formats._reader.mesh import (
    WHITE,
    colour_bytes,
    finite_attribute,
    make_mesh,
    point_cloud,
    world_of_groups,
)
from vrtools.formats.obj.comments import shield_names, unshielded
from vrtools.formats.obj.materials import read_materials
from vrtools.formats.options import ReadOptions
from vrtools.geometry.arrays import Floats, Ints, ranges
from vrtools.geometry.axes import Y_UP
from vrtools.geometry.mesh import Mesh
from vrtools.geometry.normals import smoothed, with_corner_values
from vrtools.geometry.polygons import Polygons
from vrtools.io.errors import counted, quote
from vrtools.io.files import Source
from vrtools.io.number_reader import Table
from vrtools.scene.surface import Surface
from vrtools.scene.world import World

_KNOWN = {"v", "vt", "vn", "f", "fo", "l", "p", "o", "g", "s", "usemtl", "mtllib"}
_CORNER_PARTS = ("v", "vt", "vn")  # What the numbers of a corner such as 7/2/5 refer to.
_MOST_UNKNOWN_NAMED = 20
_MATERIAL_LINE = re.compile(r"\n[ \t]*+(?:mtllib|usemtl)\b.*", re.IGNORECASE)
_LINE_END = re.compile(rb"(?<!\\)(?<!\\\r)\n")  # That no backslash joins to the next line.
_PIECE = 1 << 14  # Bytes.
_NOT_IN_GEOMETRY = b"m", b"M", b"\0", b"\x1a"  # The last two spoil a text, or end it.
_POLYPAINT = re.compile(r"#MRGB[ \t]+((?:[0-9a-fA-F]{8})+)\b")


class _Elements(NamedTuple):
    """The faces, line segments and points."""

    fields: Ints  # Of every corner.
    sizes: Ints
    rows: Ints


class _Statements:
    """The file's rows, by their first word."""

    def __init__(self, source: Source, text: str) -> None:
        self.table = Table(source, text=shield_names(text))
        words, self._which = self.table.words(self.table.first)
        self.words = [word.lower() for word in words]

    def rows(self, *words: str) -> Ints:
        return np.flatnonzero(np.array([word in words for word in self.words], bool)[self._which])

    def rest(self, row: int) -> str:
        """What follows a row's first word."""
        return unshielded(self.table.row(int(row), 1))

    def latest(self, word: str, rows: Ints) -> tuple[list[str], Ints]:
        """The distinct texts of a statement, after "" for none, and the one in force at each row."""
        own = self.rows(word)
        texts = {"": 0}
        numbers = [0, *(texts.setdefault(self.rest(row), len(texts)) for row in own)]
        return list(texts), np.array(numbers)[np.searchsorted(own, rows)]


def read(source: Source, options: ReadOptions) -> World:
    """Read faces, lines and points, with one node for each object or group."""
    statements = _Statements(source, _joined_lines(source))
    table = statements.table
    vertex_rows = statements.rows("v")
    if not len(vertex_rows):
        raise source.error("this is not an OBJ model: it has no vertices")
    table.refuse_decimal_commas(vertex_rows)
    for word in sorted(set(statements.words) - _KNOWN)[:_MOST_UNKNOWN_NAMED]:
        rows = statements.rows(word)
        source.warn(f"ignored {counted(len(rows), f'{quote(word)} statement')}", table.line(rows[0]))

    elements = _elements(statements)
    corners = _Corners(statements, elements)
    polygons = Polygons.sized(elements.sizes, corners.indices("v"))
    rows = elements.rows
    if not len(rows):
        polygons = point_cloud(len(vertex_rows))
        rows = vertex_rows
    material_names, slots = statements.latest("usemtl", rows)
    points = table.columns(vertex_rows, 1, 3, "a vertex (x y z)")
    mesh = make_mesh(source, Y_UP, points, polygons, slots, colours=_vertex_colours(table, vertex_rows))
    mesh = _with_uv_and_normals(statements, mesh, corners.indices("vt"), corners.indices("vn"))
    if mesh.normals is None:
        mesh = smoothed(mesh, _smoothing_masks(statements, rows))

    libraries = [statements.rest(row) for row in statements.rows("mtllib")]
    materials = read_materials(source, libraries, material_names)
    plain = Surface() if mesh.colours is None else WHITE
    surfaces = [materials.get(name, plain) for name in material_names]
    return world_of_groups(mesh, surfaces, *_groups(statements, rows, source.path.stem))


def open_companions(source: Source) -> None:
    """Open the libraries and textures that a model uses, without reading its geometry."""
    wordy = Source(source.path, b"".join(_pieces_with_words(source.data)), source.resolver)
    text = "".join(_MATERIAL_LINE.findall("\n" + _joined_lines(wordy)))
    if text:
        statements = _Statements(source, text)
        libraries = [statements.rest(row) for row in statements.rows("mtllib")]
        names, _ = statements.latest("usemtl", statements.rows("usemtl"))
        read_materials(source, libraries, names)


def _pieces_with_words(data: bytes) -> Iterator[bytes]:
    """Runs of whole lines, but for those that a quick search shows to hold no `mtllib` or `usemtl`."""
    start = 0
    while start < len(data):
        line_end = _LINE_END.search(data, start + _PIECE)
        end = line_end.end() if line_end else len(data)
        if any(data.find(mark, start, end) >= 0 for mark in _NOT_IN_GEOMETRY):
            yield data[start:end]
        start = end


def _joined_lines(source: Source) -> str:
    return source.text.replace("\\\n", " ")


def _elements(statements: _Statements) -> _Elements:
    """A polyline becomes its segments."""
    table = statements.table
    faces = statements.rows("f", "fo")
    table.refuse(table.widths[faces] < 2, table.first[faces], "a face with corners")
    face_sizes = table.widths[faces] - 1
    face_fields = ranges(table.first[faces] + 1, face_sizes)

    lines = statements.rows("l")
    segment_counts = np.maximum(table.widths[lines] - 2, 0)
    segment_fields = ranges(table.first[lines] + 1, segment_counts)[:, None] + [0, 1]

    points = statements.rows("p")
    point_counts = table.widths[points] - 1
    point_fields = ranges(table.first[points] + 1, point_counts)
    return _Elements(
        fields=np.concatenate([face_fields, segment_fields.ravel(), point_fields]),
        sizes=np.concatenate([face_sizes, np.full(len(segment_fields), 2), np.full(len(point_fields), 1)]),
        rows=np.concatenate([faces, np.repeat(lines, segment_counts), np.repeat(points, point_counts)]),
    )


class _Corners:
    """What each corner refers to."""

    def __init__(self, statements: _Statements, elements: _Elements) -> None:
        self._statements = statements
        self._fields = elements.fields
        self._rows = np.repeat(elements.rows, elements.sizes)
        self._numbers = _corner_numbers(statements.table, elements.fields)

    def indices(self, word: str) -> Ints:
        """Counting from 0, or -1 for none. A negative index counts back from the row that it is in."""
        listed = self._statements.rows(word)
        numbers = self._numbers[:, _CORNER_PARTS.index(word)]
        if not len(listed):
            return np.full(len(numbers), -1)
        indices = numbers - 1
        relative = numbers < 0
        indices[relative] += 1 + np.searchsorted(listed, self._rows[relative])
        bad = (indices < 0) | (indices >= len(listed))
        if word != "v":  # The others may be left out.
            bad &= numbers != 0
        self._statements.table.refuse(bad, self._fields, f"an index from 1 to {len(listed)} for {word!r}")
        return indices


def _corner_numbers(table: Table, fields: Ints) -> Ints:
    """Each `v/vt/vn` as three numbers, with 0 for one left out. Many are read at once, by character."""
    numbers = np.zeros((len(fields), 3), np.int64)
    for batch, characters in table.characters(fields):
        out = numbers[batch]
        rows = np.arange(len(characters))
        part = np.zeros_like(rows)  # How many slashes have gone by.
        total = np.zeros_like(rows)
        sign = np.ones_like(rows)
        bad = np.zeros(len(rows), bool)
        for column in np.ascontiguousarray(characters.T):
            digit = column - ord("0")  # Unsigned, so that any other character gives 10 or more.
            slash = column == ord("/")
            minus = column == ord("-")
            bad |= ~((digit < 10) | slash | minus | (column == 0)) | (total > 1 << 40)
            total = np.where(digit < 10, total * 10 + digit, total)
            sign = np.where(minus, -1, sign)
            if slash.any():
                out[rows[slash], np.minimum(part[slash], 2)] = (total * sign)[slash]
                part = part + slash
                total = np.where(slash, 0, total)
                sign = np.where(slash, 1, sign)
        table.refuse(bad | (part > 2), fields[batch], "a corner, such as 7 or 7/2/5")
        out[rows, part] = total * sign
    return numbers


def _vertex_colours(table: Table, rows: Ints) -> Ints | None:
    """From lines of `v x y z r g b`. Any others are white."""
    given = table.widths[rows] >= 7
    if not given.any():
        return _polypaint(table.source, len(rows))
    values = table.columns(rows[given], 4, 3, "a colour")
    colours = np.full((len(rows), 4), 255, np.uint8)
    colours[given] = colour_bytes(values, 255 if values.max() > 1.5 else 1)
    return colours


def _polypaint(source: Source, vertex_count: int) -> Ints | None:
    """From ZBrush's `#MRGB` comments, which have a mask, red, green and blue in hex for each vertex."""
    digits = "".join(_POLYPAINT.findall(source.text))
    if not digits:
        return None
    if len(digits) != 8 * vertex_count:
        source.note(f"left out its #MRGB colours, which are not one for each of {vertex_count} vertices")
        return None
    return colour_bytes(np.frombuffer(bytes.fromhex(digits), np.uint8).reshape(-1, 4)[:, 1:], 255)


def _with_uv_and_normals(statements: _Statements, mesh: Mesh, uv_at: Ints, normal_at: Ints) -> Mesh:
    extras: dict[str, Floats] = {}
    if (normal_at >= 0).any():
        extras["normals"] = Y_UP.read(_attribute_rows(statements, "vn", 3))[normal_at]
    if (uv_at >= 0).any():
        extras["uv"] = _attribute_rows(statements, "vt", 2)[uv_at]
    return with_corner_values(mesh, **extras) if extras else mesh


def _attribute_rows(statements: _Statements, word: str, width: int) -> Floats:
    """The numbers of these statements, and then a row of zeros for the corners whose index is -1."""
    table = statements.table
    rows = statements.rows(word)
    columns = np.arange(1, width + 1)
    given = columns < table.widths[rows, None]
    values = np.zeros((len(rows) + 1, width))
    values[:-1][given] = table.floats((table.first[rows, None] + columns)[given])
    return finite_attribute(values)  # Exporters write "nan" as the normal of a face with no area.


def _smoothing_masks(statements: _Statements, rows: Ints) -> Ints:
    """For each row, a bit for its smoothing group, or 0 for none."""
    groups, in_group = statements.latest("s", rows)
    masks = [0 if group.lower() in ("", "0", "off") else 1 << at % 32 for at, group in enumerate(groups)]
    return np.array(masks)[in_group]


def _groups(statements: _Statements, rows: Ints, unnamed: str) -> tuple[Ints, list[str]]:
    """A number for each row's pair of object and group, and the name of each pair."""
    objects, in_object = statements.latest("o", rows)
    groups, in_group = statements.latest("g", rows)
    keys, numbers = np.unique(in_object * len(groups) + in_group, return_inverse=True)
    pairs = (divmod(key, len(groups)) for key in keys.tolist())
    return numbers, [groups[group] or objects[owner] or unnamed for owner, group in pairs]
