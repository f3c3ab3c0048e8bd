"""The one exception family, and the wording that messages share."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from vrtools.io.control_characters import visible

# How the loader of libraries, and Python's threads, say that a cap on memory has stopped them.
_NO_MEMORY = ("failed to map segment", "can't start new thread")


class VrtoolsError(Exception):
    """Something is wrong with the input or the request. The message is meant for the user.

    Each argument is one line of it. Control characters in a line become escapes, so it is safe to print.
    """

    def __init__(self, *lines: object) -> None:
        super().__init__(*(visible(str(line)) for line in lines))

    def __str__(self) -> str:
        return "\n".join(self.lines)

    @property
    def lines(self) -> tuple[str, ...]:
        """The lines of the message."""
        return self.args


class FormatError(VrtoolsError):
    """A file does not hold what its format requires."""


class NoModel(VrtoolsError):
    """A zip holds nothing that can be opened."""


class LimitError(VrtoolsError):
    """The input is past one of the limits listed in the manual, or would never end."""


class ScriptError(VrtoolsError):
    """A script failed as it ran, or asked for a behaviour that cannot be carried out."""


class WorkerDied(VrtoolsError):
    """A worker process ended in the middle of a call. The message does not say what it was working on."""


def system_error(error: OSError | MemoryError, where: object = None) -> VrtoolsError:
    """What the system refused, as an error of ours. `where` is the file that was being worked on."""
    if isinstance(error, MemoryError) or error.errno == errno.ENOMEM:
        return LimitError(f"{where}: out of memory" if where else "out of memory")
    where = where or error.filename
    cause = error.strerror or error
    return VrtoolsError(f"{where}: {cause}" if where else cause)


@contextmanager
def explaining_failures(where: object = None) -> Iterator[None]:
    """Within this, running out of memory and any error of the file system raise `VrtoolsError`."""
    try:
        yield
    except (OSError, MemoryError) as error:
        raise system_error(error.with_traceback(None), where) from None
    except (ImportError, RuntimeError) as error:
        if not any(words in str(error) for words in _NO_MEMORY):
            raise
        raise system_error(MemoryError(), where) from None


def quote(text: str, most: int = 60) -> str:
    """Quote a piece of a user's file, shortened and with control characters made visible."""
    text = text.strip()
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:most].replace("\t", " "))
    return f"'{shown}{'...' if len(text) > most else ''}'"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to put at the end of a message, or nothing if no known word is close."""
    from difflib import get_close_matches

    close = get_close_matches(word[:60].lower(), known, n=1, cutoff=0.7)
    return f"; did you mean {quote(close[0])}?" if close else ""


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 vertex', '2,000 vertices'."""
    plural = plural or noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"
