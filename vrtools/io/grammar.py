"""Loading the grammars, and parsing one statement as forgivingly as the DOS programs did."""

import io
import sys
from dataclasses import dataclass
from functools import cache

import lark
from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from vrtools.io.bundled import package_folder
from vrtools.io.cache import CacheEntry, cache_folder


@cache
def grammar(*names: str, start: tuple[str, ...] = ("start",)) -> Lark:
    """The LALR parser for `grammars/NAME.lark`. Later files may extend the rules of earlier ones."""
    folder = package_folder("vrtools.grammars")
    text = "\n".join((folder / f"{name}.lark").read_text("utf-8") for name in names)
    return lalr_parser("+".join(names), text, start=list(start))


def lalr_parser(name: str, text: str, **options: object) -> Lark:
    """The parser for a grammar's text and lark's options. Its tables are kept in the cache under `name`."""
    key = repr((text, options, lark.__version__, sys.version))
    entry = CacheEntry(cache_folder("grammars"), name, key)
    if tables := entry.read():
        return Lark.load(io.BytesIO(tables))
    parser = Lark(text, parser="lalr", **options)
    saved = io.BytesIO()
    parser.save(saved)
    entry.write(saved.getvalue())
    return parser


@dataclass(frozen=True)
class Reading:
    """How much of a text made a statement."""

    tree: Tree[Token] | None  # None if no start of the text is a whole statement
    rest: str = ""  # the text that was not understood
    expected: frozenset[str] = frozenset()  # the terminals that could have stood there


def read_statement(parser: Lark, text: str, start: str) -> Reading:
    """Parse `text`. If it goes wrong after a whole statement, keep that statement."""
    try:
        return Reading(parser.parse(text, start=start))
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        rest = "" if ended else text[error.pos_in_stream :].strip()
        so_far = error.interactive_parser
        expected = frozenset(name for name in so_far.choices() if name.isupper())
    try:
        return Reading(so_far.feed_eof(), rest, expected)
    except UnexpectedInput:
        return Reading(None, rest, expected)
