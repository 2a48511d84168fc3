"""The lasso: J(w) = a·‖Xw − y‖² + b·λ‖w‖₁, by coordinate descent."""

from collections.abc import Iterator

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve


def soft_threshold(z: Array, t: float) -> Array:
    """sign(z) · max(|z| − t, 0), elementwise."""
    return np.sign(z) * np.maximum(np.abs(z) - t, 0.0)


def lasso_thresholds(X: Array, lam: float, *, convention: Convention | str = "ng") -> Array:
    """The t for which ½‖Xw − y‖² + Σ tⱼ|wⱼ| has the same minimizer as J."""
    course, (rows, columns) = resolve(convention), np.shape(X)
    return course.lasso.strength(lam, rows) / 2 * course.penalized(columns)


def best_coordinate(j: int, w: Array, gram: Array, pull: Array, threshold: float) -> float:
    """The wⱼ that minimizes J with the other weights held. `gram` is XᵀX and `pull` is Xᵀy."""
    curvature = float(gram[j, j])
    rho = float(pull[j] - gram[j] @ w) + curvature * float(w[j])
    return (rho - min(max(rho, -threshold), threshold)) / curvature if curvature else 0.0


def sweeps(w0: Array, gram: Array, pull: Array, thresholds: Array) -> Iterator[tuple[Array, Array]]:
    """Cyclic coordinate descent without end: the weights before and after each sweep."""
    w = np.array(w0, dtype=float)
    while True:
        before = w.copy()
        for j, threshold in enumerate(thresholds.tolist()):
            w[j] = best_coordinate(j, w, gram, pull, threshold)
        yield before, w.copy()


def settled(w0: Array, gram: Array, pull: Array, thresholds: Array, tol: float) -> Array:
    """The weights after the first sweep in which none moves by `tol`."""
    if not tol > 0:
        raise ValueError(f"tol={tol} must be positive")
    if (thresholds < 0).any():
        raise ValueError("A negative penalty has no minimum to settle in")
    descent = sweeps(w0, gram, pull, thresholds)
    return next(w for before, w in descent if not np.abs(w - before).max() >= tol)


def lasso_step(
    j: int, w: Array, X: Array, y: Array, lam: float, *, convention: Convention | str = "ng"
) -> float:
    """The wⱼ that minimizes J while the other weights stay as they are in `w`."""
    X = floats(X)
    threshold = lasso_thresholds(X, lam, convention=convention)[j]
    return float(best_coordinate(j, floats(w), X.T @ X, y @ X, threshold))


def lasso_cd(
    X: Array, y: Array, lam: float, tol: float, *, convention: Convention | str = "ng"
) -> Array:
    """Sweep from zeros until no weight moves by `tol`. Under `ng`, J = RSS/2N + λ‖w₁:‖₁."""
    X = floats(X)
    thresholds = lasso_thresholds(X, lam, convention=convention)
    return settled(np.zeros(X.shape[1]), X.T @ X, y @ X, thresholds, tol)
