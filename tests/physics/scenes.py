"""Typing XML scenes briefly, and reading them with none of vrtools' own code."""

from xml.etree import ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

SHAPES = """<GEOMETRIES>
<SPHERE><ID>ball</ID><RADIUS>0.05</RADIUS></SPHERE> <BOX><ID>cube</ID><DIMS>0.2, 0.2, 0.2</DIMS></BOX>
<BOX><ID>bar</ID><DIMS>1, 0.05, 0.05</DIMS></BOX> <PLANE><ID>floor</ID></PLANE>
</GEOMETRIES>"""


def tag(name, /, *inner, **children):
    """An element. A keyword is a child, and a tuple is its numbers."""
    for child, value in children.items():
        text = ", ".join(map(str, value)) if isinstance(value, tuple) else value
        inner += (f"<{child.upper()}>{text}</{child.upper()}>",)
    return f"<{name.upper()}>{''.join(inner)}</{name.upper()}>"


def solid(name, geometry, *inner, **children):
    return tag("solid", *inner, id=name, geometry_id=geometry, **children)


def scene(*elements):
    """The first of them is on line 6."""
    return "\n".join(["<ME>", SHAPES, *elements, "</ME>"])


def numbers(element, name, default=()):
    return np.array((element.findtext(name) or "").replace(",", " ").split() or default, float)


def _pose(element):
    turn = Rotation.from_quat(np.roll(numbers(element, "QUAT", (1, 0, 0, 0)), -1))
    return turn, numbers(element, "POS", (0, 0, 0))


def parts_in(path):
    """For each part: its geometry's element, and its rotation and position in the scene."""
    root = ElementTree.parse(path).getroot()
    shapes = {shape.findtext("ID"): shape for shape in root.find("GEOMETRIES")}
    found = []
    for each in root.findall("SOLID"):
        turn, place = _pose(each)
        found += [(shapes[name.text], turn, place) for name in each.findall("GEOMETRY_ID")]
        for part in each.findall("PART"):
            own, offset = _pose(part)
            found.append((shapes[part.findtext("GEOMETRY_ID")], turn * own, turn.apply(offset) + place))
    return found


def inside(path, points):
    """Whether each Z-up point is in some part."""
    result = np.zeros(len(points), bool)
    for shape, turn, place in parts_in(path):
        local = abs(turn.inv().apply(points - place))
        if shape.tag == "BOX":
            result |= (local <= numbers(shape, "DIMS") / 2).all(axis=1)
        elif shape.tag == "SPHERE":
            result |= np.linalg.norm(local, axis=1) <= numbers(shape, "RADIUS")
        else:
            within = np.hypot(local[:, 0], local[:, 1]) <= numbers(shape, "RADIUS")
            result |= within & (local[:, 2] <= numbers(shape, "HEIGHT") / 2)
    return result
