"""Time the generators beside their peers.

    bin/setup && .venv/bin/python benchmarks/generate.py [PART...]

Exits 1 if a target is missed. The L-systems need git's history, and the corpus, in ../shared/corpus or
$VRTOOLS_CORPUS.
"""

import csv
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from release import RELEASE, current, released

from vrtools import generate

CORPUS = Path(os.environ.get("VRTOOLS_CORPUS") or Path(__file__).resolve().parents[2] / "shared/corpus")
HEIGHTS_TO_FFT = 3
LSYSTEMS_TO_RELEASE = 0.5
GROWTH = 1.5  # How much longer each polygon may take in a model sixteen times the size.
REFUSAL_SECONDS, REFUSAL_MEGABYTES = 10, 1000

GROW_AND_SAVE = """
import os, sys, time
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Idle threads spin, which would count as processor time.
import vrtools
vrtools.save(vrtools.generate.lsystem(sys.argv[1]), "out.plg")  # The imports are not timed.
growing = saving = 0
for file in sys.argv[1:]:
    start = time.process_time()
    world = vrtools.generate.lsystem(file)
    grown = time.process_time()
    vrtools.save(world, "out.plg")
    growing += grown - start
    saving += time.process_time() - grown
print(growing, saving)
"""

RUNAWAYS = {
    "doubling.ls": "recursion 1000000000000\naxiom A\nrule A = FA[+A]",
    "creeping.ls": "recursion 1000000000000\naxiom A\nrule A = +A",
    "doubling.lsys": "depth 1e12\naxiom A(1)\nA(x) -> F(x)A(x/2)[+A(x/2)]",
    "context.lsys": "depth 1e12\nignore +\naxiom AA\nA < A -> A[+A]A",
    "creeping.lsys": "depth 1e12\naxiom A(1)\nA(x) -> F A(x + 1)",
    "loop.ogre": "n = 0 while true { n = n + 1 }",
    "making.ogre": "while true { show sphere(sides = 200) }",
    "cutting.ogre": "a = sphere() while true { a = a - box(10).move(random(0, 500)) }",
    "recursion.ogre": "define f(n) { return f(n + 1) + f(n + 2) } x = f(0)",
}


def seconds(work, rounds=3) -> float:
    """The best of several runs."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def lsystems(folder: Path) -> bool:
    """Every LPARSER file to PLG, in one process, beside the release."""
    if not CORPUS.is_dir():
        raise click.ClickException(f"the corpus is not in {CORPUS}")
    rows = csv.DictReader((CORPUS / "lsystems.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    files = [CORPUS.resolve() / row["file"] for row in rows]
    print(f"| {len(files)} L-systems | Growing | Writing PLG | Both |\n|---|---|---|---|")
    versions = {"vrtools": current(folder), RELEASE: released(folder)}
    runs = {name: [] for name in versions}
    for _ in range(5):  # They take turns, so that a busy moment on the machine does not fall on one alone.
        for name, version in versions.items():
            runs[name].append(version.output(sys.executable, "-c", GROW_AND_SAVE, *files))
    totals = []
    for name, reports in runs.items():
        growing, saving = min((tuple(map(float, report.split())) for report in reports), key=sum)
        totals.append(growing + saving)
        print(f"| {name} | {growing:.2f} s | {saving:.2f} s | {growing + saving:.2f} s |", flush=True)
    ours, theirs = totals
    print(f"\nThat is {ours / theirs:.2f} of the release's processor time.")
    return ours <= LSYSTEMS_TO_RELEASE * theirs


def terrain(folder: Path) -> bool:
    """A 1025x1025 terrain beside one Fourier transform of that size."""
    grid = np.random.default_rng(0).random((1025, 1025))
    peer = seconds(lambda: np.fft.fft2(grid), 7)
    heights, whole = seconds(lambda: generate.heights(1025), 7), seconds(lambda: generate.terrain(1025))
    print(
        f"1025x1025: fft2 {peer * 1000:.0f} ms; heights {heights * 1000:.0f} ms ({heights / peer:.2f}x);"
        f" the coloured mesh {whole * 1000:.0f} ms ({whole / peer:.1f}x)"
    )
    return heights <= HEIGHTS_TO_FFT * peer


def growth(folder: Path) -> bool:
    """The time for each polygon, at two sizes."""
    (folder / "a.ls").write_text("axiom A\nrule A = F[+A]>[&A]")
    (folder / "a.lsys").write_text("axiom A(1)\nA(x) -> F(x)[+A(x*0.9)]/[&A(x*0.8)]")
    pairs = {
        "LPARSER": (lambda depth: generate.lsystem(folder / "a.ls", depth=depth), 14, 18),
        ".lsys": (lambda depth: generate.lsystem(folder / "a.lsys", depth=depth), 14, 18),
        "terrain": (generate.terrain, 257, 1025),
        "fractal": (lambda depth: generate.fractal(depth=depth), 6, 8),
        "sphere": (lambda sides: generate.sphere(sides=sides), 800, 3200),
        "maze": (generate.maze, 100, 400),
    }
    print("| Generator | Polygons | Nanoseconds each | Polygons | Nanoseconds each |\n|---|---|---|---|---|")
    passed = True
    for name, (make, *sizes) in pairs.items():
        counts = [sum(len(mesh) for _, mesh, _ in make(size).placed()) for size in sizes]
        small, large = (seconds(partial(make, size)) / n * 1e9 for size, n in zip(sizes, counts, strict=True))
        print(f"| {name} | {counts[0]:,} | {small:.0f} | {counts[1]:,} | {large:.0f} |", flush=True)
        passed = passed and large <= GROWTH * small
    return passed


def refusals(folder: Path) -> bool:
    """Whole runs of `vrtools info` on files that would never end."""
    print("| File | Seconds | Peak MB | Limit named |\n|---|---|---|---|")
    passed = True
    for name, text in RUNAWAYS.items():
        (folder / name).write_text(text)
        start = time.perf_counter()
        command = [sys.executable, "-m", "vrtools", "info", folder / name]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
            limit = child.stderr.read().partition("past the limit of ")[2].strip()
            megabytes = os.wait4(child.pid, 0)[2].ru_maxrss / 1000
        taken = time.perf_counter() - start
        print(f"| {name} | {taken:.1f} | {megabytes:.0f} | {limit} |", flush=True)
        passed = passed and bool(limit) and taken < REFUSAL_SECONDS and megabytes < REFUSAL_MEGABYTES
    return passed


# Refusals come first, since a child's peak memory counts this process's from before it started.
PARTS = {part.__name__: part for part in (refusals, lsystems, terrain, growth)}


@click.command(help=__doc__)
@click.argument("names", metavar="[PART]...", nargs=-1, type=click.Choice(list(PARTS)))
def main(names) -> None:
    missed = []
    with TemporaryDirectory() as folder:
        for name in [name for name in PARTS if name in names or not names]:
            missed += [] if PARTS[name](Path(folder)) else [name]
            print()
    raise SystemExit(f"missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
