"""`vrtools examples`."""

import click


@click.command()
def examples() -> None:
    """List the bundled worlds and objects. Any command takes one of these names for a FILE.

    \b
    Example:
      vrtools examples
    """
    from vrtools.formats.examples import catalogue, examples

    groups = catalogue()
    width = max(len(name) for group in groups.values() for name in group)
    sections = [
        "\n".join([f"{heading}:", *(f"  {name:<{width}}  {text}".rstrip() for name, text in group.items())])
        for heading, group in groups.items()
    ]
    folders = " and ".join(dict.fromkeys(str(path.parent) for path in examples().values()))
    click.echo("\n\n".join([*sections, f"To change one, or place it in a WLD, copy it from {folders}"]))
