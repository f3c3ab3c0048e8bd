"""Formats that are known and not read, and files that only look like ours."""

import gzip
import zipfile
from pathlib import Path

import pytest
from samples import CUBE_PLG

from vrtools import VrtoolsError, convert_all, load

X3D = "#X3D V3.0 utf8\ncamera 1\n"
SQUARE = "QUAD 0 0 0 1 0 0 1 1 0 0 1 0"


@pytest.mark.parametrize("name", ["a", "a.wld", "a.obj", "a.txt"])
@pytest.mark.parametrize(
    ("content", "title"),
    [
        (X3D, "X3D"),
        (b"\xef\xbb\xbf#X3D V3.1 utf8\r\n", "X3D"),
        (gzip.compress(X3D.encode(), mtime=0), "X3D"),
        ('<?xml version="1.0"?>\n<!DOCTYPE X3D>\n<!-- <a> -->\n<X3D/>', "X3D"),
        (b"AC1009\0\0\0\0", "AutoCAD DWG"),
    ],
    ids=range(5),
)
def test_a_known_format_is_refused_by_name_whatever_it_is_called(read, name, content, title):
    with pytest.raises(VrtoolsError, match=f"this is {title}, which vrtools does not read; open it in"):
        read(name, content)


def test_an_extension_counts_only_where_the_content_shows_nothing(read):
    with pytest.raises(VrtoolsError, match="this is 3ds Max"):
        read("a.max", b"\xd0\xcf\x11\xe0")
    assert [read(name, CUBE_PLG).format for name in ("b.max", "b.mesh", "b.x")] == ["plg"] * 3


def test_a_plg_may_be_named_as_an_oogl_keyword(read):
    assert read("a", "SPHERE 3 1\n0 0 0\n1 0 0\n0 1 0\n0x11FF 3 0 1 2\n").format == "plg"


def test_a_world_names_the_format_of_an_object_that_it_cannot_place(read, write):
    write("tree.x3dv", X3D)
    assert "this is X3D" in read("a.wld", "object tree.x3dv\n").warnings[0]


def test_text_is_a_wld_only_by_name_or_by_most_of_its_lines(read):
    prose = "Notes on my world\ntitle of it is Park\nand it has trees\n"
    with pytest.raises(VrtoolsError, match="neither its name nor its content"):
        read("notes.txt", prose)
    assert read("notes.wld", prose).format == "wld"
    assert read("world.txt", "title Park\nhither 10\nmisspelt 1\n").format == "wld"


def test_a_batch_passes_over_an_unread_format_and_says_why(write, run):
    others = {"configure.ac": "AC_INIT(x)\n", "sizes.list": "1 2 3\n", "README": "start here\nand read\non\n"}
    for name, content in {
        "a.quad": SQUARE,
        "b.list": f"LIST {{ {SQUARE} }}",
        "a.x3dv": X3D,
        **others,
    }.items():
        write(f"in/{name}", content)
    results = {result.source.name: result for result in convert_all(["in"], "off", "out", report="r.csv")}
    assert {name for name, result in results.items() if not result.error} == {"a.quad", "b.list"}
    assert results["a.quad"].target.name == "a.off"
    assert "a.x3dv" not in results and "this is X3D" in Path("r.csv").read_text()
    assert "this is X3D" in run("convert", "in", "--to", "off", "--out-dir", "out", "--jobs", 1).stderr
    assert "this is X3D" in run("check", "in", status=1).stderr
    assert not results.keys() & others.keys()


def test_a_zip_stands_for_the_model_that_is_read_best(write):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.x3dv", X3D)
    with pytest.raises(VrtoolsError, match="this is X3D"):
        load("a.zip")
    with zipfile.ZipFile("b.zip", "w") as archive:
        for name, content in {"a.x3dv": X3D, "a.lwo": "FORM....LWO2", "a.plg": CUBE_PLG}.items():
            archive.writestr(name, content)
    assert load("b.zip").format == "plg"
