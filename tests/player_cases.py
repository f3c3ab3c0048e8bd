"""The table of cases that holds Python's simulation and the web player's equal.

A case is a world, as a function or as WLD text to follow `PREAMBLE`, and what is done to it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from samples import CUBE_PLG

import vrtools
from vrtools import generate
from vrtools.geometry import transforms
from vrtools.scene.animation import CameraTarget, Clip, LightTarget, MeshTarget, SurfaceTarget, Track
from vrtools.scene.camera import Camera
from vrtools.scene.light import Light
from vrtools.scene.traits import Traits
from vrtools.scene.triggers import Link, Trigger
from vrtools.scene.world import World


class Case(NamedTuple):
    world: str | Callable[[], World]
    actions: list[tuple]


# A cube runs from 0 to 100. A walker goes 3000 a second.
PREAMBLE = "camera 1 0,1700,-5000\nstepsize 10\nobject a=cube 1,1,1 0,0,0 9000,0,0\n"
FLOOR = "object floor=cube 400,1,400 0,0,0 -20000,-100,-20000\n"
FILES = {
    "cube.plg": CUBE_PLG,
    "pair.wld": "object left=cube\nobject right=cube 1,1,1 0,0,0 900,0,0\n",
    "ferry.wld": """object boat=cube
animation 60
state boarding
 do boat=attach(1)[state=sailing]
state sailing
 do boat=step(100,x,x x,30,x)
 do user_body=step(x,50,x x,x,5)
 do timer(1)[][state=landed]
state landed
 do boat=attach(0)
""",
    "lift.wld": """object car=cube
animation 60
state waiting
 do sensor(-500,x,-500 500,x,500)[][called=1 state=rising]
state rising
 do car=step(x,300,x)
 do user_body=step(100,x,x x,20,x)
 do user_body=poslimit(x,x,x 250,x,x)
 do car=postest(x,200,x)[][high=1]
""",
}


def world_of(case, folder):
    if callable(case.world):
        return case.world()
    for name, text in (FILES | {"case.wld": PREAMBLE + case.world}).items():
        (folder / name).write_text(text)
    return vrtools.load(folder / "case.wld")


def runs(*seconds):
    return [("run", each) for each in seconds]


def machine(*lines, rate=60):
    return f"animation {rate}\nstate s\n" + "\n".join(lines) + "\n"


def walk(seconds, **strengths):
    return "push", strengths or {"forward": 1}, seconds


A_WHILE = runs(0.004, 0.1, 0.33, 0.5, 1.07, 2)

MACHINES = {
    "set, tests and exit": Case(
        machine("if (n=1 m=0) set[m=1 exit]", "if (m=1) set[__proto__=-3]", "do set[n=1]"),
        runs(0.01, 0.02, 0.1),
    ),
    "moveto": Case(machine("do a=moveto(1,x,3 x,270,30)"), runs(0.1)),
    "step": Case(
        machine("do a=step(10,x,-7 100,-250,x)") + machine("do a=step(x,5,x)", rate=0.4), A_WHILE * 2
    ),
    "abstep": Case(machine("do a=abstep(1,2,x x,x,33)", rate=7), A_WHILE),
    "gravity": Case(
        machine(
            "do a=gravity(5,900,x x,-980,3)", "do a=poslimit(x,0,x)[state=t]", "state t", "do set[state=s]"
        ),
        A_WHILE,
    ),
    "limits and tests": Case(
        "rotate a 0,270,0\n"
        + machine(
            "do a=step(100,100,x x,90,-40)",
            "do a=poslimit(x,x,x 9050,120,x)[p=1][p=2]",
            "do a=rotlimit(x,x,-50 x,20,x)[r=1][r=2]",
            "do a=rottest(x,-60,x x,0,x)[t=1][t=2]",
        ),
        A_WHILE,
    ),
    "postest on a parent": Case(
        "object b=cube 1,1,1 0,0,0 0,0,500 0 . a\nstretch a 2,1,3\n"
        + machine("do a=step(x,x,x x,60,x)", "do b=postest(9400,x,x 10400,x,x)[in=0][in=1]"),
        A_WHILE,
    ),
    "sensor": Case(
        machine("do sensor(-10,x,-10 10,2000,10)[in=0][in=1]"),
        [*runs(0.1), ("hold", (10, 0, 0)), *runs(0.1), ("hold", (0, 2001, 0)), *runs(0.1)],
    ),
    "selected": Case(
        "object b=cube\n" + machine("do a=selected(1)[][a=1]", "do b=selected()[b=0][b=1]"),
        [("select", "b"), *runs(0.1), ("select", "a"), *runs(0.1)],
    ),
    "timer": Case(
        machine(
            "if (go=1) timer(0.5)[][state=t]",
            "do timer(0.25)[][go=1]",
            "state t",
            "do timer(1)[go=2][state=s]",
        ),
        runs(*[0.11] * 20),
    ),
    "userep": Case(
        "addrep a=cube 2,2,2\n"
        + machine("do a=userep(2)", "do timer(0.3)[][state=t]", "state t", "do a=userep(0)"),
        A_WHILE,
    ),
    "attach": Case(
        machine("do a=attach()[state=t]", "state t", "do a=step(x,100,x 5,40,20)", "do timer(1)[][state=u]")
        + "state u\ndo a=attach(0)\n",
        [*runs(0.5), walk(0.3), *runs(0.4, 0.2, 3)],
    ),
    "poptext": Case(
        machine(
            "do a=step(90,x,x)", "do poptext(0.5)[n=1] <b>One", "do poptext(0)[] None", "do poptext(9)[] Two"
        ),
        [*runs(0.1, 0.39, 0.02, 1), ("key",), *runs(0.01, 0.02, 0.6)],
    ),
    "the viewer's parts": Case(
        machine("do user_body=step(x,x,1000 x,90,x)", "do user_head=moveto(0,20,50 10,0,0)"), A_WHILE
    ),
    "a placed world": Case(
        "object lift=lift.wld 2,2,2 0,30,0 4000,0,0\nplay lift\n",
        [*runs(0.2), ("hold", (4100, 0, 0)), *A_WHILE],
    ),
    "a ride in a stretched world": Case(
        "object ferry=ferry.wld 2,1,3 0,30,0 0,0,-5000\nplay ferry\n", [*A_WHILE, walk(0.3, right=1)]
    ),
    "a click on a part": Case(
        "object pair=pair.wld\n" + machine("do pair=selected(1)[][n=1]"),
        [("select", "pair.left"), *runs(0.1)],
    ),
    "straight down": Case("task sculspin 9 a;30,0,0\nrotate a 0,20,0\n", runs(*[0.05] * 5)),
    "tasks": Case(
        "object b=cube\ntask sculspin 7 a;3,11,-5\ntask spinner 20 b;0x11FF,0x12FF,0x23FF\n", A_WHILE
    ),
    "recorded frames": Case(
        "".join(
            f"frame\nposition a {n},0,0\nrotate a 0,{n},0\ncamera 1 0,{n},0 0,{n},0\n" for n in range(1, 9)
        )
        + "ambient 32\npause 500 Half\nposition a 50,0,0\npause 0 Press\nposition a 60,0,0\n",
        [*A_WHILE, ("key",), *runs(0.1)],
    ),
}

# ---- Keyframes ----


def hall():
    """A door with a handle, a light and a camera on it, and a box 4 wide about 10, 0, 0."""
    world = World(1)
    door = world.add(name="door")
    world.add(generate.box((1, 1, 1)), name="handle", parent=door, position=(1, 0, 0))
    box = world.add(name="box", position=(10, 0, 0), rotation=(0, 45, 0))
    box.shape = transforms.affine(transforms.scaling(2))
    world.cameras[1] = Camera((0, 0, -5), parent=door)
    world.cameras["roof"] = Camera((10, 1, 0))
    world.lights += [Light((1, 2, 3), parent=door), Light((0, 1, 1), True, parent=door)]
    return world


def every_track(interpolation, **settings):
    def make():
        world = hall()
        door = world.find("door")
        handle = world.find("handle")
        mesh = handle.mesh
        random = np.random.default_rng(1)
        times = [0.2, 0.5, 0.5, float(np.float32(0.8)), 1.3]  # With a jump, and a time that was rounded up.

        def track(target, name, width, low, high):
            values = random.uniform(low, high, (len(times), width))
            tangents = random.uniform(low - high, high - low, (len(times), 2, width))
            if name == "rotation":
                values /= np.linalg.norm(values, axis=1, keepdims=True)
            kind = "linear" if interpolation == "spherical" and name != "rotation" else interpolation
            return Track(target, name, times, values, kind, tangents if kind == "cubic" else None)

        tracks = [
            track(door, "position", 3, -2, 2),
            track(door, "rotation", 4, -1, 1),
            track(door, "scale", 3, 0.5, 2),
            track(handle, "visible", 1, 0, 1),
            track(CameraTarget(1), "field_of_view", 1, 10, 200),
            track(LightTarget(0), "colour", 3, 0, 255),
            track(LightTarget(1), "intensity", 1, 0, 1),
            track(SurfaceTarget(handle, 0), "colour", 3, 0, 255),
            track(SurfaceTarget(handle, 0), "alpha", 1, 0, 255),
            track(SurfaceTarget(handle, 0), "emission", 3, 0, 255),
            track(MeshTarget(mesh), "vertices", mesh.vertices.size, -1, 1),
        ]
        world.clips.append(Clip(tracks, 1.5, **settings))
        return world

    return Case(make, runs(*[0.1] * 17, 1.3, 0.02))


def triggered(starts_on, stops_on=(), loop=True):
    def make():
        world = hall()
        world.cameras[1] = Camera((0, 0, -5))

        def triggers(pairs):
            return tuple(Trigger(cause, world.find(name)) for cause, name in pairs)

        rising = Track(world.find("door"), "position", [0, 1], [[0, 0, 0], [0, 2, 0]])
        clip = Clip(
            [rising], 1, loop=loop, autoplay=False, starts_on=triggers(starts_on), stops_on=triggers(stops_on)
        )
        world.clips.append(clip)
        return world

    return make


def linked():
    world = hall()
    world.links.append(Link(Trigger("click", world.find("door")), camera="roof"))
    world.links.append(Link(Trigger("enter", world.find("box")), address="<help>.html"))
    return world


def rivals():
    """Two clips move one node. The first holds still at times, and leaves it to the second."""
    world = hall()
    door = world.find("door")
    world.clips.append(Clip([Track(door, "position", [0, 3], [[0, 0, 0], [3, 0, 0]])], 3))
    world.clips.append(Clip([Track(door, "position", [0.3, 0.6], [[0, 1, 0], [0, 2, 0]], "step")], 1))
    world.clips.append(Clip([Track(door, "position", [0.5, 0.9], [[0, 0, 1], [0, 0, 2]])], 1))
    return world


CLICKS = [*runs(0.2), *[("select", "handle"), *runs(0.3, 0.3)] * 4, *runs(2)]
VISIT = [action for x in (7.1, 7.3, 12.7, 12.9, 10) for action in (("hold", (x, 0, 0)), ("run", 0.3))]
DOOR = [("click", "door")]

KEYFRAMES = {
    **{kind: every_track(kind) for kind in ("step", "linear", "spherical", "cubic")},
    "played once": every_track("linear", loop=False),
    "rival tracks": Case(rivals, runs(*[0.1] * 12)),
    "a click plays once": Case(triggered(DOOR, loop=False), CLICKS),
    "a click switches": Case(triggered(DOOR, DOOR), CLICKS),
    "entering and leaving": Case(triggered([("enter", "box")], [("leave", "box")]), VISIT),
    "links": Case(linked, [("select", "handle"), *runs(0.02, 0.02, 2.9, 0.2)]),
    "orbit": Case(
        hall,
        [
            walk(0.3, turn=1, tilt=-0.5),
            walk(0.2),
            ("slide", 0.1, -0.2),
            ("look", 30, 200),
            ("camera", "ROOF"),
        ],
    ),
    "closing in on a flat model": Case(lambda: generate.box((9000, 10, 9000)), [walk(3)]),
}

# ---- The viewer ----

WALL = "object wall=cube 100,30,1 0,0,0 -5000,0,-3000\n"
STAIRS = "".join(f"object cube 30,{3 * n},4 0,0,0 -1500,0,{400 * n - 4000}\n" for n in range(1, 7))
STRIDES = [walk(0.25)] * 6


def ramp(degrees):
    return f"object cube 60,1,60 {-degrees},0,0 -3000,-100,-4000\n"


def roles():
    """A ghost, a stand-in and a barrier stand in a row before the viewer."""
    world = World(1)
    world.viewing.orbit = False
    world.viewing.step = 0.01
    world.cameras[1] = Camera((0, 1.7, 0), hither=0.1)
    for z, role in enumerate(["stand-in", "ghost", "barrier"], 1):
        world.add(generate.box((9, 9, 0.1)), name=role, position=(0, 0, z)).traits = Traits(role)
    return world


def signpost():
    """A billboard with a narrow board off to one side of its axis."""
    world = hall()
    post = world.add(name="post", position=(0, 20, 0))
    post.traits = Traits(billboard=(0, 1, 0))
    world.add(generate.box((1, 4, 0.1)), name="board", parent=post, position=(3, 0, 0))
    return world


def hills():
    """Enough objects and triangles to make trees of them, with corners that single precision holds."""
    world = World(1)
    world.viewing.orbit = False
    world.viewing.step = 0.01
    world.cameras[1] = Camera((0.3, 2.5, -7), (0, 10, 0), hither=0.1)
    random = np.random.default_rng(2)
    x, z = np.mgrid[-10:11, -10:11].reshape(2, -1)
    corners = np.arange(21 * 21).reshape(21, 21)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([corners + np.array([0, 21, 22]), corners + np.array([0, 22, 1])])
    world.add(vrtools.Mesh(np.column_stack([x, random.integers(0, 40, len(x)) / 64, z]), triangles))
    post = generate.box((0.25, 8, 0.25))
    for place in random.uniform(-9, 9, (140, 3)):
        node = world.add(post, position=place * (1, 0, 1), rotation=(0, 10 * place[1], 0))
        node.shape = transforms.affine(transforms.rotation((place[1], 0, 0)))
    return world


VIEWER = {
    "a wall stops and turns": Case(
        FLOOR + WALL, [*STRIDES, ("look", 40, 10), *STRIDES, walk(1, forward=1, hurry=True)]
    ),
    "a corner": Case(
        FLOOR + WALL + "object cube 1,30,100 0,-20,0 2000,0,-8000\n", [("look", 35, 0), *STRIDES]
    ),
    "stairs and a fall": Case(FLOOR + STAIRS, [*STRIDES, *runs(0.1, 0.2, 1)]),
    "no headroom": Case(FLOOR + STAIRS + "object cube 50,1,50 0,0,0 -2500,2450,-6000\n", STRIDES),
    "a slope": Case(FLOOR + ramp(30), [("look", 15, 0), *STRIDES, walk(0.5, forward=-1)]),
    "a slope and a wall at speed": Case(
        FLOOR + ramp(40) + "object cube 1,90,100 0,10,0 300,0,-6000\nstepsize 4000\n",
        [("look", 25, 0), walk(0.02), ("camera", "1"), walk(0.02, forward=0.01), walk(0.02)],
    ),
    "a flattened wall": Case(FLOOR + "object cube 100,30,0 0,20,0 -5000,0,-1000\n", STRIDES),
    "a cliff": Case(FLOOR + ramp(65), [("look", 15, 0), *STRIDES]),
    "a mirrored slope": Case(FLOOR + "object cube -60,1,60 -20,0,0 3000,-100,-4000\n", STRIDES),
    "off the edge of the world": Case(
        "object cube 20,20,20 0,0,0 -1000,-2000,-6000\n", [*STRIDES, walk(0.5, forward=-1)]
    ),
    "a turning, rising floor": Case(
        FLOOR
        + "object deck=cube 60,1,60 0,0,0 -3000,0,-7000\nobject cube 1,40,90 0,0,0 1500,0,-12000\n"
        + machine("do deck=step(200,150,x x,25,x)"),
        [*A_WHILE, walk(0.4, right=-1, turn=0.5), *runs(1, 2)],
    ),
    "crouching and stretching": Case(
        FLOOR + "object cube 50,1,50 0,0,0 -2500,2400,-7000\n", [walk(0.3, up=-1), walk(1, up=1), walk(0.3)]
    ),
    "eyeheight": Case(
        FLOOR + WALL + "eyeheight 1500\ncamera 2 0,9000,-9000\n", [("camera", "2"), *runs(1), *STRIDES * 2]
    ),
    "out of a chair": Case(FLOOR + "object cube 6,9,6 0,0,0 -300,0,-4900\n", [walk(1), walk(1, forward=-1)]),
    "out of a block": Case(
        FLOOR + "object cube 50,30,50 0,0,0 -2500,0,-7500\n", [walk(1.3), walk(1, forward=-1)]
    ),
    "flying and landing": Case(
        FLOOR + WALL,
        [("mode", "fly"), ("look", 10, -30), walk(1, forward=1, right=1), ("mode", "walk"), *A_WHILE],
    ),
    "declared floors": Case(
        "floormode 1\nsplit 0,0,-3000 0,0,1\narea 0,0,-5000 near\narea 0,0,0 far\n"
        "floor near 0,1,0,0\nfloorpts far 0,0,-3000 900,0,-3000 0,500,0\n",
        [*STRIDES, ("hold", (0, 1700, -4000)), *STRIDES],
    ),
    "picking": Case(
        "object b=cube -1,1,1 0,0,0 100,0,0\nobject c=cube 3,3,3 0,0,0 -100,-100,-100\n",
        [("click", (50, 50, z), (0, 0.01, 1)) for z in (-900, -50, 50)],
    ),
    "what the viewer wears": Case(
        FLOOR + "object user_body=cube 1,1,1\nobject cube 9,9,9 0,0,0 -450,-900,0 0 . user_body\n",
        [*STRIDES, ("slide", 0.1, 0), ("approach", 0.2)],
    ),
    "a billboard, as it is seen": Case(signpost, [("click", (10, 21, 0), (-10, 0, z)) for z in (3, 0, -3)]),
    "roles": Case(roles, [("click", (0, 1, 0), (0, 0, 1)), *STRIDES, ("click", (0, 1, 2.5), (0, 0, 1))]),
    "hills and posts": Case(hills, [*STRIDES, walk(1, forward=1, turn=0.6), *STRIDES]),
}

CASES = MACHINES | KEYFRAMES | VIEWER
