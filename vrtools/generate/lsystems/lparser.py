"""Growing LPARSER systems, and the meaning of their symbols."""

import re
from dataclasses import replace
from functools import lru_cache
from math import pi, radians, sqrt
from typing import NamedTuple

import numpy as np

from vrtools.generate.lsystems import program as op
from vrtools.generate.lsystems.drawing import Drawing, Style
from vrtools.generate.lsystems.lparser_file import read_lparser
from vrtools.generate.lsystems.mutation import mutate
from vrtools.generate.lsystems.options import LsystemOptions, split_depth
from vrtools.generate.lsystems.program import Command, Program
from vrtools.generate.lsystems.rewriting import rewrite
from vrtools.generate.lsystems.turtle import Turtle, walk
from vrtools.geometry.arrays import Bytes, Floats, Ints, Mask, offsets_of, ranges
from vrtools.io.files import Source

_DEGREE = pi / 180
_BY_SYMBOL = {
    "+": Command(op.YAW, -1, True, -_DEGREE),
    "-": Command(op.YAW, 1, True, _DEGREE),
    "&": Command(op.PITCH, 1, True, _DEGREE),
    "^": Command(op.PITCH, -1, True, -_DEGREE),
    "<": Command(op.ROLL, -1, True, -_DEGREE),
    ">": Command(op.ROLL, 1, True, _DEGREE),
    "|": Command(op.YAW, pi),
    "%": Command(op.ROLL, pi),
    "$": Command(op.LEVEL),
    "t": Command(op.SAG, 0.2, False, 1),
    "~": Command(op.JITTER, 6, False, _DEGREE),
    "F": Command(op.DRAW, 1, True, 1),
    "Z": Command(op.DRAW, 0.5, True, 1),
    "f": Command(op.TRACE, 1, True, 1),
    "z": Command(op.TRACE, 0.5, True, 1),
    "g": Command(op.MOVE, 1, True, 1),
    ".": Command(op.RECORD),
    "'": Command(op.SCALE_STEP, 0.9, False, 1),
    '"': Command(op.SCALE_STEP, 1 / 0.9, False, 1),
    ":": Command(op.SCALE_ANGLE, 0.9, False, 1),
    ";": Command(op.SCALE_ANGLE, 1 / 0.9, False, 1),
    "!": Command(op.SCALE_THICKNESS, 0.7, False, 1),
    "?": Command(op.SCALE_THICKNESS, 1 / 0.7, False, 1),
    "c": Command(op.COLOUR, 1, True, 1),
    "[": Command(op.PUSH),
    "]": Command(op.POP),
    "{": Command(op.BEGIN),
    "}": Command(op.END),
}
_KEPT = {*_BY_SYMBOL, *"*0123456789()_"}  # Any other symbol with no rule turns into `_`.

# When the turtle points straight up or down, LPARSER skips `t` but not its argument, whose characters then
# run as commands. They are marked by their top bit. A code above ASCII also marks a fractional pass.
_STRAY = 128
_SHRINK = 255
_COMMANDS = {ord(symbol): command for symbol, command in _BY_SYMBOL.items()} | {
    ord("+") + _STRAY: Command(op.STRAY_YAW, -1),
    ord("-") + _STRAY: Command(op.STRAY_YAW, 1),
    ord(".") + _STRAY: Command(op.STRAY_RECORD),
    _SHRINK: Command(op.SHRINK),
}
_IS_COMMAND = np.array([code in _COMMANDS for code in range(256)])
_TAKES_ARGUMENT = np.array([code in _COMMANDS and _COMMANDS[code].per_argument != 0 for code in range(256)])
_STRAYS = np.array([code + _STRAY if chr(code) in "+-." else 0 for code in range(256)], np.uint8)

_CUT = b"\x80"  # No ASCII string holds this.
_KEY_BYTES = 8  # The longest argument that fits in one integer.
_KEY_MASKS = np.array([256**length - 1 for length in range(_KEY_BYTES + 1)], np.uint64)

# Colours 1 to 15, in tenths of full brightness.
_TENTHS = "333 844 884 484 488 448 848 252 255 225 525 622 555 777 999"
_CLASSIC_PALETTE = {
    number: tuple(round(int(tenth) * 25.5) for tenth in colour)
    for number, colour in enumerate(_TENTHS.split(), 1)
}
_KEYWORD_PALETTE = _CLASSIC_PALETTE | {1: (128, 128, 128), 14: (191, 191, 191), 15: (255, 255, 255)}


class _Commands(NamedTuple):
    """The commands of a string. One row each."""

    program: Program
    positions: Ints  # In the string.
    has_argument: Mask


def draw(source: Source, options: LsystemOptions) -> Drawing:
    """Read, grow and walk a `.ls` file."""
    system = read_lparser(source)
    where = source.path
    overrides = {
        "recursion": options.depth,
        "angle": options.angle,
        "thickness": options.thickness,
        "mutation": options.mutations,
    }
    settings = system.settings | {name: value for name, value in overrides.items() if value is not None}
    depth, fraction = split_depth(settings["recursion"])
    if fraction and not system.classic:
        source.warn(f"only the classic dialect has fractional depths; using {depth}")
        fraction = 0
    rules = mutate(system.rules, settings["mutation"], options.seed, where)
    text = grow(system.axiom, rules, depth, bool(fraction), where)

    step = 100 if system.classic else 1
    turtle = Turtle(
        step=step,
        angle=radians(settings["angle"]),
        thickness=settings["thickness"] / 100,
        colour=2,
        begins_with_corner=system.classic,
        lparser=True,
    )
    segments, outlines = walk(_compile(text, fraction, source), turtle, options.seed, where)
    widths = np.maximum(segments.widths * segments.lengths, settings["min_thickness"] / 100)
    style = Style(
        options.shape or ("tubes" if settings["shape"] else "blocks"),
        _CLASSIC_PALETTE if system.classic else _KEYWORD_PALETTE | system.colours,
        block=sqrt(0.5) if system.classic else 1,
        reach=1,
    )
    whole = Drawing(len(text), replace(segments, widths=widths), outlines, style)
    drawing = whole.up_to(settings["poly_limit"])
    if (len(drawing.segments), len(drawing.outlines.sizes)) != (len(segments), len(outlines.sizes)):
        source.warn(f"drawing stopped at the file's own poly_limit of {settings['poly_limit']:,.0f}")
    return drawing


def grow(axiom: str, rules: dict[str, str], depth: int, partly: bool, where: object) -> str:
    """The string after `depth` passes and, if `partly`, one more whose new growth is between `@` signs."""
    blanks = dict.fromkeys(sorted(set(axiom).union(*rules.values()) - _KEPT), "_")
    text = rewrite(axiom, blanks | rules, depth, where)
    if partly:
        marked = {symbol: new if symbol in "FfZz" else f"@{new}@" for symbol, new in rules.items()}
        text = rewrite(text, blanks | marked, 1, where)
    return text


def _find_arguments(symbols: Bytes, source: Source) -> tuple[Ints, Ints]:
    """The positions of the opening and of the closing parenthesis of each argument."""
    before_opens = np.flatnonzero(symbols[1:] == ord("("))
    opens = before_opens[_TAKES_ARGUMENT.take(symbols[before_opens])] + 1
    closes = np.flatnonzero(symbols == ord(")"))
    if len(opens) == len(closes) and (opens < closes).all() and (closes[:-1] < opens[1:]).all():
        return opens, closes
    next_close = np.searchsorted(closes, opens)
    closed = next_close < len(closes)
    if not closed.all():
        source.warn("ignored an argument that has no closing ')'")
        opens = opens[closed]
        next_close = next_close[closed]
    outermost = np.diff(next_close, prepend=-1) > 0
    if not outermost.all():
        source.warn("an argument runs on into the next one; is a ')' missing?")
    return opens[outermost], closes[next_close[outermost]]


def _compile(text: str, fraction: float, source: Source) -> Program:
    """The turtle's instructions for a grown string. It repeats, so each distinct piece is read once."""
    pieces, sequence = _distinct_pieces(text.encode("ascii", "replace"))
    distinct, positions, has_argument = _read_commands(b"".join(pieces), bool(fraction), source)
    bounds = np.searchsorted(positions, offsets_of([len(piece) for piece in pieces]))
    order = ranges(bounds[sequence], np.diff(bounds)[sequence])
    order = order.take(op.live_instructions(distinct.operations.take(order), source.path))
    program = distinct.take(order)
    return _scale_partial_pass(program, has_argument[order], fraction) if fraction else program


def _distinct_pieces(data: bytes) -> tuple[list[bytes], Ints]:
    """The string cut before each branch: the distinct pieces, and which of them comes at each turn."""
    pieces = data.replace(b"[", _CUT + b"[").split(_CUT)
    numbers = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    if any(piece.rfind(b"(") > piece.rfind(b")") for piece in numbers):  # An argument may span a cut.
        return [data], np.zeros(1, np.intp)
    return list(numbers), np.fromiter(map(numbers.__getitem__, pieces), np.intp, len(pieces))


def _read_commands(data: bytes, partly: bool, source: Source) -> _Commands:
    """If the last pass was only `partly` made, each of its `@` signs is a SHRINK for now."""
    symbols = np.frombuffer(data, np.uint8).copy()
    opens, closes = _find_arguments(symbols, source)
    _blank_arguments(symbols, opens, closes)
    if partly:
        symbols[symbols == ord("@")] = _SHRINK
    positions = np.flatnonzero(_IS_COMMAND.take(symbols))
    has_argument = _mask_of(opens - 1, len(symbols))[positions]
    arguments = _numbers(data, opens + 1, closes)
    program = op.translate(_COMMANDS, symbols[positions], np.flatnonzero(has_argument), arguments)
    return _Commands(program, positions, has_argument)


def _blank_arguments(symbols: Bytes, opens: Ints, closes: Ints) -> None:
    """An argument's characters are no commands, but for those of a `t`, which may turn out to be."""
    if not len(opens):
        return
    of_sag = symbols[opens - 1] == ord("t")
    in_sags = ranges(opens[of_sag], (closes - opens)[of_sag])
    strays = _STRAYS.take(symbols[in_sags])
    edges = _mask_of(opens, len(symbols))
    edges[closes] = True
    symbols *= ~np.logical_xor.accumulate(edges)
    symbols[in_sags] = strays


def _mask_of(positions: Ints, length: int) -> Mask:
    mask = np.zeros(length, bool)
    mask[positions] = True
    return mask


def _numbers(data: bytes, starts: Ints, ends: Ints) -> Floats:
    """The arguments' values. There are millions but few kinds, so short ones are sorted by their bytes."""
    from_each_byte: Ints = np.ndarray(len(data) + 1, "<u8", data + bytes(_KEY_BYTES), strides=1)
    lengths = ends - starts
    keys = from_each_byte[starts] & _KEY_MASKS.take(lengths, mode="clip")
    kinds, _ = np.unique(keys, return_counts=True)  # This sorts, which is far quicker than its hashing.
    value_of_kind = np.array([_number(kind.tobytes()) for kind in kinds], np.float64)
    values = value_of_kind[np.searchsorted(kinds, keys)]
    long = np.flatnonzero(lengths > _KEY_BYTES)
    values[long] = [
        _number(data[a:b]) for a, b in zip(starts[long].tolist(), ends[long].tolist(), strict=True)
    ]
    return values


@lru_cache(4096)
def _number(argument: bytes) -> float:
    """The number that it starts with, or else zero: rules may have rewritten its digits."""
    found = re.match(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", argument)
    return float(found[0]) if found else 0.0


def _scale_partial_pass(program: Program, has_argument: Mask, fraction: float) -> Program:
    """Scale the growth of a fractional pass. LPARSER scales the arguments of turns and moves twice."""
    operations, amounts, _ = program
    signs = operations == op.SHRINK
    within = np.cumsum(signs) % 2 == 1
    operations = np.where(signs & ~within, np.uint8(op.RESTORE), operations)
    scalings = (
        within & ~has_argument & np.isin(operations, [op.SCALE_STEP, op.SCALE_ANGLE, op.SCALE_THICKNESS])
    )
    amounts = np.where(scalings, 1 + fraction * (amounts - 1), amounts)
    amounts[within & has_argument & (operations <= op.MOVE)] *= fraction**2
    amounts[operations == op.SHRINK] = fraction
    return program._replace(operations=operations, amounts=amounts)
