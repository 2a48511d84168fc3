"""Right solutions get full marks; wrong ones never do, and are named as labelled."""

import json
from functools import cache
from random import Random

import numpy as np
import pytest
from core_exercises import CORE
from sampling import sampled
from support import ROOT, run_grade
from wrong_corpus import WRONG

from ridgemark.exercises import catalogue
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

CORPUS = ROOT / "tests" / "corpus"
RIGHT = sorted((CORPUS / "right").iterdir())
REPOSITORIES = CORPUS / "course_repositories"


@cache
def task(id, seed):
    return OracleTask(catalogue.load(id), PRESETS["ng"], seed)


def failures(path, seed, launcher):
    report = grade(open_submission(path, CORE), [task(id, seed) for id in CORE], launcher)
    return {r.id: r.message for r in report.exercises if r.status != "passed" or r.message}


@pytest.mark.parametrize("path", RIGHT, ids=lambda path: path.name)
def test_a_right_solution_gets_full_marks(path, launcher):
    assert failures(path, 1, launcher) == {}


@pytest.mark.parametrize("seed", sampled(range(200), 1))
def test_right_solutions_get_full_marks_on_every_seed(seed, launcher):
    task.cache_clear()
    assert {p.name: failed for p in RIGHT if (failed := failures(p, seed, launcher))} == {}


def test_no_feature_is_constant():
    cases = [case for seed in range(40, 46) for case in task("lasso_cd", seed).cases]
    assert min(np.ptp(case.X[:, 1:], axis=0).min() for case in cases) > 0


def graded(id, source, seed, folder, launcher):
    (path := folder / "submit.py").write_text(source, encoding="utf-8")
    # Beside a proven line, the search for stacked mistakes would be cut short.
    rules = Rules(hints="none")
    return grade(open_submission(path), [task(id, seed)], launcher, rules).exercises[0]


@pytest.mark.parametrize(("id", "source", "named"), WRONG)
def test_a_wrong_solution_fails_and_is_named(id, source, named, tmp_path, launcher):
    result = graded(id, source, 0, tmp_path, launcher)
    assert result.score < result.max_score
    assert {mistake.id for mistake in result.mistakes} == named


@pytest.mark.parametrize(("id", "source", "named"), sampled(WRONG, 12))
def test_a_wrong_solution_gets_one_score_on_every_seed(id, source, named, tmp_path, launcher):
    scores = {graded(id, source, seed, tmp_path, launcher).score for seed in range(4)}
    assert len(scores) == 1


def test_nine_mistakes_in_ten_are_named_on_another_seed(tmp_path, launcher):
    runnable = [entry.values for entry in WRONG if "-version-" not in entry.id]
    results = [
        graded(id, source, 7, tmp_path, launcher)
        for id, source, _ in Random(0).sample(runnable, 40)
    ]
    assert sum(bool(result.mistakes) for result in results) >= 36


COURSE_MISTAKES = {
    "epfl_wrong_1.py": {
        "ridge_regression": "lambda-over-2n",
        "mean_squared_error_gd": "loss-before-last-step",
    },
    "epfl_wrong_2.py": {
        "least_squares": "swapped",
        "logistic_regression": "summed-not-averaged",
        "reg_logistic_regression": "loss-summed",
    },
    "epfl_wrong_3.ipynb": {
        "ridge_regression": "penalty-in-loss",
        "reg_logistic_regression": "lambda-halved",
    },
    "ng_wrong_1.ipynb": {"learningCurve": "penalty-in-error", "polyFeatures": "powers-from-zero"},
    "ng_wrong_2.ipynb": {
        "lrCostFunction": "argument-changed",
        "oneVsAll": "labels-off-by-one",
        "predictOneVsAll": "labels-off-by-one",
    },
    "ng_wrong_3.py": {
        "learningCurve": "training-error-on-all-rows",
        "polyFeatures": "columns-reversed",
        "validationCurve": "penalty-in-error",
    },
    "uw_wrong_1.ipynb": {"ridge_regression_gradient_descent": "one-step-too-many"},
    "uw_wrong_2.ipynb": {"lasso_cyclical_coordinate_descent": "stop-test-without-abs"},
    "uw_wrong_3.py": {
        "ridge_regression_gradient_descent": "lambda-halved",
        "lasso_cyclical_coordinate_descent": "single-sweep",
    },
}


@pytest.mark.parametrize("name", [path.name for path in sorted(REPOSITORIES.glob("*_[0-9].*"))])
def test_a_courses_file_is_graded_as_it_stands(name):
    done = run_grade(REPOSITORIES / name, "--assignment", name.partition("_")[0], "--json", "-")
    failed = [e for e in json.loads(done.stdout)["exercises"] if e["status"] != "passed"]
    assert {e["id"]: e["mistakes"][0]["id"] for e in failed} == COURSE_MISTAKES.get(name, {})
