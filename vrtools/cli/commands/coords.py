"""`vrtools coords`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from vrtools.cli.console.printing import print_table, print_warnings
from vrtools.cli.options.read import confine_option, open_world

if TYPE_CHECKING:
    from vrtools.geo import Body, ConvertedTable
    from vrtools.geo.csv.route import Route

_SYSTEM = click.Choice(["global", "utm", "local", "graphic", "body", "world"], case_sensitive=False)


class _WithNegatives(click.Command):
    """Takes a word such as -73.98 for a number, where click would see options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        from vrtools.geo.csv.typed import is_numeric

        signed = [
            f"\N{MINUS SIGN}{word[1:]}" if word[:1] == "-" and is_numeric(word) else word for word in args
        ]
        return super().parse_args(ctx, signed)


@click.command(cls=_WithNegatives, short_help="Convert points between coordinate systems.")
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
@confine_option
def coords(
    *,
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
    decimal: Literal["point", "comma"] | None,
    output: Path | None,
    confine: bool,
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
    from vrtools.formats.options import metres_in
    from vrtools.formats.save import outside_warnings
    from vrtools.geo.csv.api import convert_table, origin_of
    from vrtools.geo.csv.route import Route
    from vrtools.geo.origin import Origin
    from vrtools.geo.systems import GEOGRAPHIC
    from vrtools.operations.survey import inputs_of
    from vrtools.scene.world import World

    if origin and world:
        raise click.UsageError("give --origin or --world, not both")
    loaded = open_world(world, unit=unit, confine=confine) if world else World()
    place: Origin | None
    if world:
        place = origin_of(loaded, world)
        metres = place.unit
    else:
        place = Origin(*_point([origin], "global", "--origin")) if origin else None
        metres = metres_in(unit or "mm")
    if place is None and (source in GEOGRAPHIC) != (target in GEOGRAPHIC):
        raise click.UsageError(f"going from {source} to {target} needs --origin LON,LAT or --world FILE")
    body = _body(attitude, position) if attitude else None
    if body is None and "body" in (source, target):
        raise click.UsageError("body coordinates need --attitude YAW,PITCH,ROLL")

    if _names_table(words):
        result = convert_table(
            words[0],
            source,
            target,
            origin=place,
            body=body,
            zone=zone,
            unit=metres,
            columns=columns or (),
            decimal=decimal,
        )
    else:
        route = Route(source=source, target=target, origin=place, body=body, zone=zone, unit=metres)
        result = _converted_point(words, route)
    print_warnings(result.warnings)
    if output is None:
        print_table(result.text)
    else:
        result.save(output, spare=inputs_of(loaded, [output]))
        print_warnings(outside_warnings(loaded.outside_files, output))


def _names_table(words: Sequence[str]) -> bool:
    """A lone word is a file's name, unless it is a point with commas and no file has that name."""
    from vrtools.geo.csv.typed import is_numeric

    return len(words) == 1 and (not is_numeric(words[0]) or os.path.lexists(words[0]))


def _converted_point(words: Sequence[str], route: Route) -> ConvertedTable:
    import numpy as np

    from vrtools.geo import ConvertedTable
    from vrtools.geo.csv.typed import split_zones

    zones: list[str] = []
    if route.source == "utm":
        words, zones = split_zones(words)
        if len(zones) > 1 or not (zones or route.zone):
            raise click.UsageError("a UTM point needs one zone, such as 33N, after it or in --zone")
    rows, warnings = route.convert(np.array([_point(words, route.source, "POINT")]), zones)
    return ConvertedTable(" ".join(rows[0]) + "\n", warnings)


def _body(attitude: str, position: str) -> Body:
    from vrtools.geo import Body

    yaw, pitch, roll = _point([attitude], "body", "--attitude")
    x, y, z = _point([position], "body", "--position")
    return Body(yaw, pitch, roll, (x, y, z))


def _point(words: Sequence[str], system: str, option: str) -> list[float]:
    from vrtools.geo.csv.typed import read_point

    try:
        return read_point(words, system)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint=option) from None
