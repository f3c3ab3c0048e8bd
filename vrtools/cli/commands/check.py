"""`vrtools check`."""

from typing import Any

import click

from vrtools.cli.console.printing import print_error, print_lines, print_notes, print_warnings
from vrtools.cli.options.read import reading_options
from vrtools.io.errors import VrtoolsError, counted, explaining_failures


@click.command(short_help="List what is wrong with files.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@reading_options
def check(files: tuple[str, ...], **reading: Any) -> None:
    """List what is wrong with each file, or with every model of a folder or a zip.

    Exits 1 on any error or warning, but not for notes.

    \b
    Example:
      vrtools check harbour
    """
    from vrtools.operations.catalogue import find_models
    from vrtools.operations.check import check as check_file

    clean = True
    for file in find_models(files, confine=reading["confine"]):
        try:
            with explaining_failures(file):
                findings = check_file(file, **reading)
            warnings = findings.warnings
            print_warnings(warnings)
            print_notes(findings.notes)
            verdict = counted(len(warnings), "warning") if warnings else "ok"
        except VrtoolsError as error:
            print_error(error)
            verdict = "cannot be read"
        print_lines(f"{file}: {verdict}")
        clean = clean and verdict == "ok"
    if not clean:
        raise SystemExit(1)
