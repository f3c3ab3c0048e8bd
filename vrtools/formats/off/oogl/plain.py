"""Small, plainly written OFF and QUAD objects, of which a LIST may hold thousands.

Reading a dozen numbers as a table takes many times longer than it does in Python. Whatever is not both
plain and sound gives None here, and goes to the full reader, which has all the warnings and errors.
"""

import re
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from vrtools.formats.off.oogl.graph import Dice, Shape
from vrtools.geometry.arrays import offsets_of
from vrtools.geometry.axes import Y_UP
from vrtools.geometry.mesh import Mesh, unjoined
from vrtools.geometry.polygons import Polygons
from vrtools.io import limits
from vrtools.scene.flatten import Painted
from vrtools.scene.surface import Surface

_LONGEST = 2000  # Characters.
_COMMENT = re.compile(r"#.*")
_PLAIN_NUMBERS = re.compile(r"[ \t\n]*+(?:[-+.0-9eE]{1,24}+[ \t\n]++)++")
_UNCOLOURED = [Surface()]
_REMEMBERED = 1 << 14  # Counts, indices and colours, most of which recur.
_surface = lru_cache(_REMEMBERED)(Surface.of)

Words = list[str]


class _Stored(NamedTuple):
    coordinates: Words
    faces: list[list[int]]
    colours: list[Words]  # For each face, or none at all.


class _Object(NamedTuple):
    coordinates: list[float]
    faces: list[list[int]]
    slots: list[int]
    surfaces: list[Surface]


class PlainShapes:
    """Reads objects into lists, and makes the meshes of all of them when the first is asked for."""

    def __init__(self) -> None:
        self._waiting: list[_Object] = []
        self._made: list[Painted] = []

    def read(self, keyword: str, text: str) -> Shape | None:
        """From a keyword, and the numbers that follow it."""
        if keyword not in _LAYOUTS or (rows := _rows(text)) is None:
            return None
        try:
            stored = _LAYOUTS[keyword](rows)
            self._waiting.append(_checked(stored))
        except ValueError:
            return None
        number = len(self._made) + len(self._waiting) - 1
        return Shape(keyword, partial(self._make, number), coloured=bool(stored.colours))

    def _make(self, number: int, dice: Dice | None) -> Painted:
        if self._waiting:
            self._made += zip(_meshes(self._waiting), [each.surfaces for each in self._waiting], strict=True)
            self._waiting.clear()
        return self._made[number]


def plain_numbers(text: str) -> list[float] | None:
    """The values of a few numbers."""
    rows = _rows(text)
    try:
        return _floats([word for row in rows for word in row]) if rows else None
    except ValueError:
        return None


def _rows(text: str) -> list[Words] | None:
    if len(text) > _LONGEST:
        return None
    text = _COMMENT.sub("", text)
    if not _PLAIN_NUMBERS.fullmatch(text + "\n"):
        return None
    return list(filter(None, map(str.split, text.split("\n"))))


def _meshes(objects: list[_Object]) -> list[Mesh]:
    first_vertices = offsets_of([len(each.coordinates) // 3 for each in objects])
    first_faces = offsets_of([len(each.faces) for each in objects])
    offsets, indices = Polygons.of([face for each in objects for face in each.faces])
    indices = indices + first_vertices[:-1].repeat(np.diff(offsets[first_faces]))
    vertices = np.reshape([number for each in objects for number in each.coordinates], (-1, 3))
    slots = [slot for each in objects for slot in each.slots]
    whole = Mesh(Y_UP.read(vertices), Polygons(offsets, indices), slots)
    return unjoined(whole, first_vertices, first_faces)


def _quads(rows: list[Words]) -> _Stored:
    words = [word for row in rows for word in row]
    _expect(len(words) % 12 == 0)
    return _Stored(words, [list(range(first, first + 4)) for first in range(0, len(words) // 3, 4)], [])


def _off(rows: list[Words]) -> _Stored:
    """With a line for each vertex and each face, or else with one face and all on one line."""
    vertex_count, face_count, _ = map(_natural, rows[0][:3])
    if len(rows) == 1:
        end = 3 + 3 * vertex_count
        size, *face = map(_natural, rows[0][end:])
        _expect(face_count == 1 and size == len(face))
        return _Stored(rows[0][3:end], [face], [])
    first_face = 1 + vertex_count
    _expect(len(rows) == first_face + face_count and set(map(len, rows[:first_face])) == {3})
    faces = []
    colours = []
    for row in rows[first_face:]:
        end = 1 + _natural(row[0])
        _expect(end <= len(row))
        faces.append(list(map(_natural, row[1:end])))
        if colour := row[end:]:
            colours.append(colour)
    return _Stored(list(chain.from_iterable(rows[1:first_face])), faces, colours)


def _checked(stored: _Stored) -> _Object:
    coordinates = _floats(stored.coordinates)
    faces = stored.faces
    _expect(max(map(max, faces)) < len(coordinates) // 3)  # With no faces or no corners, `max` refuses.
    if not stored.colours:
        return _Object(coordinates, faces, [0] * len(faces), _UNCOLOURED)
    _expect(len(stored.colours) == len(faces))
    if len(faces) == 1:
        return _Object(coordinates, faces, [0], [_surface(_rgba(stored.colours[0]))])
    colours = list(map(_rgba, stored.colours))
    used = sorted(set(colours), key=lambda rgba: rgba[::-1])  # As `with_polygon_colours` orders them.
    return _Object(coordinates, faces, list(map(used.index, colours)), list(map(_surface, used)))


def _floats(words: Words) -> list[float]:
    numbers = list(map(float, words))
    _expect(max(map(abs, numbers)) <= limits.COORDINATE.most)
    return numbers


def _rgba(words: Words) -> tuple[int, ...]:
    """From fractions. An alpha of zero may mean that alpha is not used."""
    if len(words) == 3:
        words = [*words, "1"]
    _expect(len(words) == 4 and float(words[3]) > 0)
    return tuple(map(_channel, words))


@lru_cache(_REMEMBERED)
def _channel(word: str) -> int:
    fraction = float(word)
    _expect(0 <= fraction <= 1)
    return round(255 * fraction)


@lru_cache(_REMEMBERED)
def _natural(word: str) -> int:
    _expect(word.isdigit() and len(word) < 10)
    return int(word)


def _expect(is_plain: bool) -> None:
    if not is_plain:
        raise ValueError("not a plain object")


_LAYOUTS = {"OFF": _off, "QUAD": _quads}
