"""Ridge's training and validation errors, against the number of rows and against λ.

The error is RSS/2N unless the convention names another.
"""

from collections.abc import Sequence

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .linear import ridge
from .validation import squared_error


def learning_curve(
    X: Array,
    y: Array,
    X_val: Array,
    y_val: Array,
    lam: float,
    *,
    convention: Convention | str = "ng",
) -> tuple[Array, Array]:
    """(train, val): RSS/2N of ridge fitted to the first i rows, for i = 1..N, with no penalty.

    The training error is on those i rows, and the validation error on all of `X_val`.
    """
    X, y = floats(X), floats(y)
    points = [_errors(X[:i], y[:i], X_val, y_val, lam, convention) for i in range(1, len(y) + 1)]
    train, val = np.transpose(points)
    return train, val


def validation_curve(
    X: Array,
    y: Array,
    X_val: Array,
    y_val: Array,
    lams: Sequence[float],
    *,
    convention: Convention | str = "ng",
) -> tuple[Array, Array]:
    """(train, val): RSS/2N of ridge fitted to all of X with each λ, with no penalty."""
    train, val = np.transpose([_errors(X, y, X_val, y_val, lam, convention) for lam in lams])
    return train, val


def _errors(
    X: Array, y: Array, X_val: Array, y_val: Array, lam: float, convention: Convention | str
) -> tuple[float, float]:
    w = ridge(X, y, lam, convention=convention)
    measure = resolve(convention).choice("error", unset="half_mse").rule
    return measure(squared_error(w, X, y)), measure(squared_error(w, X_val, y_val))
