"""The resolver, on an imaginary disk with Windows' rules for paths."""

import ntpath
from pathlib import PureWindowsPath

import pytest

from vrtools.io.files import Resolver
from vrtools.io.zip.paths import case_blind

DISK = [
    r"C:\Worlds\Chair.plg",
    r"C:\Models\Chair.plg",
    r"D:\Models\Chair.plg",
    r"\\office\share\Models\Chair.plg",
    r"\\stranger\share\Models\Lamp.plg",
]


class WindowsResolver(Resolver):
    def _absolute(self, folder):
        return folder

    def _is_file(self, path):
        return PureWindowsPath(ntpath.normpath(path)) in map(PureWindowsPath, DISK)

    def _listing(self, folder):
        assert "stranger" not in folder.drive
        folder = PureWindowsPath(ntpath.normpath(folder))
        below = [path for path in map(PureWindowsPath, DISK) if path.is_relative_to(folder)]
        return case_blind({name: name for name in (path.parts[len(folder.parts)] for path in below)})


@pytest.mark.parametrize(
    ("folder", "name", "found"),
    [
        (r"C:\Worlds", r"D:\MODELS\CHAIR.PLG", r"D:\Models\Chair.plg"),
        (r"C:\Worlds", "d:/models/chair.plg", r"D:\Models\Chair.plg"),
        (r"D:\Models", r"C:\Models\chair.plg", r"C:\Models\Chair.plg"),
        (r"D:\Models", r"\models\chair.plg", r"D:\Models\Chair.plg"),
        (r"C:\Worlds", r"..\models\chair.plg", r"C:\Models\Chair.plg"),
        (r"C:\Worlds", r"A:\models\chair.plg", r"C:\Models\Chair.plg"),
        (r"C:\Worlds", r"A:\old\chair.plg", r"C:\Worlds\Chair.plg"),
        (r"\\office\share\Worlds", r"\\office\share\models\chair.plg", r"\\office\share\Models\Chair.plg"),
        (r"C:\Worlds", r"\\stranger\share\Models\Lamp.plg", None),
    ],
)
def test_a_name_is_followed_by_windows_rules(folder, name, found):
    path = WindowsResolver().find(name, [PureWindowsPath(folder)])
    assert (path and PureWindowsPath(ntpath.normpath(path))) == (found and PureWindowsPath(found))
