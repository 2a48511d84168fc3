"""Linear predictions, and ridge regression with several targets or with new rows to predict."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention
from .linear import ridge


def linear_predictions(w: Array, X: Array) -> Array:
    """Return Xw."""
    return floats(X) @ floats(w)


def ridge_predictions(
    X: Array, y: Array, X_new: Array, lam: float, *, convention: Convention | str = "ng"
) -> tuple[Array, Array]:
    """Return ridge's weights on X and y, and their predictions for the rows of `X_new`."""
    w = ridge(X, y, lam, convention=convention)
    return w, linear_predictions(w, X_new)


def multi_target_ridge(
    X: Array, Y: Array, lam: float, *, convention: Convention | str = "ng"
) -> Array:
    """Return W, whose column k is ridge's weights for column k of Y."""
    return np.column_stack([ridge(X, y, lam, convention=convention) for y in floats(Y).T])
