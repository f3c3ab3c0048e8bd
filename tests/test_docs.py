"""The manual's examples run, and its tables and links are in step with the project."""

import inspect
import json
import math
import os
import re
import shlex
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import vrtools
from vrtools.io import limits
from vrtools.scene.measure import altitude, bounds

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python|text \S+)\n(.*?)^```", re.M | re.S)  # A text block names its file.
BLOCKS = {page: BLOCK.findall(page.read_text("utf-8")) for page in PAGES}
TUTORIAL = ROOT / "docs/tutorial.md"
BRIEF_FILM = "--fps", "0.25", "--size", "160x90"  # For the tutorial's.


@pytest.fixture
def follow(run, write, bundled_once, monkeypatch):
    """Do what a page says, among the files of the folder named after it."""
    # The window has tests of its own.
    monkeypatch.setattr("vrtools.viewer.launch.open_window", lambda shop, *_, **__: shop.session.draw())

    def follow(page):
        for file in page.with_suffix("").glob("*"):
            write(file.name, file.read_bytes())
        for language, text in BLOCKS[page]:
            if language == "python":
                exec(text, {"__name__": "example"})
            elif language == "sh":
                for line in text.replace("\\\n", " ").splitlines():
                    program, *words = shlex.split(line, comments=True)
                    assert program == "vrtools"
                    run(*words, *(BRIEF_FILM if "island.mp4" in words else ()))
            else:
                write(language.split()[1], text)

    return follow


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCKS[p] and p != TUTORIAL], ids=lambda p: p.name)
def test_the_examples_run(page, follow):
    follow(page)


def test_the_tutorial_gives_what_it_says(follow, run):
    """VRTOOLS_REDRAW=1 draws its pictures again; then look at them."""
    follow(TUTORIAL)
    nodes = json.loads(run("run", "island.zip", "--time", 15, "--json").stdout)["nodes"]
    assert nodes["balloon"]["position"] == pytest.approx([2000, 17000, 20000], abs=100)  # Half way round.
    for export, tolerance in ("island.glb", 0.01), ("island.xml", 8):
        low, high = bounds(vrtools.load(export))
        assert (high[0] - low[0], high[1]) == pytest.approx((200, 28), abs=tolerance)
    assert len((Path("island.wld").read_text() + Path("village.wld").read_text()).splitlines()) < 40
    assert b"ftyp" in Path("island.mp4").read_bytes()[:12]
    check_the_village(vrtools.load("village.wld"), vrtools.load("land.wld"))

    for made, name in ("island.png", "tutorial.png"), ("pair.png", "tutorial-pair.png"):
        stored = ROOT / "docs/images" / name
        if os.environ.get("VRTOOLS_REDRAW"):
            Image.open(made).convert("RGB").save(stored, optimize=True)
        now, then = (np.array(Image.open(path).convert("RGB"), int) for path in (made, stored))
        assert (abs(now - then).max(axis=2) > 24).mean() < 0.005


def check_the_village(village, land):
    assert (village.warnings, village.scripts) == ([], [])
    trees = village.find("forest").children
    assert len(trees) == 60
    for node in (*trees, *map(village.find, ("oak", "cabin", "tower"))):
        x, y, z = node.pose[:3, 3]
        assert -600 < y - altitude(land, x, z) <= 1e-6  # On a slope it sinks a little.

    simulation = vrtools.Simulation(village, camera=3)
    start = simulation.world_position("tom")

    def walk_in():
        for _ in range(20):
            simulation.viewer.move((0, 0, 500))
            simulation.advance(0.1)
        return simulation.viewer_position[2]

    assert walk_in() < -13200  # The door is at -13200, and the tower's middle at -11000.
    simulation.select("gate.leaf")
    simulation.advance(1.1)
    assert walk_in() > -11000
    x, y, z = simulation.world_position("tom")
    assert math.dist(start, (x, y, z)) > 4000
    assert y == pytest.approx(altitude(land, x, z), abs=100)


def test_links_lead_somewhere():
    links = [
        page.parent / to for page in PAGES for to in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(PAGES[1:]) <= set(links)


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_to_sections_find_their_headings():
    links = [
        (page.parent / (to or page.name), anchor)
        for page in PAGES
        for to, anchor in re.findall(r"\]\(([^)#:]*)#([^)]*)\)", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, anchor) for page, anchor in links if anchor not in anchors_of(page)] == []


def test_the_signatures_are_true():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    cells = [line.split(" | ")[0] for line in page.splitlines() if line.startswith("| `")]
    signatures = [found for cell in cells for found in re.findall(r"`([\w.]+)\((.*?)\)`", cell)]
    assert len(signatures) > 40
    for path, parameters in signatures:
        names = {"inf": math.inf}
        exec(f"def written({parameters}): pass", names)
        true = inspect.signature(reduce(getattr, path.split("."), vrtools)).parameters
        for name, written in inspect.signature(names["written"]).parameters.items():
            if written.kind != written.VAR_KEYWORD:
                assert (written.kind, written.default) == (true[name].kind, true[name].default), (path, name)


def test_every_limit_is_listed():
    listed = re.findall(r"^\| ([\d,]+) \| (.*) \|$", (ROOT / "docs/limits.md").read_text("utf-8"), re.M)
    known = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    assert sorted(listed) == sorted((f"{limit.most:,}", limit.what) for limit in known)
