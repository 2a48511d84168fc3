"""A line is reported only with an edit that makes every case pass."""

import json
from itertools import islice

import pytest
from slips import graded, slips
from support import run_grade

from ridgemark.course import grade
from ridgemark.exercises import catalogue
from ridgemark.graders import grading
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.limits import Limits
from ridgemark.graders.sandbox.trials import Patch, patched
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

COST = """import numpy as np

def squares(v):
    total = 0
    for entry in v:
        total += entry**2
    return total

def ridge_cost(w, X, y, lam):
    '''The cost and its gradient.

    The bias is not penalized.
    '''
    n, r = len(y), X @ w - y
    free = w.copy()
    free[0] = 0
    cost = (squares(r) + lam * squares(free)) / (2 * n)  # λ is not halved twice
    return cost, (X.T @ r + lam * free) / n
"""


@pytest.fixture
def slipped(tmp_path):
    def run(*changes, settings=""):
        source = COST
        for right, wrong in changes:
            assert right in source
            source = source.replace(right, wrong)
        (tmp_path / "submit.py").write_text(source, encoding="utf-8")
        (tmp_path / "a.toml").write_text(f'exercises = ["ridge_cost"]\n{settings}')
        return grade(tmp_path / "submit.py", assignment=tmp_path / "a.toml").exercises[0]

    return run


@pytest.mark.parametrize(
    ("right", "wrong", "line", "marked"),
    [
        ("total += entry", "total =+ entry", 6, "total =+ entry**2"),
        ("    return total", "        return total", 7, "return total"),
        ("/ (2 * n)", "/ 2 * n", 17, "(squares(r) + lam * squares(free)) / 2 * n"),
        ("X.T @ r", "X @ r", 18, "X @ r"),
        ("lam * free)", "lam * w)", 18, "w"),
        ("w.copy()", "w", 15, "w"),
        ("(squares(r)", "(square(r)", 17, "square"),
    ],
)
def test_the_line_and_the_part_are_found(slipped, right, wrong, line, marked):
    faults = slipped((right, wrong)).fault_lines
    assert (line, marked) in [(f.line, f.code[slice(*f.marked)]) for f in faults]


def test_two_slips_are_found_together_and_are_no_near_miss(slipped):
    result = slipped(("/ (2 * n)", "/ n"), ("X.T @ r", "X @ r"), settings="near_miss = 0.5")
    assert sorted((f.line, f.mend) for f in result.fault_lines) == [(17, 0), (18, 0)]
    assert result.score == 0


def test_an_endless_loop_is_traced_to_its_cause(mark):
    source = """
        def soft_threshold(z, t):
            out, i = np.zeros(z.size), 0
            while i < z.size:
                out[i] = np.sign(z.flat[i]) * max(abs(z.flat[i]) - t, 0)
                i *= 1
            return out.reshape(z.shape)
    """
    result = mark(source, "soft_threshold", limits=Limits(cpu_seconds=1))["soft_threshold"]
    assert (result.status, [fault.line for fault in result.fault_lines]) == ("timeout", [7])


def test_no_line_is_given_without_a_proof(mark):
    source = "def ridge(X, y, lam):\n    return X.mean(axis=0) * y.max() - lam"
    assert mark(source, "ridge")["ridge"].fault_lines == ()


@pytest.mark.parametrize(
    ("settings", "lines", "edit"),
    [("", 1, False), ('hints = "none"', 0, False), ('hints = "edit"', 1, True)],
)
def test_the_edit_is_shown_only_if_the_assignment_says_so(slipped, tmp_path, settings, lines, edit):
    assert len(slipped(("lam * free)", "lam * w)"), settings=settings).fault_lines) == lines
    report = tmp_path / "report.json"
    done = run_grade("submit.py", "--assignment", "a.toml", "--json", report, cwd=tmp_path)
    assert ("lam * free" in done.stdout) == ("lam * free" in report.read_text()) == edit
    if lines:
        assert "  18 | return cost, (X.T @ r + lam * w) / n\n" + " " * 37 + "^\n" in done.stdout


@pytest.mark.parametrize(
    ("settings", "score"),
    [("", 2), ("near_miss = 0.5", 3.5), ('near_miss = 0.5\nhints = "none"', 3.5)],
)
def test_a_near_miss_gets_its_share_of_the_lost_points(slipped, settings, score):
    assert slipped(("lam * free)", "lam * w)"), settings=settings).score == score


@pytest.mark.parametrize(("dealt", "score"), [(False, 2.5), (True, 0)])
def test_an_answer_to_another_sheet_is_no_near_miss(mark, dealt, score):
    source = """
        def ridge(X, y, lam):
            return np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)
    """
    results = mark(source, "ridge", convention=PRESETS["epfl"], dealt=dealt, near_miss=0.5)
    assert results["ridge"].score == score and results["ridge"].fault_lines


def test_stacked_mistakes_are_named_beside_their_lines(mark):
    source = "def predict_one_vs_all(W, X):\n    return (X @ W.T).argmax(axis=0) + 1"
    result = mark(source, "predict_one_vs_all")["predict_one_vs_all"]
    assert len(result.fault_lines) == len(result.mistakes) == 2


@pytest.mark.parametrize("body", ["pass", "return 0", "return z", "return np.zeros_like(z)"])
def test_no_stub_or_constant_is_a_near_miss(mark, body):
    for id, parameters in (("sigmoid", "z"), ("soft_threshold", "z, t")):
        assert mark(f"def {id}({parameters}):\n    {body}", id, near_miss=0.5)[id].score == 0


@pytest.mark.parametrize(("guard", "score"), [("True", 2.5), ("z.tobytes() in SEEN", 0)])
def test_officially_the_edit_must_pass_the_secret_cases_too(tmp_path, launcher, guard, score):
    exercise = catalogue.load("sigmoid")
    practice = OracleTask(exercise, PRESETS["ng"])
    known = [*practice.cases, *(case for case, _ in practice.further_cases)]
    (tmp_path / "submit.py").write_text(
        f"import numpy as np\nSEEN = {[case.z.tobytes() for case in known]}\n"
        f"def sigmoid(z):\n    assert {guard}\n    return 1 / (1 - np.exp(-z))"
    )
    tasks = [OracleTask(exercise, PRESETS["ng"], 77, practice=practice)]
    work = open_submission(tmp_path / "submit.py")
    (result,) = grading.grade(work, tasks, launcher, Rules(near_miss=0.5)).exercises
    assert (result.score, result.fault_lines[0].line) == (score, 5)


def test_it_works_in_a_notebook_on_an_exercise_that_lists_no_mistakes(tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "spread.py").write_text(
        "from ridgemark.graders.exercise import Exercise\n"
        "def spread(v): return v.max() - v.min()\n"
        "exercise = Exercise(spread, lambda draw: {'v': draw.numbers(5)}, 'The range.')"
    )
    (tmp_path / "a.toml").write_text('exercises = ["spread"]')
    cells = ["x = 1", "def spread(v):\n    low = min(v)\n    return max(v) + low"]
    book = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    (tmp_path / "hw.ipynb").write_text(json.dumps(book))
    (result,) = grade(tmp_path / "hw.ipynb", assignment=tmp_path / "a.toml").exercises
    assert [(fault.cell, fault.line) for fault in result.fault_lines] == [(2, 3), (2, 2)]


@pytest.mark.parametrize("edition", ["full", "student"])
@pytest.mark.parametrize("step", [16, pytest.param(1, marks=pytest.mark.slow)])
def test_most_slips_of_the_corpus_get_their_true_line(launcher, edition, step):
    sample = list(islice(slips("practice"), 1, None, step))
    results = [graded(slip.wrong, slip.exercise, edition, launcher) for slip in sample]
    found = [{f.line for f in result.fault_lines} & s.lines for result, s in zip(results, sample)]
    assert sum(map(bool, found)) >= 0.75 * len(sample)


def test_an_edit_that_binds_another_name_is_undone():
    modules = {"main": {"first": 1, "second": 2}}
    with patched(modules, [Patch("main", "edit", "second = third = first", ("first",))]):
        assert modules["main"]["second"] == 1
    assert modules == {"main": {"first": 1, "second": 2}}
