"""VRML 1.0 and ASCII Inventor: groups, transforms, other files, cameras, lights and syntax."""

import math

import numpy as np
import pytest
from inventor_samples import (
    BLUE,
    GREEN,
    GREY,
    GRID,
    INVENTOR,
    RED,
    SQUARE,
    THREE_COLOURS,
    VRML1,
    colours,
    places,
    shown,
)
from pytest import approx
from vrml_figures import figures


@pytest.mark.parametrize(
    ("group", "x", "colour"),
    [
        ("Separator {", 0, GREY),
        ("WWWAnchor {", 0, GREY),
        ("Group {", 5, RED),
        ("TransformSeparator {", 0, RED),
        ("Switch { whichChild -3", 5, RED),
        ("Switch { whichChild 0", 5, GREY),
        ("Switch {", 0, GREY),
    ],
)
def test_what_a_group_lets_out(iv, group, x, colour):
    world = iv(f"{group} Translation {{ translation 5 0 0 }} Sphere {{}} {THREE_COLOURS} }} Cube {{}}")
    assert places(world)[-1] == [x, 0, 0]
    assert colours(world)[-1] == colour


def test_use_takes_the_current_state_and_shares_the_mesh_where_it_can(iv):
    world = iv(
        f"{GRID} DEF A IndexedFaceSet {{ coordIndex [0 1 3] }} {THREE_COLOURS} USE A "
        "Coordinate3 { point [0 0 0, 4 0 0, 0 0 0, 0 4 0] } USE A"
    )
    first, second, third = (node.mesh for node in shown(world))
    assert first is second
    assert (first.area, third.area) == (0.5, 8)
    assert colours(world) == [GREY, RED, RED]


def test_use_takes_the_latest_name_and_a_group_keeps_its_name_and_origin(iv):
    world = iv(
        "DEF A Sphere {} DEF A Cube {} "
        "DEF arm+1 Separator { Translation { translation 1 2 3 } USE A Cone {} } "
        'Separator { Label { label "leg" } Cone {} }'
    )
    assert world.find("arm").position == (1, 2, -3)
    assert world.find("arm").children[0].mesh.area == 24
    assert world.find("leg").mesh


@pytest.mark.parametrize(
    ("transform", "bounds"),
    [
        ("Transform { translation 1 0 0 rotation 0 0 1 1.5707963 scaleFactor 2 1 1 }", [0, 0, 0, 1, 2, 0]),
        ("Transform { scaleFactor 3 3 3 center 1 1 0 }", [-2, -2, 0, 1, 1, 0]),
        ("Transform { scaleFactor 2 1 1 scaleOrientation 0 0 1 1.5707963 }", [0, 0, 0, 1, 2, 0]),
        ("RotationXYZ { axis X angle 1.5707963 }", [0, 0, 0, 1, 0, 1]),
        ("MatrixTransform { matrix 2 0 0 0  0 2 0 0  0 0 2 0  6 0 8 2 }", [3, 0, 4, 4, 1, 4]),
        ("Units { units FEET } Units { units INCHES }", [0, 0, 0, 0.0254, 0.0254, 0]),
        ("Scale { scaleFactor 9 9 9 } ResetTransform {}", [0, 0, 0, 1, 1, 0]),
        ("Translation { translation 9 9 9 ~ } Rotation { rotation 0 0 0 2 }", [0, 0, 0, 1, 1, 0]),
        ("TrackballManip { translation 0 0 2 }", [0, 0, 2, 1, 1, 2]),
    ],
)
def test_transforms(iv, transform, bounds):
    assert figures(iv(transform + SQUARE))[1] == approx(bounds, abs=1e-6)


def test_copies_can_each_take_another_child_of_a_switch(iv):
    choice = "Switch { whichChild -2 BaseColor { rgb 1 0 0 } BaseColor { rgb 0 1 0 } } PointSet {}"
    world = iv(f"Array {{ numElements1 3 numElements3 2 separation3 0 0 4 origin CENTER {choice} }}")
    assert places(world) == [[x, 0, z] for z in (-2, 2) for x in (-1, 0, 1)]
    assert colours(world) == [RED, GREEN] * 3
    matrices = "1 0 0 0 0 1 0 0 0 0 1 0 7 0 0 1, 1 0 0 0 0 1 0 0 0 0 1 0 0 8 0 1"
    assert places(iv(f"MultipleCopy {{ matrix [{matrices}] Cube {{}} }}")) == [[7, 0, 0], [0, 8, 0]]


def test_a_kit_has_its_parts_in_the_order_of_its_catalogue(iv):
    world = iv(
        "DEF body ShapeKit { shape Sphere {} localTransform Transform { translation 0 1 0 } "
        "childList NodeKitListPart { containerNode Separator { ShapeKit {} ShapeKit { shape NULL } } } "
        "transform Transform { translation 3 0 0 } "
        f"appearance AppearanceKit {{ material {THREE_COLOURS} }} }}"
    )
    assert places(world) == [[3, 0, 0], [3, 1, 0]]
    assert set(colours(world)) == {RED}


@pytest.mark.parametrize(("header", "change"), [(VRML1, 10), (INVENTOR, 5)])
def test_levels_of_detail(iv, header, change):
    world = iv(
        "Scale { scaleFactor 2 2 2 } LOD { range [10] center 0 0 1 Cube {} Sphere {} Cone {} }", header
    )
    near, far = (node.traits.distances for node in world.nodes if node.traits.distances)
    assert (near.near, near.far, far.near, far.far) == approx((0, change, change, math.inf))
    assert near.centre == (0, 0, -1)
    assert figures(world)[0] == 96
    assert sum(node.traits.role == "stand-in" for node in world.nodes) == 1


def test_a_quarter_of_the_screen_area_is_twice_as_far(iv):
    world = iv("LevelOfDetail { screenArea [400, 100] Cube {} Sphere {} Cone {} }")
    middle = [node.traits.distances for node in world.nodes if node.traits.distances][1]
    assert middle.far == approx(2 * middle.near)


def test_a_file_lets_its_state_out_and_an_inline_does_not(iv, write):
    write("parts/paint.iv", INVENTOR + 'Cube {} File { name "red.iv" }')
    write("parts/red.iv", INVENTOR + THREE_COLOURS)
    write("new.wrl", "#VRML V2.0 utf8\nShape { geometry Box {} }")
    for kind, colour in (("File", RED), ("WWWInline", GREEN)):
        world = iv(f'BaseColor {{ rgb 0 1 0 }} {kind} {{ name "parts/paint.iv" }} Cube {{}}')
        assert colours(world) == [GREEN] * 6 + [colour] * 6
        assert len(world.files) == 3
    assert figures(iv('Scale { scaleFactor 1 2 3 } WWWInline { name "new.wrl" }'))[1] == [-1, -2, -3, 1, 2, 3]


def test_a_url_is_not_fetched(read):
    world = read("a.wrl", VRML1 + 'WWWInline { name "http://example.invalid/a.wrl" alternateRep Cube {} }')
    assert "never fetched" in world.warnings[0]
    assert figures(world)[0] == 24


def test_cameras_links_and_settings(iv, write):
    write("next.wrl", VRML1)
    world = iv(
        'DEF Title Info { string "A \\"house\\"" } DEF Viewer Info { string "walk" } '
        'DEF BackgroundColor Info { string "0 0 1" } Translation { translation 0 2 0 } '
        "DEF Cameras Switch { whichChild 1 DEF Back PerspectiveCamera {} "
        "DEF Side PerspectiveCamera { position 5 0 0 orientation 0 1 0 1.5707963 } } "
        'WWWAnchor { name "#Back" description "Round" Cube {} } WWWAnchor { name "next.wrl#Door" Cone {} }',
        VRML1,
    )
    assert world.cameras.resolve("Side") == 1
    assert approx(np.array([[-1, 0, 0], [5, 2, 0]]), abs=1e-6) == world.start.pose[:3, 2:].T
    here, away = world.links
    assert (world.cameras[here.camera].position, here.description) == ((0, 2, -1), "Round")
    assert (away.file.name, away.camera) == ("next.wrl", "door")
    assert (world.viewing.title, world.viewing.orbit, world.backdrop.sky) == (['A "house"'], False, BLUE)


def test_lights_and_fog(iv):
    world = iv(
        "Environment { ambientIntensity 0.5 fogType HAZE fogVisibility 30 } "
        "Translation { translation 0 0 3 } "
        "DEF sun DirectionalLight { direction 0 -1 0 color 1 0 0 } USE sun PointLight { on FALSE } "
        "SpotLight { intensity 0.25 cutOffAngle 0.5235988 } Cube {}"
    )
    sun, spot = world.lights
    assert (sun.position, sun.directional, sun.colour) == ((0, 1, 0), True, RED)
    assert (spot.position, spot.spot.direction, spot.intensity) == ((0, 0, -4), (0, 0, 1), 0.25)
    assert (spot.spot.outer, world.ambient, world.fog.far) == approx((30, 0.5, 30))


def test_a_field_follows_another(iv):
    world = iv(
        "DEF T Translation { translation 1 0 0 } Translation { translation = USE T.translation } Cube {}"
    )
    assert places(world) == [[2, 0, 0]]


def test_what_is_left_out_is_reported_by_kind(iv):
    world = iv(
        'Text2 { string "hi" } Lamp { fields [ SFEnum mode ] mode dim Cube {} } '
        'Ball { fields [ SFFloat radius, MFString isA ] isA "Sphere" radius 2 } '
        "SpinGroup { rate 2 Cube { colour 1 0 0 width 4 = Calculator { a 1 } . oa } } "
        "DrawStyle { lineWidth 3 } JackManip {}"
    )
    notes = " ".join(world.notes)
    for name in (
        "Text2",
        "Lamp",
        "SpinGroup",
        "Cube.colour",
        "Calculator",
        "DrawStyle.lineWidth",
        "JackManip",
    ):
        assert f"'{name}'" in notes
    assert [np.ptp(node.mesh.vertices[:, 0]) for node in shown(world)] == [4, 4]


@pytest.mark.parametrize(
    "text",
    [
        "Cube { fields [ SFFloat vertexProperty ] vertexProperty 1 width 4 }",
        "Separator{Cube{width 4,height +2. depth 2e0}}",
        "DEF 3d-box Separator # a comment\r{ Cube { width # another\r 0x4 } }",
        'Separator { Info { string "} # {" } Cube { width [ 4 ] } renderCulling "off" }',
    ],
)
def test_spellings(iv, text):
    assert figures(iv(text))[0] == 40
