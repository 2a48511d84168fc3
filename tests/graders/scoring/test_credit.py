"""Each right value earns its share, and an edge case costs a fifth."""

import pytest

from ridgemark.course import grade

COST = """
import numpy as np
def ridge_cost(w, X, y, lam):
    r, v, n = X @ w - y, np.r_[0, w[1:]], len(y)
    cost, gradient = (r @ r + lam * v @ v) / (2 * n), (X.T @ r + lam * v) / n
    return {}
"""
DESCENT = """
import numpy as np
def mean_squared_error_gd(y, tx, w, max_iters, gamma):
    done = 0
    {}:
        w, done = w + gamma * tx.T @ (y - tx @ w) / len(y) * {}, done + 1
        loss = np.mean((y - tx @ w) ** 2) / 2
        if done == max_iters:
            break
    return w, loss
"""
CURVE = """
import numpy as np
def validationCurve(X, y, Xval, yval):
    grid = {}
    D = np.diag(np.arange(X.shape[1]) > 0)
    fits = [np.linalg.lstsq(X.T @ X + lam * D, X.T @ y, rcond=None)[0] * {} for lam in grid]
    errors = lambda A, b: [np.mean((A @ w - b) ** 2) / 2 for w in fits]
    return grid, errors(X, y), errors(Xval, yval)
"""
GRID = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]


@pytest.fixture
def graded(tmp_path):
    def run(source, assignment=None):
        (tmp_path / "work.py").write_text(source)
        (result,) = grade(tmp_path / "work.py", assignment=assignment).exercises
        return result

    return run


@pytest.mark.parametrize(
    ("returned", "score"),
    [
        ("cost, gradient", 5),
        ("cost", 2),
        ("gradient", 3),
        ("gradient, cost", 4.5),
        ("gradient, 2 * cost", 2.7),
        ("cost, gradient, r", 4.5),
        ("2 * cost, cost, cost / 2, gradient", 0),
        ("0", 0),
        ("np.zeros(len(w)), 0.0", 0),
    ],
)
def test_a_right_value_keeps_its_share(graded, returned, score):
    result = graded(COST.format(returned))
    assert result.score == pytest.approx(score)
    assert (result.status == "passed") == (score == 5)
    assert ("costs a tenth" in result.message) == (score in (4.5, 2.7))


def test_the_example_shows_the_value_that_is_missing(graded):
    (difference,) = graded(COST.format("gradient")).example.differences
    assert (difference.name, difference.yours) == ("cost", "not returned")


@pytest.mark.parametrize("loop", ["for _ in range(max_iters)", "while True"])
def test_failing_only_with_zero_steps_costs_a_fifth(graded, loop):
    result = graded(DESCENT.format(loop, 1), "epfl")
    assert result.score == 4 and "zero steps costs a fifth" in result.message


def test_an_edge_case_excuses_no_other_fault(graded):
    assert graded(DESCENT.format("for _ in range(max_iters)", 2), "epfl").score == 0


def test_a_changed_grid_costs_only_its_own_share(graded):
    result = graded(CURVE.format([*GRID[:-1], 50], 1), "ng")
    assert result.score == 4 and [mistake.id for mistake in result.mistakes] == ["own-setting"]
    assert graded(CURVE.format([*GRID, 30, 100], 1), "ng").score == 4
    assert graded(CURVE.format([1.0] * 10, 1), "ng").score == 0


def test_returning_the_given_grid_earns_nothing_by_itself(graded):
    assert graded(CURVE.format(GRID, 0), "ng").score == 0


def test_arguments_in_another_order_are_told_that_the_rest_is_right(graded):
    result = graded(COST.format("cost, gradient").replace("(w, X, y,", "(X, y, w,"))
    assert result.score == 0 and "Apart from that, it is right." in result.message


def test_a_loss_that_is_a_matrix_gets_a_note(graded):
    source = """import numpy as np
def least_squares(y, tx):
    w = np.linalg.pinv(tx) @ y
    e = y.reshape(-1, 1) - tx @ w
    return w, e.T @ e / 2 / len(y)"""
    assert "loss is a 1×1 array" in graded(source, "epfl").notes[0]
