"""Every command's help has an example, and every example runs."""

import re
import shlex
import subprocess
import sys
import threading
import tomllib
from importlib import import_module
from pathlib import Path

import click
import pytest
from samples import CUBE_PLG, wedge_3ds

from vrtools.cli import main
from vrtools.serving.serve import serve

SCRIPTS = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"][
    "scripts"
]
# The user's own files, which some examples speak of.
OWN = {
    "chair.off": "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
    "chair.raw": "0 0 0 1 0 0 0 1 0\n",
    "chair.dxf": "0 SECTION 2 ENTITIES 0 3DFACE 11 9 21 0 12 0 22 9 0 ENDSEC 0 EOF ".replace(" ", "\n"),
    "chair.3ds": wedge_3ds(),
    "old-models/cube.plg": CUBE_PLG,
    "my-world.wld": "object box\n",
    "trees.csv": "name,longitude,latitude\noak,4.901,52.371\n",
    "hello.bob": 'main() { print("Hello, ", getarg(1)); }',
}


def commands(command, name):
    yield name
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            yield from commands(command.get_command(context, each), f"{name} {each}")


@pytest.fixture
def shell(write, monkeypatch, capsys):
    """Run a line through the installed entry point, and return what it printed."""

    def shell(line):
        words = shlex.split(line)
        module, function = SCRIPTS[words[0]].split(":")
        monkeypatch.setattr("sys.argv", words)
        with pytest.raises(SystemExit) as stop:
            getattr(import_module(module), function)()
        printed = capsys.readouterr()
        assert stop.value.code == 0, f"{line}\n{printed.err}"
        return printed.out

    return shell


def serve_for_a_moment(file, **options):
    """On the loopback address, even for `--lan`."""
    stop = threading.Event()
    stop.set()
    serve(file, **options | {"host": "127.0.0.1" if options["lan"] else None, "port": 0, "stop": stop})


@pytest.mark.parametrize("name", [*commands(main, "vrtools"), *sorted(SCRIPTS.keys() - {"vrtools"})])
def test_the_examples_run(name, shell, write, bundled_once, monkeypatch, tmp_path):
    frames = []  # The window has tests of its own.
    monkeypatch.setattr("vrtools.viewer.launch.open_window", lambda *given, **_: frames.append(given))
    monkeypatch.setattr("vrtools.serving.serve.serve", serve_for_a_moment)
    monkeypatch.setattr("vrtools.serving.certificate.user_state_path", lambda name: tmp_path / name)
    block = re.search(r"^ +Examples?\b.*\n((?: +\S.*\n)+)", shell(f"{name} --help"), re.MULTILINE)
    assert block, "there is no example"
    lines = [line.strip() for line in block[1].splitlines()]
    assert all(f"{line} ".startswith(f"{name} ") for line in lines)
    for file, content in OWN.items():
        write(file, content)
    for line in lines:
        before = set(tmp_path.rglob("*"))
        assert shell(line) or frames or set(tmp_path.rglob("*")) > before, f"{line} did nothing"


@pytest.mark.parametrize("group", [[], ["generate"]])
def test_no_summary_of_a_command_is_cut_short(run, group):
    _, summaries = run(*group, "--help").stdout.split("Commands:")
    assert "..." not in summaries


def test_the_list_of_commands_needs_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "vrtools", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imported
    assert not any(heavy in imported for heavy in ("numpy", "lark", "rich"))
