"""L2 logistic regression: J(w) = a·(summed log loss) + b·λ‖w‖², and its one-vs-all form."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .descent import descend


def sigmoid(z: Array) -> Array:
    """1 / (1 + e^−z), elementwise and without overflow."""
    return np.exp(-np.logaddexp(0, -floats(z)))


def logistic_cost(
    w: Array, X: Array, y: Array, lam: float, *, convention: Convention | str = "ng"
) -> tuple[float, Array]:
    """J(w) and its gradient. Under `ng`, J = mean log loss + λ‖w₁:‖² / 2N."""
    course, w, X = resolve(convention), floats(w), floats(X)
    a, b = course.logistic.loss.at(len(X)), course.logistic.penalty.at(len(X))
    signs = floats(y) if course.labels == "-1/+1" else 2 * floats(y) - 1
    losses = np.logaddexp(0, -signs * (X @ w))
    # e^−loss is the probability of the true label, so this is σ(xᵀw) − y for labels 0/1.
    errors = signs * np.expm1(-losses)
    shrunk = w * course.penalized(len(w))
    cost = a * losses.sum() + b * lam * (shrunk @ shrunk)
    return float(cost), a * (errors @ X) + 2 * b * lam * shrunk


def logistic_gd(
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
        lambda w: logistic_cost(w, X, y, lam, convention=course)[1], w0, lr, steps, schedule
    )


def one_vs_all(
    X: Array,
    y: Array,
    n_classes: int,
    lam: float,
    lr: float,
    steps: int,
    *,
    convention: Convention | str = "ng",
) -> Array:
    """W, whose row k is `logistic_gd` from zeros on class k against the rest."""
    course, start = resolve(convention), np.zeros(np.shape(X)[1])
    targets = [course.encode(np.equal(y, k)) for k in range(n_classes)]
    return np.array([logistic_gd(start, X, t, lam, lr, steps, convention=course) for t in targets])


def predict_one_vs_all(W: Array, X: Array) -> Array:
    """For each row of X, the class whose row of W scores it highest."""
    return np.argmax(floats(X) @ floats(W).T, axis=1)  # type: ignore[no-any-return]
