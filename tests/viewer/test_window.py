"""The real window, under Xvfb."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab
from samples import box_of, where

RED = (170, 0, 0)
WORLD = """title Test card
camera 1 0,0,-9000 0,0,0 2
camera 2 0,0,-3000 0,0,0 2
stepsize 5
options cfp
eyespacing 200
convergence 100000
polyobj 4 4 -500,0,0 -500,1000,0 500,1000,0 500,0,0
script card.bob
"""
SCRIPT = """
on_key(key) { if (key == "7") print("key ", key_down(key), "\\n"); }
on_step() { if (selected()) { print("clicked\\n"); select(nil); while (1); } }
"""


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the viewer did not respond"
        time.sleep(0.05)
    return result


@pytest.fixture
def viewer(display, write):
    write("card.bob", SCRIPT)
    command = [sys.executable, "-m", "vrtools", "view", write("card.wld", WORLD), "--size", "400x300"]
    with subprocess.Popen(
        command, env=display, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        yield process
        process.kill()


def test_move_change_stereo_take_a_screenshot_and_quit(viewer, display):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=display, capture_output=True, text=True).stdout.strip()

    def screen():
        assert viewer.poll() is None, viewer.stderr.read()
        return np.array(ImageGrab.grab(xdisplay=display["DISPLAY"]).convert("RGB"))

    def card():
        return box_of(mask) if (mask := where(screen(), RED)).any() else None

    until(card)
    window = xdotool("search", "--name", "Test card")
    xdotool("windowmove", window, "0", "0", "mousemove", "50", "50", "windowfocus", window, "key", "F2")
    until(lambda: card() == (133, 17, 267, 150))  # Above the middle, so the picture is the right way up.

    xdotool("key", "7", "mousemove", "200", "100", "click", "1", "mousemove", "50", "50")
    assert [viewer.stdout.readline() for _ in range(2)] == ["key 1\n", "clicked\n"]
    assert "card.bob:3: past the limit" in viewer.stderr.readline()  # The script stops; the viewer goes on.

    until(card)
    xdotool("keydown", "s")
    until(lambda: card()[1] > 60)
    xdotool("keyup", "s", "mousedown", "1", "mousemove", "100", "50", "mouseup", "1")
    until(lambda: card()[0] + card()[2] < 300)

    xdotool("windowsize", window, "600", "400", "key", "F2")
    until(lambda: card() == (200, 0, 400, 200))

    xdotool("key", "m", "m", "p")
    until(Path("vrtools-0001.png").exists)
    shot = np.array(Image.open("vrtools-0001.png"))
    left, right = (box_of(where(eye, RED)) for eye in np.hsplit(shot, 2))
    assert (left, right) == ((110, 100, 210, 200), (90, 100, 190, 200))
    until(lambda: np.array_equal(screen()[:300, :600], shot[:300]))

    xdotool("key", "Escape")
    assert viewer.wait(30) == 1  # Because of the script.
    assert "Traceback" not in viewer.stderr.read()
