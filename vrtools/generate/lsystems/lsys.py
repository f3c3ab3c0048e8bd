"""Growing `.lsys` systems, whose symbols are those of The Algorithmic Beauty of Plants."""

from math import pi, radians

import numpy as np

from vrtools.generate.lsystems import program as op
from vrtools.generate.lsystems.derivation import derive
from vrtools.generate.lsystems.drawing import Drawing, Style
from vrtools.generate.lsystems.lsys_file import read_lsys
from vrtools.generate.lsystems.options import LsystemOptions, split_depth
from vrtools.generate.lsystems.program import Command
from vrtools.generate.lsystems.turtle import Turtle, walk
from vrtools.geometry.arrays import triple
from vrtools.geometry.axes import Z_UP
from vrtools.io import limits
from vrtools.io.files import Source
from vrtools.scene.surface import Look

_DEGREE = pi / 180
_BY_SYMBOL = {
    "+": Command(op.YAW, 1, True, _DEGREE),
    "-": Command(op.YAW, -1, True, -_DEGREE),
    "&": Command(op.PITCH, 1, True, _DEGREE),
    "^": Command(op.PITCH, -1, True, -_DEGREE),
    "\\": Command(op.ROLL, -1, True, -_DEGREE),
    "/": Command(op.ROLL, 1, True, _DEGREE),
    "|": Command(op.YAW, pi),
    "$": Command(op.LEVEL),
    "~": Command(op.JITTER, 10 * _DEGREE, False, _DEGREE),
    "F": Command(op.DRAW, 1, True, 1),
    "G": Command(op.DRAW, 1, True, 1),
    "f": Command(op.TRACE, 1, True, 1),
    "g": Command(op.MOVE, 1, True, 1),
    ".": Command(op.RECORD),
    '"': Command(op.SCALE_STEP, 0.9, False, 1),
    "!": Command(op.THICKNESS, 0.7, True, 1),
    "'": Command(op.COLOUR, 1, True, 1),
    "[": Command(op.PUSH),
    "]": Command(op.POP),
    "{": Command(op.BEGIN),
    "}": Command(op.END),
}
_COMMANDS = {ord(symbol): command for symbol, command in _BY_SYMBOL.items()}
_PALETTE: dict[int, Look] = dict(
    enumerate(["#8a5a2b", "#3f9b3a", "#8fce4a", "#f2d23c", "#e8742c", "#d33a3a", "#b04fc4", "#f4f4f4"])
)


def draw(source: Source, options: LsystemOptions) -> Drawing:
    """Read, grow and walk a `.lsys` file."""
    system = read_lsys(source, options.seed)
    settings = {name: values[0] for name, values in system.settings.items()}
    depth, fraction = split_depth(settings["depth"] if options.depth is None else options.depth)
    if fraction:
        raise source.error("a .lsys system's depth is a whole number")
    limits.POLYGONS.check(settings["sides"], source.path)
    word = derive(system, depth)

    given = np.flatnonzero(word.counts)
    program = op.translate(_COMMANDS, word.symbols, given, word.values[word.firsts[given]])
    program = program.take(op.live_instructions(program.operations, source.path))
    tropism = system.settings["tropism"]
    turtle = Turtle(
        step=settings["step"],
        angle=radians(settings["angle"] if options.angle is None else options.angle),
        thickness=settings["step"] * options.thickness / 100 if options.thickness else settings["width"],
        colour=0,
        tropism=triple(Z_UP.write(tropism)) if any(tropism) else None,
    )
    style = Style(options.shape or system.shape, _PALETTE | system.colours, int(settings["sides"]))
    segments, outlines = walk(program, turtle, options.seed, source.path)
    return Drawing(len(word), segments, outlines, style)
