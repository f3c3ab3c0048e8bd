"""A file as items, by `grammars/oogl.lark`, with its binary objects read and set aside first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lark import Token, Tree, UnexpectedInput, UnexpectedToken

from vrtools.formats.off.keywords import KEYWORD
from vrtools.formats.off.oogl.graph import Geom
from vrtools.formats.off.oogl.numbers import BinaryNumbers
from vrtools.formats.off.oogl.objects import read_object
from vrtools.io.errors import quote
from vrtools.io.files import Source
from vrtools.io.grammar import grammar
from vrtools.io.number_reader import Table

Item = Token | Tree[Token]

_BINARY_HEADER = re.compile(rb"#[^\r\n]*+|(?<!\w)(?P<keyword>\w++)[ \t]+BINARY[ \t\r]*+(?:#[^\n]*+)?\n")
_BINARY_COMMENT = re.compile(rb"\s*\S+\s+\S+\s+(?P<size>\d{1,10})\s")
_BARE_BLOCK = re.compile(r"\{[\s=]*(?P<WORD>\w+)\s+(?P<NUMBERS>.*)\}", re.DOTALL)
_REFERENCE_MARK = re.compile(r"(?:define\s|[<:])\s*")


@dataclass(frozen=True)
class Document:
    """One file."""

    source: Source
    text: str
    binary: list[Geom]  # In the text, `BINARY 2` stands for the third of these.


class Items:
    """A cursor over what one pair of brackets, or a whole file, holds."""

    def __init__(self, document: Document, items: Sequence[Item]) -> None:
        self.document = document
        self.source = document.source
        self._items = items
        self._at = -1
        self.kind = ""  # The next item's rule or terminal in the grammar; empty at the end.
        self.word = ""  # The next item if it is a word, and otherwise nothing.
        self.skip()

    def __bool__(self) -> bool:
        return self.kind != ""

    def numbers_after(self, keyword: Token) -> str:
        """The text from a keyword's end to that of the next item, if that is a run of numbers."""
        item = self._items[self._at] if self.kind == "NUMBERS" else None
        return self.document.text[keyword.end_pos : item.end_pos] if isinstance(item, Token) else ""

    def bare_object(self) -> tuple[str, str] | None:
        """The keyword and the numbers of the next item, if that is a block which holds no more."""
        item = self._items[self._at]
        parts = _BARE_BLOCK.match(item) if isinstance(item, Token) and self.kind == "block" else None
        return parts and (parts["WORD"], parts["NUMBERS"])

    def skip(self) -> None:
        """Pass over the next item, if there is one."""
        self._at += 1
        item = self._items[self._at] if self._at < len(self._items) else None
        if isinstance(item, Token):
            self.kind = "block" if item.type == "BARE_BLOCK" else item.type
        else:
            self.kind = "" if item is None else str(item.data)
        self.word = str(item) if self.kind == "WORD" else ""

    def skip_values(self) -> None:
        """Pass over what an unknown word would take."""
        if self.kind in ("NUMBERS", "block", "FILE", "HANDLE"):
            self.skip()

    def token(self) -> Token:
        """Take the next item, which is known to be no bracket."""
        item = self._items[self._at]
        assert isinstance(item, Token)
        self.skip()
        return item

    def inside(self) -> Items:
        """Take the next item, which is known to be a pair of brackets."""
        item = self._items[self._at]
        self.skip()
        return Items(self.document, item.children if isinstance(item, Tree) else _tokens_in(item))

    def table(self, after: Token | None = None) -> Table:
        """Take the numbers that come next, if any do. `after` is a keyword to keep before them."""
        tokens = [after] if after else []
        if self.kind == "NUMBERS":
            tokens.append(self.token())
        if not tokens:
            return Table(self.source, text="")
        text = self.document.text[tokens[0].start_pos : tokens[-1].end_pos]
        return Table(self.source, text=text, first_line=tokens[0].line or 1)


def items_of(source: Source) -> Items:
    """The items of a whole file."""
    document = _document(source)
    try:
        tree = grammar("oogl").parse(document.text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise source.error("a bracket is never closed; the file may be cut short") from None
        found = document.text[error.pos_in_stream :].partition("\n")[0]
        raise source.error(f"expected an object or its numbers, found {quote(found)}", error.line) from None
    return Items(document, tree.children)


def _tokens_in(block: Token) -> list[Token]:
    """The keyword and the numbers of a bare block, with their places in the file."""
    parts = _BARE_BLOCK.match(block)
    assert parts and block.start_pos is not None and block.line is not None
    tokens = []
    for kind in "WORD", "NUMBERS":
        start, end = parts.span(kind)
        line = block.line + block.count("\n", 0, start)
        tokens.append(Token(kind, parts[kind], block.start_pos + start, line, end_pos=block.start_pos + end))
    return tokens


def name_in(token: Token) -> str:
    """The name in `define NAME`, `< NAME` or `: NAME`."""
    return _REFERENCE_MARK.sub("", token, count=1).strip('"')


def _document(source: Source) -> Document:
    """Only an object's own counts tell where its binary data ends, and the text goes on."""
    data = source.data
    pieces = []
    objects: list[Geom] = []
    text_start = 0
    at = 0 if b"BINARY" in data else len(data)
    while header := _BINARY_HEADER.search(data, at):
        at = header.end()
        word = (header["keyword"] or b"").decode()
        if keyword := KEYWORD.fullmatch(word):
            numbers = BinaryNumbers(source, at)
            pieces += [data[text_start : header.start()], b"BINARY %d\n" % len(objects)]
            objects.append(read_object(keyword, numbers))
            text_start = at = numbers.at
        elif word == "COMMENT" and (comment := _BINARY_COMMENT.match(data, at)):
            pieces += [data[text_start : header.start()], b"COMMENT name type {}\n"]
            text_start = at = comment.end() + int(comment["size"])
    if not pieces:
        return Document(source, source.text, [])
    rest = Source(source.path, b"".join([*pieces, data[text_start:]]), source.resolver)
    return Document(source, rest.text, objects)
