"""VRML 1.0 and ASCII Inventor: colours, their bindings, and textures."""

import pytest
from every_kind import picture
from inventor_samples import BLUE, GREEN, GREY, GRID, RED, SQUARE, THREE_COLOURS, colours, shown

TEXTURE = "Texture2 { image 2 1 3 0xFF0000 0x0000ff } "
FACES = "IndexedFaceSet { coordIndex [0 1 3 -1 1 2 4 -1 3 4 6 -1 4 5 7] materialIndex [2 2 0 1] }"
STRIPS = "IndexedTriangleStripSet { coordIndex [3 0 4 1 -1 6 3 7] materialIndex [2 0 1] }"
LINES = "IndexedLineSet { coordIndex [0 1 2 -1 3 4] }"


@pytest.mark.parametrize(
    ("shape", "binding", "expected"),
    [
        (FACES, "DEFAULT", [RED] * 4),
        (FACES, "PER_FACE", [RED, GREEN, BLUE, RED]),
        (FACES, "PER_PART_INDEXED", [BLUE, BLUE, RED, GREEN]),
        (STRIPS, "PER_PART", [RED, RED, GREEN]),
        (STRIPS, "PER_FACE_INDEXED", [BLUE, RED, GREEN]),
        (LINES, "PER_FACE", [RED, RED, GREEN]),
        (LINES, "PER_PART", [RED, GREEN, BLUE]),
        ("QuadMesh { verticesPerRow 3 verticesPerColumn 3 }", "PER_PART", [RED, RED, GREEN, GREEN]),
        ("PointSet { startIndex 7 }", "PER_PART", [RED, GREEN]),
        ("Cube {}", "PER_FACE", [RED, GREEN, BLUE] * 2),
        ("Cylinder { parts (TOP | BOTTOM) }", "PER_PART", [GREEN, BLUE]),
        ("Cone { parts BOTTOM }", "PER_FACE", [RED]),
    ],
)
def test_materials_are_bound_to_faces_and_parts(iv, shape, binding, expected):
    assert colours(iv(f"{GRID}{THREE_COLOURS} MaterialBinding {{ value {binding} }} {shape}")) == expected


@pytest.mark.parametrize(
    ("binding", "indices", "expected"),
    [
        ("PER_VERTEX", "", [RED, GREEN, BLUE]),
        ("PER_VERTEX_INDEXED", "", [GREEN, BLUE, GREEN]),
        ("PER_VERTEX_INDEXED", "materialIndex [2 0 0 -1]", [BLUE, RED, RED]),
    ],
)
def test_materials_are_bound_to_vertices(iv, binding, indices, expected):
    shape = f"IndexedFaceSet {{ coordIndex [1 2 4 -1] {indices} }}"
    (node,) = shown(iv(f"{GRID}{THREE_COLOURS} MaterialBinding {{ value {binding} }} {shape}"))
    assert list(map(tuple, node.mesh.colours[node.mesh.polygons.indices, :3])) == expected
    assert node.surfaces[0].colour == (255, 255, 255, 255)


@pytest.mark.parametrize(
    ("text", "colour", "kind"),
    [
        (THREE_COLOURS + "Material { diffuseColor ~ transparency 0.2 }", (*RED, 204), "lit"),
        (THREE_COLOURS + "Material { transparency 0.2 }", (*GREY, 204), "lit"),
        ("BaseColor { rgb 0 1 0 } LightModel { model BASE_COLOR }", (*GREEN, 255), "solid"),
        ("PackedColor { orderedRGBA 0xff000080 }", (*RED, 128), "lit"),
        ("PackedColor { rgba 0x800000ff }", (*RED, 128), "lit"),
        (
            "Material { ambientColor [] diffuseColor [] specularColor [] emissiveColor 0 0 1 }",
            (*BLUE, 255),
            "solid",
        ),
    ],
)
def test_colours(iv, text, colour, kind):
    (surface,) = shown(iv(text + SQUARE))[0].surfaces
    assert (surface.colour, surface.kind) == (colour, kind)


def test_a_vertex_property_is_for_its_own_shape_alone(iv):
    own = "VertexProperty { vertex [0 0 0, 4 0 0, 0 4 0] orderedRGBA 0x00ff00ff }"
    world = iv(f"{GRID} FaceSet {{ vertexProperty {own} }} IndexedFaceSet {{ coordIndex [0 1 3] }}")
    assert [node.mesh.area for node in shown(world)] == [8, 0.5]
    assert colours(world) == [GREEN, GREY]


@pytest.mark.parametrize(
    ("mapping", "uv"),
    [
        ("", [[0, 0], [1, 0], [1, 0.5]]),
        ("TextureCoordinate2 { point [0 0, 0 0, 1 1, 0 0, 0 0, 3 4] }", [[0, 0], [1, 1], [3, 4]]),
        ("TextureCoordinatePlane { directionS 0 2 0 directionT 1 0 0 }", [[0, 0], [0, 2], [2, 2]]),
    ],
)
def test_texture_coordinates(iv, mapping, uv):
    (node,) = shown(iv(GRID + TEXTURE + mapping + "IndexedFaceSet { coordIndex [0 2 5] }"))
    assert node.mesh.uv[node.mesh.polygons.indices].tolist() == uv
    assert node.surfaces[0].texture.pixels[0, :, :3].tolist() == [list(RED), list(BLUE)]


def test_a_texture_file_with_its_wrapping_and_transforms(iv, write):
    write("Wood.png", picture(GREEN))
    moves = "Texture2Transform { translation 1 0 } Texture2Transform { scaleFactor 2 3 center 1 1 } "
    first, second = shown(
        iv(moves + 'Texture2 { filename "wood.png" wrapT CLAMP } Cube {} Texture2 {} Cube {}')
    )
    texture = first.surfaces[0].texture
    assert (texture.wrap, texture.transform) == (("repeat", "clamp"), ((2, 0, 0), (0, 3, -2)))
    assert texture.mean == (0, 1, 0, 1)
    assert second.surfaces[0].texture is None
