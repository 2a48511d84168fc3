"""Polynomial bases from the power 0, and ridge regression on the powers of one variable."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .features import poly_features, standardize_by_training
from .linear import ridge
from .metrics import prediction_mse, prediction_rmse
from .regression import ridge_predictions

# With fewer rows a spread is 0, or every standardized power is the same column.
FIRST_CURVE_ENTRY = 2


def column_powers(x: Array, degree: int) -> Array:
    """Return the powers 0 to `degree` of every entry of x, along a new second axis."""
    return np.stack([floats(x) ** power for power in range(degree + 1)], axis=1)


def polynomial_basis(x: Array, degree: int) -> Array:
    """Return the (N, degree + 1) matrix with the columns 1, x, x², and so on."""
    return column_powers(np.ravel(x), degree)


def polynomial_regression(
    x: Array,
    y: Array,
    x_new: Array,
    degree: int,
    lam: float,
    *,
    convention: Convention | str = "ng",
) -> tuple[Array, Array]:
    """Return ridge's weights on the standardized powers of x, and its predictions at `x_new`.

    The powers of `x_new` are standardized by the means and deviations of those of x.
    """
    course = resolve(convention)
    Z, Z_new = standardize_by_training(poly_features(x, degree), poly_features(x_new, degree))
    return ridge_predictions(
        course.with_ones(Z), y, course.with_ones(Z_new), lam, convention=course
    )


def polynomial_learning_curve(
    x: Array,
    y: Array,
    x_val: Array,
    y_val: Array,
    degree: int,
    lam: float,
    *,
    convention: Convention | str = "ng",
) -> tuple[Array, Array]:
    """Return the training and validation MSE of `polynomial_regression` on the first i + 1 rows.

    Entries 0 and 1 of both curves are left at 0.
    """
    train, val = np.zeros(len(y)), np.zeros(len(y))
    for i in range(FIRST_CURVE_ENTRY, len(y)):
        seen, targets = x[: i + 1], y[: i + 1]
        _, predictions = polynomial_regression(
            seen, targets, np.append(seen, x_val), degree, lam, convention=convention
        )
        train[i] = prediction_mse(targets, predictions[: i + 1])
        val[i] = prediction_mse(y_val, predictions[i + 1 :])
    return train, val


def polynomial_fold_rmse(
    x: Array,
    y: Array,
    folds: Array,
    fold: int,
    lam: float,
    degree: int,
    *,
    convention: Convention | str = "ng",
) -> tuple[float, float]:
    """Return the training and validation RMSE of ridge on the powers of x, for one fold.

    The validation rows are `folds[fold]`, and the training rows are those of the other folds.
    """
    course, y = resolve(convention), floats(y)
    X = course.with_ones(poly_features(x, degree))
    train, val = np.delete(folds, fold, axis=0).ravel(), folds[fold]
    w = ridge(X[train], y[train], lam, convention=course)
    return prediction_rmse(y[train], X[train] @ w), prediction_rmse(y[val], X[val] @ w)
