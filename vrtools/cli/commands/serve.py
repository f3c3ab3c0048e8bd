"""`vrtools serve`."""

from functools import partial
from typing import Any

import click

from vrtools.cli.console.printing import print_lines, print_qr_code, print_report
from vrtools.cli.options.read import reading_options
from vrtools.cli.options.values import Seconds


@click.command(short_help="Serve a world to a browser or a headset.")
@click.argument("file")
@click.option("--watch", is_flag=True, help="Reload the page when the world, or what it loads, changes.")
@click.option("--lan", is_flag=True, help="Offer it to a headset or a phone on this network, over HTTPS.")
@click.option("--host", metavar="ADDRESS", help="With --lan, which of this computer's addresses to use.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="[default: 8386, or the next free]")
@click.option("--animate", type=Seconds(), help="Record this long of the motion that needs Python, to loop.")
@reading_options
def serve(*, file: str, lan: bool, **options: Any) -> None:
    """Serve a world as a web page, for a browser or a headset, until Ctrl+C.

    \b
    Examples:
      vrtools serve my-world.wld --watch
      vrtools serve harbour --lan
    """
    from vrtools.serving.serve import serve as serve_page

    if options["host"] and not lan:
        raise click.UsageError("--host goes with --lan")
    serve_page(file, lan=lan, on_ready=partial(_announce, lan=lan), report=print_report, **options)


def _announce(url: str, lan: bool) -> None:
    print_lines(url)
    if lan:
        print_qr_code(url)
        advice = (
            "Open that on the headset or phone. Its browser will warn of the certificate: choose to go on."
        )
    else:
        advice = "Open that in a browser on this computer. For a headset, add --lan."
    print_lines(advice, "Ctrl+C stops the server.", err=True)
