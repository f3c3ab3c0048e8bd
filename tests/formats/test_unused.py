"""What a reader does not use is named, and a file that holds nothing more gets no report."""

import json

import pytest
from material_samples import SQUARE_OBJ, gltf_square
from samples import chunk, pack, wedge_3ds

import vrtools
from vrtools.formats.obj import reader as obj_reader
from vrtools.io.files import Resolver

STL = "solid a\nfacet normal 0 0 1\n@\nouter loop\n"
STL += "vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
PLY = (
    "ply\nformat ascii 1.0\n{}\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n{}\n"
)
SENSE8 = "nff\nthing {}\n3\n0 0 0 {}\n1 0 0\n0 1 0\n1\n3 0 1 2 0xf00 both id=3 {}\n"
DXF_FACE = (
    "0\nSECTION\n2\nENTITIES\n0\n3DFACE\n8\n0\n10\n0\n20\n0\n11\n1\n21\n0\n12\n0\n22\n1\n13\n0\n23\n1\n"
)
XML = "<ME><GEOMETRIES><SPHERE{}><ID>a</ID><RADIUS>1</RADIUS>{}</SPHERE></GEOMETRIES></ME>"
PLG = "a 3 1 {}\n0 0 0 {}\n1 0 0\n0 1 0\n0x11FF 3 0 1 2 {}\n"
OBJ = {"a.obj": SQUARE_OBJ}
DEC = {
    "a.aoff": "name a\ngeometry indexed_poly fff a.geom\n@\n",
    "a.geom": "3 1 3\n0 0 0\n1 0 0\n0 1 0\n3 1 2 3\n",
}

# Good files, of which the first is opened, and what to plant in place of the @.
PLANTINGS = {
    "stl": ({"a.stl": STL + "endsolid\n"}, "zork 1"),
    "obj": ({"a.obj": "v 0 0 0\n@\n"}, "zork 1"),
    "mtl": (OBJ | {"a.mtl": "newmtl m\nKd 1 0 0\nKa 1 1 1\nTf 1 1 1\nNi 1.5\n@\n"}, "zork 1"),
    "ply line": ({"a.ply": PLY.format("@", "") + "end_header\n0 0 0\n"}, "zork 1"),
    "ply property": ({"a.ply": PLY.format("", "@") + "end_header\n0 0 0 7\n"}, "property int zork"),
    "ply element": (
        {"a.ply": PLY.format("", "@") + "end_header\n0 0 0\n7\n"},
        "element zork 1\nproperty int a",
    ),
    "haines": ({"a.nff": "s 0 0 0 1\n@\n"}, "zork 1"),
    "sense8 object": ({"a.nff": SENSE8.format("@", "", "")}, "zork"),
    "sense8 vertex": ({"a.nff": SENSE8.format("", "@", "")}, "zork 1"),
    "sense8 polygon": ({"a.nff": SENSE8.format("", "", "@")}, "zork 1"),
    "dec": (DEC, "zork default f 1"),
    "dxf entity": ({"a.dxf": DXF_FACE + "@0\nENDSEC\n0\nEOF\n"}, "0\nZORK\n"),
    "dxf section": ({"a.dxf": DXF_FACE + "0\nENDSEC\n@0\nEOF\n"}, "0\nSECTION\n2\nZORK\n0\nENDSEC\n"),
    "raw": ({"a.raw": "a\n0 0 0 1 0 0 0 1 0\n@\n"}, "zork 1"),
    "plg header": ({"a.plg": PLG.format("@", "", "")}, "zork"),
    "plg vertex": ({"a.plg": PLG.format("", "@", "")}, "zork"),
    "plg polygon": ({"a.plg": PLG.format("", "", "@")}, "zork"),
    "fig": ({"a.fig": "{ name = a; @ }"}, "zork = 1;"),
    "xml attribute": ({"a.xml": XML.format("@", "")}, ' zork="1"'),
    "xml element": ({"a.xml": XML.format("", "@")}, "<ZORK/>"),
    "oogl": ({"a.off": "appearance { @ }\nOFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"}, "zork"),
    "vrml97 node": ({"a.wrl": "#VRML V2.0 utf8\nGroup { children [ @ ] }"}, "Zork { size 1 }"),
    "vrml97 field": ({"a.wrl": "#VRML V2.0 utf8\nGroup { @ }"}, "zork 1"),
    "wld": ({"a.wld": "ambient 50\n@\n"}, "zork 1"),
}


def loaded(folder, files):
    for name, data in files.items():
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return vrtools.load(folder / next(iter(files)))


def reports(world):
    return [line.split(": ", 1)[1] for line in world.warnings + world.notes]


@pytest.mark.parametrize("name", PLANTINGS)
def test_an_unknown_word_is_named(name, tmp_path):
    files, planted = PLANTINGS[name]
    assert reports(loaded(tmp_path, {name: text.replace("@", "") for name, text in files.items()})) == []
    (line,) = reports(loaded(tmp_path, {name: text.replace("@", planted) for name, text in files.items()}))
    assert "zork" in line.lower()


def test_an_unknown_map_option_is_named(tmp_path):
    world = loaded(tmp_path, OBJ | {"a.mtl": "newmtl m\nmap_Kd -zork 1 a.png\n"})
    assert "ignored the texture option -zork" in reports(world)


UNKNOWN = chunk(0x7777, b"ab")
CAMERA = pack("<f4", 0, 0, 0, 0, 1, 0, 0, 50)


@pytest.mark.parametrize(
    "place",
    [
        {"others": UNKNOWN},
        {"material_extras": UNKNOWN},
        {"material_extras": chunk(0xA200, UNKNOWN)},
        {"mesh_extras": UNKNOWN},
        {"face_extras": UNKNOWN},
        {"others": chunk(0x4000, b"eye\0", chunk(0x4700, CAMERA, UNKNOWN))},
        {"others": chunk(0x4000, b"spot\0", chunk(0x4600, bytes(12), chunk(0x4610, CAMERA[12:], UNKNOWN)))},
    ],
)
def test_an_unknown_chunk_is_named_at_any_depth(place, tmp_path):
    world = loaded(tmp_path, {"a.3ds": wedge_3ds(**place)})
    assert world.warnings == []
    (note,) = world.notes
    assert "'7777'" in note


@pytest.mark.parametrize(
    ("amount", "notes"), [(0, []), (40, ["ignored 4 chunks: 'A052 transparency falloff' (4)"])]
)
def test_a_chunk_that_changes_nothing_is_not_named(amount, notes, tmp_path):
    falloff = chunk(0xA052, chunk(0x0030, pack("<u2", amount)))
    assert reports(loaded(tmp_path, {"a.3ds": wedge_3ds(material_extras=falloff)})) == notes


@pytest.mark.parametrize(("inches", "metres"), [(1, None), (12, 0.3048), (39.37008, 1), (0, None)])
def test_a_master_scale_declares_the_unit(inches, metres, tmp_path):
    world = loaded(tmp_path, {"a.3ds": wedge_3ds(others=chunk(0x0100, pack("<f4", inches)))})
    assert world.declared_unit == metres
    assert vrtools.load(tmp_path / "a.3ds", unit="auto").unit == metres


def objects_in(value):
    if isinstance(value, dict) and "POSITION" not in value:
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects_in(inner)


@pytest.mark.parametrize("planted", [{"zork": 1}, {"extensions": {"EXT_zork": {}}}])
def test_an_unknown_key_is_named_in_every_gltf_object(planted, tmp_path):
    text = gltf_square({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extras": {"a": 1}})
    assert reports(loaded(tmp_path, {"a.gltf": text})) == []
    text = gltf_square({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
    for number in range(len(list(objects_in(json.loads(text))))):
        document = json.loads(text)
        list(objects_in(document))[number].update(planted)
        world = loaded(tmp_path, {"a.gltf": json.dumps(document)})
        (note,) = world.notes
        assert "zork" in note
        assert world.warnings == []


def test_gltf_attributes_and_required_extensions_are_named(tmp_path):
    document = json.loads(gltf_square({}, extensionsRequired=["EXT_zork", "KHR_materials_unlit"]))
    document["extensions"] = {"EXT_zork": {}}
    document["meshes"][0]["primitives"][0]["attributes"] |= {"COLOR_1": 0, "TANGENT": 0}
    assert reports(loaded(tmp_path, {"a.gltf": json.dumps(document)})) == [
        "ignored 1 extension that it requires, so it may look wrong: 'EXT_zork'",
        "ignored 1 vertex attribute: 'COLOR_1'",
    ]


def test_many_unknown_words_make_one_short_line(tmp_path):
    words = "\n".join([*(f"w{number}" for number in range(500)), "w9"])
    (line,) = reports(loaded(tmp_path, {"a.stl": STL.replace("@", words) + "endsolid\n"}))
    assert line.startswith("ignored 501 statements: 'w9' (2), ")
    assert line.endswith(", and 492 more")


def test_a_dxf_names_what_an_insert_or_a_line_has_besides(tmp_path):
    import ezdxf

    document = ezdxf.new(setup=["linetypes"])
    document.blocks.new("part").add_line((0, 0), (1, 0), dxfattribs={"linetype": "DASHED"})
    insert = document.modelspace().add_blockref("part", (0, 0))
    insert.add_attrib("TAG", "text")
    insert.new_extension_dict().add_dictionary("ACAD_FILTER")
    insert.dxf.material_handle = document.materials.new("Brick").dxf.handle
    document.saveas(tmp_path / "a.dxf")
    assert reports(vrtools.load(tmp_path / "a.dxf")) == [
        "ignored 1 use of a material: 'brick'",
        "ignored 2 parts of inserts: 'attribute text', 'clipping boundary'",
        "ignored 1 line type: 'dashed'",
    ]


def test_replacing_an_obj_reuses_its_companions_without_reading_its_geometry(tmp_path, monkeypatch):
    picture = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    world = loaded(tmp_path, {"a.gltf": gltf_square(picture)})
    vrtools.save(world, tmp_path / "b.obj")
    first = sorted(tmp_path.iterdir())
    monkeypatch.setattr(obj_reader, "_elements", None)
    vrtools.save(world, tmp_path / "b.obj")
    assert sorted(tmp_path.iterdir()) == first
    assert len(first) == 4


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_objs_companions_are_found_anywhere_among_its_geometry(tmp_path, monkeypatch, line_end):
    monkeypatch.setattr(obj_reader, "_PIECE", 1)
    geometry = ["v 0 0 0"] * 3
    lines = [*geometry, "MTLLIB \\", "a.lib", *geometry, "mtllib b.lib", "\x1a", "mtllib c.lib"]
    for name in "a.lib", "b.lib", "c.lib":
        (tmp_path / name).write_text("newmtl red\n")
    (tmp_path / "a.obj").write_bytes(line_end.join(lines).encode())
    resolver = Resolver()
    obj_reader.open_companions(resolver.open(tmp_path / "a.obj"))
    assert [path.name for path in resolver.files] == ["a.obj", "a.lib", "b.lib"]
