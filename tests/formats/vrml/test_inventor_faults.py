"""Binary Inventor, and files of either form that are damaged or that multiply themselves."""

import contextlib
import random
import re
import struct

import pytest
from coin import coin_figures, needs_coin, write_binary
from inventor_samples import INVENTOR
from pytest import approx
from vrml_figures import figures

import vrtools
from vrtools import LimitError, VrtoolsError

EVERYTHING = """#Inventor V2.1 ascii
DEF top Separator {
  DEF view PerspectiveCamera { position 0 0 9 } SpotLight { dropOffRate 0.1 }
  Material { diffuseColor [1 0 0, 0 1 0] specularColor ~ } MaterialBinding { value PER_FACE }
  Texture2 { image 3 1 3 0xff0000 0x00ff00 0x0000ff } Texture2Transform { rotation 1 }
  Lamp { fields [ SFShort watts, MFString makers, SFTime lit ] watts -3 makers "a" lit 2 Sphere {} }
  DEF box Cube { width 3 } Transform { translation 1 2 3 rotation 1 1 0 1 scaleFactor 1 2 3 }
  Array { numElements1 2 USE box } Cylinder { parts (TOP | BOTTOM) radius 0.01 }
  Separator { Rotor { rotation 0 1 0 0.001 } Coordinate3 { point [0 0 0, 1 0 0, 0 1 0] } LineSet {} }
  Translation { translation 1 0 0 = SelectOne { type "MFVec3f" input 1 0 0 } . output }
  LOD { range 5 ShapeKit { transform Transform { translation 0 5 0 } shape Cube {} } Cone {} }
  Coordinate3 { point [0 0 0, 1 0 0, 0 1 0, 1 1 1] } ShapeHints { vertexOrdering CLOCKWISE }
  WWWAnchor { name "#view" IndexedTriangleStripSet { coordIndex [0, 1, 2, 3, -1] } }
  QuadMesh { verticesPerRow 2 verticesPerColumn 2 vertexProperty VertexProperty { orderedRGBA 0xff0000ff } }
}
"""
CURVED = """ProfileCoordinate2 { point [0 0, 1 0, 0 1] } LinearProfile { index [0 1 2 0] }
Text3 { string "a" }
Coordinate4 { point [0 0 0 1, 1 0 0 1, 0 1 0 2, 1 1 1 1] } Blinker { speed 2 Cone {} }
NurbsCurve { numControlPoints 3 knotVector [0 0 0 1 1 1] }
DrawStyle { style LINES } FaceSet { numVertices 3 }
"""


def words(*items):
    """Text, whole numbers, floats and bytes, as a binary file has them."""
    data = b""
    for item in items:
        if isinstance(item, str):
            data += struct.pack(">i", len(item)) + item.encode() + bytes(-len(item) % 4)
        else:
            data += (
                item
                if isinstance(item, bytes)
                else struct.pack(">i" if isinstance(item, int) else ">f", item)
            )
    return data


def binary(version, *items):
    return f"#Inventor V{version} binary  \n".encode() + words(*items)


CUBE = "width", 4.0, 0
SGI_IMAGE = "Texture2", 0, 1, "image", 1, 1, 3, b"\xff\0\0", 0
PADDED_IMAGE = "Texture2", 0, 1, "image", 1, 1, 3, b"\xff\0\0\0", 0
OLD_IMAGE = "Texture2", 1, "image", 1, 1, 3, 0xFF0000, 0
OLD_EXTENSION = "Lamp", "fields", 1, "SFFloat", "watts", 1, "watts", 60.0, 0
BINARIES = [
    binary(2.1, "Separator", 2, 0, 3, *SGI_IMAGE, "DEF", "a+0", "Cube", 0, 1, *CUBE, "USE", "a+0"),
    binary(2.1, "Group", 2, 0, 3, *PADDED_IMAGE, "DEF", "a+0", "Cube", 0, 1, *CUBE, "USE", "a+0"),
    binary(2.0, "Group", 4, *OLD_IMAGE, *OLD_EXTENSION, "DEF", "a+0", "Cube", 1, *CUBE, "USE", "a+0"),
    binary(1.0, "Separator", 0, 3, *OLD_IMAGE, "DEF", "a+0", "Cube", 1, *CUBE, "USE", "a+0"),
]


@pytest.mark.parametrize("data", BINARIES, ids=["SGI", "Coin", "2.0", "1.0"])
def test_each_binary_form(read, data):
    world = read("a.iv", data)
    assert figures(world) == (80, [-2, -1, -1, 2, 1, 1])
    assert world.find("a").surfaces[0].texture.mean == (1, 0, 0, 1)


@needs_coin
def test_coin_finds_the_same_and_its_binary_copy_is_the_same_world(read):
    text = read("a.iv", EVERYTHING)
    copy = vrtools.load(write_binary("a.iv", "b.iv"))

    def looks(world):
        return [(node.name, [surface.colour for surface in node.surfaces]) for node in world.nodes]

    assert looks(copy) == looks(text)
    assert (len(copy.clips), len(copy.links), len(copy.lights), copy.start.position) == (1, 1, 1, (0, 0, -9))
    assert figures(copy)[0] == approx(figures(text)[0])
    read("c.iv", re.sub("LOD { range 5", "Switch { whichChild 0", EVERYTHING))
    area, bounds = coin_figures("c.iv")
    assert figures(text) == (approx(area, rel=1e-3), approx(bounds, abs=1e-3))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (binary(2.1, "Coordinate3", 0, 1, "point", 2**31 - 1), "byte 60: the rest of the file is too short"),
        (binary(2.1, "Group", 2, 0, 10**9), "too short"),
        (binary(2.1, "Texture2", 0, 1, "image", 10**9, 10**9, 4), "the file ends"),
        (binary(2.1, 2**31 - 1), "the file ends"),
        (binary(2.1, "Cube", 0, 1, "girth", 1.0, 0), "'Cube' has no field 'girth'"),
        (INVENTOR + "Coordinate3 {\n point [ 0 0 0 }", "a.iv:3: did not expect '}'"),
        (INVENTOR + "Coordinate3 { point [ 0 0 nan ] }", "expected numbers for point, found 'nan'"),
        (INVENTOR + 'Info { string "cut', "never closed"),
    ],
    ids=range(8),
)
def test_a_fault_is_named(read, data, message):
    with pytest.raises(VrtoolsError, match=message):
        read("a.iv", data)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("DEF a Separator { Cube {} USE a }", "inside the node that it names"),
        ("Cube {} USE b", "no DEF before it"),
        ("Separator { Cube {} Coordinate3 { point [ 0 0 0", "3 brackets open"),
        ("Separator { Cube {}", "1 bracket open"),
        ("Cube {} }", "stray '}'"),
        ("Cube { width 2,5 }", "write decimals with a point"),
        ("Cube {} IndexedFaceSet { coordIndex [0 1 2] }", "beyond the 1 given"),
        ("Cube {} FaceSet { numVertices 2000000000 }", "more points than the 1 given"),
        ("Cube {} QuadMesh { verticesPerRow 2000000000 verticesPerColumn 99999 }", "more points"),
        ("Cube {} NurbsCurve { numControlPoints 2000000000 }", "do not fit"),
        ("Texture2 { image 99999 99999 3 0 } Cube {}", "does not fit"),
    ],
)
def test_a_fault_that_reading_goes_on_from(read, text, message):
    world = read("a.iv", INVENTOR + text)
    assert message in world.warnings[0]
    assert figures(world)[0] == 24


def doubling(leaf):
    return f"DEF a0 {leaf} " + "".join(f"DEF a{n + 1} Group {{ USE a{n} USE a{n} }} " for n in range(60))


@pytest.mark.parametrize(
    "data",
    [
        INVENTOR + doubling("Cube {}"),
        INVENTOR + doubling("Info {}"),
        INVENTOR + "Array { numElements1 30000 numElements2 30000 numElements3 30000 }",
        INVENTOR + "Array { numElements1 99 " * 9 + "Cube {}" + "}" * 9,
        INVENTOR + "Separator {" * 5000 + "}" * 5000,
        INVENTOR + "ShapeKit { shape " * 5000 + "Cube {}" + "}" * 5000,
        INVENTOR + "DEF a Cube {} " + "DEF a Group { USE b } DEF b Group { USE a }" * 300,
        INVENTOR + "Scale { scaleFactor 1e9 1e9 1e9 }" * 99 + "Cube {}",
        INVENTOR + "Texture2Transform { scaleFactor 1e9 1e9 }" * 99 + "Texture2 { image 1 1 1 0 } Cube {}",
        INVENTOR + 'File { name "a.iv" }',
        binary(2.1, *("Group", 2, 0, 1) * 5000),
    ],
    ids=range(11),
)
def test_what_multiplies_or_nests_without_end_is_refused(read, data):
    with pytest.raises(LimitError):
        read("a.iv", data)


def damaged(data, chance):
    at = chance.randrange(len(data))
    match chance.randrange(3):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + chance.randbytes(1) + data[at + 1 :]
    number = chance.choice(list(re.finditer(rb"\d+", data)))
    other = chance.choice([b"0", b"-1", b"-7", b"1e14", b"1e-300", b"99999", b"", b"0 0", b"[]"])
    return data[: number.start()] + other + data[number.end() :]


@pytest.mark.parametrize(
    "data", [EVERYTHING.encode(), (INVENTOR + CURVED).encode(), *BINARIES[::2]], ids=range(4)
)
def test_a_damaged_copy_gives_a_world_or_our_own_error(read, data):
    chance = random.Random(17)
    worlds = 0
    for _ in range(50):
        with contextlib.suppress(VrtoolsError):
            read("a.iv", damaged(data, chance))
            worlds += 1
    assert 0 < worlds < 50
