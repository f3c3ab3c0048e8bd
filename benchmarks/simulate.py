"""How much faster than real time a world runs.

    python benchmarks/simulate.py [WORLD]

By default, ten minutes of the corpus's DZZYLAND. Exits 1 if a script fails, or the rate is under the target.
"""

import time
from pathlib import Path
from statistics import median

import click
from scenes import DZZYLAND

import vrtools

TARGET = 50


@click.command(help=__doc__)
@click.argument("file", metavar="[WORLD]", default=str(DZZYLAND))
@click.option("--seconds", default=600, type=click.IntRange(1), help="How long to simulate.")
@click.option("--rounds", default=3, type=click.IntRange(1), help="The median of these is reported.")
def main(file, seconds, rounds) -> None:
    try:
        world = vrtools.load(file)
    except vrtools.VrtoolsError as error:
        raise click.ClickException(str(error)) from None
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        with vrtools.Simulation(world) as simulation:
            simulation.advance(seconds)
        times.append(time.perf_counter() - start)
        if simulation.errors:
            raise click.ClickException("\n".join(simulation.errors))
    rate = seconds / median(times)
    print(f"{Path(file).name}: {len(world.nodes)} nodes, {len(world.animations)} state machines")
    print(f"{seconds} s simulated in {median(times):.2f} s (median of {rounds}): {rate:.0f} times real time")
    raise SystemExit(rate < TARGET)


if __name__ == "__main__":
    main()
