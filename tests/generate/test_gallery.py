"""The gallery's pictures are what its commands make. VRTOOLS_REDRAW=1 draws them again; then look at them."""

import os
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"
ROWS = re.findall(
    r"^\| !\[.*\]\((.*)\) \| `vrtools (.*)` \|$", (DOCS / "gallery.md").read_text("utf-8"), re.M
)


def test_every_picture_has_a_command():
    assert sorted(DOCS / picture for picture, _ in ROWS) == sorted((DOCS / "images/gallery").iterdir())


@pytest.mark.parametrize(("picture", "command"), ROWS, ids=[Path(picture).stem for picture, _ in ROWS])
def test_a_picture_is_up_to_date(run, picture, command):
    run(*(words := shlex.split(command)))
    camera = ["--camera", 2] if words[-1].endswith(".wld") else []
    run("render", words[-1], "-o", "now.png", "--size", "320x240", "--supersample", 3, *camera)
    if os.environ.get("VRTOOLS_REDRAW"):
        Image.open("now.png").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
            DOCS / picture, optimize=True
        )
    now, stored = (np.array(Image.open(path).convert("RGB"), int) for path in ("now.png", DOCS / picture))
    assert (abs(now - stored).max(axis=2) > 24).mean() < 0.005
