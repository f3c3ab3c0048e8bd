"""Many small objects are read and written together, and each must come out as it would alone."""

import re

import numpy as np
import pytest

import vrtools
from vrtools.formats.gltf.parts import parts_of, parts_of_small
from vrtools.formats.rend386.wld import syntax
from vrtools.geometry.mesh import Mesh, split, triangulate_small, unjoined
from vrtools.io.files import Resolver

CORNERS = "0 0 0\n1 0 0\n1 1 0\n0 1 2\n"


def contents(mesh):
    arrays = mesh.vertices, *mesh.polygons, mesh.slots, mesh.normals, mesh.colours, mesh.uv
    return [None if each is None else (each.dtype, each.flags.writeable, each.tolist()) for each in arrays]


def random_mesh(seed):
    rng = np.random.default_rng(seed)
    polygons = [rng.permutation(9)[: rng.integers(1, 7)].tolist() for _ in range(12)]
    attributes = {"uv": rng.random((9, 2))} if seed % 2 else {}
    return Mesh(rng.random((9, 3)), polygons, rng.integers(0, 3, 12), **attributes)


def test_splitting_gives_what_taking_each_group_does():
    mesh = random_mesh(1)
    groups = np.array([7, 2, 2, 9] * 3)
    expected = [mesh.take(groups == number) for number in (2, 7, 9)]
    assert list(map(contents, split(mesh, groups))) == list(map(contents, expected))


def test_a_part_cannot_use_the_vertices_of_another():
    with pytest.raises(ValueError, match="its own vertices"):
        unjoined(Mesh(np.eye(3), [[0], [0, 2]]), np.array([0, 1, 3]), np.array([0, 1, 2]))


def test_meshes_cut_into_primitives_together_are_as_if_cut_alone():
    meshes = [random_mesh(seed) for seed in range(6)]
    together = parts_of_small(meshes)
    for mesh in meshes:
        assert list(map(contents, together[mesh])) == list(map(contents, parts_of(mesh)))


def test_meshes_triangulated_together_are_as_if_triangulated_alone():
    meshes = [random_mesh(seed) for seed in range(6)] + [Mesh(np.eye(3), [[0, 1]])]
    triangulate_small(meshes)
    for mesh in meshes:
        for together, alone in zip(vars(mesh)["triangulation"], mesh.replace().triangulation, strict=True):
            assert together.tolist() == alone.tolist()


def test_lines_of_one_form_keep_their_own_values(tmp_path):
    lines = [
        "object a1=b7 1,2,3 4,5,6",
        "object a2=b8 7,8,9 0,1,2",
        "polyobj2 1 5 6 0,0,0",
        "polyobj3 1 5 6 0,0,0",
        "lightcolor 0x12",
        "lightcolor 1x12",
    ]
    (tmp_path / "a.wld").write_text("\n".join(lines))
    _, second, *rest = syntax.parse_statements(Resolver().open(tmp_path / "a.wld"))
    assert second.arguments == ("a2", "b8", (7, 8, 9), (0, 1, 2))
    assert (second.span("scale").line, second.span("scale").start) == (2, 13)
    assert [each.kind for each in rest] == ["polyobj2", None, "lightcolor", None]


def test_the_wld_grammar_tells_digits_apart_only_where_the_reader_expects():
    for terminal in syntax._parser().terminals:
        pattern = re.sub(r"\{\d+(,\d*)?\}|0-9", "", terminal.pattern.to_regexp())
        assert not re.search(rb"\d", syntax.SPELT_DIGITS.sub(b"", pattern.encode())), terminal.name


def outcome(path, text):
    path.write_text(text)
    try:
        world = vrtools.load(path)
    except vrtools.VrtoolsError as error:
        return str(error)
    return world.warnings, [(contents(node.mesh), node.surfaces) for node in world.nodes]


@pytest.mark.parametrize(
    "numbers",
    [
        f"4 2 0 # two faces\n{CORNERS}3 0 1 2\n3 0 2 3",
        f"4 2 0\n{CORNERS}3 0 1 2 1 0 .5 .5\n3 0 2 3 .1 .2 .3",
        f"4 2 0\n{CORNERS}3 0 1 2 255 0 1\n3 0 2 3 0 1 0",
        f"4 2 0\n{CORNERS}3 0 1 2 1 0 0 0\n3 0 2 3",
        f"4 1 0\n{CORNERS}3 0 1 2 7",
        f"4 1 0\n{CORNERS}3 0 1 4",
        f"4 1 0\n{CORNERS}4 0 1 2",
        f"4 1 0\n{CORNERS}0",
        f"4 0 0\n{CORNERS}",
        "3 1 0  0 0 0  1 0 0  0 1 0  3 0 1 2",
        "3 1 0  0 0 0  1 0 0  0 1 0  3 0 1 2  1 0 0",
        "3 1 0  0 0 0  1e99 0 0  0 1 0  3 0 1 2",
        "3 1 0  0 0 0  1-2 0 0  0 1 0  3 0 1 2",
    ],
)
def test_a_small_off_in_a_list_is_read_as_a_long_one_is(tmp_path, numbers):
    small = f"LIST {{ OFF {numbers}\n}} {{ QUAD {CORNERS} }}"
    long = small.replace("0", " " * 3000 + "0", 1).replace("QUAD", "QUAD" + " " * 3000)
    assert outcome(tmp_path / "a.list", small) == outcome(tmp_path / "a.list", long)


@pytest.mark.parametrize("line", ["3 0 1 2", "3 0 1 9", "3 0 1 2 1 0 0 # red }", "3 0 1 2 9 9"])
@pytest.mark.parametrize("keyword", ["OFF", "= OFF\n"])
def test_a_bare_block_means_what_any_block_does(tmp_path, keyword, line):
    """A comment after the brace makes it no longer bare. Messages keep their line numbers."""
    bare = f"LIST\n{{ QUAD {CORNERS} }}\n\n{{\n{keyword} 4 1 0\n{CORNERS}{line}\n}}\n"
    commented = bare.replace("{\n", "{ # a face\n")
    assert outcome(tmp_path / "a.list", bare) == outcome(tmp_path / "a.list", commented)


def test_each_part_knows_how_many_slots_it_has():
    whole = Mesh(np.eye(3), [[0], [0], [2]], [4, 1, 2])
    parts = unjoined(whole, np.array([0, 1, 2, 3]), np.array([0, 2, 2, 3]))
    assert [part.slot_count for part in parts] == [5, 0, 3]
