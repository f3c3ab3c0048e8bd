"""VRML 1.0 and ASCII Inventor: faces, curved surfaces and text."""

import math

import numpy as np
import pytest
from inventor_samples import GRID, SQUARE, VRML1, shown
from pytest import approx
from vrml_figures import figures


@pytest.mark.parametrize(
    ("hints", "two_sided", "toward_eye"),
    [
        ("", True, True),
        ("ShapeHints { shapeType SOLID }", True, True),
        ("ShapeHints { shapeType SOLID vertexOrdering COUNTERCLOCKWISE }", False, True),
        ("ShapeHints { shapeType SOLID vertexOrdering CLOCKWISE }", False, False),
        ("ShapeHints { hints (SOLID | ORDERED) }", False, True),
        ("Normal { vector 0 0 -1 } NormalBinding { value OVERALL }", True, False),
    ],
)
def test_sides(iv, hints, two_sided, toward_eye):
    (node,) = shown(iv(hints + SQUARE))
    assert node.surfaces[0].two_sided == two_sided
    assert node.mesh.face_normals.tolist() == [[0, 0, -1 if toward_eye else 1]]


def test_vrml_smooths_a_gentle_crease_and_inventor_does_not(iv):
    roof = (
        "Coordinate3 { point [0 0 0, 0 1 0, 9 0 1, -9 0 1] } IndexedFaceSet { coordIndex [0 2 1 -1 0 1 3] }"
    )
    assert shown(iv(roof))[0].mesh.normals is None
    for hints in ("", "ShapeHints { faceType CONVEX }"):
        assert shown(iv(hints + roof, VRML1))[0].mesh.normals[0] == approx([0, 0, -1])
    assert shown(iv("ShapeHints { creaseAngle 0 }" + roof, VRML1))[0].mesh.normals is None


def test_the_triangles_of_strips_and_meshes_face_one_way(iv):
    strip = iv(GRID + "IndexedTriangleStripSet { coordIndex [3 0 4 1 5 2] }")
    fan = iv(GRID + "IndexedTriangleMesh { coordIndex [4 0 -2 1 -2 2 -2 5] }", "#Inventor V1.0 ascii\n")
    assert shown(strip)[0].mesh.face_normals.tolist() == [[0, 0, -1]] * 4
    assert shown(fan)[0].mesh.area == 1.5
    assert len({tuple(normal) for normal in shown(fan)[0].mesh.face_normals}) == 1


@pytest.mark.parametrize(("style", "sizes"), [("LINES", [2] * 12), ("POINTS", [1] * 8), ("INVISIBLE", [])])
def test_a_draw_style_leaves_the_faces_clear(iv, style, sizes):
    (node,) = shown(iv(f"DrawStyle {{ style {style} }} Cube {{}}"))
    is_seen = [node.surfaces[slot].colour[3] > 0 for slot in node.mesh.slots]
    assert node.mesh.polygons.sizes[is_seen].tolist() == sizes
    assert node.mesh.area == 24


QUARTER_PIPE = (
    "Coordinate4 { point [1 0 0 1, .70710678 .70710678 0 .70710678, 0 1 0 1, "
    "1 0 2 1, .70710678 .70710678 1.41421356 .70710678, 0 1 2 1] } "
)
SURFACE = (
    "NurbsSurface { numUControlPoints 3 numVControlPoints 2 uKnotVector [0 0 0 1 1 1] vKnotVector [0 0 1 1] }"
)


def test_a_rational_surface_and_curve_are_round(iv):
    world = iv(QUARTER_PIPE + SURFACE + "NurbsCurve { numControlPoints 3 knotVector [0 0 0 1 1 1] }")
    pipe, arc = (node.mesh for node in shown(world))
    assert pipe.area == approx(math.pi, rel=1e-3)
    assert pipe.normals == approx(pipe.vertices * (1, 1, 0), abs=1e-3)
    assert np.hypot(*arc.vertices[:, :2].T) == approx(1)


def test_profiles_trim_a_surface(iv):
    world = iv(
        "Coordinate3 { point [0 0 0, 1 0 0, 2 0 0, 0 2 0, 1 2 0, 2 2 0] } "
        "ProfileCoordinate2 { point [0 0, 1 0, 1 1, 0 1, .1 .1, .1 .6, .6 .1] } "
        "LinearProfile { index [0 1 2 3 0] } LinearProfile { index [4 5] linkage START_NEW } "
        "NurbsProfile { index [5 6 4] knotVector [0 0 1 2 2] linkage ADD_TO_CURRENT }" + SURFACE
    )
    assert figures(world)[0] == approx(4 - 0.5, rel=1e-5)
    assert (shown(world)[0].mesh.face_normals[:, 2] <= 0).all()


def test_text_is_placed_by_its_font_and_deep_text_is_closed(iv):
    _, (left, bottom, _, right, top, _) = figures(
        iv('FontStyle { size 2 } AsciiText { string ["HH", "HH"] justification RIGHT width [6, 6] }', VRML1)
    )
    assert -6 < left < -5 and -1 < right <= 0
    assert bottom == approx(-2, abs=0.05) and 1 < top < 2
    front = shown(iv('Text3 { string "Lo" }'))[0].mesh
    profile = "ProfileCoordinate2 { point [0 0, 3 0] } LinearProfile { index [0 1] }"
    assert shown(iv(profile + 'Text3 { string "Lo" parts ALL }'))[0].mesh.volume == approx(3 * front.area)
