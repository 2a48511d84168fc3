"""Splits, cross-validation and model selection. The error is the mean squared one by default."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .linear import ridge


def holdout_split(
    n: int, n_val: int, rng: "np.random.Generator", *, convention: Convention | str = "ng"
) -> tuple[Array, Array]:
    """(train, val): a random partition of the rows 0..n−1, with `n_val` of them held out."""
    order = np.roll(rng.permutation(n), resolve(convention).choice("holdout").rule(n_val))
    return order[n_val:], order[:n_val]


def kfold_indices(n: int, k: int, *, convention: Convention | str = "ng") -> list[Array]:
    """k validation folds that partition the rows 0..n−1 and differ in size by at most 1."""
    return list(resolve(convention).choice("fold_layout").rule(n, k))


def splits(n: int, folds: Sequence[Array]) -> Iterator[tuple[Array, Array]]:
    """(train, val) for each fold: a mask of the rows outside it, and the fold."""
    for fold in folds:
        outside = np.ones(n, dtype=bool)
        outside[fold] = False
        yield outside, fold


def squared_error(w: Array, X: Array, y: Array, *, convention: Convention | str = "ng") -> float:
    """The mean of (xᵀw − y)² over the rows, or the convention's error, with no penalty."""
    residual = floats(X) @ w - y
    return float(resolve(convention).choice("error").rule(residual @ residual / len(residual)))


def cv_error(
    X: Array, y: Array, lam: float, folds: Sequence[Array], *, convention: Convention | str = "ng"
) -> float:
    """The average over the folds of the error on the fold of ridge fitted to the other rows."""
    course, X, y = resolve(convention), floats(X), floats(y)
    errors = [
        squared_error(
            ridge(X[train], y[train], lam, convention=course), X[val], y[val], convention=course
        )
        for train, val in splits(len(y), folds)
    ]
    return float(average_of_folds(errors, folds, course))


def average_of_folds(errors: Any, folds: Sequence[Array], convention: Convention) -> Any:
    """Combine the folds' errors, which run along the first axis, as the convention says."""
    return convention.choice("fold_average").rule(errors, [len(fold) for fold in folds])


def chosen_lambda(errors: Any, lams: Sequence[float], convention: Convention) -> Any:
    """Return the index of the λ that the convention selects. The first axis of `errors` is λ's."""
    margin = convention.choice("selection").rule
    if margin is None:
        return np.argmin(errors, axis=0)
    is_near = np.asarray(errors) <= margin * np.min(errors, axis=0)
    return np.where(is_near.T, lams, -np.inf).T.argmax(axis=0)


def loocv_error(X: Array, y: Array, lam: float, *, convention: Convention | str = "ng") -> float:
    """`cv_error` with each row as a fold of its own."""
    return cv_error(X, y, lam, list(np.arange(len(y))[:, None]), convention=convention)


def select_lambda(
    X: Array,
    y: Array,
    lams: Sequence[float],
    folds: Sequence[Array],
    *,
    convention: Convention | str = "ng",
) -> tuple[float, Array]:
    """The λ that is selected by its `cv_error`, and ridge refitted with it on all the rows."""
    errors = [cv_error(X, y, lam, folds, convention=convention) for lam in lams]
    best = lams[chosen_lambda(errors, lams, resolve(convention))]
    return best, ridge(X, y, best, convention=convention)
