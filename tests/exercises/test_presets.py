"""What the course presets grade, and what they say that they leave out."""

import json

import pytest
from support import ROOT, run_grade

FROM_ONE = """
import numpy as np

def oneVsAll(X, y, num_labels, lambda_):
    A = np.column_stack([np.ones(len(X)), X])
    D = lambda_ * np.diag(np.arange(A.shape[1]) > 0)
    W = np.zeros((num_labels, A.shape[1]))
    for label, w in enumerate(W, start=1):
        for _ in range(15):
            p = 1 / (1 + np.exp(-A @ w))
            w -= np.linalg.solve(A.T * (p - p * p) @ A + D, (p - (y == label)) @ A + D @ w)
    return W

def predictOneVsAll(W, X):
    return np.argmax(X @ W.T[1:] + W.T[0], axis=1) + 1
"""


def report(source, preset, folder):
    (folder / "submit.py").write_text(source, encoding="utf-8")
    return json.loads(run_grade(folder / "submit.py", "--assignment", preset, "--json", "-").stdout)


@pytest.mark.parametrize(("preset", "scores"), [("ng_octave", [5, 5]), ("ng", [0, 0])])
def test_classes_from_one_are_right_for_the_octave_edition(preset, scores, tmp_path):
    assert [e["score"] for e in report(FROM_ONE, preset, tmp_path)["exercises"]] == scores


def test_classes_from_zero_are_named_as_a_mistake_in_the_octave_edition(tmp_path):
    source = FROM_ONE.replace("start=1", "start=0").replace("axis=1) + 1", "axis=1)")
    found = report(source, "ng_octave", tmp_path)["exercises"]
    assert [e["mistakes"][0]["id"] for e in found] == ["labels-off-by-one"] * 2


def test_the_two_editions_differ_only_in_the_numbering():
    def settings(name):
        text = (ROOT / "course" / "presets" / f"{name}.toml").read_text(encoding="utf-8")
        return [line for line in text.splitlines() if not line.startswith(("#", "title"))]

    octave = [line.replace("y_from_one", "y") for line in settings("ng_octave")]
    octave.remove('returns = ["classes_from_one"]')
    assert octave == settings("ng")


def test_a_function_that_is_not_graded_is_named(tmp_path):
    source = "def least_squares(y, tx): pass\ndef mean_squared_error_sgd(*arguments): pass\n"
    assert "mean_squared_error_sgd" in " ".join(report(source, "epfl", tmp_path)["notes"])
