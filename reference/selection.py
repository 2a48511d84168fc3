"""More ways to estimate an error and to choose a model. Squared errors have no ½ and no penalty."""

from collections.abc import Sequence

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .features import poly_features, standardize_by_training
from .linear import ridge, ridge_matrix
from .logistic_fits import logistic_labels
from .validation import (
    average_of_folds,
    chosen_lambda,
    cv_error,
    loocv_error,
    splits,
    squared_error,
)


def zero_one_error(w: Array, X: Array, y: Array, *, convention: Convention | str = "ng") -> float:
    """The share of rows whose label is not the one that `logistic_labels` predicts."""
    return float(np.mean(logistic_labels(w, X, convention=convention) != y))


def select_by_holdout(
    X: Array, y: Array, models: Sequence[Array], train: Array, val: Array
) -> tuple[Array, int, Array]:
    """(errors, best, w): least squares on each set of columns in `models`, judged on `val`.

    `errors` are those of the fits to the rows `train`; `w` is the best model refitted on all rows.
    """
    y, designs = floats(y), [floats(X)[:, columns] for columns in models]
    errors = [squared_error(ridge(Z[train], y[train], 0), Z[val], y[val]) for Z in designs]
    best = int(np.argmin(errors))
    return np.array(errors), best, ridge(designs[best], y, 0)


def polynomial_design(x: Array, order: int) -> Array:
    """The columns 1, x, …, x^order."""
    return Convention().with_ones(poly_features(x, order))


def select_order(x: Array, y: Array, max_order: int) -> tuple[Array, int]:
    """(errors, order): the leave-one-out error of each order 0..max_order, and the best order.

    Each error takes N least squares fits, each on N − 1 rows.
    """
    errors = [loocv_error(polynomial_design(x, order), y, 0) for order in range(max_order + 1)]
    return np.array(errors), int(np.argmin(errors))


def hat_matrix(X: Array, lam: float, *, convention: Convention | str = "ng") -> Array:
    """H = X(XᵀX + αD)⁻¹Xᵀ, for which Hy is ridge's prediction on the rows that it was fitted to."""
    X = floats(X)
    hat: Array = X @ np.linalg.solve(ridge_matrix(X, lam, convention=convention), X.T)
    return hat


def hat_loocv(
    X: Array, y: Array, lam: float, *, convention: Convention | str = "ng"
) -> tuple[Array, float]:
    """(leverages, error): the diagonal of H, and the mean of ((y − Hy)ᵢ / (1 − Hᵢᵢ))².

    That is `loocv_error`, unless the convention ties the penalty's strength α to the number of
    rows: the shortcut keeps the α of all N rows, where a refit takes that of N − 1.
    """
    hat = hat_matrix(X, lam, convention=convention)
    leverages = hat.diagonal().copy()
    return leverages, float(np.mean(((y - hat @ y) / (1 - leverages)) ** 2))


def stratified_folds(y: Array, k: int) -> list[Array]:
    """k validation folds that differ by at most 1 in size, and in their count of each class."""
    by_class = np.argsort(y, kind="stable")
    return [np.sort(by_class[start::k]) for start in range(k)]


def scaled_cv_error(
    X: Array, y: Array, lam: float, folds: Sequence[Array], *, convention: Convention | str = "ng"
) -> float:
    """`cv_error` on raw features, which each fit standardizes by its own training rows.

    X has no column of ones: it is added after standardizing.
    """
    course, X, y, errors = resolve(convention), floats(X), floats(y), []
    for train, val in splits(len(y), folds):
        Z, Z_val = map(course.with_ones, standardize_by_training(X[train], X[val]))
        errors.append(squared_error(ridge(Z, y[train], lam, convention=course), Z_val, y[val]))
    return sum(errors) / len(errors)


def nested_cv(
    X: Array,
    y: Array,
    lams: Sequence[float],
    folds: Sequence[Array],
    *,
    convention: Convention | str = "ng",
) -> tuple[Array, float]:
    """(inner, error): the error of ridge when choosing λ is a part of fitting it.

    `inner[f, m]` is the `cv_error` of `lams[m]` over the folds other than f, without f's rows.
    `error` is the average over f of the error on f of the λ that wins there, refitted outside f.
    """
    course, X, y, inner, outer = resolve(convention), floats(X), floats(y), [], []
    for f, (train, test) in enumerate(splits(len(y), folds)):
        position = np.cumsum(train) - 1
        others = [position[fold] for g, fold in enumerate(folds) if g != f]
        errors = [cv_error(X[train], y[train], lam, others, convention=course) for lam in lams]
        w = ridge(X[train], y[train], lams[chosen_lambda(errors, lams, course)], convention=course)
        inner.append(errors)
        outer.append(squared_error(w, X[test], y[test], convention=course))
    return np.array(inner), float(average_of_folds(outer, folds, course))
