"""What every program of ours does when it cannot go on: one message, an exit status, and no traceback."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from vrtools.cli.console.blas import use_one_blas_thread
from vrtools.cli.console.collector import collect_at_exit, collecting_seldom
from vrtools.cli.console.printing import print_error
from vrtools.cli.console.signals import ending_on_signals, exit_status
from vrtools.cli.console.streams import StreamFailure, guarded_streams
from vrtools.io.control_characters import visible
from vrtools.io.errors import VrtoolsError, explaining_failures


class Program(click.Command):
    """A command that is run from the shell: `vrtools`, or one of the classic names."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        use_one_blas_thread()
        collect_at_exit(False)
        with collecting_seldom(), guarded_streams(), _reporting_errors(), ending_on_signals():
            try:
                return super().main(*args, **kwargs)
            finally:
                sys.stdout.flush()

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _ahead_of_click():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _ahead_of_click():
            return super().invoke(ctx)


@contextmanager
def _reporting_errors() -> Iterator[None]:
    try:
        with explaining_failures():
            yield
    except (VrtoolsError, StreamFailure) as error:
        with suppress(StreamFailure):
            print_error(str(error))
        raise SystemExit(1) from None


@contextmanager
def _ahead_of_click() -> Iterator[None]:
    """Click would echo a surplus file's name as it is, and would give Ctrl+C the status of bad input."""
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.ClickException as error:
        error.message = visible(error.message)  # type: ignore[misc]  # Final in name only.
        raise
    except KeyboardInterrupt:
        raise SystemExit(exit_status(signal.SIGINT)) from None
