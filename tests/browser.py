"""Chromium, driven by Playwright, for the tests and the benchmark of the web page."""

import gzip
import io
import re
import shutil
from base64 import b64decode
from contextlib import contextmanager

import numpy as np
from PIL import Image

# The headless shell is the same engine with no toolbar, which would take over a second for each context.
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])), None
)
_SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
_PATIENCE = 120_000  # Milliseconds.


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_SOFTWARE_WEBGL)
        yield browser
        browser.close()


def packed_file(path, name):
    """One of the files that a page holds."""
    found = re.search(rf'id="{re.escape(name)}">([^<]*)<', path.read_text("utf-8"))
    return gzip.decompress(b64decode(found[1]))


class Tab:
    """One page, which notes its requests and whatever goes wrong in it. `page` is Playwright's."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(_PATIENCE)
        self.requests = []
        self.complaints = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.complaints.append(error.stack))
        self.page.on("console", self._hear)

    def _hear(self, message):
        is_advice = "GPU stall" in message.text  # It comes with reading pixels back.
        if message.type in ("error", "warning") and not is_advice:
            self.complaints.append(message.text)

    def open(self, path, address=""):
        """Load a file, and wait for its first picture."""
        url = path.resolve().as_uri()
        if self.page.url.startswith(url):  # A change of the address alone would not load it again.
            self.page.goto("about:blank")
        self.page.goto(f"{url}#{address}")
        self.page.wait_for_selector("body[data-ready]", state="attached")
        return self

    def go_to(self, address):
        """Change the address, and wait until the page has followed it."""
        self.page.evaluate(
            """address => new Promise(resolve => {
                addEventListener("hashchange", resolve, {once: true});
                location.hash = address;
            }).then(() => null)""",
            address,
        )

    @property
    def reason(self):
        """Why it shows the still picture; empty if it does not."""
        return self.page.text_content("#reason")

    def screenshot(self):
        """What a user sees, as RGB."""
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))

    def canvas(self):
        """The canvas alone, as RGB, which is quicker."""
        assert not self.reason
        url = self.page.evaluate("document.getElementById('view').toDataURL()")
        return np.asarray(Image.open(io.BytesIO(b64decode(url.partition(",")[2]))).convert("RGB"))
