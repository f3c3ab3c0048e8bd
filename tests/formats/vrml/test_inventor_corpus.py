"""Real files of VRML 1.0 and Inventor."""

import csv
import math

import numpy as np
import pytest
from corpus import CORPUS, needs_corpus
from pytest import approx
from vrml_figures import figures

import vrtools


def rows():
    if not CORPUS.is_dir():
        return [pytest.param(None, marks=needs_corpus)]
    table = csv.DictReader((CORPUS / "vrml/vrml.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    return [pytest.param(row, id=row["file"]) for row in table if row["dialect"] != "vrml97"]


@pytest.mark.parametrize("row", rows())
def test_a_real_file_has_the_area_bounds_and_cameras_that_other_programs_find(row):
    world = vrtools.load(CORPUS / "vrml" / row["file"])
    area, bounds = figures(world)
    wanted = np.array(row["bounds"].split(), float)
    extent = wanted[3:] - wanted[:3]
    assert area == approx(float(row["area"]), rel=0.03)
    assert (abs(bounds - wanted) <= np.tile(np.maximum(0.03 * extent, 0.001 * math.hypot(*extent)), 2)).all()
    assert len(world.cameras.data) == int(row["viewpoints"])
    assert not world.warnings
