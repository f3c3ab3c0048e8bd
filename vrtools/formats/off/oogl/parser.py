"""The objects that hold others: braces, LIST, INST and GROUP, names, included files and GCL's commands."""

from lark import Token

from vrtools.formats.off.keywords import IMPLIED_KEYWORDS, KEYWORD
from vrtools.formats.off.oogl.appearance import inherited, read_appearance
from vrtools.formats.off.oogl.context import Context
from vrtools.formats.off.oogl.curved import SPHERE_MAPPINGS
from vrtools.formats.off.oogl.graph import Geom, Shape, Styled
from vrtools.formats.off.oogl.numbers import TextNumbers
from vrtools.formats.off.oogl.objects import read_matrices, read_object, sphere
from vrtools.formats.off.oogl.syntax import Items, items_of, name_in
from vrtools.formats.off.oogl.textures import read_fields
from vrtools.io.errors import quote
from vrtools.io.files import Source

_INST_FIELDS = ("geom", "unit", "transform", "transforms", "tlist")
_OPENERS = ("appearance", "LIST", "INST", "GROUP", "BINARY")
_GEOMETRY_COMMANDS = ("geometry", "new-geometry", "new-alien")  # Each takes a name, and then an object.


def parse_file(source: Source, context: Context, *, for_matrices: bool = False) -> Geom:
    """The object that a file holds. `for_matrices` says that bare numbers are a TLIST."""
    items = items_of(source)
    implied = "TLIST" if for_matrices else IMPLIED_KEYWORDS.get(source.path.suffix.lower(), "OFF")
    geom = _Parser(context, implied).contents(items)
    if geom.shapes or geom.children or geom.matrices is not None:
        source.confirm(surely=geom.matrices is None)  # Any table of numbers could pass for matrices.
    return Geom(source.path.stem, children=[geom])


class _Parser:
    """Each method takes what it reads from the front of the items."""

    def __init__(self, context: Context, implied: str) -> None:
        self._context = context
        self._implied = implied  # The keyword of an object that has none.

    def contents(self, items: Items) -> Geom:
        """All that a file or a pair of braces holds. An appearance or a name anywhere is for the whole."""
        whole = Geom()
        members = []
        while items:
            if not self._prefix(items, whole):
                members.append(self._body(items))
        return self._filled(whole, members)

    def _object(self, items: Items) -> Geom:
        """One object, with its appearance and name."""
        whole = Geom()
        while self._prefix(items, whole):
            pass
        return self._filled(whole, [self._body(items)] if items else [])

    def _prefix(self, items: Items, geom: Geom) -> bool:
        """Give an object the name or the appearance that comes next, if one does."""
        if items.kind == "DEFINE":
            geom.name = name_in(items.token())
        elif items.word == "appearance":
            items.skip()
            geom.appearance = inherited(geom.appearance, read_appearance(items, self._context))
        else:
            return False
        return True

    def _filled(self, whole: Geom, members: list[Geom]) -> Geom:
        """Bare shapes join the one mesh of what holds them. Qhull, for one, makes each face an object."""
        if len(members) == 1 and not whole.name and not whole.appearance:
            return members[0]
        for member in members:
            if member.name or member.children or member.matrices is not None:
                whole.children.append(member)
            elif member.appearance:
                whole.shapes += [
                    Styled(shape, inherited(member.appearance, own)) for shape, own in member.shapes
                ]
            else:
                whole.shapes += member.shapes
        if whole.name:
            self._context.define("geometry", whole.name, whole)
        return whole

    def _body(self, items: Items) -> Geom:
        if shape := self._plain_block(items):
            return Geom.of(shape)
        with self._context.nested():
            match items.kind:
                case "block":
                    return self.contents(items.inside())
                case "WORD":
                    return self._by_keyword(items)
                case "NUMBERS":
                    return self._primitive(self._implied, items, None)
                case "FILE":
                    return self._included(items, for_matrices=self._implied == "TLIST")
                case "HANDLE":
                    return Geom(children=[self._context.named("geometry", name_in(items.token()))])
                case "command":
                    return self._command(items.inside())
                case "COMMENT":
                    self._context.leave_out("a COMMENT object")
                case _:
                    self._context.leave_out("a '}' that closes nothing")
        items.skip()
        return Geom()

    def _plain_block(self, items: Items) -> Shape | None:
        bare = items.bare_object()
        shape = bare and self._context.plain_shapes.read(*bare)
        if shape:
            items.skip()
        return shape

    def _included(self, items: Items, *, for_matrices: bool) -> Geom:
        def parse(file: Source) -> Geom:
            return parse_file(file, self._context, for_matrices=for_matrices)

        kind = "matrices" if for_matrices else "geometry"
        geom = self._context.include(items.source, items.token(), kind, parse)
        return Geom(children=[geom] if geom else [])

    def _by_keyword(self, items: Items) -> Geom:
        if items.word in _INST_FIELDS:
            return self._inst(items, Geom())
        word = items.token()
        if word == "LIST":
            members = []
            while items:
                members.append(self._object(items))
            return self._filled(Geom(), members)
        if word == "INST":
            return self._inst(items, Geom())
        if word == "GROUP":
            return self._inst(items, Geom(placings=[self._primitive("TLIST", items, None)]))
        if word == "BINARY":
            return self._binary(items, word)
        if KEYWORD.fullmatch(word):
            return self._primitive(word, items, word)
        self._context.leave_out(f"the keyword {quote(word)}")
        items.skip_values()
        while items.kind == "command":  # A DISCGRP's fields.
            items.skip()
        return Geom()

    def _binary(self, items: Items, word: Token) -> Geom:
        objects = items.document.binary
        number = items.token().split()[0] if items.kind == "NUMBERS" else ""
        if not number.isdecimal() or len(number) > 9 or int(number) >= len(objects):
            raise items.source.error("BINARY must follow an object's keyword, and end the line", word.line)
        return objects[int(number)]

    def _primitive(self, word: str, items: Items, written: Token | None) -> Geom:
        """An object that is made of numbers. `written` is its keyword in the file, if it has one."""
        shape = self._context.plain_shapes.read(str(word), items.numbers_after(written)) if written else None
        if shape:
            items.skip()
            return Geom.of(shape)
        keyword = KEYWORD.fullmatch(word)
        assert keyword
        kind = keyword["kind"]
        if kind == "SPHERE":
            return self._sphere(keyword["prefix"], items)
        numbers = TextNumbers(items.table(written), has_keyword=written is not None)
        geom = read_object(keyword, numbers)
        numbers.finish()
        return self._rest_of_tlist(items, geom) if kind == "TLIST" and written else geom

    def _sphere(self, prefix: str, items: Items) -> Geom:
        mapping = "SINUSOIDAL" if prefix.startswith("ST") else ""
        if items.word in SPHERE_MAPPINGS:
            mapping = str(items.token())
        if prefix.removeprefix("ST") in ("H", "S"):
            self._context.leave_out("the curvature of a sphere's space")
        numbers = TextNumbers(items.table())
        geom = sphere(numbers, mapping)
        numbers.finish()
        return geom

    def _rest_of_tlist(self, items: Items, own: Geom) -> Geom:
        """More matrices, and a list within it, which each of the others multiplies."""
        outer = Geom(children=[own])
        inner = None
        while items.word in ("transform", "tlist") and self._implied == "TLIST":
            if items.token() == "tlist":
                inner = self._matrices(items)
            else:
                outer.children += [self._transform(items), self._primitive("TLIST", items, None)]
        return outer if inner is None else Geom(children=[inner], placings=[outer])

    def _inst(self, items: Items, inst: Geom) -> Geom:
        while items:
            word = items.word
            if word in ("geom", "unit") and not inst.children:
                items.skip()
                inst.children = [self._object(items)]
            elif word == "transform":
                items.skip()
                inst.placings.append(self._transform(items))
            elif word in ("transforms", "tlist"):
                items.skip()
                inst.placings.append(self._matrices(items))
            elif word and word not in (*_INST_FIELDS, *_OPENERS) and not KEYWORD.fullmatch(word):
                self._skip_field(items)
            elif word == "appearance":
                self._prefix(items, inst)
            elif inst.children or items.kind == "stray":
                break
            else:
                inst.children = [self._object(items)]
        return inst

    def _skip_field(self, items: Items) -> None:
        field = str(items.token())
        if field in ("location", "origin") and items.word:
            field += f" {items.token()}"
        items.skip_values()
        if field != "location local":
            self._context.leave_out(f"an INST's {quote(field)}")

    def _matrices(self, items: Items) -> Geom:
        """An object that stands for a list of matrices."""
        if items.word == "TLIST":  # With no braces, any `transform` that follows is the INST's.
            items.skip()
        return _Parser(self._context, "TLIST")._object(items)

    def _transform(self, items: Items) -> Geom:
        """One matrix. These have names of their own, apart from those of objects."""
        with self._context.nested():
            if items.kind == "block":
                return self._transform(items.inside())
            if items.word == "transform":
                items.skip()
                return self._transform(items)
            if items.kind == "DEFINE":
                name = name_in(items.token())
                geom = self._transform(items)
                self._context.define("transform", name, geom)
                return geom
        if items.kind == "HANDLE":
            return self._context.named("transform", name_in(items.token()))
        if items.kind == "FILE":
            return self._included(items, for_matrices=True)
        numbers = TextNumbers(items.table())
        if numbers.left % 16:
            raise numbers.error(f"a transform is 16 numbers, not {numbers.left}")
        return read_matrices(numbers)

    def _command(self, items: Items) -> Geom:
        """The commands that define or show something. None is ever run."""
        command = items.word
        items.skip()
        if command == "progn":
            return self.contents(items)
        if command == "camera-prop":
            return self._object(items)
        if command in _GEOMETRY_COMMANDS:
            name = items.word.strip('"')
            items.skip()
            return Geom(name, children=[self._object(items)])
        kind = items.word if command == "read" else ""
        items.skip()
        if kind == "geometry":
            self._object(items)
        elif kind == "transform":
            self._transform(items)
        elif kind == "appearance":
            read_appearance(items, self._context)
        elif kind == "image":
            read_fields(items, self._context, kind)
        else:
            self._context.leave_out(f"the command {quote(command)}")
        return Geom()
