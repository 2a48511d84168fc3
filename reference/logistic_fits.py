"""Logistic regression fitted to convergence, as a minimizer, a likelihood and a posterior."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .logistic import logistic_cost, sigmoid

_MOST_NEWTON_STEPS = 40


def least_positive_score(convention: Convention) -> float:
    """Return the score xᵀw whose sigmoid is the convention's threshold: 0 for the usual ½."""
    threshold = convention.choice("threshold").rule
    return float(np.log(threshold / (1 - threshold)))


def logistic_labels(w: Array, X: Array, *, convention: Convention | str = "ng") -> Array:
    """The positive label where σ(xᵀw) reaches the threshold; elsewhere the negative one."""
    course = resolve(convention)
    return course.encode(floats(X) @ w >= least_positive_score(course))


def logistic_hessian(
    w: Array, X: Array, lam: float, *, convention: Convention | str = "ng"
) -> Array:
    """∇²J(w). Under `ng`, (XᵀSX + λD)/N, with σ(1 − σ) in S and 1 in D where penalized."""
    course, X = resolve(convention), floats(X)
    a, b = course.logistic.loss.at(len(X)), course.logistic.penalty.at(len(X))
    p = sigmoid(X @ w)
    hessian: Array = a * (X.T * (p * (1 - p))) @ X + np.diag(2 * b * lam * course.penalized(len(w)))
    return hessian


def logistic_optimum(
    X: Array, y: Array, lam: float, *, convention: Convention | str = "ng"
) -> Array:
    """The w that minimizes J, by Newton's method. Under `ng`, J = mean log loss + λ‖w₁:‖² / 2N.

    Where J only nears its least value as w grows, this is a w at which it has all but got there.
    """
    w = np.zeros(np.shape(X)[1])
    cost, gradient = logistic_cost(w, X, y, lam, convention=convention)
    negligible = 1e-10 * cost
    for _ in range(_MOST_NEWTON_STEPS):
        step: Array = np.linalg.solve(logistic_hessian(w, X, lam, convention=convention), gradient)
        if gradient @ step < negligible:
            return w - step
        # Far from the minimum a full step can overshoot.
        while (after := logistic_cost(w - step, X, y, lam, convention=convention))[0] > cost:
            step = step / 2
        w, (cost, gradient) = w - step, after
    return w


def logistic_max_likelihood(X: Array, y: Array, *, convention: Convention | str = "ng") -> Array:
    """The w that maximizes Σ ln P(yᵢ | xᵢ, w), which is to minimize J at λ = 0."""
    w = logistic_optimum(X, y, 0.0, convention=convention)
    if w.any() and np.array_equal(floats(X) @ w >= 0, np.equal(y, 1)):
        raise ValueError("the classes are separable, so the likelihood has no maximum")
    return w


def logistic_map(
    X: Array, y: Array, tau: float, *, convention: Convention | str = "ng"
) -> tuple[Array, float]:
    """The w that maximizes Σ ln P(yᵢ | xᵢ, w) − ‖w‖²/2τ², and the λ at which it minimizes J.

    The prior N(0, τ²) is on each penalized weight. Under `ng`, λ = 1/τ².
    """
    lam = 1 / (2 * tau**2) / resolve(convention).logistic.strength(1, len(X))
    return logistic_optimum(X, y, lam, convention=convention), lam


def one_vs_all_fit(
    X: Array, y: Array, n_classes: int, lam: float, *, convention: Convention | str = "ng"
) -> Array:
    """W, whose row k minimizes J for class k against the rest."""
    course = resolve(convention)
    targets = [course.encode(np.equal(y, k)) for k in range(n_classes)]
    return np.array([logistic_optimum(X, t, lam, convention=course) for t in targets])
