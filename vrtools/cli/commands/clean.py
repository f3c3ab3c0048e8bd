"""`vrtools clean`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from vrtools.cli.console.printing import print_lines
from vrtools.cli.options.read import reading_options
from vrtools.cli.options.values import Length
from vrtools.cli.options.write import output_option, write_out, writing_options
from vrtools.formats.options import split_options


class _Fraction(click.ParamType[float]):
    name = "fraction"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip()
        with suppress(ValueError):
            fraction = float(text[:-1]) / 100 if text.endswith("%") else float(text)
            if 0 < fraction <= 1:
                return fraction
        self.fail("give the fraction to keep, such as 0.25 or 25%", param, ctx)


@click.command(short_help="Mend a model's faces, or simplify them.")
@click.argument("file")
@output_option
@click.option(
    "--weld", type=Length(zero=True), help="Join vertices this near.  [default: a millionth of the size]"
)
@click.option("--winding/--no-winding", default=True, help="Make faces agree and face outward.")
@click.option("--merge/--no-merge", default=True, help="Join coplanar faces into convex polygons.")
@click.option("--simplify", type=_Fraction(), metavar="FRACTION", help="Keep this fraction of the triangles.")
@writing_options
@reading_options
def clean(
    *,
    file: str,
    output: Path,
    weld: float | None,
    winding: bool,
    merge: bool,
    simplify: float | None,
    **options: Any,
) -> None:
    """Weld vertices, drop degenerate and duplicate polygons, mend winding, and merge or simplify faces.

    \b
    Example:
      vrtools clean coast.plg -o rough.plg --simplify 0.25
    """
    from vrtools.formats.load import load
    from vrtools.scene.clean import clean as clean_world
    from vrtools.scene.measure import measure

    reading, writing = split_options(options)
    world = load(file, **reading)
    before = measure(world)
    counts = clean_world(world, tolerance=weld, winding=winding, merge=merge, simplify=simplify)
    after = measure(world)
    write_out(world, file, output, writing)
    print_lines(f"{before.polygons:,} polygons became {after.polygons:,}")
    for what, count in counts.items():
        print_lines(f"  {what}: {count:,}")
