"""Putting branches off, so that those with the same instructions can be walked together.

Nothing that a branch does to the turtle outlasts it, and a grown string has thousands of branches but few
kinds. So the turtle only notes its state at each, and later walks each kind once, with arrays for numbers.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vrtools.generate.lsystems import program as op
from vrtools.generate.lsystems.frame import ArrayMaths, FloatMaths, Maths, Number
from vrtools.generate.lsystems.program import Program
from vrtools.generate.lsystems.records import Table
from vrtools.geometry.arrays import BATCH, Bytes, Floats, Ints, Mask

_FEWEST = 24  # With fewer of a kind than this, floats are quicker than arrays.
_LONGEST = 4096  # Instructions. A branch is read once for each that it lies in, which this keeps in bounds.
_RELATIVE = 128  # Added to an operation, so that a kind of branch is a string of bytes.


class Cohort(NamedTuple):
    """One turtle, or many on branches of one kind."""

    maths: Maths
    state: Sequence[Number]
    instructions: Iterator[tuple[Number, int, Number, int]]  # The place and the `Program` row of each.


class Branches:
    """A program's branches that are worth putting off, and the turtles that wait at them."""

    def __init__(self, program: Program) -> None:
        forks, lengths = _repeated(program.operations)
        operations = program.operations.copy()
        operations[forks] = op.FORK
        self._program = program._replace(operations=operations)
        self._codes = (operations + program.relative * np.uint8(_RELATIVE)).tobytes()
        self._lengths = np.zeros(len(operations), np.int16)
        self._lengths[forks] = lengths
        steps = np.zeros(len(operations) + 1, np.int16)
        steps[forks + 1] = 1
        steps[forks + lengths + 1] = -1
        self._depths = steps.cumsum(out=steps)[:-1]  # How many of them each instruction lies in.
        self._waiting: dict[bytes, Table] = {}
        self._queue: list[tuple[int, bytes]] = []  # A heap of those kinds, with the longest first.

    def put_off(self, row: tuple[Number, ...]) -> None:
        """Note the turtles that have come to a FORK. The row is its place, and then their state."""
        fork = row[0] if type(row[0]) is int else row[0].item(0)
        kind = self._codes[fork : fork + self._lengths.item(fork)]
        table = self._waiting.get(kind)
        if table is None:
            table = self._waiting[kind] = Table(len(row))
            heapq.heappush(self._queue, (-len(kind), kind))
        table.add(row)

    def cohorts(self, start: Sequence[Number]) -> Iterator[Cohort]:
        """The turtle at the start, and then all that are put off meanwhile.

        A branch is longer than those that it holds, so each kind comes up once.
        """
        yield self._alone(np.flatnonzero(self._depths == 0), start)
        while self._queue:
            _, kind = heapq.heappop(self._queue)
            fields = self._waiting.pop(kind).drain()
            forks = fields[0].astype(np.intp)
            states = fields[1:]
            depths = self._depths[forks[0] + 1 : forks[0] + len(kind)]
            offsets = np.flatnonzero(depths == depths[:1]) + 1  # Of its own instructions.
            if len(forks) < _FEWEST:
                for fork, state in zip(forks, states.T.tolist(), strict=True):
                    yield self._alone(fork + offsets, state)
            else:
                for at in range(0, len(forks), BATCH):
                    batch = slice(at, at + BATCH)
                    yield self._together(forks[batch] + offsets[:, None], states[:, batch])

    def _alone(self, places: Ints, state: Sequence[Number]) -> Cohort:
        """A memory view gives Python numbers one at a time, with no list of them."""
        operations, amounts, relative = self._program.take(places)
        instructions = zip(places.data, operations.data, amounts.data, relative.data, strict=True)
        return Cohort(FloatMaths, state, instructions)

    def _together(self, places: Ints, states: Floats) -> Cohort:
        """Both have a column for each turtle."""
        operations, _, relative = self._program.take(places[:, 0])
        amounts = self._program.amounts.take(places)
        state = list(np.ascontiguousarray(states))
        return Cohort(ArrayMaths, state, zip(places, operations.data, amounts, relative.data, strict=True))


def _repeated(operations: Bytes) -> tuple[Ints, Ints]:
    """The branches whose kind may be common, as their length is: each PUSH, and how far on its POP is."""
    pushes = operations == op.PUSH
    pops = operations == op.POP
    starts = np.flatnonzero(pushes)
    never = len(operations) + _LONGEST
    ends = np.append(np.flatnonzero(pops), never)[op.closers(pushes, pops, starts)]
    lengths = np.minimum(ends - starts, _LONGEST)
    common = (lengths < _LONGEST) & (np.bincount(lengths)[lengths] >= _FEWEST)
    chosen = common & _self_contained(operations, starts, ends)
    return starts[chosen], lengths[chosen]


def _self_contained(operations: Bytes, starts: Ints, ends: Ints) -> Mask:
    """Whether each branch parts no SHRINK from its RESTORE, as a rule with unpaired brackets can."""
    signs = np.flatnonzero((operations == op.SHRINK) | (operations == op.RESTORE))
    before_start = np.searchsorted(signs, starts)
    before_end = np.searchsorted(signs, ends)
    return (before_start == before_end) | ((before_start % 2 == 0) & (before_end % 2 == 0))
