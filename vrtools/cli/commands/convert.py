"""`vrtools convert`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vrtools.cli.console.printing import print_lines, print_warnings
from vrtools.cli.console.progress import progress_bar, share_bar
from vrtools.cli.options.read import open_world, reading_options
from vrtools.cli.options.simulate import input_options, reporting, script_options, take_simulation_options
from vrtools.cli.options.values import Length, Seconds
from vrtools.cli.options.write import fitting_options, print_outcome, writing_options
from vrtools.formats.options import WriteOptions, split_options
from vrtools.io.errors import VrtoolsError, counted

if TYPE_CHECKING:
    from vrtools.formats.save import Writer
    from vrtools.scene.world import World


@click.command(short_help="Convert to another format, or to a web page.")
@click.argument("paths", metavar="IN OUT | IN... --to EXT --out-dir DIR", nargs=-1, required=True)
@click.option("-o", "--output", metavar="OUT", help="Another way to give OUT.")
@click.option("--to", metavar="EXT", help="The format to write.")
@click.option("--out-dir", type=Path, metavar="DIR", help="Where many outputs go. Folders keep their layout.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Files at a time.  [default: one a core]")
@click.option("--report", type=Path, metavar="FILE", help="List what became of every file, as .csv or .json.")
@click.option("--scale", type=Length(), metavar="S", help="Multiply lengths by this, whatever the units.")
@click.option("--fit", type=Length(), metavar="SIZE", help="Make the longest side this long, in OUT's units.")
@click.option(
    "--animate",
    type=Seconds(),
    help="Run the world for this long, and keep the motion in the glTF, VRML or page.",
)
@input_options
@script_options
@writing_options
@fitting_options
@reading_options
def convert(
    paths: tuple[str, ...], to: str | None, out_dir: Path | None, jobs: int | None, **options: Any
) -> None:
    """Convert a model or world, or whole folders of them, and say what is left out.

    \b
    Examples:
      vrtools convert harbour harbour.glb
      vrtools convert chair.3ds chair.plg --unit m --dos
      vrtools convert chair.3ds chair.xml --unit cm --max-parts 64
      vrtools convert old-models --to glb --out-dir new-models
    """
    from vrtools.operations.convert import convert as convert_one

    if output := options.pop("output"):
        if out_dir or len(paths) > 1:
            raise click.UsageError("-o takes one IN; for several, give --to and --out-dir, or use merge")
        paths = (*paths, output)
    seconds = options.pop("animate")
    simulating = take_simulation_options(options)
    if (seconds is None and simulating) or (seconds is not None and out_dir):
        raise click.UsageError("scripts and input go with --animate, which takes one IN and one OUT")
    if options["fit"] and options["scale"]:
        raise click.UsageError("give --fit or --scale, not both")
    if not out_dir and options.pop("report"):
        raise click.UsageError("--report goes with --to and --out-dir")
    if out_dir and to:
        convert_many(paths, to, out_dir, jobs, options)
    elif out_dir or len(paths) != 2 or os.path.isdir(paths[0]):  # noqa: PTH112
        raise click.UsageError("give IN and OUT; or for folders and several files, --to and --out-dir")
    elif seconds is not None:
        _convert_animated(paths[0], Path(paths[1]), seconds, simulating, options | {"to": to})
    else:
        with share_bar("Fitting") as progress:
            conversion = convert_one(paths[0], paths[1], to=to, progress=progress, **options)
        print_outcome(conversion)


def _convert_animated(
    source: str, target: Path, seconds: float, simulating: dict[str, Any], options: dict[str, Any]
) -> None:
    from vrtools.formats.save import writable_format
    from vrtools.operations.convert import chosen_scale, deliver

    to = options.pop("to")
    scale = options.pop("scale")
    fit = options.pop("fit")
    recording = {"gltf": _baked, "vrml": _baked, "html": _replayed}.get(
        writable_format(target, to).module_name
    )
    if recording is None:
        raise click.UsageError("only .glb, .gltf, .wrl and .html can hold what --animate records")
    reading, writing = split_options(options)
    with recording(open_world(source, **reading), seconds, simulating) as (world, write):
        scale = chosen_scale(world, scale, fit)
        write_options = WriteOptions(**writing, format=to or "")
        print_outcome(deliver(world, Path(source), target, write_options, scale, write=write))


@contextmanager
def _baked(world: World, seconds: float, simulating: dict[str, Any]) -> Iterator[tuple[World, Writer | None]]:
    """A world with all its motion as keyframes, which needs no writer of its own."""
    from vrtools.behaviour.bake import bake
    from vrtools.behaviour.clock import STEP_SECONDS
    from vrtools.behaviour.simulation import Simulation

    with reporting(Simulation(world, **simulating)) as run:
        with progress_bar("Running", round(seconds / STEP_SECONDS)) as step:
            baked = bake(run.simulation, seconds, progress=step)
        run.report_problems()
        yield baked, None


@contextmanager
def _replayed(
    world: World, seconds: float, simulating: dict[str, Any]
) -> Iterator[tuple[World, Writer | None]]:
    """A world as a page starts it, and a writer that adds the motion which needs Python."""
    from vrtools.behaviour.clock import STEP_SECONDS
    from vrtools.web.model import with_few_slots
    from vrtools.web.page import write_replay
    from vrtools.web.replay import record
    from vrtools.web.watching import WatchedSimulation

    simulation = WatchedSimulation(with_few_slots(world), **simulating)
    with reporting(simulation) as run:
        with progress_bar("Running", round(seconds / STEP_SECONDS)) as step:
            replay = record(simulation, seconds, step)
        run.report_problems()
        yield replay.world, partial(write_replay, replay)


def convert_many(
    paths: tuple[str, ...], to: str, out_dir: Path, workers: int | None, options: dict[str, Any]
) -> None:
    """Convert in parallel, and print a summary."""
    from vrtools.operations.batch import Batch
    from vrtools.operations.convert import Conversion
    from vrtools.operations.workers import WorkerPool

    jobs = Batch(paths, to, out_dir, options.pop("report", None))
    skipped = jobs.skipped
    print_warnings(map(str, jobs.refusals.values()))
    if not jobs:
        raise VrtoolsError(f"there are no models in {', '.join(paths)}")
    workers = min(workers or os.cpu_count() or 1, len(jobs))
    pool = WorkerPool(workers) if workers > 1 else None
    with pool or nullcontext(), progress_bar("Converting", len(jobs)) as step:

        def report(conversion: Conversion) -> None:
            print_outcome(conversion)
            step()

        results = jobs.run(pool, report, options)

    failed = [result.source for result in results if result.error]
    warned = sum(bool(result.warnings) for result in results)
    done = f"{len(jobs) - len(failed)} of {counted(len(jobs), 'file')}"
    print_lines(f"Converted {done} into {out_dir}; {warned} with warnings.")
    if skipped:
        kinds = ", ".join(sorted({path.suffix.lower() or path.name for path in skipped})[:12])
        print_lines(f"Passed over {counted(len(skipped), 'file')} that did not look like models ({kinds}).")
    if failed:
        print_lines(f"{len(failed)} failed:", *(f"  {path}" for path in failed))
        raise SystemExit(1)
