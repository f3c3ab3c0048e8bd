"""Keeping a kernel's machine code between runs.

Numba's own cache will not do. It notices a change only to the kernel's own file, and it runs whatever it
finds on the disk, damaged or not.
"""

import hashlib
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

import vrtools
from vrtools.io.cache import CacheEntry, cache_folder

_ROOT = Path(vrtools.__file__).parents[1]
_RENDER = _ROOT / "vrtools" / "render"
_IMPORT = re.compile(r"^from (?P<module>vrtools[\w.]*) import (?P<names>\([^)]*\)|.*)", re.MULTILINE)


def kernel_folder() -> Path:
    """Where the machine code is kept."""
    return cache_folder("kernels")


class KernelCache(NullCache):
    """What numba asks for a kernel before compiling it, and hands the result afterward."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__name__
        # Read now, while the files still are what Python has just imported.
        files = source_files(Path(function.__code__.co_filename))
        self._sources = [_digest(file) for file in files]

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled kernel for these argument types, or None."""
        data = self._entry(signature, context.codegen()).read()
        if data is None:
            return None
        # Numba's cache would refresh the context, which imports all that a compile needs, and SciPy too.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(data))

    def holds(self, signature: Any, codegen: Any) -> bool:
        """Whether `load_overload` would find it."""
        return self._entry(signature, codegen).read() is not None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Keep a compiled kernel, unless it holds addresses that are good only in this process."""
        if not compiled.library.has_dynamic_globals:
            self._entry(signature, compiled.codegen).write(dumps(compiled._reduce()))

    def _entry(self, signature: Any, codegen: Any) -> CacheEntry:
        compilers = sys.version, numba.__version__, llvmlite.__version__
        processor = codegen.magic_tuple()
        key = repr((self._name, self._sources, str(signature), compilers, processor))
        return CacheEntry(kernel_folder(), self._name, key)


def source_files(module: Path) -> list[Path]:
    """The files that a kernel in `module` can be made from.

    Those are the module and what it imports with `from vrtools... import`, followed all through the
    renderer and one step outside it. Code that only calls the renderer is not among them.
    """
    found = {module}
    pending = [module]
    while pending:
        imported = _imports(pending.pop()) - found
        found |= imported
        pending += [file for file in imported if file.is_relative_to(_RENDER)]
    return sorted(found)


@cache
def _imports(module: Path) -> frozenset[Path]:
    statements = _IMPORT.finditer(module.read_text("utf-8"))
    return frozenset(file for statement in statements for file in _files_named(statement))


def _files_named(statement: re.Match[str]) -> Iterator[Path]:
    path = _ROOT.joinpath(*statement["module"].split("."))
    if not path.is_dir():
        yield path.with_suffix(".py")
        return
    for name in ["__init__", *re.findall(r"\w+", statement["names"])]:
        if (file := path / f"{name}.py").is_file():
            yield file


@cache
def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
