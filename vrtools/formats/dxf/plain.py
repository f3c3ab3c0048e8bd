"""Reading a plain drawing without ezdxf, which takes longer to import than 100,000 faces take to read.

A plain drawing is sound, has only 3DFACEs and polyface meshes in model space, and has empty blocks.
Whatever `blocks.py` or `unused.py` would report, but for named views, makes a drawing not plain.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from vrtools.formats.dxf import vocabulary
from vrtools.formats.dxf.bulk import POLYFACE, Batch, Record
from vrtools.formats.dxf.colours import Colour, colour_of
from vrtools.formats.dxf.drawing import Layer, Look
from vrtools.formats.dxf.tags import Code
from vrtools.io.dxf import SPLINE_FIT

_FROZEN = 1  # A flag of a LAYER.
_OPAQUE = (0, 0x01000000, 0x020000FF)  # As transparencies: by layer, by block, and none.
_MODEL_SPACE = ("*model_space", "$model_space")
_FIRST_XDATA = 1000  # Of the codes.
_POINTS = {*range(10, 19), *range(110, 113), *range(210, 214), *range(1010, 1014)}  # The codes of an x.


@lru_cache(1024)
def _integer(value: Any) -> int:
    return int(float(value))


def _codes_in(*spans: tuple[int, int]) -> list[int]:
    return [code for first, last in spans for code in range(first, last + 1)]


# What a value must be, by its code, where that is not text.
_TYPES: dict[int, Callable[[Any], object]] = {
    **dict.fromkeys(_codes_in((10, 59), (110, 149), (210, 239), (460, 469), (1010, 1059)), float),
    **dict.fromkeys(_codes_in((60, 79), (90, 99), (160, 179), (270, 299), (370, 389)), _integer),
    **dict.fromkeys(_codes_in((400, 409), (420, 429), (440, 459), (1060, 1071)), _integer),
    **dict.fromkeys(_codes_in((310, 319), (1004, 1004)), bytes.fromhex),
}


class Faces(NamedTuple):
    """A batch, and what settles its style."""

    batch: Batch
    entity: Look
    record: Look | None = None  # Within a polyface.


class PlainDrawing(NamedTuple):
    """All that matters in one."""

    layers: list[Layer]
    faces: list[Faces]
    view_count: int


class _NotPlainError(Exception):
    pass


def _require(condition: object) -> None:
    if not condition:
        raise _NotPlainError


def read_plain(records: list[Record]) -> PlainDrawing | None:
    """None if the drawing is not plain."""
    try:
        _require(records and records[-1].kind == "EOF")
        sections = _groups(records[:-1], "SECTION", "ENDSEC")
        _require(sections.keys() <= vocabulary.SECTIONS.known and "ENTITIES" in sections)
        tables = _groups(sections.get("TABLES", [])[1:], "TABLE", "ENDTAB")
        _check_frame(sections, tables)
        owners = _model_space_handles(tables.get("BLOCK_RECORD", [])[1:])
        faces = list(_faces(sections["ENTITIES"][1:], owners))
        layers = [_layer(record) for record in tables.get("LAYER", [])[1:]]
        for record in records:
            _check_values(record)
    except (_NotPlainError, ValueError, OverflowError):
        return None
    views = {_fields(view)[Code.NAME].lower() for view in tables.get("VIEW", [])[1:]}
    return PlainDrawing(layers, faces, len(views))


def _groups(records: list[Record], opening: str, closing: str) -> dict[str, list[Record]]:
    """Sections or tables by name, each with the record that opens it and without the one that closes it."""
    groups: dict[str, list[Record]] = {}
    start = 0
    for end, record in enumerate(records):
        _require((record.kind == opening) == (end == start))
        if record.kind == closing:
            head = records[start]
            _require(head.codes[:1] == [Code.NAME] and head.values[0] not in groups)
            groups[head.values[0]] = records[start:end]
            start = end + 1
    _require(start == len(records))
    return groups


def _check_frame(sections: dict[str, list[Record]], tables: dict[str, list[Record]]) -> None:
    """Apart from the entities and layers, there must be nothing to read or report."""
    if "HEADER" in sections:
        _check_header(sections["HEADER"][0])
    for name, (_, *entries) in tables.items():
        _require(all(entry.kind == name and Code.NAME in entry.codes for entry in entries))
    blocks = [record.kind for record in sections.get("BLOCKS", [])[1:]]
    _require(blocks == ["BLOCK", "ENDBLK"] * (len(blocks) // 2))
    for record in sections.get("OBJECTS", []):
        _require(record.kind not in vocabulary.SEEN_OBJECTS)
        if record.kind == "MATERIAL":
            _require(_fields(record).get(Code.TEXT, "").casefold() in vocabulary.MATERIALS.known)


def _check_header(header: Record) -> None:
    """Each variable has a name, and then one value or one point."""
    starts = [at for at, code in enumerate(header.codes) if code == Code.VARIABLE]
    _require([*starts, len(header.codes)][0] == 1)
    for start, end in pairwise([*starts, len(header.codes)]):
        codes = header.codes[start + 1 : end]
        _require(header.values[start].startswith("$"))
        _require(len(codes) == 1 or codes in ([10, 20], [10, 20, 30]))


def _check_values(record: Record) -> None:
    """Raises `ValueError` for a value of the wrong type."""
    for at, convert in _typed_places(tuple(record.codes)):
        if isinstance(record.values[at], str):
            convert(record.values[at])


@lru_cache(256)
def _typed_places(codes: tuple[int, ...]) -> list[tuple[int, Callable[[Any], object]]]:
    """Where a record's codes, if they are in a sound order, ask for a type. Many have the same codes."""
    for code, following in pairwise([*codes, _FIRST_XDATA]):
        lacks_y = code in _POINTS and following != code + 10
        follows_xdata = code >= _FIRST_XDATA > following
        _require(not lacks_y and not follows_xdata)
    return [(at, _TYPES[code]) for at, code in enumerate(codes) if code in _TYPES]


def _fields(record: Record) -> dict[int, Any]:
    """Its values by code. Where a code is repeated, the last counts."""
    return dict(zip(record.codes, record.values, strict=True))


def _model_space_handles(block_records: list[Record]) -> set[str | None]:
    entries = map(_fields, block_records)
    return {entry.get(Code.HANDLE) for entry in entries if entry[Code.NAME].lower() in _MODEL_SPACE}


def _faces(entities: list[Record], owners: set[str | None]) -> Iterator[Faces]:
    polyface = None
    for record in entities:
        if record.kind == "VIEWPORT" and not polyface and _is_on_paper(record, owners):
            continue
        look = _look(record, owners)
        if record.kind == "3DFACE" and record.batch and not polyface:
            yield Faces(record.batch, look)
        elif record.kind == "VERTEX" and record.batch and polyface:
            yield Faces(record.batch, polyface, look)
        elif record.kind == "POLYLINE" and not polyface:
            _require(_integer(_fields(record).get(Code.FLAGS, 0)) & (POLYFACE | SPLINE_FIT) == POLYFACE)
            polyface = look
        else:
            _require(record.kind == "SEQEND" and polyface)
            polyface = None
    _require(not polyface)


def _is_on_paper(record: Record, owners: set[str | None]) -> bool:
    return bool(_integer(_fields(record).get(Code.PAPER, 0))) and owners.isdisjoint(_owners_of(record))


def _owners_of(record: Record) -> list[str]:
    return [value for code, value in zip(record.codes, record.values, strict=True) if code == Code.OWNER]


def _look(record: Record, owners: set[str | None]) -> Look:
    """Of an entity that is opaque, visible and in model space."""
    fields = _fields(record)
    _require(Code.APPLICATION_DATA not in fields and Code.EMBEDDED_OBJECT not in fields)
    _require(not _integer(fields.get(Code.INVISIBLE, 0)) and not _integer(fields.get(Code.PAPER, 0)))
    _require(_integer(fields.get(Code.TRANSPARENCY, 0)) in _OPAQUE)
    if record.kind in ("3DFACE", "POLYLINE"):
        _require(owners.issuperset(_owners_of(record)))
    return Look(fields.get(Code.LAYER, "0"), _colour(fields))


def _colour(fields: dict[int, Any]) -> Colour | None:
    number, true_colour = (
        _integer(fields[code]) if code in fields else None for code in (Code.COLOUR, Code.TRUE_COLOUR)
    )
    return colour_of(number, true_colour)


def _layer(record: Record) -> Layer:
    for name, transparency in pairwise(record.values):
        if name == "AcCmTransparency":
            _require(_integer(transparency) in _OPAQUE)
    fields = _fields(record)
    return Layer(
        name=fields[Code.NAME],
        colour=_colour(fields),
        is_off=_integer(fields.get(Code.COLOUR, 0)) < 0,
        is_frozen=bool(_integer(fields.get(Code.FLAGS, 0)) & _FROZEN),
    )
