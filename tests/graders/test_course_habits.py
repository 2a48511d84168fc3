"""What students of the preset courses are known to do, each written here from its description."""

import json
from textwrap import dedent

import pytest

from ridgemark.course import grade

DESCENT = """
def mean_squared_error_gd(y, tx, initial_w, max_iters, gamma):
    def error(w):
        return np.mean((tx @ w - y) ** 2) / 2
    w = initial_w
    {before}
    for _ in range(max_iters):
        {inside}
        w = w - gamma * tx.T @ (tx @ w - y) / len(y)
        {after}
    return {result}
"""
LOGISTIC = """
def reg_logistic_regression({parameters}):
    w = initial_w
    {before}
    for _ in range(max_iters):
        w = w - gamma * (tx.T @ (1 / (1 + np.exp(-tx @ w)) - y) / {rows} + 2 * lambda_ * w)
    p = 1 / (1 + np.exp(-tx @ w))
    return w, -np.sum(y * np.log(p + {e}) + (1 - y) * np.log(1 - p + {e})) / {rows} + {extra}
"""
RIDGE = """
def ridge_regression(y, tx, lambda_):
    w = np.linalg.solve(tx.T @ tx + {factor} * lambda_ * np.eye(tx.shape[1]), tx.T @ y)
    loss = np.mean((y - tx @ w) ** 2) / 2
    return {result}
"""
COST = """
def linearRegCostFunction({parameters}):
    {before}
    miss, kept = X @ theta - y, theta.copy()
    kept[0] *= {bias}
    cost = (np.sum(miss**2) + lambda_ * np.sum(kept**2)) / (2 * len(X))
    return cost, (X.T @ miss + lambda_ * kept) / len(X)
"""
CURVE = """
def validationCurve(X, y, Xval, yval):
    lambdas = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    errors = np.zeros((2, 10))
    for i, strength in enumerate(lambdas):
        theta = trainLinearReg(linearRegCostFunction, X, {y}, strength)
        errors[0, {place}] = linearRegCostFunction(X, {y}, theta, 0)[0]
        errors[1, {place}] = linearRegCostFunction(Xval, {yval}, theta, 0)[0]
    return lambdas, *errors
from utils import trainLinearReg
"""
BY_FEATURE = """
def ridge_regression_gradient_descent(H, output, weights, step_size, l2_penalty, max_iterations):
    count = 0
    while count < max_iterations:
        errors = H @ weights - output
        for i in range({first}, len(weights)):
            weights[i] -= 2 * step_size * (errors @ H[:, i] + l2_penalty * weights[i] * ({shrunk}))
            count += {inner}
        count += 1 - {inner}
    return weights
"""
SWEEPS = """
def lasso_cyclical_coordinate_descent(H, output, weights, l1_penalty, tolerance):
    for _ in range(500):
        old = weights.copy()
        for i in range({first}, len(weights)):
            rho = H[:, i] @ (output - H @ weights) + weights[i]
            weights[i] = np.sign(rho) * max(abs(rho) - l1_penalty / 2 * (i > 0), 0)
        moves = weights - old
        if {change} < tolerance:
            break
    return weights
"""
LEARNING = """
import utils
def learningCurve(X, y, Xval, yval, lambda_):
    errors = np.zeros((2, len(y)))
    for i in {sizes}:
        theta = utils.trainLinearReg(linearRegCostFunction, X[:i], y[:i], {strength})
        errors[0, {place}] = linearRegCostFunction(X[:i], y[:i], theta, 0)[0]
        errors[1, {place}] = linearRegCostFunction(Xval, yval, theta, 0)[0]
    return errors
"""


def sweeps(change="max(abs(moves))", first=0):
    return SWEEPS.format_map(locals())


def learning(sizes="range(1, len(y) + 1)", place="i - 1", strength="lambda_"):
    return cost() + LEARNING.format_map(locals())


def descent(before="", inside="", after="", result="w, error(w)"):
    return DESCENT.format_map(locals())


def logistic(
    parameters="y, tx, lambda_, initial_w, max_iters, gamma", before="", rows="len(y)", e=0, extra=0
):
    return LOGISTIC.format_map(locals())


def ridge(factor="2 * len(y)", result="w, loss"):
    return RIDGE.format_map(locals())


def cost(parameters="X, y, theta, lambda_", before="", bias=0):
    return COST.format_map(locals())


def curve(place="i", y="y", yval="yval"):
    return CURVE.format_map(locals())


def by_feature(first=0, shrunk="i > 0", inner=0):
    return BY_FEATURE.format_map(locals())


@pytest.fixture
def graded(tmp_path):
    """The result of the last of the course's functions that the source defines."""

    def run(course, source, **siblings):
        for name, text in {"work": source, **siblings}.items():
            text = "import numpy as np\n" + dedent(text)
            (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
        return grade(tmp_path / "work.py", assignment=course).exercises[-1]

    return run


UPRIGHT = "theta = theta.reshape(-1, 1)"
POWERS = """
def polyFeatures(X, p):
    table = np.zeros((len(X), p))
    for k in range(p):
        table[:, k] = {} ** (k + 1)
    return table
"""
RIGHT = [
    ("epfl", descent()),
    ("epfl", logistic()),
    ("epfl", ridge()),
    ("ng", cost(before=UPRIGHT)),
    ("ng", cost(before="theta = theta[:, None]")),
    ("ng", cost() + curve()),
    ("ng", POWERS.format("X")),
    ("ng", POWERS.format("X[:, 0]")),
    ("ng", learning()),
    ("ng", learning().replace("import utils", "from Exercise5 import utils")),
    ("ng", learning().replace("import utils", "import course.week6.utils as utils")),
    (
        "ng",
        learning().replace("Function, X[:i], y[:i], ", "Function=%s, X=X[:i], y=y[:i], lambda_=")
        % "linearRegCostFunction",
    ),
    ("ng", "from utils import *" + cost(before="optimize.minimize")),
    ("ng", POWERS.format("max * X") + "max = 1"),
    ("uw", sweeps()),
    ("uw", sweeps("np.linalg.norm(moves)")),
    ("uw", by_feature()),
    ("uw", by_feature().replace("count < max_iterations", "not count or count < max_iterations")),
]


@pytest.mark.parametrize(("course", "source"), RIGHT, ids=range(len(RIGHT)))
def test_each_right_habit_gets_full_marks(graded, course, source):
    assert graded(course, source).status == "passed"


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


def test_a_broken_cost_is_charged_once_in_code_written_for_columns(graded):
    result = graded("ng", cost(bias=1) + curve(y="y.reshape(-1, 1)", yval="yval.reshape(-1, 1)"))
    assert "not charged twice" in result.message


STALE = "loss = error(w)"
LOGGED = {"before": "ws, losses = [w], [error(w)]", "after": "ws += [w]; losses += [error(w)]"}
WRONG = [
    ("epfl", descent(after=STALE, result="w, loss"), "zero-steps"),
    ("epfl", descent("loss = None", after=STALE, result="w, loss"), "zero-steps"),
    ("epfl", descent("loss = 0", STALE, result="w, loss"), "zero-steps loss-before-last-step"),
    (
        "epfl",
        descent(inside=STALE, result="(2 * loss) ** 0.5, w"),
        "swapped zero-steps loss-before-last-step rmse",
    ),
    ("epfl", descent(**LOGGED, result="ws, losses"), "history-returned"),
    ("epfl", descent(**LOGGED, result="losses, ws"), "swapped history-returned"),
    ("epfl", descent(result="w, error(w) * len(y) ** 2"), "loss-times-n-squared"),
    ("epfl", descent("w = np.random.rand(len(w))"), "random-result"),
    ("epfl", descent("tx = np.c_[np.ones(len(y)), tx]"), "ones-added-again"),
    ("epfl", descent(inside=STALE, after="if loss - error(w) < 0.01: break"), "stops-early"),
    ("epfl", descent(result="w, mse(w)"), "undefined-name"),
    ("epfl", "from costs import *\n" + descent(result="w, mse(w)"), "missing-module"),
    ("epfl", logistic(before="y = (y + 1) / 2"), "labels-recoded"),
    ("epfl", logistic(e=1e-4), "epsilon-too-large"),
    ("epfl", logistic(extra="lambda_ * np.linalg.norm(w)"), "penalty-in-loss"),
    ("epfl", logistic(rows=1, extra="lambda_ * w @ w"), "loss-summed penalty-in-loss"),
    ("epfl", logistic("y, tx, initial_w, lambda_, max_iters, gamma"), "arguments-reordered"),
    ("epfl", logistic("y, tx, lambda_, initial_w, gamma, tol, max_iters=5"), "wrong-signature"),
    ("epfl", ridge(1, "w, loss, len(y)"), "extra-values lambda-over-2n"),
    ("epfl", descent("del w"), "unset-variable"),
    ("epfl", ridge(1, "w"), "value-missing lambda-over-2n"),
    ("epfl", ridge("2 * tx.shape[1]", "loss, w"), "swapped columns-for-rows"),
    ("ng", cost("theta, X, y, lambda_", UPRIGHT, bias=1), "arguments-reordered bias-penalized"),
    ("ng", cost(before="y = y.values"), "expects-pandas"),
    ("ng", cost() + curve("i - 1"), "stored-one-early"),
    ("ng", "def predictOneVsAll(W, X):\n    return (X @ W.T).argmax(1)", "ones-not-added"),
    ("uw", by_feature(first=1), "bias-not-updated"),
    ("uw", by_feature(shrunk="i == 0"), "only-bias-penalized"),
    ("uw", by_feature(inner=1), "steps-counted-per-weight"),
    ("uw", sweeps("abs(moves[-1])"), "stops-early"),
    ("uw", sweeps("max(moves**2)"), "stops-early"),
    ("uw", sweeps().replace("H @ weights", "H @ old"), "stale-weights"),
    ("uw", sweeps(first=1), "bias-not-updated"),
    (
        "uw",
        by_feature().replace("range", "xrange").replace("t < m", "t <= m"),
        "python-2 one-step-too-many",
    ),
    ("ng", cost(before="lambda_ = np.float(lambda_)", bias=1), "numpy-version bias-penalized"),
    ("ng", learning(strength=0), "lambda-ignored"),
    ("ng", learning(strength=1), "argument-ignored"),
    ("ng", learning("range(len(y))", "i"), "one-row-too-few"),
    ("ng", learning("range(len(y))"), "last-point-missing"),
    ("ng", learning("()"), "always-zero"),
    ("epfl", descent(STALE, after="loss = 2 * error(w)", result="w, loss"), "no-half"),
    (
        "epfl",
        descent("w = np.random.rand(len(w))", result="w, 2 * error(w)"),
        "random-result no-half",
    ),
    ("epfl", logistic().replace("/ len(y) + 0", "/ len(y) / 2"), "halved"),
    ("uw", sweeps().splitlines()[1] + "\n    # to do", "empty-block"),
    (
        "uw",
        sweeps().replace("for _ in", "# for _ in").replace("    # for", "    pass #"),
        "indentation",
    ),
    ("epfl", descent("gamma = 0.003"), "argument-ignored"),
    ("epfl", "def least_squares(y, tx):\n    return w, loss", "not-written"),
    (
        "epfl",
        descent("pass\n<<<<<<< HEAD\n    w = 0\n=======\n    w = 1\n>>>>>>> b"),
        "merge-conflict",
    ),
    (
        "epfl",
        logistic(before="y = (y + 1) / 2", rows=1, extra="lambda_ * w @ w").replace(
            "2 * lambda_ * w)", "2 * lambda_ * np.linalg.norm(w))"
        ),
        "labels-recoded loss-summed scalar-penalty-gradient penalty-in-loss",
    ),
]


@pytest.mark.parametrize(("course", "source", "named"), WRONG, ids=[case[2] for case in WRONG])
def test_each_habit_is_named(graded, course, source, named):
    result = graded(course, source)
    assert result.score < result.max_score
    assert {mistake.id for mistake in result.mistakes} == set(named.split())


@pytest.mark.parametrize("change", ["abs(moves[0])", "abs(sum(moves))"])
def test_a_stop_test_that_seldom_matters_is_caught_with_any_seed(tmp_path, change):
    (work := tmp_path / "work.py").write_text("import numpy as np" + sweeps(change))
    for seed in range(5):
        (result,) = grade(work, assignment="uw", seed=seed).exercises
        assert [mistake.id for mistake in result.mistakes] == ["stops-early"]


def test_python_2_earns_nothing_but_is_told_that_the_rest_is_right(graded):
    printing = "print 'error', max(1,\n 2)\n        if count: print count\n        errors ="
    result = graded("uw", by_feature().replace("errors =", printing))
    assert result.score == 0
    assert result.message.endswith("brought up to date, it is right.")


def test_a_tight_stop_on_the_loss_without_its_penalty_never_fires(tmp_path):
    source = """
    import numpy as np
    def reg_logistic_regression(y, tx, lambda_, w, max_iters, gamma):
        losses = [np.mean(np.logaddexp(0, tx @ w) - y * (tx @ w))]
        for _ in range(max_iters):
            w = w - gamma * ((1 / (1 + np.exp(-tx @ w)) - y) @ tx / len(y) + 2 * lambda_ * w)
            losses.append(np.mean(np.logaddexp(0, tx @ w) - y * (tx @ w)))
            if abs(losses[-1] - losses[-2]) < 1e-8:
                break
        return w, losses[-1]
    """
    (work := tmp_path / "work.py").write_text(dedent(source))
    # This seed draws short steps that run along a contour of that loss.
    assert grade(work, assignment="epfl", seed=117).score == 5


def test_a_wrong_function_is_read_in_the_layout_that_the_right_ones_need(graded):
    source = cost(before="y = y.T[0]") + curve("i - 1")
    assert [mistake.id for mistake in graded("ng", source).mistakes] == ["stored-one-early"]


def test_a_crash_is_not_buried_under_the_few_calls_that_got_through(graded):
    message = graded("ng", cost().replace("X @ theta", "X * theta")).message
    assert "broadcast" in message
    assert "It is wrong on" not in message


def test_statements_skipped_for_one_cause_share_a_note(tmp_path):
    (work := tmp_path / "work.py").write_text("import numpy as np" + sweeps() + "print 1\n" * 30)
    note, _ = grade(work, assignment="uw").notes
    assert "and 29 more like it" in note


def test_a_forgotten_import_is_spelled_out(graded):
    assert "Add `import copy`" in graded("epfl", descent("w = copy.copy(w)")).message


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


def test_messages_use_the_students_own_names(graded):
    assert "max_iters = 0" in graded("epfl", descent(after=STALE, result="w, loss")).message


def test_a_value_that_is_only_just_off_is_told_so(graded):
    assert (
        "only just off"
        in graded("epfl", descent(result="w, error(w) + 3e-5 * error(w) ** 0.5")).message
    )


@pytest.mark.slow
def test_a_fit_by_thousands_of_plain_steps_has_time_to_finish(graded):
    source = """
    def oneVsAll(X, y, num_labels, lambda_):
        X, W = np.c_[np.ones(len(X)), X], np.zeros((num_labels, X.shape[1] + 1))
        for k, w in enumerate(W):
            for _ in range(5000):
                error = 1 / (1 + np.exp(-X @ w)) - (y == k)
                w -= 0.1 * (error @ X + lambda_ * np.r_[0, w[1:]]) / len(X)
        return W
    """
    assert graded("ng", source).status == "passed"
