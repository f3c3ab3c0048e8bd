"""`vrtools examples`."""

import click

from vrtools.cli.console.printing import print_lines


@click.command()
def examples() -> None:
    """List the bundled worlds and objects. Any command takes one of these names for a FILE.

    \b
    Example:
      vrtools examples
    """
    from vrtools.formats._locate.examples import catalogue, examples

    groups = catalogue()
    width = max(len(name) for group in groups.values() for name in group)
    for heading, group in groups.items():
        rows = [f"  {name:<{width}}  {text}".rstrip() for name, text in group.items()]
        print_lines(f"{heading}:", *rows, "")
    folders = " and ".join(dict.fromkeys(str(path.parent) for path in examples().values()))
    print_lines(f"A WLD can place an object by its name. To change one, copy it from {folders}")
