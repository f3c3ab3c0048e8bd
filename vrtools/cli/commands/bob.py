"""`vrtools bob`."""

import sys
from pathlib import Path

import click

from vrtools.cli.options.simulate import allow_files_option
from vrtools.io import limits


class _WithWords(click.Command):
    """Keeps what follows `--` apart, for the script."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.params["words"] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])


@click.command(cls=_WithWords, short_help="Run a Bob program.")
@click.argument("files", metavar="FILE... [-- WORD...]", nargs=-1, required=True)
@allow_files_option
@click.option(
    "--max-steps",
    type=click.IntRange(1),
    default=limits.SCRIPT_STEPS.most,
    metavar="N",
    help=f"Stop after this much work.  [default: {limits.SCRIPT_STEPS.most:,}]",
)
def bob(files: tuple[str, ...], words: list[str], allow_files: Path | None, max_steps: int) -> None:
    """Compile Bob files as one program, and call its main(). getarg gives the files and then the words.

    \b
    Example, where hello.bob holds  main() { print("Hello, ", getarg(1)); }
      vrtools bob hello.bob -- world
    """
    from vrtools.behaviour.bob.run import run_bob

    run_bob(files, words, stdin=sys.stdin.buffer, allow_files=allow_files, max_steps=max_steps)
