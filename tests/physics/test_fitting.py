import re
from xml.etree import ElementTree

import numpy as np
import pytest
from corpus import CORPUS, needs_corpus
from hypothesis import given, settings
from hypothesis import strategies as st
from physics.models import placed
from physics.scenes import inside, numbers, parts_in
from samples import CUBE_PLG

import vrtools
from vrtools import Mesh, World, generate
from vrtools.geometry import transforms

POINTS = np.random.default_rng(0).uniform(-1.1, 1.1, (60_000, 3))  # In the library's frame.
X, Y, Z = POINTS.T
ARC = np.radians(np.linspace(0, 90, 10))
BOWL = [
    *zip(np.sin(ARC), -np.cos(ARC), strict=True),
    *zip(0.85 * np.cos(ARC), -0.85 * np.sin(ARC), strict=True),
]


def block(low, high):
    return placed(
        generate.box(np.subtract(high, low)), position=np.add(low, high) / 2 * (1, 0, 1) + (0, low[1], 0)
    )


def blocks(*spans):
    """Their union, and which of POINTS are in it."""
    within = [((low < POINTS) & (high > POINTS)).all(axis=1) for low, high in spans]
    return generate.union(*(block(*span) for span in spans)), np.any(within, axis=0)


def fitted(world, path="fit.xml", **options):
    vrtools.save(world, path, scale=1, **options)
    return [shape.tag for shape, _, _ in parts_in(path)]


def overlap(truth, points=POINTS):
    ours = inside("fit.xml", points[:, [0, 2, 1]])
    return (ours & truth).sum() / (ours | truth).sum()


def centred(model):
    low, high = np.array(vrtools.measure(model).bounds)
    return placed(model, position=-(low + high) / 2)


@pytest.mark.parametrize(
    ("kind", "model", "truth"),
    [
        ("BOX", lambda: generate.box((1.6, 0.5, 1)), (abs(POINTS) < (0.8, 0.25, 0.5)).all(axis=1)),
        ("CYLINDER", lambda: generate.cylinder(0.5, 1.6), (np.hypot(X, Z) < 0.5) & (abs(Y) < 0.8)),
        ("CYLINDER", lambda: generate.cylinder(1, 0.2, sides=16), (np.hypot(X, Z) < 1) & (abs(Y) < 0.1)),
        ("SPHERE", lambda: generate.sphere(1), np.linalg.norm(POINTS, axis=1) < 1),
        ("SPHERE", lambda: generate.geodesic(1), np.linalg.norm(POINTS, axis=1) < 1),
    ],
)
@settings(max_examples=4, suppress_health_check=["function_scoped_fixture"])
@given(angles=st.tuples(*[st.floats(-180, 180)] * 3))
def test_a_primitive_at_any_angle_is_one_part(write, kind, model, truth, angles):
    assert fitted(placed(centred(model()), rotation=angles)) == [kind]
    assert overlap(truth, POINTS @ transforms.rotation(angles).T) >= 0.95


LEGS = [((x, -1, z), (x + 0.15, 0.5, z + 0.15)) for x in (-0.9, 0.75) for z in (-0.6, 0.45)]


@pytest.mark.parametrize("angles", [(0, 0, 0), (20, 35, 50)])
@pytest.mark.parametrize(
    ("spans", "count"),
    [
        ([((-1, -1, -0.5), (1, -0.7, 0.5)), ((-1, -1, -0.5), (-0.7, 1, 0.5))], 2),
        ([((-1, 0.5, -0.7), (1, 0.62, 0.7)), *LEGS], 5),
    ],
    ids=["bracket", "table"],
)
def test_square_things_take_a_few_boxes(write, spans, count, angles):
    model, truth = blocks(*spans)
    assert len(fitted(placed(model, rotation=angles))) == count
    assert overlap(truth, POINTS @ transforms.rotation(angles).T) >= 0.99


def test_a_torus_keeps_its_hole_and_the_report_is_true(run):
    vrtools.save(centred(generate.torus(0.75, 0.25)), "torus.off")
    note = run("convert", "torus.off", "fit.xml").stderr
    real = overlap(np.hypot(np.hypot(X, Z) - 0.75, Y) < 0.25)
    assert real >= 0.9 and not inside("fit.xml", POINTS[np.hypot(X, Z) < 0.45][:, [0, 2, 1]]).any()
    parts, said = re.search(r"(\d+) parts in 1 solid; volume overlap ([\d.]+)", note).groups()
    assert int(parts) == len(parts_in("fit.xml")) and float(said) == pytest.approx(real, abs=0.04)


def test_a_bowl_stays_hollow_and_holds_a_ball(write):
    fitted(generate.revolve(BOWL, sides=32))
    radii = np.linalg.norm(POINTS, axis=1)
    assert overlap((radii > 0.85) & (radii < 1) & (Y < 0)) >= 0.9
    assert not inside("fit.xml", POINTS[radii < 0.78][:, [0, 2, 1]]).any()

    text = open("fit.xml").read().replace("<BODY>", "<FROZEN>1</FROZEN><BODY>")  # noqa: PTH123, SIM115
    ball = "<GEOMETRIES><SPHERE><ID>b</ID><RADIUS>0.04</RADIUS></SPHERE></GEOMETRIES>"
    ball += "<SOLID><ID>ball</ID><GEOMETRY_ID>b</GEOMETRY_ID><POS>0.4, 0.2, 0.3</POS></SOLID></ME>"
    running = vrtools.Simulation(vrtools.load(write("drop.xml", text.replace("</ME>", ball))))
    for _ in range(20):
        running.advance(0.15)
        assert np.linalg.norm(running.position("ball")) < 0.87
    assert running.position("ball")[1] < -0.3


@pytest.mark.parametrize("damage", ["inside out", "mixed winding", "leaky", "unwelded"])
def test_a_damaged_ball_is_still_a_ball(write, damage):
    mesh = centred(generate.sphere(1)).nodes[0].mesh.triangulated()
    points, faces = mesh.vertices - mesh.vertices.mean(axis=0), mesh.triangulation[0].copy()
    if damage == "unwelded":
        points, faces = points[faces].reshape(-1, 3), np.arange(faces.size).reshape(-1, 3)
    elif damage == "leaky":
        faces = np.delete(faces, [3, 100, 101, 300], axis=0)
    else:
        step = 1 if damage == "inside out" else 3
        faces[::step] = faces[::step, ::-1]
    assert fitted(World.of(Mesh(points, faces))) == ["SPHERE"]
    assert overlap(np.linalg.norm(POINTS, axis=1) < 1) >= 0.95


def test_pieces_that_cross_are_each_one_part(write):
    world = block((-1, -0.2, -0.2), (1, 0.2, 0.2))
    world.add(generate.cylinder(0.3, 2), position=(0, -1, 0))
    vrtools.save(world, "two.stl")
    assert sorted(fitted(vrtools.load("two.stl"))) == ["BOX", "CYLINDER"]


@pytest.mark.parametrize("kind", ["box", "ball"])
def test_a_sealed_hollow_stays_empty(write, kind):
    make, power = (lambda r: generate.box((2 * r,) * 3), np.inf) if kind == "box" else (generate.sphere, 2)
    parts = fitted(generate.difference(centred(make(1)), centred(make(0.8))), max_parts=64)
    radii = np.linalg.norm(POINTS, power, axis=1)
    assert overlap((radii > 0.8) & (radii < 1)) > (0.99 if kind == "box" else 0.8)
    assert kind == "ball" or len(parts) == 6


def test_walls_become_thin_boxes(write):
    corners = [(0, 0, 0), (4, 0, 0), (4, 0, 3), (0, 0, 3), (0, 2, 3), (4, 2, 3)]
    assert fitted(World.of(Mesh(corners, [[0, 1, 2, 3], [3, 2, 5, 4]]))) == ["BOX", "BOX"]
    sides = sorted(sorted(numbers(shape, "DIMS")) for shape, _, _ in parts_in("fit.xml"))
    assert np.array(sides) == pytest.approx(np.array([(0.01, 2, 4), (0.01, 3, 4)]), abs=0.002)


def test_terrain_is_covered_within_the_budget_and_stays_thin(write):
    land = generate.terrain(33, seed=2)
    assert 20 < len(fitted(land, max_parts=60)) <= 60
    mesh = next(mesh.transformed(matrix) for _, mesh, matrix in land.placed())
    points = mesh.vertices[mesh.triangulation[0]].mean(axis=1)[:, [0, 2, 1]]
    lift = np.array([0, 0, np.ptp(points[:, 0])])
    covered = np.any(
        [inside("fit.xml", points + share * lift) for share in np.linspace(-0.02, 0.02, 41)], axis=0
    )
    assert covered.mean() > 0.97
    assert (
        inside("fit.xml", points + 0.12 * lift).mean() < 0.01 > inside("fit.xml", points - 0.12 * lift).mean()
    )


def test_mass_comes_from_the_mesh_not_the_parts(write):
    fitted(placed(generate.cone(1, 4, sides=200), position=(0, 0, 0)), density=3, max_parts=1)
    body = ElementTree.parse("fit.xml").find("SOLID/BODY")
    mass = 3 * np.pi * 4 / 3
    across = mass * (3 / 20 + 3 * 16 / 80)
    assert numbers(body, "MASS") == pytest.approx([mass], rel=1e-3)
    assert numbers(body, "COM") == pytest.approx([0, 0, 1], abs=1e-3)
    assert numbers(body, "MOI") == pytest.approx([across, 0, 0, across, 0, 0.3 * mass], abs=0.01)


def test_a_huge_model_reads_back(write):
    fitted(generate.box((1e6, 1e6, 1e6)))
    assert numbers(ElementTree.parse("fit.xml").getroot(), "SOLID/BODY/MASS") == pytest.approx([1e21])
    assert vrtools.measure(vrtools.load("fit.xml")).area == pytest.approx(6e12)


def test_a_world_keeps_its_colours_instances_and_fixed_objects(write, run):
    write("cube.plg", CUBE_PLG)
    write("rope.plg", "rope 2 1\n0 0 0\n0 500 0\n0x000F 2 0 1\n")
    write("w.wld", "object a<&=cube 1,1,1 0,0,0 1000,2000,3000\nfixedobj b=cube 1,1,1 0,45,0\nobject rope")
    run("convert", "w.wld", "w.xml")
    root = ElementTree.parse("w.xml").getroot()
    assert [(s.findtext("ID"), s.findtext("FROZEN")) for s in root.findall("SOLID")] == [
        ("a<&", None),
        ("b", "1"),
    ]
    assert len(root.find("GEOMETRIES")) == 1 and numbers(root, "SOLID/POS") == pytest.approx([1, 3, 2])
    assert numbers(root, "GRAPHICPRIMS/LINE/END") == pytest.approx([0, 0, 0.5])
    before, after = vrtools.load("w.wld"), vrtools.load("w.xml")
    assert after.find("a<&").surfaces[0].colour == before.find("a<&").surfaces[0].plain_rgba(before.palette)
    assert np.array(vrtools.measure(after).bounds) * 1000 == pytest.approx(
        np.array(vrtools.measure(before).bounds), abs=0.01
    )


def test_a_figures_segments_are_joined_at_their_pivots(run):
    run("convert", "sailor", "sailor.xml", "--max-parts", 1)
    figure, root = vrtools.load("sailor"), ElementTree.parse("sailor.xml").getroot()
    joints = {
        j.findtext("SOLID_IDS").split(",")[0]: numbers(j, "POS", (0, 0, 0)) for j in root.findall("BSJOINT")
    }
    assert len(joints) == len(root.findall("SOLID")) - 1 > 5
    for name, place in joints.items():
        assert place[[0, 2, 1]] * 1000 == pytest.approx(figure.find(name).pose[:3, 3], abs=1e-3)


def test_shape_types_are_honoured(write, run):
    vrtools.save(generate.torus(), "ring.plg")
    write(
        "w.wld",
        "object hoop=ring\nobject ghost=ring 1,1,1 0,0,0 5000,0,0\nphysics hoop CONVEX\nphysics ghost none",
    )
    run("convert", "w.wld", "copy.wld")
    run("convert", "copy.wld", "fit.xml", "--max-parts", 12)
    middle = np.mean(vrtools.measure(vrtools.load("ring.plg")).bounds, axis=0)[[0, 2, 1]] / 1000
    root = ElementTree.parse("fit.xml").getroot()
    assert inside("fit.xml", middle[None]).all()
    assert [s.findtext("ID") for s in root.findall("SOLID")] == ["hoop"] and len(
        root.findall("GRAPHICS")
    ) == 12
    run("convert", "w.wld", "fit.xml", "--max-parts", 12, "--shape", "hoop=prim")
    assert not inside("fit.xml", middle[None]).any()


def test_options_that_do_not_apply_are_refused(run):
    assert "options for XML and MJCF" in run("convert", "fir", "x.glb", "--max-parts", 3, status=1).stderr
    assert (
        "no part is named 'hed'" in run("convert", "sailor", "x.xml", "--shape", "hed=none", status=1).stderr
    )
    assert "limit of 10,000" in run("convert", "fir", "x.xml", "--max-parts", 10**9, status=1).stderr


@needs_corpus
@pytest.mark.parametrize("pattern", ["3ds/*/marsodyssey.3ds", "dxf/*/*", "off/*/*"])
def test_real_models_are_fitted_closely(run, pattern):
    note = run("convert", min(CORPUS.glob(f"models/{pattern}")), "fit.xml").stderr
    assert float(re.search(r"within ([\d.]+)%", note)[1]) < 2
    assert not vrtools.load("fit.xml").warnings
