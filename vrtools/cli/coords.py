"""`vrtools coords`."""

import codecs
import os
import re
import sys
from pathlib import Path

import click
import numpy as np

from vrtools.cli.reading import open_world, print_warnings
from vrtools.geo import SYSTEMS, Body, Origin
from vrtools.geo.notation import read_coordinate, tidy
from vrtools.geo.systems import GEOGRAPHIC, MAPS
from vrtools.geo.tables import Route, convert_table
from vrtools.geo.utm import named_zones
from vrtools.source import limits
from vrtools.source.errors import VrtoolsError, counted, quote
from vrtools.source.files import Resolver, Source
from vrtools.source.output import Output, encode

_SYSTEM = click.Choice(SYSTEMS, case_sensitive=False)


class _WithNegatives(click.Command):
    """Takes a word such as -73.98 for a number, where click would see options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        signed = [
            f"\N{MINUS SIGN}{word[1:]}" if word[:1] == "-" and _numeric(word) else word for word in args
        ]
        return super().parse_args(ctx, signed)


@click.command(cls=_WithNegatives)
@click.argument("words", metavar="POINT | FILE", nargs=-1, required=True)
@click.option("--from", "source", type=_SYSTEM, required=True, help="The system that the input is in.")
@click.option("--to", "target", type=_SYSTEM, required=True, help="The system to print.")
@click.option("--origin", metavar="LON,LAT[,H]", help="Where on Earth the flat systems have 0,0,0.")
@click.option("--world", metavar="FILE", help="A world to take the origin and the unit from.")
@click.option("--zone", metavar="ZONE", help="The UTM zone, as 33N or 56S.  [default: each point's own]")
@click.option("--attitude", metavar="YAW,PITCH,ROLL", help="The body's, in degrees.")
@click.option("--position", metavar="X,Y,Z", default="0,0,0", help="The body's, in local metres.")
@click.option("--unit", metavar="U", help="The world's: mm, cm, m, km, in, ft, yd, or metres.  [default: mm]")
@click.option("--columns", metavar="A,B[,C]", help="The headings or numbers of a CSV's coordinate columns.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="A CSV's decimal mark, if in doubt.")
@click.option("-o", "--output", type=Path, metavar="OUT", help="Write the result here.")
def coords(
    words: tuple[str, ...],
    source: str,
    target: str,
    origin: str | None,
    world: str | None,
    zone: str | None,
    attitude: str | None,
    position: str,
    unit: str | None,
    columns: str | None,
    decimal: str | None,
    output: Path | None,
) -> None:
    """Convert a point, or the points of a CSV file (- is standard input), between coordinate systems.

    \b
      global   longitude, latitude and height on WGS-84
      utm      easting, northing, height and zone
      local    metres from the origin: X east, Y north, Z up
      graphic  the same, with X and Y swapped
      body     metres from an object: X right, Y ahead, Z up
      world    as in a WLD file: X east, Y up, Z north

    \b
    Example:
      vrtools coords --from global --to utm -79.387139 43.642567
      vrtools coords --from global --to world --origin 4.9,52.37 trees.csv -o placed.csv
    """
    place, metres, inputs = _place(origin, world, unit)
    if place is None and (source in GEOGRAPHIC) != (target in GEOGRAPHIC):
        raise click.UsageError(f"going from {source} to {target} needs --origin LON,LAT or --world FILE")
    body = None
    if attitude:
        yaw, pitch, roll = _numbers([attitude], "body", "--attitude")
        x, y, z = _numbers([position], "body", "--position")
        body = Body(yaw, pitch, roll, (x, y, z))
    elif "body" in (source, target):
        raise click.UsageError("body coordinates need --attitude YAW,PITCH,ROLL")
    if zone:
        named_zones(np.array([zone]))  # So that no row of a table is blamed for it.
    route = Route(source, target, place, body, zone, metres)

    signature = b""
    if len(words) == 1 and (table := _table(words[0])):
        names = [name.strip() for name in columns.split(",")] if columns else []
        text = convert_table(table, route, names, {"point": ".", "comma": ",", None: ""}[decimal])
        print_warnings(table.resolver.warnings)
        inputs += table.resolver.files
        # Without it, Excel would take the text for another encoding.
        signature = codecs.BOM_UTF8 * table.data.startswith(codecs.BOM_UTF8)
    else:
        text = _point(list(words), route)
    if output is None:
        click.echo(encode(text), nl=False)
        return
    with Output(output, inputs) as writing:
        writing.open().write(signature + encode(text))


def _place(origin: str | None, file: str | None, unit: str | None) -> tuple[Origin | None, float, list[Path]]:
    """The origin, the world's unit, and the files that were read for them."""
    from vrtools.formats.loading import metres_in

    if origin and file:
        raise click.UsageError("give --origin or --world, not both")
    if file:
        if (world := open_world(file, unit=unit)).origin is None:
            raise VrtoolsError(f"{file}: this world has no geoorigin statement")
        return world.origin, world.origin.unit, world.files
    place = Origin(*_numbers([origin], "global", "--origin")) if origin else None
    return place, metres_in(unit or "mm"), []


def _table(word: str) -> Source | None:
    """The file that a lone word names, unless it is a point with commas."""
    resolver = Resolver()
    if word == "-":
        data = sys.stdin.buffer.read(limits.FILE_BYTES.most + 1)
        limits.FILE_BYTES.check(len(data), "standard input")
        return Source(Path("standard input"), data, resolver)
    return None if _numeric(word) and not os.path.lexists(word) else resolver.open(Path(word))


def _numeric(word: str) -> bool:
    """Whether a word starts like a number, and is not like a file's name."""
    return bool(re.fullmatch(r"[-+]?\.?\d[^/\\]*", tidy(word))) and not re.search(r"\.[a-zA-Z]+$", word)


def _point(words: list[str], route: Route) -> str:
    zones = []
    if route.source == "utm":
        zones = re.findall(zone := r"(?i)(?<![\w.])\d\d?[a-z]+\b", " ".join(words))
        words = re.sub(zone, "", " ".join(words)).split()
        if len(zones) > 1 or not (zones or route.zone):
            raise click.UsageError("a UTM point needs one zone, such as 33N, after it or in --zone")
    (cells,), doubts = route.follow(np.array([_numbers(words, route.source, "POINT")]), zones)
    print_warnings(doubts)
    return " ".join(cells) + "\n"


def _numbers(words: list[str], system: str, hint: str) -> list[float]:
    """Two or three coordinates, parted by commas or by spaces."""
    typed = tidy(" ".join(words)).strip(", ")
    texts = typed.split(",") if "," in typed else words if len(words) > 1 else typed.split()
    try:
        if len(texts) not in ((2, 3) if system in MAPS else (3,)):
            wanted = "two or three numbers" if system in MAPS else "three numbers"
            raise ValueError(f"expected {wanted}, but {quote(typed)} is {counted(len(texts), 'value')}")
        if "," in typed and re.search(r"\d\s+[-+]?[\d.]", typed):
            raise ValueError(
                f"{quote(typed)} is parted by both commas and spaces; the decimal mark is a point"
            )
        return [read_coordinate(tidy(text), system, axis) for axis, text in enumerate(texts)]
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint=hint) from None
