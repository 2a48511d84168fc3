"""Descent that records its progress, or that steps on a few rows at a time.

A step on a batch follows the batch's objective: J, with its sum over all N rows replaced by N
times the mean over the batch. Over all batches, that objective averages to J.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve
from .linear import ridge_cost
from .logistic import logistic_cost, logistic_gd
from .metrics import prediction_rmse
from .selection import zero_one_error
from .softmax import softmax_cost

Cost: TypeAlias = Callable[..., tuple[float, Array]]
Seed: TypeAlias = "np.random.Generator | int"


def _on_batch(
    cost: Cost, w: Array, X: Array, y: Array, lam: float, rows: Array, convention: Convention | str
) -> tuple[float, Array]:
    """Return a batch's objective and its gradient."""
    course = resolve(convention)
    scales = course.ridge if cost is ridge_cost else course.logistic
    # `cost` scales each term by the number of rows that it is given, which is the batch's.
    n, size = len(X), len(rows)
    factor = n / size * scales.loss.at(n) / scales.loss.at(size)
    lam *= scales.penalty.at(n) / scales.penalty.at(size) / factor
    value, gradient = cost(w, floats(X)[rows], np.asarray(y)[rows], lam, convention=course)
    return factor * value, factor * gradient


def _ridge_steps(
    w0: Array,
    X: Array,
    y: Array,
    lam: float,
    lr: float,
    batches: Iterable[Array],
    convention: Convention | str,
) -> tuple[Array, Array]:
    """Return the weights after a step on each batch, and the RMSE on all rows after each step."""
    w, errors = floats(w0), []
    for rows in batches:
        w = w - lr * _on_batch(ridge_cost, w, X, y, lam, rows, convention)[1]
        errors.append(prediction_rmse(y, floats(X) @ w))
    return w, np.array(errors)


def ridge_gd_history(
    w0: Array,
    X: Array,
    y: Array,
    lam: float,
    lr: float,
    steps: int,
    *,
    convention: Convention | str = "ng",
) -> tuple[Array, Array]:
    """Return w after `steps` full-batch steps on ridge's J, and the RMSE after each step."""
    return _ridge_steps(w0, X, y, lam, lr, [np.arange(len(y))] * steps, convention)


def ridge_sgd_in_order(
    w0: Array,
    X: Array,
    y: Array,
    lam: float,
    lr: float,
    epochs: int,
    *,
    convention: Convention | str = "ng",
) -> tuple[Array, Array]:
    """Return w after a step on each row in turn, `epochs` times over, and the RMSE after each."""
    rows = np.tile(np.arange(len(y)), epochs)
    return _ridge_steps(w0, X, y, lam, lr, rows[:, None], convention)


def ridge_sgd(
    w0: Array,
    X: Array,
    y: Array,
    lam: float,
    lr: float,
    steps: int,
    *,
    rng: Seed = 0,
    convention: Convention | str = "ng",
) -> tuple[Array, float]:
    """Return w after `steps` steps on one random row each, and J's data term at that w."""
    batches = np.random.default_rng(rng).integers(len(y), size=(steps, 1))
    w, _ = _ridge_steps(w0, X, y, lam, lr, batches, convention)
    return w, ridge_cost(w, X, y, 0.0, convention=convention)[0]


def softmax_sgd(
    W0: Array,
    X: Array,
    y: Array,
    lam: float,
    lr: float,
    steps: int,
    batch_size: int,
    *,
    rng: Seed = 0,
    convention: Convention | str = "ng",
) -> tuple[Array, Array]:
    """Return W after `steps` steps on random batches, and each one's objective before it."""
    W, losses = floats(W0), []
    for rows in np.random.default_rng(rng).integers(len(y), size=(steps, batch_size)):
        loss, gradient = _on_batch(softmax_cost, W, X, y, lam, rows, convention)
        W = W - lr * gradient
        losses.append(loss)
    return W, np.array(losses)


def logistic_step(
    w: Array, X: Array, y: Array, lam: float, lr: float, *, convention: Convention | str = "ng"
) -> Array:
    """Return w after one full-batch step on the logistic J, with all weights moved at once."""
    return logistic_gd(w, X, y, lam, lr, 1, convention=convention)


def logistic_minibatch(
    w0: Array,
    X: Array,
    y: Array,
    X_val: Array,
    y_val: Array,
    lam: float,
    lr: float,
    epochs: int,
    batch_size: int,
    *,
    rng: Seed = 0,
    convention: Convention | str = "ng",
) -> tuple[Array, Array, Array, Array, Array]:
    """Return w after `epochs` times ⌊N / batch_size⌋ steps on random batches, and four histories.

    They hold, after each epoch, J and the share of wrong labels on X, and the same on `X_val`.
    """
    w, history = floats(w0), np.zeros((4, epochs))
    shape = epochs, len(y) // batch_size, batch_size
    for epoch, batches in enumerate(np.random.default_rng(rng).integers(len(y), size=shape)):
        for rows in batches:
            w = w - lr * _on_batch(logistic_cost, w, X, y, lam, rows, convention)[1]
        history[:, epoch] = (
            logistic_cost(w, X, y, lam, convention=convention)[0],
            zero_one_error(w, X, y, convention=convention),
            logistic_cost(w, X_val, y_val, lam, convention=convention)[0],
            zero_one_error(w, X_val, y_val, convention=convention),
        )
    return w, history[0], history[1], history[2], history[3]
