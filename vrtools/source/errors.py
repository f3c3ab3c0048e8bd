"""The one exception family, and the wording that messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class VrtoolsError(Exception):
    """Something is wrong with the input or the request. The message is meant for the user."""


class FormatError(VrtoolsError):
    """A file does not hold what its format requires."""


class LimitError(VrtoolsError):
    """The input is past one of the limits listed in the manual, or would never end."""


class ScriptError(VrtoolsError):
    """A script failed as it ran, or asked for a behaviour that cannot be carried out."""


def quote(text: str, most: int = 60) -> str:
    """Quote a piece of a user's file, shortened and with control characters made visible."""
    text = text.strip()
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:most].replace("\t", " "))
    return f"'{shown}{'...' if len(text) > most else ''}'"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to put at the end of a message, or nothing if no known word is close."""
    close = get_close_matches(word[:60].lower(), known, n=1, cutoff=0.7)
    return f"; did you mean {quote(close[0])}?" if close else ""


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 vertex', '2,000 vertices'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
