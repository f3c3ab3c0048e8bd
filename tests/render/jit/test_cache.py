"""Machine code in the cache, tried with kernels that compile in a moment."""

import ast
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from cache_faults import cached_files, each_damage, fill_disk

import vrtools
from vrtools.render import pipeline
from vrtools.render.jit import cache as kernel_cache
from vrtools.render.jit.cache import source_files
from vrtools.render.jit.compile import kernel

PACKAGE = Path(vrtools.__file__).parent
MARKER = 0x1234_5678_9ABC


def add_marker(number):
    return number + MARKER


def negate(number):
    return -number


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VRTOOLS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def run_and_say_if_cached():
    """As a new process would: with a kernel that has nothing in memory."""
    fresh = kernel(add_marker)
    assert fresh(1) == MARKER + 1
    return bool(fresh.stats.cache_hits)


@each_damage
def test_a_damaged_kernel_is_compiled_and_kept_again(folder, damage):
    run_and_say_if_cached()
    (file,) = cached_files(folder)
    damage(file)
    assert not run_and_say_if_cached()
    assert run_and_say_if_cached()


def test_a_cached_kernel_runs_without_importing_what_only_a_compile_needs(monkeypatch):
    monkeypatch.undo()  # The usual cache, which the other tests fill.
    vrtools.Renderer(8, 8).draw(vrtools.generate.cube())
    script = (
        "import sys, vrtools;"
        "vrtools.Renderer(8, 8).draw(vrtools.generate.cube());"
        "print('numba.np.linalg' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_altered_machine_code_is_not_run(folder):
    run_and_say_if_cached()
    (file,) = cached_files(folder)
    content = file.read_bytes()
    operand = struct.pack("<q", MARKER)
    if operand not in content:  # Some processors build a constant 16 bits at a time.
        operand = content[content.index(b"add_marker") :][:8]
    file.write_bytes(content.replace(operand, struct.pack("<q", MARKER ^ 1)))
    assert not run_and_say_if_cached()


def test_one_kernel_is_not_taken_for_another(folder):
    run_and_say_if_cached()
    kernel(negate)(1)
    ours, other = cached_files(folder)
    ours.write_bytes(other.read_bytes())
    assert not run_and_say_if_cached()


def test_each_signature_has_its_own_entry():
    run_and_say_if_cached()
    assert kernel(add_marker)(0.5) == MARKER + 0.5
    assert run_and_say_if_cached()


def test_a_cache_that_cannot_be_made_is_done_without(folder):
    folder.write_text("A file is in the way.")
    assert not run_and_say_if_cached()


def test_a_folder_in_place_of_an_entry_is_done_without(folder):
    run_and_say_if_cached()
    (file,) = cached_files(folder)
    file.unlink()
    file.mkdir()
    assert not run_and_say_if_cached()
    assert not cached_files(folder)


def test_a_full_disk_is_left_as_it_was(folder, monkeypatch):
    fill_disk(monkeypatch)
    assert not run_and_say_if_cached()
    assert not cached_files(folder)


@pytest.mark.parametrize(("edited", "still_good"), [("vector.py", False), ("renderer.py", True)])
def test_only_an_edit_to_what_a_kernel_imports_compiles_it_again(monkeypatch, edited, still_good):
    run_and_say_if_cached()
    digest = kernel_cache._digest
    monkeypatch.setattr(kernel_cache, "_digest", lambda file: "new" if file.name == edited else digest(file))
    assert run_and_say_if_cached() == still_good


def test_the_sources_reach_one_step_outside_the_renderer():
    files = source_files(Path(pipeline.__file__))
    assert PACKAGE / "scene/node.py" in files  # For the depth types.
    assert PACKAGE / "scene/world.py" not in files


def test_the_renderer_imports_only_in_the_form_that_the_cache_follows():
    for file in source_files(Path(pipeline.__file__)):
        if file.is_relative_to(PACKAGE / "render"):
            for node in ast.walk(ast.parse(file.read_text("utf-8"))):
                if isinstance(node, ast.ImportFrom):
                    assert node.level == 0 and node.col_offset == 0, file
                elif isinstance(node, ast.Import):
                    assert not any(name.name.startswith("vrtools.") for name in node.names), file
