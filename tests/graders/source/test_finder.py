"""A student's own modules are found however they are imported."""

import json

import pytest
from course_functions import (
    POWERS,
)

from ridgemark.course import grade


@pytest.mark.parametrize(
    "line",
    [
        "from week6.powers import lift",
        "from course.week6.powers import *",
        "from .powers import lift",
        "from . import powers; lift = powers.lift",
        "from week6 import powers; lift = powers.lift",
    ],
)
def test_a_sibling_is_found_through_the_package_that_it_came_from(graded, line):
    source = f"{line}\ndef polyFeatures(X, p):\n    return lift(X, p)"
    powers = "def lift(X, p):\n    return X.reshape(-1, 1) ** np.arange(1, p + 1)"
    assert graded("ng", source, powers=powers).status == "passed"


@pytest.mark.parametrize(
    "lines",
    [
        "sys.path.insert(0, os.path.dirname(__file__) + '/src')\nfrom powers import lift",
        "SOURCES = os.path.abspath('src')\nsys.path.append(SOURCES)\nfrom powers import lift",
        "from src.tools import lift",
    ],
)
def test_a_folder_is_searched_however_it_is_put_on_the_path(graded, tmp_path, lines):
    (tmp_path / "src").mkdir()
    siblings = {
        "src/powers": "def lift(X, p):\n    return X.reshape(-1, 1) ** np.arange(1, p + 1)",
        "src/tools": "import os, sys\nsys.path += [os.path.dirname(__file__)]\nfrom powers import *",
    }
    source = f"import os, sys\n{lines}\ndef polyFeatures(X, p):\n    return lift(X, p)"
    assert graded("ng", source, **siblings).status == "passed"


def test_a_sibling_does_not_shadow_part_of_a_library(graded):
    source = "from os.path import sep\n" + POWERS.format("len(sep) * X")
    assert graded("ng", source, path="sep = ''").status == "passed"


@pytest.mark.parametrize("line", ["%run shared.ipynb", "from shared import *"])
def test_a_notebook_may_draw_on_another_but_not_in_place_of_a_library(tmp_path, line):
    books = {
        "work": [line, "import math", POWERS.format("math.exp(ZERO) * X")],
        "shared": ["import numpy as np\nZERO = 0"],
        "math": ["exp = None"],
    }
    for name, sources in books.items():
        cells = [{"cell_type": "code", "source": source} for source in sources]
        (tmp_path / f"{name}.ipynb").write_text(json.dumps({"cells": cells}))
    assert grade(tmp_path / "work.ipynb", assignment="ng").score == 5
