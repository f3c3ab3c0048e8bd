"""`view`, called from Python."""

from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from samples import CUBE, CUBE_PLG
from viewer.user import User, opened_by

from vrtools import Behaviour, Camera, Editor, VrtoolsError, World
from vrtools.viewer.launch import view


@pytest.fixture
def world():
    world = World.of(CUBE)
    world.cameras[1] = Camera((0, 0, -1600))
    return world


def test_a_world_with_no_file_plays_and_can_be_walked_in_and_is_left_unchanged(world):
    class Rise(Behaviour):
        def on_step(self, stage, seconds):
            stage.world.nodes[0].position = (0, 50, 0)

    user = User(app=opened_by(view, world, scripts=[Rise()]))
    user.session.set_movement("walk")
    user.keys("s")
    user.input.advance(0.2)
    assert user.session.navigator.camera.position[2] < -1600
    assert user.session.world.nodes[0].position == (0, 50, 0) and world.nodes[0].position == (0, 0, 0)


@pytest.mark.parametrize("keys", ["ctrl+e", "ctrl+d", "ctrl+s", "ctrl+shift+s", "ctrl+r"])
def test_a_world_with_no_file_says_that_it_cannot_be_edited(world, keys):
    user = User(app=opened_by(view, world))
    user.keys(keys)
    assert "cannot be edited" in user.notice and user.app.editing is None
    user.keys("escape")
    assert user.app.finished


def test_options_that_need_a_file_are_refused_with_a_world(world):
    for option in "edit", "watch":
        with pytest.raises(VrtoolsError, match="cannot be edited"):
            view(world, **{option: True})
    with pytest.raises(TypeError, match="unit"):
        view(world, unit="m")


def at_the_window(monkeypatch, act):
    monkeypatch.setattr("vrtools.viewer.launch.open_window", lambda app, _: act(User(app=app)))


def add_and_discard(user):
    user.app.document.editor.add("barrel", (0, 0, 0))
    user.keys("ctrl+q alt+d")
    assert user.app.finished


@pytest.mark.parametrize(
    ("act", "is_kept"),
    [
        (lambda user: user.keys("ctrl+q"), False),
        (add_and_discard, False),
        (lambda user: user.keys("ctrl+s ctrl+q"), True),
        (lambda user: Path("islnd.wld").write_text("title Typed elsewhere\n"), True),
    ],
)
def test_a_new_world_is_kept_only_if_it_was_saved(write, monkeypatch, capsys, act, is_kept):
    at_the_window(monkeypatch, act)
    view("islnd.wld", edit=True, size=(64, 48))
    assert Path("islnd.wld").exists() == is_kept
    assert ("removed islnd.wld" in capsys.readouterr().err) != is_kept


def test_a_new_world_goes_if_the_viewer_cannot_start_and_an_old_empty_one_stays(write, monkeypatch):
    at_the_window(monkeypatch, lambda user: None)
    with pytest.raises(VrtoolsError, match="no camera"):
        view("isle.wld", edit=True, camera=7)
    assert not Path("isle.wld").exists()

    Editor.new("isle.wld")
    view("isle.wld", edit=True, size=(64, 48))
    assert Path("isle.wld").exists()


def test_a_new_world_stays_while_it_has_edits_to_recover(write, monkeypatch):
    monkeypatch.setattr(Editor, "save_copy", Mock(side_effect=VrtoolsError("the disk is full")))
    at_the_window(monkeypatch, lambda user: user.app.document.editor.add("barrel", (0, 0, 0)))
    with pytest.raises(VrtoolsError, match="full"):
        view("isle.wld", edit=True, size=(64, 48))
    assert len(Editor("isle.wld", recovery=True).recoveries()) == 1


def test_keywords_set_the_view_and_reach_load(write):
    write("cube.txt", CUBE_PLG)
    app = opened_by(view, "cube.txt", format="plg", size=np.array([64, 48]), stereo="anaglyph", eye_spacing=3)
    assert app.session.draw().shape == (48, 64, 3)
    assert (app.session.stereo.mode, app.session.stereo.eye_spacing) == ("anaglyph", 3)

    write("w.wld", "camera 1 1,0,0\ncamera Roof 2,0,0\n")
    assert opened_by(view, "w.wld", camera="roof").session.navigator.camera.position == (2, 0, 0)
    with pytest.raises(VrtoolsError, match="no camera '7'; it has 1, "):
        view("w.wld", camera=7)


def test_problems_are_printed_safely_or_passed_on_and_script_errors_are_returned(write, monkeypatch, capsys):
    monkeypatch.setattr("vrtools.viewer.launch.open_window", lambda *_: None)
    write("w.wld", "camera 1 0,0,0\nobject a\x1bb\n")
    write("s.bob", "f( {")
    (error,) = view("w.wld", scripts=["s.bob"])
    printed = capsys.readouterr().err
    assert "warning: w.wld:2" in printed and f"error: {error}" in printed and "\x1b" not in printed

    reports = []
    view("w.wld", scripts=["s.bob"], report=lambda severity, message: reports.append(severity))
    assert reports == ["warning", "error"] and not capsys.readouterr().err
