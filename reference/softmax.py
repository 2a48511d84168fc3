"""Class probabilities: one-hot labels, the probability of a row's own label, and softmax."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .logistic import sigmoid


def one_hot_labels(y: Array, n_classes: int) -> Array:
    """Return the (N, n_classes) matrix with a 1 in column yᵢ of row i, and 0 elsewhere."""
    return floats(np.equal.outer(np.ravel(y), np.arange(n_classes)))


def label_probabilities(w: Array, X: Array, y: Array) -> Array:
    """Return σ(xᵢᵀw) for each row with the label 1, and σ(−xᵢᵀw) for each other row."""
    return sigmoid(np.where(np.equal(y, 1), 1, -1) * (floats(X) @ floats(w)))


def softmax_cost(
    W: Array, X: Array, y: Array, lam: float, *, convention: Convention | str = "ng"
) -> tuple[float, Array]:
    """Return J(W) = a·(summed cross-entropy) + b·λ‖W‖² and its gradient.

    W has a row for each class. The factors and the bias are those of logistic regression.
    """
    course, W, X = resolve(convention), floats(W), floats(X)
    a, b = (scale.at(len(X)) for scale in course.logistic)
    scores, Y = X @ W.T, one_hot_labels(y, len(W))
    logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    shrunk = W * course.penalized(X.shape[1])
    cost = -a * np.vdot(Y, logs) + b * lam * np.vdot(shrunk, shrunk)
    return float(cost), a * (np.exp(logs) - Y).T @ X + 2 * b * lam * shrunk
