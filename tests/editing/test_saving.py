"""What reaches the disk."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from corpus import CORPUS, needs_corpus
from samples import CUBE_PLG, placed

import vrtools
from vrtools import VrtoolsError
from vrtools.editing import Change, Editor

UP = Change((0, 7, 0))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(("head", "tail"), [(b"", b""), (b"\xef\xbb\xbf", b"\x1aobject junk\0")])
def test_line_ends_marks_and_strange_bytes_stay(write, end, head, tail):
    def text(*lines):
        return head + end.join([*lines, b"", b"# caf\xe9", b"frobnicate 1 2", b""]) + tail

    write("cube.plg", CUBE_PLG)
    editor = Editor(write("w.wld", text(b"Object\xc2\xa0A=CUBE 1,1,1 0,0,0 0,1,0 * \xff")))
    editor.duplicate(editor.change(editor.world.find("a"), UP))
    editor.save()
    assert Path("w.wld").read_bytes() == text(
        b"Object\xc2\xa0A=CUBE 1,1,1 0,0,0 0,8,0 * \xff", b"Object\xc2\xa0a1=CUBE 1,1,1 0,0,0 0,8,0"
    )


def test_only_the_included_file_that_holds_the_line_is_written(write):
    write("cube.plg", CUBE_PLG)
    write("sub/PART.WLD", "object cube 1,1,1 0,0,0 0,0,0\r\n")
    editor = Editor(write("w.wld", "include sub\\part.wld\n"))
    editor.change(editor.world.nodes[0], UP)
    assert editor.save() == [Path("sub/PART.WLD")]
    assert Path("sub/PART.WLD").read_bytes() == b"object cube 1,1,1 0,0,0 0,7,0\r\n"


def test_a_file_that_has_changed_on_disk_is_not_replaced(write):
    write("cube.plg", CUBE_PLG)
    editor = Editor(write("w.wld", "object cube\n"))
    editor.change(editor.world.nodes[0], UP)
    write("w.wld", "object cube # Mine\n")
    with pytest.raises(VrtoolsError, match="changed on disk"):
        editor.save()
    assert Path("w.wld").read_text() == "object cube # Mine\n"
    assert vrtools.load(editor.save_copy()).nodes[0].position == (0, 7, 0)


def test_a_model_is_edited_in_a_new_world_beside_it(write):
    write("cube.wld", "title Taken")
    editor = Editor(write("cube.plg", CUBE_PLG))
    editor.change(editor.world.nodes[0], UP)
    assert editor.save() == [Path("cube-2.wld")]
    assert vrtools.load("cube-2.wld").nodes[0].position == (0, 7, 0)
    assert Path("cube.plg").read_text() == CUBE_PLG


@pytest.mark.parametrize(("name", "reason"), [("fair", "came with vrtools"), ("w.zip", "is in a zip")])
def test_a_bundled_or_zipped_world_is_saved_as_a_copy(write, name, reason):
    with zipfile.ZipFile("w.zip", "w") as archive:
        archive.writestr("PARK/W.WLD", "object ..\\plg\\cube\nscript w.bob\n")
        archive.writestr("PARK/w.bob", 'on_load() { create("extra"); }')
        archive.writestr("PARK/extra.plg", CUBE_PLG)
        archive.writestr("PLG/CUBE.PLG", CUBE_PLG)
    editor = Editor(name)
    editor.change(editor.world.nodes[0], UP)
    with pytest.raises(VrtoolsError, match=reason):
        editor.save()
    copy = vrtools.load(editor.save_copy())
    assert np.array_equal(placed(copy), placed(editor.world))
    assert all(file.is_relative_to(Path.cwd()) for file in copy.files)
    assert copy.warnings == vrtools.Simulation(copy).errors == []


@needs_corpus
def test_saving_a_real_world_untouched_or_with_its_edits_undone_changes_no_byte(tmp_path):
    before = contents(shutil.copytree(CORPUS / "rend386", tmp_path / "real", copy_function=shutil.copyfile))
    worlds, edited = [path for path in before if path.suffix.lower() == ".wld"], 0
    for path in worlds:
        editor = Editor(path)
        assert editor.save() == []
        for node in editor.world.nodes[:1]:
            editor.change(node, UP)
            (written,) = editor.save()
            old, new = before[written].splitlines(), written.read_bytes().splitlines()
            assert len(set(new) - set(old)) == 1
            editor.undo()
            edited += len(editor.save())
    assert len(worlds) >= 16 and edited >= 10
    assert contents(tmp_path / "real") == before
