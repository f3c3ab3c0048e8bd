import pytest
from samples import CUBE_PLG
from viewer.user import CAMERA, User

ARM_FIG = "plgfile = cube;\n{ name = arm; pos = 200,0,0; plgfile = cube; }\n"


@pytest.fixture
def open_world(write):
    """A user of `w.wld`, which has the plain camera and then this text."""
    write("cube.plg", CUBE_PLG)
    write("arm.fig", ARM_FIG)
    return lambda text, *flags: User(write("w.wld", CAMERA + text), *flags)
