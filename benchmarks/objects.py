"""Read files of many small objects, beside the release and assimp, timing each whole process.

    bin/setup && .venv/bin/python benchmarks/objects.py

Needs `assimp` on the PATH, and git's history. Exits 1 if a case takes over a fifth of the release's
processor time, unless it is level with assimp.
"""

import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from release import RELEASE, Version, current, released

ROUNDS = 2
TIMES_CHEAPER = 5
WARM_UP_OBJECTS = 10  # A first run fills the cache of grammars.
# A child's peak memory starts from its parent's, so a small process launches each one and reports on it.
METER = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)"
)
CUBE_CORNERS = list(product((0, 1), repeat=3))
CUBE_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


class Case(NamedTuple):
    title: str
    file: str
    text_of_object: Callable[[int], str]
    count: int
    command: list[str]
    heading: str = ""
    ending: str = ""
    assimp: list[str] | None = None

    def write(self, folder: Path, count: int) -> None:
        objects = "".join(map(self.text_of_object, range(count)))
        (folder / self.file).write_text(self.heading + objects + self.ending)


def obj_group(number: int) -> str:
    row, column = divmod(number, 100)
    lines = [f"g part{number}"]
    lines += [f"v {x + 1.5 * column} {y} {z + 1.5 * row}" for x, y, z in CUBE_CORNERS]
    lines += ["f " + " ".join(str(8 * number + corner + 1) for corner in face) for face in CUBE_FACES]
    return "\n".join(lines) + "\n"


def dxf_layer(number: int) -> str:
    """A cube of 3DFACEs."""
    row, column = divmod(number, 100)
    lines = []
    for face in CUBE_FACES:
        lines += ["0", "3DFACE", "8", f"part{number}"]
        for corner, (x, y, z) in enumerate(CUBE_CORNERS[vertex] for vertex in face):
            lines += [
                f"1{corner}",
                f"{x + 1.5 * column}",
                f"2{corner}",
                f"{y + 1.5 * row}",
                f"3{corner}",
                f"{z}",
            ]
    return "\n".join(lines) + "\n"


def wld_object(number: int) -> str:
    row, column = divmod(number, 300)
    return f"object o{number}=cube.plg 1,1,1 0,{number % 360},0 {200 * column},0,{200 * row}\n"


def geomview_face(number: int) -> str:
    """As Qhull writes each face of a hull."""
    x = 0.37 * number
    corners = f"{x:.4f} 0.1 0\n{x + 1:.4f} 0 0.2\n{x:.4f} 1 0"
    return f"{{ OFF 3 1 1 # f{number}\n{corners}\n3 0 1 2 {number % 1000 / 1000} 0.5 0.25 1.0 }}\n"


def cube_plg() -> str:
    lines = ["cube 8 6"]
    lines += [f"{100 * x} {100 * y} {100 * z}" for x, y, z in CUBE_CORNERS]
    lines += ["0x11FF 4 " + " ".join(map(str, face)) for face in CUBE_FACES]
    return "\n".join(lines) + "\n"


CASES = [
    Case(
        "DXF layers to PLG",
        "in.dxf",
        dxf_layer,
        10_000,
        ["convert", "in.dxf", "-o", "out.plg"],
        heading="0\nSECTION\n2\nENTITIES\n",
        ending="0\nENDSEC\n0\nEOF\n",
    ),
    Case(
        "OBJ groups to GLB",
        "in.obj",
        obj_group,
        10_000,
        ["convert", "in.obj", "-o", "out.glb"],
        assimp=["export", "in.obj", "assimp.glb", "-fglb2"],
    ),
    Case("WLD objects, loaded and measured", "in.wld", wld_object, 100_000, ["info", "in.wld"]),
    Case(
        "faces of a Geomview LIST to GLB",
        "in.list",
        geomview_face,
        6_000,
        ["convert", "in.list", "-o", "out.glb"],
        heading="LIST\n",
    ),
]


def cost(version: Version, command: list[str], rounds: int = ROUNDS) -> Cost:
    """The least of a few runs."""
    reports = [version.output(sys.executable, "-S", "-c", METER, *command) for _ in range(rounds)]
    return min(Cost(*map(float, report.split())) for report in reports)


def main(folder: Path) -> bool:
    now = current(folder)
    then = released(folder)
    (folder / "cube.plg").write_text(cube_plg())
    print(f"| Job | vrtools | {RELEASE} | Times cheaper | assimp |\n|---|---|---|---|---|")
    passed = True
    for case in CASES:
        command = [sys.executable, "-m", "vrtools", *case.command]
        case.write(folder, WARM_UP_OBJECTS)
        for version in now, then:
            cost(version, command, rounds=1)
        case.write(folder, case.count)
        ours = cost(now, command)
        before = cost(then, command)
        peer = cost(now, ["assimp", *case.assimp]) if case.assimp else None
        gain = before.seconds / ours.seconds
        print(f"| {case.count:,} {case.title} | {ours} | {before} | {gain:.1f} | {peer or '-'} |", flush=True)
        is_level = peer is not None and ours.seconds <= peer.seconds
        passed = passed and (gain >= TIMES_CHEAPER or is_level)
    return passed


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        raise SystemExit(not main(Path(name)))
