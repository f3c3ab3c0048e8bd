"""Writing the page: a still picture, the world and the player, in one file that requests nothing."""

import base64
import gzip
import hashlib
import html
import io
import json
import re
from functools import cache
from importlib.resources import files
from string import Template

from PIL import Image

from vrtools.formats._writer.losses import report_losses
from vrtools.formats.gltf.writer import check_sheared
from vrtools.formats.options import WriteOptions
from vrtools.geometry.arrays import Bytes
from vrtools.io.errors import counted
from vrtools.io.output import Output
from vrtools.render.renderer import Renderer
from vrtools.scene.world import World
from vrtools.web.bundle import bundle, read_player_file
from vrtools.web.drawing_data import drawing_data
from vrtools.web.model import Model, with_few_slots
from vrtools.web.motion_data import MotionData
from vrtools.web.replay import Replay, start_only
from vrtools.web.scene_data import Json

_KEEPS = {
    *("points", "lines", "levels", "normals", "vertex colours", "hierarchy", "names", "splits"),
    *("hidden", "hidden at first", "billboards", "distances", "ghosts", "barriers"),
    *("colours", "alpha", "two sides", "shine", "glow", "unlit surfaces", "banded surfaces"),
    *("Surface.alpha_mode", "Surface.alpha_cutoff"),
    *("material names", "metal", "maps", "missing maps"),  # These are not drawn, but are in the GLB.
    *("textures", "Texture.wrap", "Texture.filter", "Texture.transform"),
    *("cameras", "lights", "light colours", "light cones", "World.ambient"),
    *("fog", "shadows", "skies", "Backdrop.sky", "Backdrop.ground"),
    *("animations", "clips", "triggers", "links", "bodies"),  # `MotionData` warns of these.
}
_MOST_LIGHTS = 32  # As in player/draw/shaders/uniforms.js.
_STILL_SIZE = 640, 360
_STILL_QUALITY = 80
_NOT_TEXT = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def write(world: World, output: Output, options: WriteOptions) -> None:
    """Write one self-contained file."""
    output.open().write(page_of(world, output))


def write_replay(replay: Replay, world: World, output: Output, options: WriteOptions) -> None:
    """The same with a recording. `world` is the replay's, but may have been given another unit."""
    replay.world.unit = world.unit
    output.open().write(page_of(replay.world, output, replay=replay))


def page_of(world: World, output: Output, *, replay: Replay | None = None, served_script: str = "") -> bytes:
    """The page. `output` gives its name, and takes the warnings.

    A `replay` of the world has the motion that needs Python. A `served_script` is run after the loader,
    and the page may then make requests of its own server.
    """
    report_losses(world, output, _KEEPS)
    if (spare := len(world.lights) - _MOST_LIGHTS) > 0:
        output.warn(f"left out the weakest {counted(spare, 'light')}: the page shows {_MOST_LIGHTS}")
    check_sheared(world, output)
    replay = replay or start_only(with_few_slots(world))
    renderer = Renderer(*_STILL_SIZE, "zbuffer")
    # The replay's world has lost its physics, which the automatic camera leaves room for.
    framed = world if len(world.nodes) == len(replay.world.nodes) else replay.world
    camera = renderer.starting_camera(framed) if replay.world.cameras.automatic else replay.camera
    still = _jpeg(renderer.draw(replay.world, camera))
    title = next((line.strip() for line in world.viewing.title if line.strip()), output.path.stem)
    data, glb = _contents(replay, framed, renderer, output)

    player = bundle()
    scripts = [script for script in (read_player_file("loader.js"), served_script) if script]
    template = Template(files("vrtools.web").joinpath("page.html").read_text("utf-8"))
    page = template.substitute(
        policy=_policy([player, *scripts], may_connect=bool(served_script)),
        title=html.escape(_NOT_TEXT.sub(" ", title)),
        controls_style=read_player_file("ui/controls.css") + read_player_file("ui/dialogs.css"),
        controls=read_player_file("ui/controls.html"),
        still=base64.b64encode(still).decode(),
        player=_packed_player(),
        data=_packed(json.dumps(data, separators=(",", ":"), allow_nan=False).encode()),
        glb=_packed(glb),
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
    )
    return page.encode()


def _contents(replay: Replay, framed: World, renderer: Renderer, output: Output) -> tuple[Json, bytes]:
    """The `PageData` of `player/contents.js`, and the GLB."""
    motion = MotionData(replay)
    scene = motion.scene
    model = Model(scene.world)
    # Each of these adds to the tables of those after it.
    data: Json = {"title": scene.world.viewing.title, "motion": motion.json()}
    data["drawing"] = drawing_data(scene, framed, renderer)
    data["scene"] = scene.json()
    data["meshes"] = [model.mesh_entry(mesh) for mesh in scene.meshes]
    data["textures"] = [model.texture_entry(texture) for texture in scene.textures]
    for warning in motion.warnings:
        output.warn(warning)
    return data, model.glb()


def _jpeg(picture: Bytes) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=_STILL_QUALITY, optimize=True)
    return file.getvalue()


@cache
def _packed_player() -> str:
    """It is the same in every page, and compressing it takes longer than the rest of a small one."""
    return _packed(bundle().encode())


def _packed(data: bytes) -> str:
    """No text in it can be taken for markup."""
    return base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()


def _policy(scripts: list[str], *, may_connect: bool) -> str:
    """A Content-Security-Policy that lets only these scripts run, and nothing be fetched."""
    hashes = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    rules = [
        "default-src 'none'",
        "script-src " + " ".join(f"'sha256-{each}'" for each in hashes),
        "style-src 'unsafe-inline'",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    if may_connect:
        rules.append("connect-src 'self'")
    return "; ".join(rules)
