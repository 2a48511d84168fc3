"""The mistakes that each course's students make are named."""

import pytest
from course_functions import (
    STALE,
    UPRIGHT,
    by_feature,
    cost,
    curve,
    descent,
    learning,
    logistic,
    ridge,
    sweeps,
)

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
