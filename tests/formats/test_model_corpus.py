import numpy as np
import pytest
from corpus import CORPUS, each_row, needs_corpus

import vrtools
from vrtools.geometry.winding import oriented
from vrtools.scene.flatten import flatten


def check(row, least, most, tolerance):
    figures = vrtools.measure(vrtools.load(CORPUS / row["file"]))
    if least != "-":
        assert int(least) <= figures.triangles <= int(most)
    if row["area"] == "-":
        assert figures.area > 576 * 1.01  # More than its one 3DFACE, which is all that other readers find.
        return
    assert figures.area == pytest.approx(float(row["area"]), abs=float(tolerance))
    extents = np.array(row["sorted_extents"].split(), float)
    slack = extents.max() * (0.03 if least == "-" else 0.005)
    assert np.sort(np.ptp(figures.bounds, axis=0)) == pytest.approx(extents, abs=slack)


@each_row("models.tsv")
def test_real_models(row):
    check(row, row["triangles_min"], row["triangles_max"], row["area_tolerance"])


@each_row("cases.tsv")
def test_known_converter_faults(row):
    check(
        row,
        row["triangles"],
        row["triangles"],
        float(row["area"]) * (0.03 if row["triangles"] == "-" else 1e-5),
    )


def case(name):
    """The placed mesh, each polygon's RGB, and the surfaces."""
    world = vrtools.load(CORPUS / "cases" / name)
    mesh, surfaces = flatten(world)
    return mesh, [surfaces[slot].colour[:3] for slot in mesh.slots], surfaces


def corners(mesh):
    return mesh.vertices[mesh.polygons.indices[mesh.polygons.offsets[:-1]]]


@needs_corpus
class TestTheNotes:
    """A Z-up file's (x, y, z) is our (x, z, y)."""

    def test_dxf_places(self):
        assert np.ptp(case("dxf_insert_scaled.dxf")[0].vertices, axis=0).tolist() == [12, 5, 3]
        assert case("dxf_ocs_thick_polyline.dxf")[0].vertices.min(axis=0)[:2].tolist() == [-4, -6]
        first, second = case("dxf_solid_corner_order.dxf")[0].triangulated().face_normals
        assert first @ second == 1

    def test_dxf_colours(self):
        mesh, colours, _ = case("dxf_colours.dxf")
        assert [colours[at] for at in corners(mesh)[:, 0].argsort()] == [
            (255, 127, 0),
            (0, 255, 0),
            (0, 0, 255),
        ]

    def test_3ds_places(self):
        assert case("3ds_pivot_parent_instance.3ds")[0].vertices.min(axis=0)[2] == pytest.approx(-4)
        mesh = case("3ds_mirrored_node.3ds")[0]
        assert (mesh.vertices[:, 0].max(), *mesh.face_normals[:, 1]) == pytest.approx((13, 1, 1, 1, 1))

    def test_3ds_looks(self):
        assert case("3ds_two_materials.3ds")[1] == [(255, 0, 0), (200, 200, 200), (0, 0, 255)]
        mesh = case("3ds_smoothing_zero.3ds")[0]
        assert mesh.normals is None and mesh.face_normals.tolist() == [[0, 1, 0], [0, 0, 1]]

    def test_off_colours(self):
        for name in ("off_stcnoff.off", "off_undeclared_colours.off"):
            assert case(name)[0].colours[:, :3].tolist() == (np.eye(3) * 255).tolist()
        assert case("off_binary_big_endian.off")[1] == [(255, 0, 0)]

    @pytest.mark.parametrize("name", ["aoff_wedge.aoff", "aoff_wedge.geom"])
    def test_dec_off(self, name):
        mesh, colours, _ = case(name)
        assert (mesh.volume, colours) == (12, [(255, 0, 0)] * 2 + [(0, 0, 255)] * 3)

    def test_nff_and_raw(self):
        _, colours, surfaces = case("nff_sense8_two_objects.nff")
        assert (colours, [s.two_sided for s in surfaces]) == ([(255, 136, 0), (0, 64, 255)], [True, False])
        orange, blue = case("raw_colour_first.raw")[1]
        assert orange[0] > orange[1] > orange[2] and blue[2] > blue[0]
        tube = case("nff_cylinder_one_line.nff")[0]
        assert ((tube.face_normals * corners(tube)).sum(axis=1) > 0.9).all()


@needs_corpus
def test_every_plg_dialect_opens_with_its_closed_shells_outward():
    paths = [
        p
        for p in (CORPUS / "plg-dialects").rglob("*")
        if p.suffix.lower() == ".plg" and "not-a" not in str(p)
    ]
    assert len(paths) == 65
    for path in paths:
        world = vrtools.load(path)
        if path.name == "TOWER.PLG":  # Nothing in this file shows its dialect.
            assert "--dialect lamothe-1995" in world.warnings[0]
            world = vrtools.load(path, dialect="lamothe-1995")
        assert world.warnings == [], path
        for node, mesh, _ in world.placed():
            shells = mesh.take(
                oriented(mesh)[1] & ~np.array([s.two_sided for s in node.surfaces])[mesh.slots]
            )
            assert shells.volume >= 0, path


@needs_corpus
@pytest.mark.parametrize(
    ("file", "strongest"),
    [
        ("lamothe-1995/CHAP_11/CUBEW.PLG", 1),
        ("lamothe-plx/T3DIICHAP07/tank2.plg", 1),
        ("lamothe-plx/T3DIICHAP07/tank2_8b.plg", 1),
        ("lamothe-plx/T3DIICHAP07/tank3.plg", 0),
        ("lamothe-plx/T3DIICHAP07/tank3_8b.plg", 0),
        ("flythrough/Diamond.plg", 2),
    ],
)
def test_plg_dialects_have_their_own_colours(file, strongest):
    for surface in vrtools.load(CORPUS / "plg-dialects" / file).nodes[0].surfaces:
        assert np.argmax(surface.colour[:3]) == strongest and surface.descriptor is None


@needs_corpus
def test_a_build_log_with_the_extension_is_refused_by_name():
    with pytest.raises(vrtools.VrtoolsError, match=r"build-log\.plg:1: this is not a PLG file"):
        vrtools.load(CORPUS / "plg-dialects/not-a-model/build-log.plg")
