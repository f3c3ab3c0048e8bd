"""What a BML block asks for, as plain values. Lengths are metres, and angles are degrees counterclockwise."""

from dataclasses import dataclass

from vrtools.geometry.arrays import Triple

SYNC_POINTS = ("start", "ready", "relax", "end")


@dataclass(frozen=True)
class Sync:
    """A time: so many seconds after another behaviour's sync point, or else after the block's start."""

    seconds: float
    behaviour: str | None = None
    point: str = "start"


@dataclass(frozen=True)
class Target:
    """A named entity, with any arrival place, or else a point."""

    name: str = ""
    place: str = ""
    point: Triple | None = None
    own_frame: bool = False  # Whether the point is in the character's frame.


@dataclass(frozen=True)
class Request:
    """What every behaviour has."""

    where: str
    id: str
    character: str
    syncs: dict[str, Sync]
    target: Target | None
    facing: float


@dataclass(frozen=True)
class Locomotion(Request):
    """Toward the `target`, or else at a `velocity`."""

    proximity: float
    running: bool
    dynamic: bool
    velocity: Triple | None
    own_frame: bool  # Whether the velocity is in the character's frame.


@dataclass(frozen=True)
class Posture(Request):
    """A way to hold some `parts` of the body: "upper", "lower" or both."""

    parts: tuple[str, ...]
    stance: str
    shape: str
    leaning: str
