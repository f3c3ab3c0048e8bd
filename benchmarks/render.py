"""Draw the same scenes with vrtools and with Mesa's llvmpipe, and compare the frame rates.

    bin/setup bench && .venv/bin/python benchmarks/render.py [SCENE...]

Exits 1 if a ratio is under the target, or the two depth-buffered pictures disagree.
"""

import time
from functools import partial
from pathlib import Path

import click
import numpy as np
from llvmpipe import Llvmpipe
from PIL import Image
from scenes import SCENES

from vrtools import Renderer
from vrtools.render.jit import core_count

SIZE = 1280, 720
TARGET, AGREEMENT = 2, 0.98
ROUNDS, FRAMES = 5, 24


def lap(draw, cameras) -> float:
    """Milliseconds a frame, once round the path."""
    start = time.perf_counter()
    for camera in cameras:
        draw(camera)
    return (time.perf_counter() - start) / len(cameras) * 1000


@click.command(help=__doc__)
@click.argument("names", metavar="[SCENE]...", nargs=-1, type=click.Choice(list(SCENES)))
@click.option("--threads", default=core_count(), help="For each renderer.")
@click.option("--pictures", type=Path, help="A folder for each scene's two pictures, side by side.")
def main(names, threads, pictures) -> None:
    peer, passed = Llvmpipe(*SIZE, threads), True
    ours = [Renderer(*SIZE, hidden, threads=threads) for hidden in ("sort", "zbuffer")]
    print(f"{peer.name}; {threads} threads each; ms a frame, median of {ROUNDS} laps of {FRAMES} frames\n")
    print("| Scene | llvmpipe | sort | zbuffer | Pixels that agree |\n|---|---|---|---|---|")
    for name in names or SCENES:
        scene = SCENES[name](name)
        cameras = [scene.camera(frame / FRAMES) for frame in range(FRAMES)]
        peer.load(scene.world)
        agreement = 1.0
        for camera in cameras[1::6]:
            peer.draw(camera)
            theirs, mine = peer.picture(), ours[1].draw(scene.world, camera)
            agreement = min(agreement, (abs(mine.astype(int) - theirs).max(axis=2) <= 2).mean())
        if pictures:
            Image.fromarray(np.hstack([theirs, mine])).save(pictures / f"{name}.png")

        # The renderers take turns, so that a busy moment on the machine does not fall on one alone.
        draws = [peer.draw, *(partial(renderer.draw, scene.world) for renderer in ours)]
        laps = [[lap(draw, cameras) for draw in draws] for _ in range(ROUNDS + 1)]
        slow, *times = np.median(laps[1:], axis=0)
        cells = " | ".join(f"{ms:.2f} ({slow / ms:.1f}x)" for ms in times)
        print(f"| {name} | {slow:.2f} | {cells} | {agreement:.2%} |", flush=True)
        passed = passed and slow / max(times) >= TARGET and agreement >= AGREEMENT
    raise SystemExit(not passed)


if __name__ == "__main__":
    main()
