import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from samples import CUBE_PLG, box_of, where

from vrtools.formats._locate.examples import examples

CARD = "camera 1 0,0,-100 0,0,0 2\ncamera far 0,0,-200\npolyobj 4 15 -10,-10,0 -10,10,0 10,10,0 10,-10,0\n"
WHITE = (255, 255, 255)


def python(*words, **environment):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | environment
    return subprocess.run([sys.executable, *words], env=environment, capture_output=True, text=True)


def test_info_prints_a_line_of_json_for_each_file_and_goes_on_after_a_failure(run, write):
    result = run("info", "--json", "gone.plg", write('./a "b".plg', CUBE_PLG), status=1)
    failed, cube = map(json.loads, result.stdout.splitlines())
    assert failed == {"file": "gone.plg", "error": "gone.plg: no such file"}
    assert cube == {
        "file": './a "b".plg',
        "format": "plg",
        "objects": 1,
        "vertices": 8,
        "polygons": 6,
        "triangles": 12,
        "area": 60000,
        "bounds": [[0, 0, 0], [100, 100, 100]],
        "warnings": [],
        "notes": [],
    }


def test_check_fails_on_a_warning_and_info_does_not(run, write):
    path = write("w.wld", CARD + "object gone")
    assert "w.wld:4: cannot find" in run("check", path, status=1).stderr
    assert "warning" in run("info", path).stderr


def test_every_bundled_file_is_clean(run, bundled_once):
    assert "harbour: ok" in run("check", *[name for name in examples() if "." in name], "harbour").stdout


@pytest.mark.parametrize(
    ("options", "box"),
    [
        ("", (80, 30, 120, 70)),
        ("--camera FAR", (90, 40, 110, 60)),
        ("--stereo side-by-side --eye-spacing 20 --convergence 200", (45, 40, 155, 60)),
        ("--stereo side-by-side --eye-spacing 20 --convergence 200 --swap-eyes", (35, 40, 165, 60)),
        ("--cfg my.cfg", (45, 40, 155, 60)),
        ("--cfg my.cfg --stereo off", (80, 30, 120, 70)),
    ],
)
def test_render_follows_its_options(run, write, options, box):
    write("my.cfg", "stereotype split\neyespacing 20\nconvergence 200")
    run("render", write("w.wld", CARD), "-o", "out/w.png", "--size", "200x100", *options.split())
    assert box_of(where(np.array(Image.open("out/w.png")), WHITE)) == box


def test_classic_pictures_are_320x200(run):
    run("render", "harbour", "-o", "h.png", "--classic")
    assert Image.open("h.png").size == (320, 200)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--size 0x5", 2, "such as 1280x720"),
        ("--size 99999x99999", 1, "past the limit"),
        ("--stereo sequential", 2, "needs the viewer"),
        ("--convergence nan", 2, "finite"),
        ("--camera 7", 1, "it has 1, far"),
        ("-o w.wld", 1, "must end in"),
    ],
)
def test_render_refuses_what_it_cannot_do(run, write, options, status, message):
    assert (
        message in run("render", write("w.wld", CARD), "-o", "w.png", *options.split(), status=status).stderr
    )
    assert list(Path().iterdir()) == [Path("w.wld")]


def test_with_no_display_view_gives_a_render_command_that_works(write):
    result = python("-m", "vrtools", "view", "--size", "64x48", "--stereo", "anaglyph")
    assert result.returncode == 1 and "no display" in result.stderr
    subprocess.run(shlex.split(result.stderr.splitlines()[-1]), check=True)
    assert Image.open("harbour.png").size == (64, 48)


def test_rendering_needs_no_window_library(write):
    script = (
        "import sys, vrtools.cli; vrtools.cli.main(sys.argv[1:], standalone_mode=False);"
        "assert 'pyglet' not in sys.modules"
    )
    result = python("-c", script, "render", "-o", "a.png", write("cube.plg", CUBE_PLG))
    assert result.returncode == 0, result.stderr


def test_a_small_conversion_imports_only_what_it_needs(write):
    needless = ["zipfile", "vrtools.formats.obj.reader", "vrtools.scene.bodies"]
    script = (
        "import sys, vrtools.cli; vrtools.cli.main(sys.argv[1:], standalone_mode=False);"
        f"print([name for name in {needless} if name in sys.modules])"
    )
    result = python("-c", script, "convert", write("a.raw", "0 0 0 1 0 0 0 1 0\n"), "a.obj")
    assert result.stdout == "[]\n", result.stderr


def test_a_file_that_a_python_script_leaves_open_is_written_out(write):
    write("log.py", "log = open('log.txt', 'w')\ndef on_load(stage):\n    log.write('loaded')\n")
    command = [sys.executable, "-m", "vrtools", "run", "fir", "--time", "0", "--script", "log.py"]
    subprocess.run(command, check=True, capture_output=True)
    assert Path("log.txt").read_text() == "loaded"
