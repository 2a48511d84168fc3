"""Ridge's root mean squared errors on consecutive folds."""

from collections.abc import Sequence

import numpy as np

from .arrays import Array, floats
from .convention import Convention
from .linear import ridge
from .metrics import prediction_rmse
from .validation import kfold_indices, splits


def rmse_by_fold(
    X: Array, y: Array, lam: float, k: int, *, convention: Convention | str = "ng"
) -> Array:
    """Return the RMSE on each of k consecutive folds of ridge fitted to the other rows.

    Where k does not divide N, the first folds are one row longer.
    """
    X, y, errors = floats(X), floats(y), []
    for train, val in splits(len(y), kfold_indices(len(y), k)):
        w = ridge(X[train], y[train], lam, convention=convention)
        errors.append(prediction_rmse(y[val], X[val] @ w))
    return np.array(errors)


def cv_rmse_curve(
    X: Array, y: Array, lams: Sequence[float], k: int, *, convention: Convention | str = "ng"
) -> Array:
    """Return the mean of `rmse_by_fold` for each λ."""
    return np.array([rmse_by_fold(X, y, lam, k, convention=convention).mean() for lam in lams])
