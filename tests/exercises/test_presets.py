"""What the course presets grade, and what they say that they leave out."""

import json

import pytest
from support import run_grade

from ridgemark.course.assignment.assignment import load_assignment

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
    usual, octave = load_assignment("ng"), load_assignment("ng_octave")
    changed = [a.name for a, b in zip(usual.entries, octave.entries) if repr(a) != repr(b)]
    assert changed == ["oneVsAll", "predictOneVsAll"]
    assert octave.rules == usual.rules


def test_a_function_that_is_not_graded_is_named(tmp_path):
    source = "def polyFeatures(X, p): pass\ndef costFunction(*arguments): pass\n"
    assert "costFunction" in " ".join(report(source, "ng", tmp_path)["notes"])
