"""What a full-size stereo pair costs beside one view, and whether memory stays flat over many frames.

    bin/setup bench && .venv/bin/python benchmarks/stereo.py

Exits 1 if a pair costs more than its target, or memory grows.
"""

import time

import numpy as np
import psutil
from render import ROUNDS, SIZE
from scenes import FRAMES, SCENES

from vrtools import Renderer, Stereo

PAIR_TARGET = 1.8
LONG_RUN, SETTLED, MOST_GROWTH = 10_000, 1_000, 1.0  # Frames, frames and megabytes.
# Each eye has a whole 1280x720 picture.
WAYS = {None: SIZE, "side-by-side": (2 * SIZE[0], SIZE[1]), "anaglyph": SIZE}


def pairs() -> bool:
    scene, worst = SCENES["terrain-1m"](), 0.0
    print("| terrain-1m | One view | Side by side | Anaglyph |\n|---|---|---|---|")
    for hidden in ("sort", "zbuffer"):
        renderers = {mode: Renderer(*size, hidden) for mode, size in WAYS.items()}
        times = np.zeros((ROUNDS + 1, FRAMES, len(WAYS)))
        for lap, frame in np.ndindex(times.shape[:2]):
            for way, (mode, renderer) in enumerate(renderers.items()):  # In turns, to share any busy moment.
                camera, stereo = scene.stage(frame), Stereo(mode, eye_spacing=80, convergence=2400)
                start = time.perf_counter()
                renderer.draw(scene.world, camera, stereo)
                times[lap, frame, way] = (time.perf_counter() - start) * 1000
        one, *both = np.median(times[1:].mean(axis=1), axis=0)
        print(f"| {hidden} | {one:.2f} | {' | '.join(f'{ms:.2f} ({ms / one:.2f}x)' for ms in both)} |")
        worst = max(worst, max(both) / one)
    return worst <= PAIR_TARGET


def memory() -> bool:
    scene, renderer, megabytes = SCENES["dzzyland"](), Renderer(*SIZE), []
    for frame in range(1, LONG_RUN + 1):
        renderer.draw(scene.world, scene.stage(frame % FRAMES), "anaglyph" if frame % 10 == 0 else None)
        if frame in (SETTLED, LONG_RUN):
            megabytes.append(psutil.Process().memory_info().rss / 1e6)
    print(f"\n{megabytes[0]:.1f} MB after {SETTLED:,} frames, {megabytes[1]:.1f} MB after {LONG_RUN:,}.")
    return megabytes[1] - megabytes[0] <= MOST_GROWTH


if __name__ == "__main__":
    raise SystemExit(not all([pairs(), memory()]))
