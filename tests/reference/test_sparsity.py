"""The lasso's relatives against scikit-learn, SciPy and published values."""

import numpy as np
import pytest
from numpy.lib.recfunctions import structured_to_unstructured as columns
from scipy.optimize import minimize_scalar
from sklearn.linear_model import ElasticNet, Lasso, lars_path

from ridgemark import reference

ROWS = 15
# scikit-learn's alpha for λ = 1, and whether the bias is free, from each course's own objective.
COURSES = {"ng": (1, True), "epfl": (1, False)}
COURSES |= {"caltech": (0.5 / ROWS, False), "uw": (0.5 / ROWS, True)}
EXACT = {"tol": 1e-14, "max_iter": 100_000}


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    X = np.c_[np.ones(ROWS), rng.normal(0.3, 1, (ROWS, 4)) * [1, 3, 0.5, 1]]
    return X, X @ [2, 1, -0.5, 0, 0.2] + rng.normal(size=ROWS)


def fitted(model, X, y, free):
    model.set_params(fit_intercept=free, **EXACT).fit(X[:, 1:] if free else X, y)
    return np.r_[model.intercept_, model.coef_] if free else model.coef_


@pytest.mark.parametrize("course", COURSES)
def test_the_path_is_scikit_learns_lasso_at_each_lambda(data, course):
    (unit, free), alphas = COURSES[course], np.array([2, 0.5, 0.1, 0.01])
    path = reference.lasso_path(*data, alphas / unit, 1e-12, convention=course)
    theirs = np.array([fitted(Lasso(alpha), *data, free) for alpha in alphas])
    assert path == pytest.approx(theirs, abs=1e-8)
    assert np.count_nonzero(path[0]) < np.count_nonzero(path[-1])


@pytest.mark.parametrize("course", COURSES)
def test_lambda_max_is_where_scikit_learns_last_weight_vanishes(data, course):
    unit, free = COURSES[course]
    alpha = unit * reference.lasso_lambda_max(*data, convention=course)
    above, below = (fitted(Lasso(alpha * f), *data, free)[int(free) :] for f in (1.0001, 0.9999))
    assert (np.count_nonzero(above), np.count_nonzero(below)) == (0, 1)


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize("share", [0.1, 0.7, 1])
def test_the_elastic_net_is_scikit_learns_whose_squares_are_halved(data, course, share):
    unit, free = COURSES[course]
    w = reference.elastic_net(*data, 0.3 / unit, share, 1e-12, convention=course)
    model = ElasticNet(0.3 * (2 - share), l1_ratio=share / (2 - share))
    assert w == pytest.approx(fitted(model, *data, free), abs=1e-8)


def test_the_elastic_net_without_absolute_values_is_ridge(data):
    ridge = reference.ridge(*data, 2 * ROWS * 0.3)
    assert reference.elastic_net(*data, 0.3, 0, 1e-12) == pytest.approx(ridge, abs=1e-9)


@pytest.mark.parametrize("course", COURSES)
def test_proximal_steps_end_at_scikit_learns_lasso(data, course):
    (X, y), (unit, free) = data, COURSES[course]
    lr = 0.5 / (reference.PRESETS[course].lasso.loss.at(ROWS) * np.linalg.norm(X, 2) ** 2)
    w = reference.lasso_ista(np.ones(5), X, y, 0.2 / unit, lr, 2000, convention=course)
    assert w == pytest.approx(fitted(Lasso(0.2), X, y, free), abs=1e-7)


def test_one_proximal_step_by_hand():
    # The gradient is [2, 2], so z = [1.5, 0.5], and the threshold is 0.1.
    X, start = [[1, 0], [1, 2]], np.array([2.0, 1])
    assert reference.lasso_ista(start, X, [0, 2], 0.4, 0.25, 1) == pytest.approx([1.5, 0.4])
    assert start.tolist() == [2, 1]


@pytest.mark.parametrize("lam", [0, 0.4, 50])
@pytest.mark.parametrize("j", range(5))
def test_one_weight_minimizes_the_cost_along_it(data, lam, j):
    (X, y), w = data, np.array([1, -2, 0.5, 0, 3])

    def least(target, lam):
        return minimize_scalar(lambda v: np.mean((X[:, j] * v - target) ** 2) / 2 + lam * abs(v)).x

    assert reference.lasso_single(X[:, j], y, lam) == pytest.approx(least(y, lam), abs=1e-6)
    rest = y - np.delete(X, j, axis=1) @ np.delete(w, j)
    step = reference.lasso_step(j, w, X, y, lam)
    assert step == pytest.approx(least(rest, lam * (j > 0)), abs=1e-6)


def test_a_tolerance_that_is_never_met_is_refused(data):
    with pytest.raises(ValueError, match="tol=0 must be positive"):
        reference.lasso_path(*data, [1], 0)


def test_least_angle_knots_are_scikit_learns(data):
    order, W = reference.least_angle_path(*data)
    _, active, knots = lars_path(*data, method="lar")
    assert order.tolist() == active
    assert pytest.approx(knots.T, abs=1e-9) == W


def test_the_lasso_knots_are_scikit_learns_also_where_a_column_leaves():
    lengths = set()
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(9, 5)) + rng.normal(size=(9, 1)), rng.normal(size=9)
        W = reference.least_angle_path(X, y, lasso=True)[1]
        assert pytest.approx(lars_path(X, y, method="lasso")[2].T, abs=1e-8) == W
        lengths.add(len(W))
    assert max(lengths) > 6


def at_norm(W, t):
    """The point of a piecewise linear path where ‖w‖₁ = t."""
    return np.array([np.interp(t, abs(W).sum(axis=1), weights) for weights in W.T])


def test_the_diabetes_path(published):
    data = columns(published("diabetes.csv"), float)
    data = data - data.mean(axis=0)
    X, y = data[:, :10] / np.linalg.norm(data[:, :10], axis=0), data[:, 10]
    entries = [3, 9, 4, 7, 2, 10, 5, 8, 6, 1]
    order, W = reference.least_angle_path(X, y)
    assert (order + 1).tolist() == entries and len(W) - 1 == 10
    assert abs(W[-1]).sum() == pytest.approx(3460.00, abs=0.05)
    order, W = reference.least_angle_path(X, y, lasso=True)
    assert (order + 1).tolist() == [*entries, 7, 7] and len(W) - 1 == 12
    w = at_norm(W, 1000)
    assert set(np.flatnonzero(w) + 1) == {3, 9, 4, 7}
    lam = abs((y - X @ w) @ X).max() / len(y)
    assert reference.lasso_path(X, y, [lam], 1e-9, convention="epfl")[0] == pytest.approx(w)


def test_the_prostate_tables_lasso_by_each_solver(published):
    data = columns(published("esl_prostate.csv"), float)
    X = (data[:, :8] - data[:, :8].mean(0)) / data[:, :8].std(0, ddof=1)
    y, train = data[:, 8], data[:, 9] == 1
    Z = reference.standardize_by_training(X[train], X[~train])[0]
    problem, lam = (np.c_[np.ones(len(Z)), Z], y[train]), 0.209045
    knots = reference.least_angle_path(Z, y[train], lasso=True)[1]
    for slopes in (
        reference.lasso_path(*problem, [0.5, lam], 1e-10)[1, 1:],
        reference.elastic_net(*problem, lam, 1, 1e-10)[1:],
        reference.lasso_ista(np.zeros(9), *problem, lam, 0.25, 500)[1:],
        at_norm(knots, 0.375 * abs(knots[-1]).sum()),
    ):
        w = slopes / X[train].std(axis=0)
        bias = np.mean(y[train] - X[train] @ w)
        squares = (bias + X[~train] @ w - y[~train]) ** 2
        assert [bias, *w, squares.mean(), squares.std(ddof=1) / 30**0.5] == pytest.approx(
            [2.468, 0.533, 0.169, 0, 0.002, 0.094, 0, 0, 0, 0.479, 0.164], abs=5e-4
        )


def test_a_negative_penalty_is_refused_and_not_swept_for_ever():
    with pytest.raises(ValueError, match="negative penalty"):
        reference.lasso_cd(np.ones((2, 3)), np.array([1.0, 2.0]), -1.0, 1e-6)
