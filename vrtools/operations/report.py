"""The list of what became of every file in a batch, as CSV or JSON."""

import csv
import io
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Literal

from vrtools.io.control_characters import visible
from vrtools.io.errors import VrtoolsError
from vrtools.io.output import Output, encode
from vrtools.io.zip.paths import is_zip
from vrtools.operations.convert import Conversion

_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class _Row:
    file: str
    status: Literal["converted", "refused", "passed over"]
    output: str = ""
    reason: str = ""
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Report:
    """Made before the work, so that a bad name is refused at once."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".csv", ".json"):
            raise VrtoolsError(f"{path}: a report's name must end in .csv or .json")
        self.path = path

    def write(
        self, conversions: Iterable[Conversion], passed_over: list[Path], refusals: dict[Path, VrtoolsError]
    ) -> None:
        rows = [_converted(conversion) for conversion in conversions]
        for path in passed_over:
            reason = str(refusals.get(path) or _why_passed_over(path))
            rows.append(_Row(str(path), "passed over", reason=reason))
        as_bytes = _as_csv if self.path.suffix.lower() == ".csv" else _as_json
        with Output(self.path) as output:
            output.open().write(as_bytes(rows))


def _converted(conversion: Conversion) -> _Row:
    file = str(conversion.source)
    if conversion.error:
        return _Row(file, "refused", reason=conversion.error)
    return _Row(file, "converted", str(conversion.target), "", conversion.warnings, conversion.notes)


def _why_passed_over(path: Path) -> str:
    if is_zip(path):
        return "a zip is opened only when it is named as an input"
    if not path.suffix:
        return "it has no extension, and does not start as a model does"
    return f"this {path.suffix.lower()} file is not a model by itself, in any format that vrtools reads"


def _as_json(rows: list[_Row]) -> bytes:
    return json.dumps([asdict(row) for row in rows], indent=2).encode() + b"\n"


def _as_csv(rows: list[_Row]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(column.name for column in fields(_Row))
    table.writerows(map(_cell, asdict(row).values()) for row in rows)
    return encode(text.getvalue())


def _cell(value: str | list[str]) -> str:
    """Messages go on lines of their own. An apostrophe keeps a spreadsheet from taking text for a formula."""
    lines = value.split("\n") if isinstance(value, str) else value
    text = "\n".join(map(visible, lines))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
