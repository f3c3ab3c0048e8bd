import gc
import os
import shutil
import subprocess
import uuid

import pytest
from browser import CHROMIUM, Tab, chromium
from bundled import read_world_or_copy
from click.testing import CliRunner
from corpus import NO_CORPUS
from hypothesis import settings

import vrtools
from vrtools.cli import main
from vrtools.formats.load import read_world
from vrtools.physics.fitting.mesh_fit import fit_mesh

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips",
        action="store_true",
        help="Fail a test that would be skipped, unless for want of the corpus.",
    )


def pytest_xdist_setupnodes():
    """Compile the renderer once, and not in every worker."""
    vrtools.Renderer(8, 8, shadows=True).draw(vrtools.generate.box())
    vrtools.Renderer(8, 8).draw(vrtools.generate.box())


def pytest_collection_finish():
    """Spare the collector from walking every module, test and shared world, again and again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and item.config.getoption("--no-skips") and NO_CORPUS not in report.longrepr[-1]:
        report.outcome, report.longrepr = "failed", f"--no-skips: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def recovery_folder(tmp_path_factory, monkeypatch):
    """Each test's editors keep their recovery copies in a folder of its own, which does not exist yet."""
    folder = tmp_path_factory.getbasetemp() / "recovery" / uuid.uuid4().hex
    monkeypatch.setenv("VRTOOLS_RECOVERY", str(folder))
    return folder


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Make a file in a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def read(write):
    """Make a file and load it."""
    return lambda name, content, **options: vrtools.load(write(name, content), **options)


@pytest.fixture
def run(write):
    """Run a command in that folder, and check its exit status."""

    def run(*words, status=0):
        result = CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def bundled_once(monkeypatch):
    """Loading a bundled example gives a copy of the one that all the tests share."""
    monkeypatch.setattr("vrtools.formats.load.read_world", read_world_or_copy)


@pytest.fixture
def loaded_once(monkeypatch):
    """Loading a file again gives a copy of the first result: for a test whose inputs do not change."""
    worlds = {}

    def read_once(source, options):
        key = source.path, options
        if key not in worlds:
            worlds[key] = read_world(source, options)
        return worlds[key].copy()

    monkeypatch.setattr("vrtools.formats.load.read_world", read_once)


@pytest.fixture
def fitted_once(monkeypatch):
    """Primitives are fitted once to each shape: for a test that saves the same one many times."""
    fits = {}

    def fit_once(mesh, max_parts, tolerance, progress):
        arrays = mesh.vertices, mesh.polygons.indices, mesh.polygons.sizes, mesh.slots
        key = *(array.tobytes() for array in arrays), max_parts, tolerance
        if key not in fits:
            fits[key] = fit_mesh(mesh, max_parts, tolerance, progress)
        return fits[key]

    monkeypatch.setattr("vrtools.physics.rigid_bodies.fit_mesh", fit_once)


@pytest.fixture
def x_server():
    """The name of an X server for this test alone, so that another test's keys and pointer are not in it."""
    if not all(map(shutil.which, ["Xvfb", "xdotool"])):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def display(x_server, recovery_folder):
    """The environment for a program that is to use that server."""
    return os.environ | {"DISPLAY": x_server}


@pytest.fixture(scope="session")
def browser():
    """One Chromium, with WebGL 2 in software."""
    pytest.importorskip("playwright")
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def _shared_tab(browser):
    return Tab(browser.new_context())


@pytest.fixture
def open_page(_shared_tab):
    """Open a file in a shared `Tab`, since a new one takes a second. The test fails if it complains."""
    tab = _shared_tab

    def open_page(path, address="", size=(320, 200)):
        width, height = size
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.requests.clear()
        tab.complaints.clear()
        return tab.open(path, address)

    yield open_page
    tab.page.evaluate("void (window.requestAnimationFrame = () => 0)")  # So that it does not run on.
    assert tab.complaints == []


@pytest.fixture
def new_tab(browser):
    """Open a `Tab` of a size, with Playwright's options for a context. The test fails if one complains."""
    tabs = []

    def new_tab(size=(320, 200), **options):
        width, height = size
        tabs.append(Tab(browser.new_context(viewport={"width": width, "height": height}, **options)))
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.page.context.close()
    assert [complaint for tab in tabs for complaint in tab.complaints] == []
