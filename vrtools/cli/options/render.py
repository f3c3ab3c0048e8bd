"""What `view` and `render` share."""

import re
from typing import Any

import click

from vrtools.cli.options.read import reading_options, stack
from vrtools.cli.options.values import Length, Numbers
from vrtools.io.errors import quote
from vrtools.scene.modes import HIDDEN_METHODS, STEREO_MODES


def _size(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*0*([1-9]\d{0,8})\s*[xX,]\s*0*([1-9]\d{0,8})\s*", text)):
        raise click.BadParameter(f"expected a width and height, such as 1280x720, not {quote(text)}")
    return int(found[1]), int(found[2])


_POINT = Numbers(3, expected="three numbers, such as 0,1700,-500")
_ANGLES = Numbers(2, expected="an azimuth and an elevation in degrees, such as 30,20")

# These reach the command as keyword arguments for `ViewOptions` and `vrtools.load`.
viewing_options = stack(
    click.option("--size", metavar="WxH", callback=_size, help="In pixels.  [default: 1280x720]"),
    click.option("--camera", metavar="N", help="A camera's number or name.  [default: the starting view]"),
    click.option("--eye", type=_POINT, help="Put the camera here."),
    click.option("--look-at", type=_POINT, help="Turn the camera to this point.  [with --eye: the middle]"),
    click.option(
        "--orbit",
        type=_ANGLES,
        metavar="AZIMUTH,ELEVATION",
        help="Show it all, from so many degrees round to the right of the front, and up.",
    ),
    click.option(
        "--hidden",
        type=click.Choice(HIDDEN_METHODS, case_sensitive=False),
        help="How to hide surfaces.  [default: a WLD's choice or sort; else zbuffer]",
    ),
    click.option(
        "--stereo",
        type=click.Choice([*STEREO_MODES, "off"], case_sensitive=False),
        metavar="MODE",
        help=f"{', '.join(STEREO_MODES)} or off.  [default: the world's]",
    ),
    click.option("--eye-spacing", type=Length(zero=True), help="Between the eyes, in the world's units."),
    click.option("--convergence", type=Length(), help="The depth that appears to lie in the screen."),
    click.option("--swap-eyes", is_flag=True, help="Exchange the left and right pictures."),
    click.option("--classic", is_flag=True, help="The 320x200, 256-colour look."),
    click.option("--wireframe", is_flag=True, help="Draw only the edges of polygons."),
    click.option("--shadows/--no-shadows", default=None, help="From the main light.  [default: the world's]"),
    click.option("--textures/--no-textures", default=True, help="Without them, surfaces are plain colours."),
    reading_options,
)


def check_viewpoint(options: dict[str, Any]) -> None:
    """Refuse a view that cannot be had, before any file is read."""
    placing = [f"--{name}" for name in ("camera", "eye", "orbit") if options[name] is not None]
    if len(placing) > 1:
        raise click.UsageError(f"{' and '.join(placing)} each say where the camera is, so give only one")
    if options["eye"] and options["eye"] == options["look_at"]:
        raise click.UsageError("--eye and --look-at are the same point, so there is no way to face")
    if options["orbit"] and abs(options["orbit"][1]) > 90:
        raise click.UsageError("--orbit's second angle is the elevation, which runs from -90 to 90")
