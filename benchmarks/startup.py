"""How long small jobs take beside importing their libraries, the first compile, and loading a long WLD.

    .venv/bin/python benchmarks/startup.py

Exits 1 if any is over its target.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import vrtools

VRTOOLS = Path(sys.executable).with_name("vrtools")
ROUNDS, FIRST_COMPILE, MOST_GROWTH = 9, 30, 12
JOBS = [  # Arguments, the library to compare with, and the most that the ratio may be.
    ("--help", "numpy", 3),
    ("convert ball.off -o ball.plg", "numpy", 3),
    ("render ball.plg -o ball.png", "numba", 4),
]


def seconds(folder: Path, *command) -> float:
    start, environment = time.perf_counter(), os.environ | {"VRTOOLS_CACHE": str(folder / "cache")}
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def small_jobs(folder: Path) -> bool:
    first = seconds(folder, VRTOOLS, "render", "ball.off", "-o", "ball.png")
    print(f"The first render, which compiles, takes {first:.1f} s.\n")
    print("| Command | Seconds | Beside | Seconds | Ratio |\n|---|---|---|---|---|")
    passed = first < FIRST_COMPILE
    for arguments, library, target in JOBS:
        commands = [VRTOOLS, *arguments.split()], [sys.executable, "-c", f"import {library}"]
        ours, bare = np.median(
            [[seconds(folder, *command) for command in commands] for _ in range(ROUNDS)], axis=0
        )
        print(
            f"| `vrtools {arguments}` | {ours:.2f} | `import {library}` | {bare:.2f} | {ours / bare:.1f}x |"
        )
        passed = passed and ours / bare <= target
    return passed


def loading(folder: Path, count: int) -> float:
    """The least seconds to load that many named objects, every other one attached to the one before."""
    lines = [
        f"object o{i}=ball.plg 1,1,1 0,{i % 360},0 {i},0,{i % 97} 0 . {f'o{i - 1}' if i % 2 else 'fixed'}"
        for i in range(count)
    ]
    (folder / "long.wld").write_text("\n".join(lines))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        world = vrtools.load(folder / "long.wld")
        times.append(time.perf_counter() - start)
        if world.warnings or len(world.roots) != count // 2:
            raise SystemExit(f"the world did not load whole: {world.warnings[:1]}")
    return min(times)


def main(folder: Path) -> bool:
    compileall.compile_dir(Path(vrtools.__file__).parent, quiet=1)  # As installing a wheel does.
    vrtools.save(vrtools.generate.soccer_ball(), folder / "ball.off")
    passed, short, long = small_jobs(folder), loading(folder, 1_000), loading(folder, 10_000)
    print(f"\nA WLD of 1,000 objects loads in {short:.2f} s, 10,000 in {long:.2f} s ({long / short:.1f}x).")
    return passed and long / short <= MOST_GROWTH


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        raise SystemExit(not main(Path(name)))
