"""Output files, which appear whole or not at all."""

import re
import secrets
from collections.abc import Collection, Iterator
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from vrtools.source.errors import VrtoolsError

_BATCH = 1 << 15


class Output:
    """The files of one save. Each is written beside its target, and all are renamed once all are whole."""

    def __init__(self, path: Path, protected: Collection[Path] = ()) -> None:
        """`protected` holds the resolved paths of files that must not be replaced."""
        self.path = path
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self._protected = protected
        self._pending: dict[Path, tuple[Path, BinaryIO]] = {}

    def open(self, path: Path | None = None) -> BinaryIO:
        """Start the main file, or a companion such as a material library."""
        path = path or self.path
        target = path.resolve()
        if target in self._protected or target in self._pending:
            raise VrtoolsError(f"{path}: writing this would replace an input or another output")
        if target.exists() and not target.is_file():
            raise VrtoolsError(f"{path}: this is not a file, so it cannot be replaced")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{secrets.token_hex(6)}.part")
        self._pending[target] = draft, draft.open("xb")
        return self._pending[target][1]

    def warn(self, message: str) -> None:
        """Note something that the format could not keep."""
        if (warning := f"{self.path}: {message}") not in self.warnings:
            self.warnings.append(warning)

    def note(self, message: str) -> None:
        """Report a fact about the result."""
        self.notes.append(f"{self.path}: {message}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            for _, file in self._pending.values():
                file.close()
            if error is None:
                for target, (draft, _) in self._pending.items():
                    if target.exists():
                        draft.chmod(target.stat().st_mode)
                    draft.replace(target)
        except OSError as failure:
            error = failure
        finally:
            for draft, _ in self._pending.values():
                draft.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise VrtoolsError(f"{self.path}: cannot write this: {error.strerror or error}") from None


def encode(text: str) -> bytes:
    """Text as bytes. Bytes of a name that were not UTF-8 when read go out as they came in."""
    return text.encode("utf-8", "surrogateescape")


def xml_text(text: str) -> str:
    """Text without the characters that XML has no way to hold."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "_", text)


def float_format(values: NDArray[np.floating]) -> str:
    """The %-format that keeps these values, without padding single-precision ones with noise."""
    largest = abs(values).max(initial=0)
    if largest < 1e9 and (values.astype(np.float32) == values).all():
        return "%.9g"
    # Python prints up to 14 digits twice as fast, and the text is the same if no value has more.
    short = largest < 1e13 and (values.round(13 - int(np.log10(max(largest, 1)))) == values).all()
    return "%.14g" if short else "%.15g"


def format_rows(row_format: str, rows: NDArray[np.number]) -> Iterator[bytes]:
    """Pieces of text that hold each row of a 2-D array through a %-format, which ends the line itself."""
    pattern = encode(row_format)
    for at in range(0, len(rows), _BATCH):
        batch = rows[at : at + _BATCH] + 0  # Adding zero turns -0.0 into 0.0.
        yield pattern * len(batch) % tuple(batch.ravel().tolist())


def format_ragged(
    row_formats: list[str],
    which: NDArray[np.integer],
    values: NDArray[np.number],
    offsets: NDArray[np.integer],
) -> Iterator[bytes]:
    """The same for uneven rows: row r puts `values[offsets[r]:offsets[r + 1]]` in format `which[r]`."""
    patterns = np.array([encode(row_format) for row_format in row_formats], object)
    for at in range(0, len(which), _BATCH):
        end = min(at + _BATCH, len(which))
        yield b"".join(patterns[which[at:end]]) % tuple(values[offsets[at] : offsets[end]].ravel().tolist())
