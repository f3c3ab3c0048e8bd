"""The turtle's instructions, into which LPARSER's and `.lsys` strings are both translated."""

from collections.abc import Mapping
from functools import reduce
from random import Random
from typing import NamedTuple

import numpy as np

from vrtools.geometry.arrays import Bytes, Floats, Ints, Mask, offsets_of
from vrtools.io import limits

# The operations. Turns come first and moves next, so that one comparison tells each group.
(
    NOTHING,
    YAW,  # Turn about U,
    PITCH,  # about L,
    ROLL,  # or about H.
    DRAW,
    TRACE,  # Move, and record a polygon's corner there.
    MOVE,
    PUSH,
    POP,
    SCALE_STEP,
    SCALE_THICKNESS,
    SCALE_ANGLE,
    THICKNESS,
    COLOUR,
    BEGIN,  # A polygon.
    RECORD,
    END,
    LEVEL,
    SAG,
    JITTER,
    STRAY_YAW,  # These two run only if the last SAG was skipped.
    STRAY_RECORD,
    SHRINK,  # Into the last pass of a fractional depth,
    RESTORE,  # and out of it.
    FORK,  # A PUSH whose branch is put off, to be walked with others like it.
) = range(25)


class Command(NamedTuple):
    """What a symbol does: its operation, and the amount when it stands alone."""

    operation: int
    amount: float = 0
    relative: bool = False  # The amount counts in the turtle's own angle or step, or adds to its colour.
    per_argument: float = 0  # The amount for an argument of 1; zero if the symbol takes none.


class Program(NamedTuple):
    """One row an instruction. Angles are radians."""

    operations: Bytes
    amounts: Floats
    relative: Mask

    def take(self, places: Ints) -> "Program":
        """The instructions with these numbers."""
        return Program._make(column.take(places) for column in self)


class Nesting(NamedTuple):
    """How the brackets of a string nest. One row a symbol."""

    depth: Ints  # How many are open after it.
    unmatched: Mask  # Whether it is a closing one with nothing to close.


def translate(
    commands: Mapping[int, Command], symbols: Ints | Bytes, given: Ints, arguments: Floats
) -> Program:
    """The instructions for symbols, of which those at the places `given` have arguments."""
    table = np.zeros((max(int(symbols.max(initial=0)), *commands) + 1, 4))
    table[list(commands)] = list(commands.values())
    operations, alone, relative, per_argument = table.T
    symbols = symbols.astype(np.intp)  # Or else each look-up would.
    program = Program(operations.astype(np.uint8), alone, relative.astype(bool)).take(symbols)
    factors = per_argument.take(symbols.take(given))
    used = (factors != 0) & ~np.isnan(arguments)
    program.amounts[given[used]] = (arguments * factors)[used]
    program.relative[given[used]] = False
    return program


def nesting(opens: Mask, closes: Mask) -> Nesting:
    """From masks of a string's opening and closing brackets."""
    steps = opens.view(np.int8) - closes.view(np.int8)
    running = steps.astype(np.int32)
    if steps.any():
        running.cumsum(out=running)
    if running.min(initial=0) >= 0:
        return Nesting(depth=running, unmatched=np.zeros(len(running), bool))
    lowest = np.minimum.accumulate(np.minimum(running, 0))
    return Nesting(depth=running - lowest, unmatched=np.diff(lowest, prepend=np.int32(0)) < 0)


def closers(opens: Mask, closes: Mask, places: Ints) -> Ints:
    """For each place, which closing bracket, counted from 0, ends the innermost pair that it opens or is in.

    Where none does, the answer is the number of them. Each closing bracket must have its opening one.
    """
    brackets = np.flatnonzero(opens | closes)
    closing = closes[brackets]
    depths = offsets_of(np.where(closing, -1, 1))  # Before each bracket, and after the last.
    depth = depths[np.searchsorted(brackets, places, "right")]

    # In order of depth and then of place, it is the next one, if that is of the same depth.
    stride = len(opens)
    keys = (depths[:-1] * stride + brackets)[closing]
    order = np.argsort(keys, kind="stable")
    found = np.searchsorted(keys[order], depth * stride + places)
    candidates = np.append(order, len(order))[found]
    closer_depths = np.append(depths[:-1][closing], -1)
    return np.where(closer_depths[candidates] == depth, candidates, len(order))


def live_instructions(operations: Bytes, where: object) -> Ints:
    """The positions of the instructions that bear on the drawing.

    Much of a grown string is buds: branches that turn and scale, but close before they draw anything.
    """
    polygons, unmatched_ends = nesting(operations == BEGIN, operations == END)
    depth, unmatched_pops = nesting(operations == PUSH, operations == POP)
    limits.BRANCHES.check(max(depth.max(initial=0), polygons.max(initial=0)), where)
    records = _among(operations, RECORD, STRAY_RECORD)
    no_effect = (operations == NOTHING) | unmatched_ends | unmatched_pops | (records & (polygons == 0))
    drawn = (operations == DRAW) | ((records | (operations == TRACE)) & (polygons > 0))
    limits.SEGMENTS.check(drawn.sum(), where)
    marks = (drawn | _among(operations, BEGIN, END, SHRINK, RESTORE)) & ~no_effect

    # An instruction counts if its branch is still open at the next mark; a POP, if it was at the last one.
    pops = operations == POP
    depth_before = depth + pops
    open_at_next = _lowest_since(depth[::-1], marks[::-1])[::-1] >= depth
    open_at_last = _lowest_since(depth_before - (operations == PUSH), marks) >= depth_before
    return np.flatnonzero(np.where(pops, open_at_last, open_at_next) & ~no_effect)


def fold_scalings(program: Program) -> Program:
    """The program with each run of one scaling as a single instruction. Growing stems leave long runs."""
    operations, amounts, _ = program
    if not len(operations):
        return program
    scalings = _among(operations, SCALE_STEP, SCALE_THICKNESS, SCALE_ANGLE)
    repeats = np.append(False, operations[1:] == operations[:-1]) & scalings
    folded = program.take(np.flatnonzero(~repeats))
    places = np.flatnonzero(repeats)
    firsts = places - np.arange(1, len(places) + 1)  # Where each one's run is, once it is folded.
    with np.errstate(over="ignore", invalid="ignore"):
        np.multiply.at(folded.amounts, firsts, amounts.take(places))
    return folded


def expand_jitter(program: Program, seed: int) -> Program:
    """The program with each JITTER as a random yaw, pitch and roll."""
    jitters = np.flatnonzero(program.operations == JITTER)
    if not len(jitters):
        return program
    places = np.concatenate([np.arange(len(program.operations)), jitters, jitters])
    operations, amounts, relative = program.take(np.sort(places, kind="stable"))
    turns = np.flatnonzero(operations == JITTER)
    operations[turns] = np.tile([YAW, PITCH, ROLL], len(jitters))
    uniform = np.fromiter(iter(Random(seed).random, None), float, len(turns))
    amounts[turns] *= 2 * uniform - 1
    relative[turns] = False
    return Program(operations, amounts, relative)


def trace_only_in_polygons(program: Program) -> Program:
    """The program with a MOVE for each TRACE that has no polygon to add to."""
    operations = program.operations.copy()
    traces = operations == TRACE
    if traces.any():
        operations[traces & (nesting(operations == BEGIN, operations == END).depth == 0)] = MOVE
    return program._replace(operations=operations)


def _among(operations: Bytes, *wanted: int) -> Mask:
    return reduce(np.logical_or, (operations == each for each in wanted))


def _lowest_since(depth: Ints, marks: Mask) -> Ints:
    """The least depth from the latest mark up to each position."""
    drop = np.cumsum(marks, dtype=np.int64)
    drop *= limits.BRANCHES.most + 2  # Each mark starts lower than all before it, so one scan serves.
    lowest = depth - drop
    np.minimum.accumulate(lowest, out=lowest)
    lowest += drop
    return lowest
