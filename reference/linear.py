"""Ridge regression: J(w) = a·‖Xw − y‖² + b·λ‖w‖², with a, b and the bias set by the convention."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .descent import descend


def ridge_cost(
    w: Array, X: Array, y: Array, lam: float, *, convention: Convention | str = "ng"
) -> tuple[float, Array]:
    """J(w) and its gradient. Under `ng`, J = (‖Xw − y‖² + λ‖w₁:‖²) / 2N."""
    course, w, X = resolve(convention), floats(w), floats(X)
    a, b = course.ridge.loss.at(len(X)), course.ridge.penalty.at(len(X))
    residual = X @ w - y
    shrunk = w * course.penalized(len(w))
    cost = a * (residual @ residual) + b * lam * (shrunk @ shrunk)
    return float(cost), 2 * a * (residual @ X) + 2 * b * lam * shrunk


def ridge_matrix(X: Array, lam: float, *, convention: Convention | str = "ng") -> Array:
    """XᵀX + αD, the left side of the normal equations. D is diagonal, 1 where penalized."""
    course, X = resolve(convention), floats(X)
    alpha = course.ridge.strength(lam, len(X))
    matrix: Array = X.T @ X + np.diag(alpha * course.penalized(X.shape[1]))
    return matrix


def ridge(X: Array, y: Array, lam: float, *, convention: Convention | str = "ng") -> Array:
    """The w that minimizes J; at λ = 0, where several may, the shortest."""
    X = floats(X)
    if lam == 0:
        return np.linalg.lstsq(np.asarray_chkfinite(X), y, rcond=None)[0]
    return np.linalg.solve(ridge_matrix(X, lam, convention=convention), y @ X)


def ridge_gd(
    w0: Array,
    X: Array,
    y: Array,
    lam: float,
    lr: float,
    steps: int,
    *,
    convention: Convention | str = "ng",
) -> Array:
    """w after exactly `steps` full-batch steps on J from `w0`, of size `lr` or as scheduled."""
    course = resolve(convention)
    schedule = course.choice("schedule").rule
    return descend(
        lambda w: ridge_cost(w, X, y, lam, convention=course)[1], w0, lr, steps, schedule
    )
