"""The lasso's cost, J(w) = a·‖Xw − y‖² + b·λ‖w‖₁, and proximal steps on it until they settle."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .sparsity import lasso_ista


def lasso_cost(
    w: Array, X: Array, y: Array, lam: float, *, convention: Convention | str = "ng"
) -> float:
    """Return J(w). Under `ng`, J = RSS/2N + λ‖w₁:‖₁."""
    course, w = resolve(convention), floats(w)
    a, b = (scale.at(len(X)) for scale in course.lasso)
    residual = floats(X) @ w - y
    return float(a * (residual @ residual) + b * lam * (abs(w) @ course.penalized(len(w))))


def weights_converged(w: Array, w_old: Array, tol: float) -> bool:
    """Return whether every weight has changed by less than `tol`."""
    return bool(abs(floats(w) - w_old).max() < tol)


def lasso_ista_fit(
    w0: Array,
    X: Array,
    y: Array,
    lam: float,
    lr: float,
    tol: float,
    *,
    convention: Convention | str = "ng",
) -> Array:
    """Return w after the first proximal step from `w0` in which no weight moves by `tol`."""
    if not tol > 0:
        raise ValueError(f"tol={tol} must be positive")
    w = floats(w0)
    while True:
        w_old, w = w, lasso_ista(w, X, y, lam, lr, 1, convention=convention)
        if not np.isfinite(w).all():
            raise ValueError(f"the steps diverge with lr={lr}")
        if weights_converged(w, w_old, tol):
            return w
