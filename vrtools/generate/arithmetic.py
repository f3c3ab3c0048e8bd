"""The operators and functions of expression.lark, and the parsing of the languages built on it."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from lark import Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from vrtools.source.errors import FormatError, quote
from vrtools.source.files import Source
from vrtools.source.grammar import grammar


class Syntax(Protocol):
    """A lark tree. The grammar says which of its children are tokens and which are trees."""

    data: str
    children: list[Any]


CONSTANTS = {"pi": float(np.pi), "true": 1.0, "false": 0.0}

# Each works on numbers and on arrays. Truth is 1 and falsehood 0.
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "%": lambda a, b: a % b,
    "^": lambda a, b: np.power(a, b),
    "<": lambda a, b: (a < b) * 1.0,
    ">": lambda a, b: (a > b) * 1.0,
    "<=": lambda a, b: (a <= b) * 1.0,
    ">=": lambda a, b: (a >= b) * 1.0,
    "==": lambda a, b: (a == b) * 1.0,
    "!=": lambda a, b: (a != b) * 1.0,
}

# Each function's number of arguments, and its work. Angles are degrees.
FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "sin": (1, lambda a: np.round(np.sin(np.radians(a)), 15)),  # Rounded, so that sin(180) is 0.
    "cos": (1, lambda a: np.round(np.cos(np.radians(a)), 15)),
    "tan": (1, lambda a: np.tan(np.radians(a))),
    "asin": (1, lambda x: np.degrees(np.arcsin(x))),
    "acos": (1, lambda x: np.degrees(np.arccos(x))),
    "atan": (1, lambda x: np.degrees(np.arctan(x))),
    "atan2": (2, lambda y, x: np.degrees(np.arctan2(y, x))),
    "sqrt": (1, np.sqrt),
    "exp": (1, np.exp),
    "log": (1, np.log),
    "abs": (1, np.abs),
    "floor": (1, np.floor),
    "ceil": (1, np.ceil),
    "round": (1, lambda x: np.floor(x + 0.5)),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
}

_CLOSERS = {"RPAR": ")", "RSQB": "]", "RBRACE": "}"}


def parse(source: Source, language: str) -> Syntax:
    """Parse a whole file. A fault is reported with its line and column."""
    parser = grammar("expression", language)
    try:
        return parser.parse(source.text + "\n")
    except UnexpectedInput as error:
        accepted = error.interactive_parser.accepts()
        if isinstance(error, UnexpectedCharacters):
            found = quote(error.char)
        else:
            assert isinstance(error, UnexpectedToken)
            ends = {"$END": "end of the file", "_NEWLINE": "end of the line"}
            found = ends.get(error.token.type) or quote(error.token)
        if "NUMBER" in accepted:
            hint = "; expected a value"
        elif "ARROW" in accepted:
            hint = "; expected '->'"
        else:
            closers = [quote(mark) for name, mark in _CLOSERS.items() if name in accepted]
            hint = f"; is a {closers[0]} missing?" if closers else ""
        raise FormatError(f"{source.path}:{error.line}:{error.column}: unexpected {found}{hint}") from None


def place(source: Source, node: Syntax | Token) -> str:
    """The file, line and column of a token, or of a tree's first token."""
    waiting: list[Any] = [node]
    while waiting:
        if isinstance(first := waiting.pop(), Token):
            return f"{source.path}:{first.line}:{first.column}"
        waiting.extend(reversed(getattr(first, "children", ())))
    return str(source.path)
