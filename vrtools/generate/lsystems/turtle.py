"""The three-dimensional turtle, which follows a program."""

from dataclasses import dataclass

import numpy as np

from vrtools.generate.lsystems import program as op
from vrtools.generate.lsystems.branches import Branches, Cohort
from vrtools.generate.lsystems.drawing import Outlines, Segments
from vrtools.generate.lsystems.frame import (
    FACING_START,
    HX,
    HY,
    HZ,
    LPARSER_START,
    UP,
    bend,
    either,
    level,
    pitch,
    roll,
    yaw,
)
from vrtools.generate.lsystems.records import NOWHERE, Records
from vrtools.geometry.arrays import Triple
from vrtools.io import limits

_TURNS = {op.YAW: yaw, op.PITCH: pitch, op.ROLL: roll}


@dataclass(frozen=True, kw_only=True)
class Turtle:
    """The turtle's starting state, and the choices in which the languages differ."""

    step: float
    angle: float  # Radians.
    thickness: float
    colour: int
    begins_with_corner: bool = False  # Whether opening a polygon records the position.
    lparser: bool = False  # Whether it starts and levels as LPARSER does, which real files depend on.
    tropism: Triple | None = None  # After each segment, H turns toward this vector by |H x T| radians.


def walk(program: op.Program, turtle: Turtle, seed: int, where: object) -> tuple[Segments, Outlines]:
    """Follow the instructions. Each segment's width is the turtle's thickness as it was drawn."""
    limits.COORDINATE.check(abs(program.amounts).max(initial=0), where)
    program = op.fold_scalings(program)
    program = op.expand_jitter(program, seed)
    program = op.trace_only_in_polygons(program)
    branches = Branches(program)
    records = Records()
    origin = 0.0, 0.0, 0.0
    frame = LPARSER_START if turtle.lparser else FACING_START
    state = [*origin, turtle.step, turtle.angle, turtle.thickness, turtle.colour, NOWHERE, *frame]
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            for cohort in branches.cohorts(state):
                _follow(cohort, turtle, branches, records)
    except ValueError:  # The sine of an angle that has been scaled to infinity.
        limits.COORDINATE.check(np.inf, where)
    return records.drawn(program.operations, where)


def _follow(cohort: Cohort, turtle: Turtle, branches: Branches, records: Records) -> None:
    """Interpret the instructions one by one, for one turtle or for many in step.

    This runs millions of times, so the state is in plain local numbers and the commonest cases come first.
    They may be arrays that a record shares, so none is changed in place.
    """
    maths = cohort.maths
    x, y, z, step, angle, thickness, colour, previous, *rest = cohort.state
    frame = tuple(rest)
    sag_skipped = False  # Whether the last SAG was.
    unshrunk = step, angle, thickness
    stack = []

    for place, operation, amount, relative in cohort.instructions:
        if operation <= op.ROLL:
            frame = _TURNS[operation](frame, amount * angle if relative else amount, maths)
        elif operation <= op.MOVE:
            length = amount * step if relative else amount
            x0, y0, z0 = x, y, z
            x = x0 + frame[HX] * length
            y = y0 + frame[HY] * length
            z = z0 + frame[HZ] * length
            if operation == op.TRACE:
                records.corners.add((place, x, y, z))
            elif operation == op.DRAW:
                empty = length == 0
                drawn = maths.where(empty, NOWHERE, place)
                ux, uy, uz = frame[UP]
                records.segments.add((drawn, x0, y0, z0, x, y, z, ux, uy, uz, thickness, colour, previous))
                previous = maths.where(empty, previous, place)
                if turtle.tropism:
                    frame = either(empty, frame, bend(frame, turtle.tropism, maths), maths)
        elif operation == op.FORK:
            branches.put_off((place, x, y, z, step, angle, thickness, colour, previous, *frame))
        elif operation == op.PUSH:
            stack.append((x, y, z, step, angle, thickness, colour, previous, frame))
        elif operation == op.POP:
            x, y, z, step, angle, thickness, colour, previous, frame = stack.pop()
        elif operation == op.SCALE_STEP:
            step = step * amount
        elif operation == op.SCALE_THICKNESS:
            thickness = thickness * amount
        elif operation == op.SAG:
            flat = maths.hypot(frame[HX], frame[HY])
            sag_skipped = flat == 0
            frame = either(sag_skipped, frame, pitch(frame, amount * flat, maths), maths)
        elif operation == op.SCALE_ANGLE:
            angle = angle * amount
        elif operation == op.THICKNESS:
            thickness = thickness * amount if relative else amount
        elif operation == op.COLOUR:
            colour = colour + 1 if relative else maths.trunc(amount)
        elif operation == op.RECORD or (operation == op.BEGIN and turtle.begins_with_corner):
            records.corners.add((place, x, y, z))
        elif operation == op.END:
            records.polygon_ends.add((place, colour))
        elif operation == op.LEVEL:
            frame = level(frame, turtle.lparser, maths)
        elif operation == op.STRAY_YAW and maths.any(sag_skipped):
            frame = either(sag_skipped, yaw(frame, amount * angle, maths), frame, maths)
        elif operation == op.STRAY_RECORD:
            records.corners.add((maths.where(sag_skipped, place, NOWHERE), x, y, z))
        elif operation == op.SHRINK:
            unshrunk = step, angle, thickness
            step = step * amount
            angle = angle * amount
            thickness = thickness * amount
        elif operation == op.RESTORE:
            step, angle, thickness = unshrunk
