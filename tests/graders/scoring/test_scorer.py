"""Each exercise is judged as if the earlier functions that it calls were right."""

import ast
import json

import pytest
from support import ROOT

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.variants.practice_writer import frozen
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.submission import open_submission
from ridgemark.graders.tasks.frozen_task import FrozenTask
from ridgemark.reference import PRESETS

CHAIN = ("sigmoid", "logistic_cost", "logistic_gd", "one_vs_all")


def solution(*ids, convention=PRESETS["ng"]):
    return notation.solution_file(map(catalogue.load, ids), convention, catalogue.load)


def scores(results):
    return [result.score for result in results.values()]


def without(source, name):
    tree = ast.parse(source)
    tree.body = [node for node in tree.body if getattr(node, "name", "") != name]
    return ast.unparse(tree) + "\n"


PENALIZED = solution(*CHAIN).replace("np.arange(d) != 0", "True")


def test_a_bug_in_a_helper_is_charged_once(mark):
    results = mark(PENALIZED, *CHAIN)
    assert scores(results) == [5, 0, 5, 5]
    assert results["logistic_gd"].message.startswith("Right once logistic_cost is fixed")


def test_a_bug_of_its_own_is_still_charged_and_named(mark):
    source = PENALIZED.replace("range(steps):", "range(steps + 1):\n        print(lam)")
    result = mark(source, *CHAIN)["logistic_gd"]
    assert (result.score, [m.id for m in result.mistakes]) == (0, ["one-step-too-many"])
    assert result.printed == ""


def test_keywords_defaults_and_a_syntax_error_in_the_helper(mark):
    source = PENALIZED.replace(
        "logistic_cost(w, X, y, lam)[1]", "logistic_cost(w, X, y=y, lam=lam)[1]"
    )
    assert scores(mark(source, *CHAIN)) == [5, 0, 5, 5]
    broken = solution(*CHAIN).replace("np.exp(-z))", "np.exp(-z)")
    assert scores(mark(broken, *CHAIN)) == [0, 5, 5, 5]


@pytest.mark.parametrize(
    "helper",
    [
        "",
        "def logistic_cost(w, X, y, lam):\n    raise NotImplementedError",
        "def logistic_cost(w, X, y, lam):\n    return 0",
        "def logistic_cost(w, X, y, lam):\n    while True: pass",
    ],
)
def test_a_helper_that_is_absent_a_stub_or_endless_costs_only_itself(mark, helper):
    from ridgemark.graders.sandbox.limits import Limits

    source = without(solution(*CHAIN), "logistic_cost") + helper
    assert scores(mark(source, *CHAIN, limits=Limits(cpu_seconds=1))) == [5, 0, 5, 5]


def test_calling_a_helper_earns_nothing_by_itself(mark):
    idle = "def logistic_gd(w0, X, y, lam, lr, steps):\n    logistic_cost(w0, X, y, lam)\n    return w0"
    assert mark(PENALIZED + idle, *CHAIN)["logistic_gd"].score == 0


def test_a_stub_gains_nothing_over_a_helper_for_another_sheet(mark):
    copied = solution(*CHAIN, convention=PRESETS["uw"])
    stubbed = copied + "def logistic_cost(w, X, y, lam):\n    return 0"
    assert scores(mark(copied, *CHAIN, dealt=True)) == [5, 0, 5, 5]
    assert scores(mark(stubbed, *CHAIN, dealt=True)) == [5, 0, 5, 5]


def test_the_calls_are_taken_from_the_code_and_only_earlier_ones_count(mark):
    source = """
        def soft_threshold(z, t):
            return 0
        def sigmoid(z):
            return 1 / (1 + np.exp(-soft_threshold(z, 0.0)))
    """
    assert scores(mark(source, "soft_threshold", "sigmoid")) == [0, 5]
    assert scores(mark(source, "sigmoid", "soft_threshold")) == [0, 0]


def test_a_helper_in_another_file_is_charged_once(mark, tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "sigmoid.py").write_text("def sigmoid(z):\n    return z")
    caller = without(solution("logistic_cost"), "sigmoid").replace("sigmoid(", "sigmoid.sigmoid(")
    (folder / "cost.py").write_text(f"import sigmoid\n{caller}")
    assert scores(mark(folder, "sigmoid", "logistic_cost")) == [0, 5]


@pytest.mark.parametrize("name", ["classification", "regularization", "sparsity", "validation"])
def test_one_slip_in_a_ready_made_homework_costs_one_exercise(mark, name):
    entries = load_assignment(ROOT / "templates" / "new" / "ready" / f"{name}.toml").entries
    ids = [entry.id for entry in entries if catalogue.load(entry.id).kind == "code"]
    key = solution(*ids, convention=PRESETS["epfl"])
    called = [id for id in ids if key.count(f"{id}(") > 1]
    assert called
    for id in called:
        slip = f"\nright = {id}\ndef {id}(*args):\n    return right(*args) * 2"
        results = mark(key + slip, *ids, convention=PRESETS["epfl"], dealt=True)
        assert [other for other in ids if results[other].status != "passed"] == [id]


SWEEPS = ("lasso_step", "lasso_cd")
SPOILING = """
right = lasso_step
def lasso_step(j, w, X, y, lam):
    weight = right(j, w, X, y, lam)
    y -= X @ w
    return weight

def lasso_cd(X, y, lam, tol):
    w = np.zeros(X.shape[1])
    for _ in range(2000):
        before = w.copy()
        for j in range(len(w)):
            w[j] = lasso_step(j, w, X, y, lam)
        if not abs(w - before).max() >= tol:
            return w
"""


def test_an_argument_changed_in_place_is_charged_where_it_is_changed(mark):
    results = mark(solution("lasso_step") + SPOILING, *SWEEPS)
    assert scores(results) == [2.5, 5]
    assert [mistake.id for mistake in results["lasso_step"].mistakes] == ["argument-changed"]
    assert "breaks lasso_cd" in results["lasso_step"].message


def test_a_change_that_breaks_no_caller_costs_nothing(mark):
    assert scores(mark(solution("lasso_step") + SPOILING, "lasso_step")) == [5]


def test_the_oracle_does_not_run_away_on_the_students_arguments(mark):
    source = PENALIZED.replace("w = w - lr", "w = w + lr").replace(
        "lam, lr, steps)\n", "lam, lr, 10**12)\n"
    )
    source = source.replace("range(steps)", "range(min(steps, 9))")
    assert mark(source, *CHAIN)["one_vs_all"].score == 0


@pytest.mark.parametrize(
    "leak",
    [
        "raise ValueError(told)",
        "raise type(f'E{round(told * 1e6)}', (Exception,), {})",
        "return told",
        "print(told)",
        "return np.zeros(round(told * 1e4))",
    ],
)
def test_nothing_that_the_oracle_answers_is_shown(mark, leak):
    source = f"""
        def sigmoid(z):
            pass
        def soft_threshold(z, t):
            told = float(sigmoid(np.array([1.0]))[0])
            {leak}
    """
    mark(source, "sigmoid", "soft_threshold")
    assert "in place of yours" in mark.report.exercises[1].notes[0]
    assert "731" not in json.dumps(mark.report.to_json())


def test_without_an_oracle_the_caller_waits(tmp_path, launcher):
    live = [OracleTask(catalogue.load(id), PRESETS["ng"]) for id in CHAIN[:3]]
    tasks = [FrozenTask(task.spec, frozen(task), "damaged") for task in live]
    (tmp_path / "submit.py").write_text(PENALIZED)
    _, helper, caller = grade(open_submission(tmp_path / "submit.py"), tasks, launcher).exercises
    assert helper.mistakes and not helper.waits_for
    assert (caller.waits_for, caller.mistakes, caller.example) == (("logistic_cost",), (), None)


def notebook(path, *cells):
    listed = [{"cell_type": "code", "source": cell} for cell in ("import numpy as np", *cells)]
    path.write_text(json.dumps({"cells": listed}))
    return path


SIGMOID = "def sigmoid(z):\n    return SCALE * len([0]) / (1 + np.exp(-z))"


@pytest.mark.parametrize("later", ["SCALE = 2", "len = 3", "sigmoid = sigmoid(0)", "np = 1"])
def test_a_notebooks_function_is_right_just_after_its_cell(mark, tmp_path, later):
    assert scores(mark(notebook(tmp_path / "a.ipynb", "SCALE = 1", SIGMOID, later), "sigmoid")) == [
        5
    ]
    assert scores(mark(notebook(tmp_path / "a.ipynb", SIGMOID, "SCALE = 1", later), "sigmoid")) == [
        5
    ]
    assert scores(mark(f"SCALE = 1\n{SIGMOID}\n{later}", "sigmoid")) == [0]


def test_a_notebooks_last_definition_counts(mark, tmp_path):
    path = notebook(tmp_path / "a.ipynb", "SCALE = 1", SIGMOID, "def sigmoid(z):\n    return z")
    assert scores(mark(path, "sigmoid")) == [0]


def test_a_variable_that_hides_a_function_is_named(mark):
    result = mark(f"SCALE = 1\n{SIGMOID}\nlen = 3", "sigmoid")["sigmoid"]
    assert "submit.py:5 makes len a variable" in result.message
