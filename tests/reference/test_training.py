"""The oracles of training loops and of their parts agree with independent computations."""

import numpy as np
import pytest

from ridgemark.reference import PRESETS, lasso_cd, logistic_cost, ridge_gd
from ridgemark.reference.fold_errors import cv_rmse_curve
from ridgemark.reference.polynomials import polynomial_regression
from ridgemark.reference.proximal import lasso_cost, lasso_ista_fit
from ridgemark.reference.seeded import seeded_holdout
from ridgemark.reference.softmax import softmax_cost
from ridgemark.reference.training import ridge_gd_history, ridge_sgd, ridge_sgd_in_order

RNG = np.random.default_rng(3)
X = np.column_stack([np.ones(14), RNG.normal(size=(14, 2))])
Y, W = RNG.normal(size=14), RNG.normal(size=(4, 3))
CLASSES = RNG.integers(4, size=14)
presets = pytest.mark.parametrize("course", PRESETS)


@presets
def test_the_softmax_gradient_is_the_slope_of_its_cost(course):
    def cost(at):
        return softmax_cost(at, X, CLASSES, 0.7, convention=course)[0]

    nudges = 1e-6 * np.eye(W.size).reshape(-1, *W.shape)
    slopes = [(cost(W + nudge) - cost(W - nudge)) / 2e-6 for nudge in nudges]
    gradient = softmax_cost(W, X, CLASSES, 0.7, convention=course)[1]
    np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-6)


def test_softmax_with_one_class_held_at_zero_is_logistic_regression():
    labels = CLASSES % 2
    cost, gradient = softmax_cost([0 * W[0], W[0]], X, labels, 0.7)
    np.testing.assert_allclose([cost, *gradient[1]], np.hstack(logistic_cost(W[0], X, labels, 0.7)))


@presets
def test_the_steps_on_single_rows_average_to_the_full_step(course):
    first_steps = [
        ridge_sgd(W[0], np.roll(X, i, axis=0), np.roll(Y, i), 0.7, 0.01, 1, convention=course)[0]
        for i in range(len(Y))
    ]
    full = ridge_gd(W[0], X, Y, 0.7, 0.01, 1, convention=course)
    np.testing.assert_allclose(np.mean(first_steps, axis=0), full)


@presets
def test_a_history_holds_the_error_after_each_number_of_steps(course):
    fits = [ridge_gd(W[0], X, Y, 0.7, 0.01, steps, convention=course) for steps in (1, 2, 3)]
    w, errors = ridge_gd_history(W[0], X, Y, 0.7, 0.01, 3, convention=course)
    np.testing.assert_allclose(w, fits[-1])
    np.testing.assert_allclose(errors**2, np.mean((fits @ X.T - Y) ** 2, axis=1))


def test_steps_in_row_order_worked_by_hand():
    w, errors = ridge_sgd_in_order([0, 0], [[1, 2], [1, 0]], [4, 3], 1.0, 0.25, 1)
    # The first step gives (1, 2). The second adds 0.25·2 to the bias and shrinks 2 by an eighth.
    np.testing.assert_allclose([*w, *errors**2], [1.5, 1.75, 2.5, 1.625])


@presets
def test_proximal_steps_end_at_the_least_lasso_cost(course):
    lr = 0.3 / PRESETS[course].lasso.loss.at(len(Y)) / np.vdot(X, X)
    w = lasso_ista_fit(W[0], X, Y, 0.1, lr, 1e-10, convention=course)
    np.testing.assert_allclose(w, lasso_cd(X, Y, 0.1, 1e-10, convention=course), atol=1e-7)
    costs = [lasso_cost(at, X, Y, 0.1, convention=course) for at in (w, *(w + W / 100))]
    assert np.argmin(costs) == 0


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_proximal_steps_that_diverge_raise_an_error():
    with pytest.raises(ValueError, match="diverge"):
        lasso_ista_fit(W[0], X, Y, 0.1, 100.0, 1e-6)


def test_splits_folds_and_pipelines_agree_with_scikit_learn():
    pytest.importorskip("sklearn")
    from sklearn import linear_model, model_selection, pipeline, preprocessing

    split = model_selection.train_test_split(X, Y, test_size=0.3, random_state=45)
    assert all(map(np.array_equal, seeded_holdout(X, Y, 0.3, 45), split))

    model, scoring = linear_model.Ridge(0.7), "neg_root_mean_squared_error"
    scores = model_selection.cross_val_score(model, X[:, 1:], Y, cv=4, scoring=scoring)
    np.testing.assert_allclose(cv_rmse_curve(X, Y, [0.7], 4, convention="sklearn"), -scores.mean())

    powers = preprocessing.PolynomialFeatures(3, include_bias=False)
    chain = pipeline.make_pipeline(powers, preprocessing.StandardScaler(), model).fit(X[:, [1]], Y)
    _, predictions = polynomial_regression(X[:, 1], Y, X[:, 2], 3, 0.7, convention="sklearn")
    np.testing.assert_allclose(predictions, chain.predict(X[:, [2]]))
