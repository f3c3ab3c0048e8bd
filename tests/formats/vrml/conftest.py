import pytest
from inventor_samples import INVENTOR
from vrml_samples import HEADER


@pytest.fixture
def wrl(read):
    """Load some VRML97."""
    return lambda text, **options: read("a.wrl", HEADER + text, **options)


@pytest.fixture
def iv(read):
    """Load some Inventor or VRML 1.0, which must give no warning."""

    def iv(text, header=INVENTOR):
        world = read("a.iv", header + text)
        assert not world.warnings
        return world

    return iv
