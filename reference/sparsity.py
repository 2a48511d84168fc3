"""More of the lasso, J(w) = a·‖Xw − y‖² + b·λ‖w‖₁: its path, proximal steps, the elastic net."""

from collections.abc import Sequence

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .lasso import lasso_thresholds, settled, soft_threshold


def lasso_single(x: Array, y: Array, lam: float, *, convention: Convention | str = "ng") -> float:
    """The w that minimizes a·‖xw − y‖² + b·λ|w|. Under `ng`, S_λ(⟨x, y⟩/N) / (⟨x, x⟩/N)."""
    x = floats(x)
    threshold = resolve(convention).lasso.strength(lam, len(x)) / 2
    return float(soft_threshold(x @ floats(y), threshold) / (x @ x))


def lasso_lambda_max(X: Array, y: Array, *, convention: Convention | str = "ng") -> float:
    """The least λ at which J's minimizer has every penalized weight at 0.

    Under `ng`, the largest |⟨xⱼ, y − ȳ⟩| / N.
    """
    course, X, y = resolve(convention), floats(X), floats(y)
    residual = y if course.bias_penalized else y - y.mean()
    return float(2 * np.abs(residual @ X).max() / course.lasso.strength(1, len(y)))


def lasso_path(
    X: Array, y: Array, lams: Sequence[float], tol: float, *, convention: Convention | str = "ng"
) -> Array:
    """W, whose row m minimizes J at `lams[m]`. Each descent starts where the last one ended.

    A convention whose path starts at the smallest λ takes `lams` from its end.
    """
    X = floats(X)
    gram, pull, path = X.T @ X, y @ X, [np.zeros(X.shape[1])]
    for lam in list(lams)[:: resolve(convention).choice("path_start").rule]:
        thresholds = lasso_thresholds(X, lam, convention=convention)
        path.append(settled(path[-1], gram, pull, thresholds, tol))
    return np.array(path[1:])


def lasso_ista(
    w0: Array,
    X: Array,
    y: Array,
    lam: float,
    lr: float,
    steps: int,
    *,
    convention: Convention | str = "ng",
) -> Array:
    """w after exactly `steps` proximal steps on J: w ← S_{lr·b·λ}(w − lr·2a·Xᵀ(Xw − y))."""
    course, w, X = resolve(convention), np.array(w0, dtype=float), floats(X)
    a, b = course.lasso.loss.at(len(X)), course.lasso.penalty.at(len(X))
    penalized = course.penalized(len(w)) == 1
    for t in range(steps):
        size = lr * course.choice("schedule").rule(t)
        w -= size * 2 * a * (X @ w - y) @ X
        w[penalized] = soft_threshold(w[penalized], size * b * lam)
    return w


def elastic_net_terms(
    X: Array, lam: float, alpha: float, *, convention: Convention | str = "ng"
) -> tuple[Array, Array]:
    """(G, t) for which ½wᵀGw − yᵀXw + Σ tⱼ|wⱼ| has the same minimizer as the elastic net."""
    X = floats(X)
    thresholds = lasso_thresholds(X, lam, convention=convention)
    return X.T @ X + np.diag(2 * (1 - alpha) * thresholds), alpha * thresholds


def elastic_net(
    X: Array, y: Array, lam: float, alpha: float, tol: float, *, convention: Convention | str = "ng"
) -> Array:
    """The minimizer of a·‖Xw − y‖² + b·λ(α‖w‖₁ + (1 − α)‖w‖²), with the lasso's a, b and bias."""
    gram, thresholds = elastic_net_terms(X, lam, alpha, convention=convention)
    return settled(np.zeros(len(gram)), gram, y @ floats(X), thresholds, tol)
