"""The manual's examples run, and its tables and links are in step with the project."""

import re
import shlex
from pathlib import Path

import pytest

from vrtools.source import limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = {
    page: re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S) for page in PAGES
}


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCKS[page]], ids=lambda page: page.name)
def test_the_examples_run(page, run):
    for language, text in BLOCKS[page]:
        if language == "python":
            exec(text, {"__name__": "example"})
            continue
        for line in text.replace("\\\n", " ").splitlines():
            program, *words = shlex.split(line, comments=True)
            assert program == "vrtools"
            run(*words)


def test_links_lead_somewhere():
    links = [
        page.parent / to for page in PAGES for to in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(PAGES[1:]) <= set(links)


def test_every_limit_is_listed():
    listed = re.findall(r"^\| ([\d,]+) \| (.*) \|$", (ROOT / "docs/limits.md").read_text("utf-8"), re.M)
    known = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    assert sorted(listed) == sorted((f"{limit.most:,}", limit.what) for limit in known)
