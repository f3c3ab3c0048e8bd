"""Finding the files that a world names, without reading them as models."""

from vrtools.formats.rend386.external_models import ExternalModels
from vrtools.formats.rend386.wld.syntax import Statement, parse_statements
from vrtools.io.files import Source


def open_companions(source: Source) -> None:
    """Open the files of the statements that `writer.py` writes. A whole reading may open more."""
    models = ExternalModels(source)
    for statement in parse_statements(source):
        if statement.kind == "include":  # That file may change where the rest are found.
            return
        if statement.kind == "loadpath":
            models.set_loadpath(*statement.arguments)
        names, extension = _files_of(statement)
        for name in names:
            models.find(name, statement.where, extension)


def _files_of(statement: Statement) -> tuple[tuple[str, ...], str]:
    """Their names, and the extension that those may leave out."""
    match statement.kind:
        case "object":
            return (statement.argument("file"),), ".plg"
        case "texture":
            return (statement.argument("file"),), ".png"
        case "skybox":
            return statement.arguments, ".png"
        case "script":
            return statement.arguments, ".bob"
        case "palette":
            return statement.arguments, ""
        case _:
            return (), ""
