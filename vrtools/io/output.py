"""Output files, which appear whole or not at all."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

from vrtools.io.errors import VrtoolsError
from vrtools.io.inputs import NO_INPUTS, Inputs, Listings
from vrtools.io.temporary_files import Draft, discard_draft, start_draft


class Output:
    """The files of one save. Each is written beside its target, and all are renamed once all are whole."""

    def __init__(
        self, path: Path, inputs: Inputs = NO_INPUTS, is_own: Callable[[Path], bool] = lambda path: False
    ) -> None:
        """`inputs` are never replaced. `is_own` tells the companions of the file that is now at `path`."""
        self.path = path
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self._inputs = inputs
        self._is_own = is_own
        self._existing = Listings()
        self._pending: dict[Path, Draft] = {}

    def may_write(self, companion: Path) -> bool:
        """Whether a file that the user did not name can go here: the name is unused, or this output's own."""
        if companion not in self._existing:
            return True
        return companion not in self._inputs and not companion.is_symlink() and self._is_own(companion)

    def open(self, path: Path | None = None) -> BinaryIO:
        """Start the main file, or a companion such as a material library."""
        path = path or self.path
        target = _real_path(path)
        refuse_input(path, self._inputs)
        if target in self._pending:
            raise VrtoolsError(f"{path}: writing this would replace another output")
        if target.exists() and not target.is_file():
            raise VrtoolsError(f"{path}: this is not a file, so it cannot be replaced")
        target.parent.mkdir(parents=True, exist_ok=True)
        self._pending[target] = start_draft(target)
        return self._pending[target].file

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
            for draft in self._pending.values():
                draft.file.close()
            if error is None:
                for target, draft in self._pending.items():
                    if target.exists():
                        draft.path.chmod(target.stat().st_mode)
                    draft.path.replace(target)
        except OSError as failure:
            error = failure
        finally:
            for draft in self._pending.values():
                discard_draft(draft.path)
        if isinstance(error, OSError):
            raise VrtoolsError(f"{self.path}: cannot write this: {error.strerror or error}") from None


def refuse_input(target: Path, inputs: Inputs) -> None:
    """Raise if writing this file would replace one of the inputs."""
    if target in inputs:
        raise VrtoolsError(f"{target}: writing this would replace an input, or a file that an input loads")


def _real_path(path: Path) -> Path:
    """Where a path leads. Raises if no file could be there, as for a loop of links or too long a name."""
    try:
        path.stat()
    except FileNotFoundError:
        pass
    except ValueError as error:
        raise VrtoolsError(f"{path}: cannot write this: {error}") from None
    return Path(os.path.realpath(path))


def encode(text: str) -> bytes:
    """Text as bytes. Bytes of a name that were not UTF-8 when read go out as they came in."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # Half of a surrogate pair, which a JSON file can hold.
        return encode(re.sub("[\ud800-\udc7f\udd00-\udfff]", "\N{REPLACEMENT CHARACTER}", text))


def xml_text(text: str) -> str:
    """Text without the characters that XML has no way to hold."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "_", text)
