"""What a fingerprint covers, and that it can be stored."""

import json
import subprocess
import sys

import pytest

from ridgemark.course.similarity.fingerprint import fingerprint, script_statements
from ridgemark.graders.source.submission import open_submission

HELPER = "def gram(X, lam):\n    return X.T @ X + lam * np.eye(X.shape[1])\n"
RIDGE = "def ridge(X, y, lam):\n    return np.linalg.solve(gram(X, lam), X.T @ y)\n"
NUMPY = "import numpy as np\n"


def statements_in(folder):
    files = open_submission(folder, ["ridge"]).neighbours
    return [statement for file in files for statement in file.main.statements]


@pytest.mark.parametrize(
    "line, call",
    [
        ("from tools import *", "gram"),
        ("from tools import gram as g", "g"),
        ("import tools as t", "t.gram"),
    ],
)
def test_a_notebook_and_its_module_match_one_script(tmp_path, work, line, call):
    sources = ["%matplotlib inline\n" + NUMPY + line, RIDGE.replace("gram", call)]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    (tmp_path / "hw.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
    (tmp_path / "tools.py").write_text(NUMPY + HELPER)
    found = fingerprint(statements_in(tmp_path), ["ridge"])
    assert found.features() == work("a", NUMPY + HELPER + RIDGE).code.features()
    assert [block[:5] for block in found.blocks] == [
        ("ridge", "hw.ipynb", 2, 1, 2),
        ("gram", "tools.py", None, 2, 3),
    ]


def test_what_the_course_gave_is_left_out(work):
    found = work("a", NUMPY + HELPER + RIDGE, given=[NUMPY + HELPER]).code
    assert [block.name for block in found.blocks] == ["ridge"]


def test_a_method_is_taken_without_the_rest_of_its_class():
    text = """\
class Base:
    def search(self, lams):
        return min((self.loss(lam) + 1) * 2 for lam in lams)
    def gram(self, X):
        return X.T @ X + self.lam * np.eye(X.shape[1])
    def fit(self, X, y):
        {}
class Model(Base):
    pass
"""
    solved, starter = (
        fingerprint(script_statements(text.format(body)), ["model.py:Model.fit"])
        for body in ("self.w = np.linalg.solve(self.gram(X), X.T @ y)", "raise NotImplementedError")
    )
    assert solved.digest and [block.name for block in solved.blocks] == ["fit", "gram"]
    assert not starter.digest and not starter.features()


def test_a_starter_has_nothing_even_if_we_do_not_know_it(work):
    stub = "def ridge(X, y, lam):\n    w = np.zeros(X.shape[1])\n    return w\n"
    found = work("a", NUMPY + HELPER + stub + "gram(np.eye(2), 1)\n").code
    assert not found.digest and not found.features()


def test_without_points_a_skeleton_is_a_starter_but_a_wrong_formula_is_work():
    skeleton = """\
def ridge(X, y, lam, steps):
    w, history = np.zeros(X.shape[1]).copy(), []
    for _ in range(steps):
        history.append(float(cost(X.copy(), y.ravel(), w)))
    return w, history
"""
    prepared = "def cost(X, y, w):\n    J = 0\n    return J\n"

    def digest(text):
        return fingerprint(script_statements(text), ["ridge", "cost"], earned=False).digest

    assert not digest(skeleton)
    assert not digest(skeleton.replace("(steps)", "(2 * steps + 1)") + prepared)
    assert not digest("def ridge(X, y):\n    w =  # Your code here.\n    return w\n")
    assert digest(HELPER + RIDGE.replace("@ y", "@ y / 2") + "def cost():\n    pass\n")


def test_work_that_does_not_parse_has_a_digest(work):
    assert work("a", RIDGE.replace("y)", "y")).code.digest


def test_it_is_the_same_in_another_process_and_after_json():
    text = NUMPY + HELPER + RIDGE
    program = (
        "import json, sys; from ridgemark.course.similarity.fingerprint import *\n"
        "print(json.dumps(fingerprint(script_statements(sys.argv[1]), ['ridge'])))"
    )
    stored = subprocess.check_output([sys.executable, "-c", program, text])
    here = fingerprint(script_statements(text), ["ridge"])
    assert here.blocks and json.loads(stored) == json.loads(json.dumps(here))


def test_huge_code_gives_a_bounded_fingerprint(work):
    deep = "def cost(x):\n    return " + " + ".join(["x"] * 900) + "\n"
    long = "def ridge(x):\n" + "    x = x * x + 1\n" * 20_000 + "    return x\n"
    assert 1000 < len(json.dumps(work("a", deep + long).code)) < 250_000
