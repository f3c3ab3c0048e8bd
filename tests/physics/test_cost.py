import json

import numpy as np
import pytest

import vrtools
from vrtools import generate

SHAPES = {
    "box": lambda: generate.box((300, 1000, 50)),
    "sphere": generate.sphere,
    "tube": lambda: generate.revolve([(400, 0), (500, 0), (500, 1000), (400, 1000), (400, 0)]),
    "torus": generate.torus,
    "ell": lambda: generate.extrude([(0, 0), (900, 0), (900, 200), (200, 200), (200, 900), (0, 900)], 300),
}


def cost(run, *words, status=0):
    return json.loads(run("physics-cost", *words, "--json", status=status).stdout)


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("box", 1, 1), ("sphere", 1, 1), ("ell", 2, 2), ("tube", 4, 16), ("torus", 6, 32)],
)
def test_costs(run, name, least, most):
    vrtools.save(SHAPES[name](), "a.off")
    assert least <= cost(run, "a.off")["cost"] <= most
    assert [cost(run, "a.off", "--shape", kind)["cost"] for kind in ("convex", "NONE")] == [1, 0]


@pytest.fixture
def cart(write):
    vrtools.save(SHAPES["ell"](), "ell.plg")
    lines = [
        f"object {name}=ell 1,1,1 0,0,0 {x},0,0 0 . cart" for name, x in (("left", 2000), ("right", 4000))
    ]
    return "\n".join(["object cart=ell", *lines, ""])


def test_a_roots_type_is_the_default_for_its_parts(write, run, cart):
    write("w.wld", cart + "physics cart convex\nphysics right none")
    parts = [("cart", "convex", 1), ("left", "convex", 1), ("right", "none", 0)]
    rows = [dict(zip(("name", "shape", "cost"), part, strict=True)) for part in parts]
    assert cost(run, "w.wld") == {"cost": 2, "limit": 256, "parts": rows}
    assert cost(run, "w.wld", "--shape", "LEFT=prim")["cost"] == 3


def test_above_the_limit_it_fails_and_says_what_would_help(write, run, cart):
    assert cost(run, write("w.wld", cart), "--limit", 6)["cost"] == 6
    assert (
        "left (prim)  convex saves 1, none saves 2"
        in run("physics-cost", "w.wld", "--limit", 5, status=1).stdout
    )


def test_the_hulls_can_be_written(write, run, cart):
    run("physics-cost", write("w.wld", cart), "--hulls", "hulls.wld")
    hulls, world = (vrtools.measure(vrtools.load(name)) for name in ("hulls.wld", "w.wld"))
    assert hulls.objects == 6 and np.array(hulls.bounds) == pytest.approx(np.array(world.bounds), abs=0.01)


def test_a_scene_costs_its_own_parts_and_lines_cost_nothing(write, run):
    assert cost(run, "pendulum")["cost"] == 1 + 3 + 5 + 1
    assert cost(run, write("rope.plg", "rope 2 1\n0 0 0\n0 500 0\n0x000F 2 0 1\n"))["cost"] == 0
