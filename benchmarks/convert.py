"""Convert large files with vrtools, assimp and trimesh, timing each whole process.

    bin/setup bench && .venv/bin/python benchmarks/convert.py [vrml]

Needs `assimp` on the PATH. Exits 1 if one of CASES is slower or larger than it allows beside assimp to OBJ,
or ten times the input costs over twelve times the time.

Then, or alone with `vrml`, it loads the corpus's grasshop.wrl beside pymeshlab and view3dscene's `tovrmlx3d`.
It exits 1 if that is slower than pymeshlab, or if ten times the nodes cost over twelve times the time.
"""

import compileall
import gc
import itertools
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scenes import terrain

import vrtools

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from corpus import CORPUS

ROUNDS = 3
LAYERS_SPEED = 0.1  # Beside assimp. This is five times what 2a52a81 reached.
# A child's peak memory starts from its parent's, so a small process launches each one and reports on it.
METER = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
TOOLS = {
    "vrtools": [Path(sys.executable).with_name("vrtools"), "convert"],
    "assimp": ["assimp", "export"],
    "trimesh": [sys.executable, "-c", "import sys, trimesh; trimesh.load(sys.argv[1]).export(sys.argv[2])"],
}
VRML_LOADERS = {
    "vrtools": [sys.executable, "-c", "import sys, vrtools; vrtools.load(sys.argv[1])"],
    "pymeshlab": [
        sys.executable,
        "-c",
        "import sys, pymeshlab; pymeshlab.MeshSet().load_new_mesh(sys.argv[1])",
    ],
    "tovrmlx3d": ["tovrmlx3d"],  # It also prints the file again.
}
VRML_PART = """DEF part{0} Transform {{ translation {0} 0 0 rotation 0 1 0 {0} children Shape {{
  appearance Appearance {{ material Material {{ diffuseColor 0.{0} 0.5 0.5 }} }}
  geometry IndexedFaceSet {{ coord Coordinate {{ point [0 0 0, 1 0 0, 1 1 0, 0 1 0.{0}] }}
    coordIndex [0 1 2 -1 0 2 3 -1] }} }} }}
"""
NODES_IN_PART = 6
PART_NUMBERS = itertools.count(100_000)  # New ones for each run, which no cache remembers.


def sheet(triangles: int) -> vrtools.Mesh:
    mesh = terrain(triangles).world.nodes[0].mesh
    return vrtools.Mesh(mesh.vertices.round(4), mesh.polygons)


def polyfaces(triangles: int) -> list[vrtools.Mesh]:
    """The sheet, in parts whose vertices a DXF's 16-bit indices can number."""
    mesh = sheet(triangles)
    return [mesh.take(chosen) for chosen in np.array_split(np.arange(len(mesh)), len(mesh) // 30_000 + 1)]


def torus(triangles: int) -> vrtools.Mesh:
    """Closed, so that a reader has to work out which way it faces."""
    side = round((triangles / 2) ** 0.5)
    u, v = np.meshgrid(*[np.arange(side) * 2 * np.pi / side] * 2)
    points = np.stack(
        [(700 + 300 * np.cos(v)) * np.cos(u), 300 * np.sin(v), (700 + 300 * np.cos(v)) * np.sin(u)], -1
    )
    a = np.arange(side * side).reshape(side, side)
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    return vrtools.Mesh(points.reshape(-1, 3).round(4), np.stack([a, b, c, c, d, a], -1).reshape(-1, 3))


def layers(count: int) -> vrtools.World:
    """A cube on each."""
    cube = vrtools.generate.cube(1).nodes[0].mesh
    world = vrtools.World()
    for number in range(count):
        world.add(cube, name=f"part{number}", position=(number % 100 * 3, 0, number // 100 * 3))
    return world


class Case(NamedTuple):
    shape: Callable[[int], vrtools.Mesh | list[vrtools.Mesh] | vrtools.World]
    count: int
    kind: str
    speed: float = 0  # How many times as fast as assimp it must be, to PLG and to OBJ.
    is_lean: bool = False  # Whether it must take no more memory than assimp.


SMALL_SHEET = Case(sheet, 100_000, "off")
LARGE_SHEET = Case(sheet, 1_000_000, "off", 2.5, is_lean=True)
CASES = [
    SMALL_SHEET,
    LARGE_SHEET,
    Case(torus, 1_000_000, "off", 2.5, is_lean=True),
    Case(sheet, 1_000_000, "3ds", 1),
    Case(sheet, 1_000_000, "raw", 1, is_lean=True),
    Case(sheet, 100_000, "dxf", 1),
    Case(polyfaces, 100_000, "dxf"),
    Case(layers, 10_000, "dxf", LAYERS_SPEED),
]


def write_input(case: Case, path: Path) -> None:
    model = case.shape(case.count)
    if case.kind == "3ds":
        write_3ds(model, path)
    elif case.shape is polyfaces:
        write_polyfaces(model, path)
    else:
        vrtools.save(model if isinstance(model, vrtools.World) else vrtools.World.of(model), path)


def write_3ds(mesh: vrtools.Mesh, path: Path) -> None:
    def chunk(id: int, body: bytes) -> bytes:
        return struct.pack("<HI", id, len(body) + 6) + body

    objects = []
    for number, chosen in enumerate(np.array_split(np.arange(len(mesh)), len(mesh) // 50_000 + 1)):
        part = mesh.take(chosen)
        points = struct.pack("<H", len(part.vertices)) + part.vertices.astype("<f4").tobytes()
        faces = (
            struct.pack("<H", len(part))
            + np.pad(part.triangulation[0], ((0, 0), (0, 1))).astype("<u2").tobytes()
        )
        objects.append(
            chunk(0x4000, b"%d\0" % number + chunk(0x4100, chunk(0x4110, points) + chunk(0x4120, faces)))
        )
    path.write_bytes(chunk(0x4D4D, chunk(0x3D3D, b"".join(objects))))


def write_polyfaces(meshes: list[vrtools.Mesh], path: Path) -> None:
    def record(kind: str, values: dict[int, object]) -> str:
        return "".join(f"{code:3}\n{value}\n" for code, value in ({0: kind} | values).items())

    placed = {8: "sheet", 10: 0.0, 20: 0.0, 30: 0.0}
    records = [record("SECTION", {2: "ENTITIES"})]
    for mesh in meshes:
        records.append(record("POLYLINE", placed | {66: 1, 70: 64, 71: len(mesh.vertices), 72: len(mesh)}))
        for x, y, z in mesh.vertices.tolist():
            records.append(record("VERTEX", placed | {10: x, 20: z, 30: y, 70: 192}))
        for a, b, c in (mesh.triangulation.triangles + 1).tolist():
            records.append(record("VERTEX", placed | {70: 128, 71: a, 72: b, 73: c}))
        records.append(record("SEQEND", {}))
    path.write_text("".join([*records, record("ENDSEC", {}), record("EOF", {})]))


def run_cost(command: list[object], rounds: int = ROUNDS) -> tuple[float, float]:
    """The least seconds, and megabytes, of a few runs."""
    runs = []
    for _ in range(rounds):
        start = time.perf_counter()
        kilobytes = int(subprocess.check_output([sys.executable, "-S", "-c", METER, *command]))
        runs.append((time.perf_counter() - start, kilobytes / 1000))
    return min(runs)


def costs_by_turns(source: Path, jobs: list[tuple[str, str]]) -> list[tuple[float, float]]:
    """For each tool and output. They take turns, so that a busy moment does not fall on one alone."""
    commands = [[*TOOLS[tool], source, source.with_name(f"out.{kind}")] for tool, kind in jobs]
    rounds = [[run_cost(command, 1) for command in commands] for _ in range(ROUNDS)]
    return [min(runs) for runs in zip(*rounds, strict=True)]


def load_seconds(folder: Path, parts: int) -> float:
    """The least CPU time to load a file of small shapes, without the start-up that would flatter it."""
    path = folder / "parts.wrl"
    runs = []
    for _ in range(ROUNDS):
        numbers = itertools.islice(PART_NUMBERS, parts)
        path.write_text("#VRML V2.0 utf8\n" + "".join(map(VRML_PART.format, numbers)))
        gc.collect()
        start = time.process_time()
        vrtools.load(path)
        runs.append(time.process_time() - start)
    return min(runs)


def vrml(folder: Path) -> bool:
    source = CORPUS / "vrml/vtk-data/grasshop.wrl"
    costs = {tool: run_cost([*command, source], 3 * ROUNDS) for tool, command in VRML_LOADERS.items()}
    print(f"\n| Input | {' | '.join(costs)} |\n|---|---|---|---|")
    cells = [f"{took:.2f} s, {memory:.0f} MB" for took, memory in costs.values()]
    print(f"| {source.name} | {' | '.join(cells)} |", flush=True)
    few, many = (load_seconds(folder, parts) for parts in (500, 5000))
    growth = many / few
    print(f"\n{5000 * NODES_IN_PART:,} nodes take {many:.2f} s: {growth:.1f} times as long as a tenth.")
    return costs["vrtools"][0] <= costs["pymeshlab"][0] and growth <= 12


def conversions(folder: Path) -> bool:
    print(
        "| Input | vrtools to PLG | vrtools to OBJ | assimp to OBJ | trimesh to OBJ |\n|---|---|---|---|---|"
    )
    passed = True
    seconds = {}
    for case in CASES:
        source = folder / f"in.{case.kind}"
        write_input(case, source)
        jobs = [("vrtools", "plg"), ("vrtools", "obj"), ("assimp", "obj")]
        if case.kind == "off":
            jobs.append(("trimesh", "obj"))
        costs = costs_by_turns(source, jobs)
        ours = costs[:2]
        assimp_seconds, assimp_memory = costs[2]
        cells = [f"{took:.2f} s, {memory:.0f} MB" for took, memory in costs]
        name = f"{case.kind.upper()} {case.shape.__name__}, {case.count:,}"
        print(f"| {name} | {' | '.join([*cells, '-'][:4])} |", flush=True)
        seconds[case] = ours[0][0]
        for took, memory in ours:
            passed &= assimp_seconds / took >= case.speed
            passed &= memory <= assimp_memory or not case.is_lean
    growth = seconds[LARGE_SHEET] / seconds[SMALL_SHEET]
    print(f"\nTen times the OFF input takes {growth:.1f} times as long.")
    return passed and growth <= 12


if __name__ == "__main__":
    compileall.compile_dir(Path(vrtools.__file__).parent, quiet=1)  # As installing a wheel does.
    with tempfile.TemporaryDirectory() as name:
        parts = [vrml] if sys.argv[1:] == ["vrml"] else [conversions, vrml]
        passed = [part(Path(name)) for part in parts]
        raise SystemExit(not all(passed))
