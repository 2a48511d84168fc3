"""Ways to minimize a least-squares objective, and the exercises solved with any one of them.

A solver takes `(X, y, a, P)` and minimizes a‖Xw − y‖² + wᵀPw, scaled as the sheet scales it,
since an optimizer's default tolerances depend on that scale.
"""

from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

import numpy as np
from scipy import linalg, optimize

from ridgemark.reference import curves, least_squares, selection, validation
from ridgemark.reference.convention import resolve
from ridgemark.reference.regularizers import column_orders

FITTING = (
    *("ridge", "tikhonov_fit", "weighted_decay_fit", "cv_error", "loocv_error", "scaled_cv_error"),
    *("learning_curve", "validation_curve", "select_lambda", "nested_cv"),
)
UNPENALIZED = ("hard_order_fit", "select_by_holdout", "select_order")


def exact(X, y, a, P):
    return linalg.cho_solve(linalg.cho_factor(a * X.T @ X + P), a * X.T @ y)


def with_lambda_times(factor):
    return lambda X, y, a, P: exact(X, y, a, factor * P)


def with_scipy(method, gradient, X, y, a, P):
    def cost(w):
        residual = X @ w - y
        return a * residual @ residual + w @ P @ w

    def slope(w):
        return 2 * a * (X @ w - y) @ X + 2 * P @ w

    start = np.zeros(X.shape[1])
    return optimize.minimize(cost, start, method=method, jac=slope if gradient else None).x


def descent(X, y, a, P, tol=1e-6):
    hessian, pull = 2 * (a * X.T @ X + P), 2 * a * X.T @ y
    w, rate = np.zeros(len(pull)), 1 / np.linalg.norm(hessian, 2)
    for _ in range(100_000):
        step = rate * (hessian @ w - pull)
        w = w - step
        if abs(step).max() < tol:
            break
    return w


OPTIMIZERS = {
    **{
        method + " with a gradient": partial(with_scipy, method, True)
        for method in ("BFGS", "L-BFGS-B", "CG", "TNC", "SLSQP", "Newton-CG")
    },
    **{
        method: partial(with_scipy, method, False)
        for method in ("BFGS", "L-BFGS-B", "CG", "TNC", "SLSQP", "Nelder-Mead", "Powell")
    },
    "gradient descent": descent,
}


def solved_with(solver, exercise, case):
    """What the exercise's oracle returns when `solver` does all its fitting."""

    def fit(X, y, lam, *, convention=case.convention, shape=None):
        course = resolve(convention)
        shape = np.diag(course.penalized(X.shape[1])) if shape is None else shape
        a, b = (scale.at(len(X)) for scale in course.ridge)
        return solver(X, y, a, b * lam * shape)

    if exercise.id == "ridge":
        return fit(case.X, case.y, case.lam)
    if exercise.id == "tikhonov_fit":
        return fit(case.X, case.y, case.lam, shape=case.Gamma.T @ case.Gamma)
    if exercise.id == "weighted_decay_fit":
        columns = case.X.shape[1]
        gammas = case.base ** column_orders(columns, convention=case.convention)
        shape = np.diag(gammas * case.convention.penalized(columns))
        return fit(case.X, case.y, case.lam, shape=shape)
    with ExitStack() as stack:
        for module in (curves, least_squares, selection, validation):
            stack.enter_context(patch.object(module, "ridge", fit))
        return exercise.solve(case)


def distances(task, returned):
    """For each output, its distance on each case. `returned(case)` is the function's result."""
    results = [returned(case) for case in task.cases]
    return {
        name: [
            expected[name].distance(task.exercise.output(name, case, result))
            for case, expected, result in zip(task.cases, task.expected, results)
        ]
        for name in task.spec.returns
    }
