"""Writing a World in any format."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vrtools.formats.companions import Companions
from vrtools.formats.load import PathLike
from vrtools.formats.options import WriteOptions
from vrtools.formats.registry import FORMATS, HEAD, Format, by_content, by_extension, format_named
from vrtools.io.errors import VrtoolsError
from vrtools.io.inputs import NO_INPUTS, Inputs
from vrtools.io.output import Output
from vrtools.scene.transform import scaled, with_rigid_joints
from vrtools.scene.world import World

Writer = Callable[[World, Output, WriteOptions], None]

_REND386 = ("plg", "wld", "fig")
_OF_PRIMITIVES = ("xml", "mjcf")


def save(
    world: World,
    path: PathLike,
    *,
    format: str | None = None,
    scale: float | None = None,
    dos: bool = False,
    lod: bool = False,
    max_parts: int | None = None,
    tolerance: float | None = None,
    density: float | None = None,
    shapes: Mapping[str, str] | None = None,
    solids: str | None = None,
    keep_mesh: bool = False,
) -> list[str]:
    """Write a world in the format of the path's extension, and return what that format could not keep.

    Lengths are converted if both the world and the format have a unit; `scale` replaces that factor.
    For PLG, WLD and FIG, `dos` keeps to what REND386 can load, and `lod` adds simplified levels of detail.
    For XML and MJCF, each solid gets up to `max_parts` primitives, until they stray less than `tolerance`
    of its diagonal, and its mass from `density`. `shapes` gives nodes, by name, a physics shape type.
    `solids` is "each" for a solid to each object, or "one". `keep_mesh` draws each as the true model.
    The warnings also name each file that the world took from outside its own folder.
    If writing fails, a file already at `path` is left as it was.
    """
    options = WriteOptions(dos, lod, format or "", max_parts, tolerance, density, shapes, solids, keep_mesh)
    return write_world(world, Path(path), options, scale)[0].warnings


def write_world(
    world: World,
    path: Path,
    options: WriteOptions,
    scale: float | None,
    inputs: Inputs = NO_INPUTS,
    *,
    write: Writer | None = None,
) -> tuple[Output, float]:
    """The same, sparing some files. Returns the output, and the factor that lengths were multiplied by.

    `write` stands in for the format's own function.
    """
    kind = writable_format(path, options.format)
    if (options.dos or options.lod) and kind.name not in _REND386:
        raise VrtoolsError(f"{path}: dos and lod are options for PLG, WLD and FIG, not {kind.name.upper()}")
    if (options.fitting or options.shapes) and kind.name not in _OF_PRIMITIVES:
        raise VrtoolsError(
            f"{path}: max-parts, tolerance, density, shape, solids and keep-mesh are options for XML and MJCF"
        )
    if scale is not None and not 1e-15 <= scale <= 1e15:
        raise VrtoolsError(f"{path}: the scale must be above zero and of a usable size, not {scale:g}")
    factor = scale or (world.unit / kind.unit if world.unit and kind.unit else 1)
    if not _needs_scale(world, kind):
        world = with_rigid_joints(world)
    with Output(path, inputs, Companions(path, kind).include) as output:
        output.warnings += outside_warnings(world.outside_files, path)
        if options.dos:
            factor *= _dos_factor(world, factor, scale is not None, output)
        resized = _in_larger_units(world, factor) if kind.name == "html" else scaled(world, factor)
        (write or kind.module.write)(resized, output, replace(options, format=kind.name))
    return output, factor


def _in_larger_units(world: World, factor: float) -> World:
    """A page says what its unit is, so its lengths can stay as the world's scripts expect them."""
    if world.unit is None or factor == 1:
        return world
    resized = world.copy()
    resized.unit = world.unit * factor
    return resized


def _needs_scale(world: World, kind: Format) -> bool:
    """Whether the format keeps motion that would go wrong if each `Node.scale` were folded away."""
    if kind.name == "html":
        return True
    if kind.name == "wld":
        from vrtools.formats.rend386.wld.keyframes import writable_clips

        return bool(world.animations or world.tasks or world.recordings or writable_clips(world))
    return kind.module_name in ("gltf", "vrml") and bool(world.clips)


def outside_warnings(outside_files: list[Path], target: Path) -> list[str]:
    """One warning for each file that went into an output from outside the input's folder."""
    return [f"{target}: this was made with {path}, from outside the input's folder" for path in outside_files]


def _dos_factor(world: World, factor: float, fixed: bool, output: Output) -> float:
    from vrtools.formats.rend386.plg.dos import dos_scale

    if (more := dos_scale(world, factor)) == 1:
        return 1
    if fixed and more < 1:
        raise VrtoolsError(f"{output.path}: at this scale, coordinates are too large for REND386")
    if fixed:
        output.warn(f"at this scale, whole numbers lose detail; {factor * more:g} would keep it")
        return 1
    output.warn(f"scaled by {more:g} to suit REND386's whole numbers")
    return more


def _spare_other_format(path: Path, kind: Format) -> None:
    """A model that is named where the output goes, and is of another format, was meant as an input."""
    names = {other.name for other in by_extension(path)} - {kind.name}
    if not names or not os.path.isfile(path) or (kind.name, *names) == ("mjcf", "xml"):  # noqa: PTH113
        return
    with suppress(OSError), path.open("rb") as file:
        if by_content(file.read(HEAD), path.stat().st_size) == kind:
            return
    raise VrtoolsError(
        f"{path}: this file is not {kind.name.upper()}, so it is not replaced; "
        "to convert several files, give --to and --out-dir"
    )


def writable_format(path: Path, name: str | None = None) -> Format:
    """The format to write: the one named, or else the extension's."""
    for kind in [format_named(name)] if name else by_extension(path):
        if kind.writes:
            _spare_other_format(path, kind)
            return kind
    known = ", ".join(f.extensions.split()[0] for f in FORMATS if f.writes)
    raise VrtoolsError(
        f"{path}: vrtools does not write {name or path.suffix or 'files with no extension'} ({known})"
    )
