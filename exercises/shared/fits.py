"""Logistic fits to convergence: problems that any optimizer solves, and how near it must come."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake, Property
from ridgemark.graders.expectations import Close
from ridgemark.reference import logistic_cost
from ridgemark.reference.logistic_fits import logistic_hessian

from .problems import Inputs, condition, design

ANY_METHOD = (
    "Any method will do, such as Newton's, gradient descent with a constant step size or "
    "`scipy.optimize.minimize`, if it brings each weight to within $0.01$ of its exact value."
)
LIKELIHOOD = r"""
        A logistic model has $P(y = 1 | x, w) = \sigma(x^\top w)$, with
        $\sigma(z) = 1 / (1 + e^{-z})$. `X` has shape $(N, d)$, with rows $x_i$. Its
        {{ convention.ones }} column is all ones, and the weight of that column is the bias. `y`
        holds $N$ labels, each {{ labels }}.
"""
# A negative λ leaves J without a minimum, so an optimizer may then return anything.
UNBOUNDED = ("penalty-sign",)
SENSITIVE_STRENGTH = 0.125
_SMALL_FEATURE = 0.48


def converged(weights: Array) -> Close:
    """A little looser than the sheet says. It does not depend on which optimizer is used."""
    return Close(weights, rtol=5e-3, atol=1e-2)


def converged_on(c: Case, weights: Array) -> Close:
    """Return `converged`, but on a sensitive problem allow hardly more than the sheet does."""
    if abs(np.delete(c.X, c.convention.bias, axis=1)).max() <= _SMALL_FEATURE:
        return Close(weights, rtol=0, atol=0.0105)
    return converged(weights)


def is_sensitive(draw: Draw) -> bool:
    """Choose whether this case is a sensitive one, as one in twelve is."""
    return not draw.small and draw.choice(*[False] * 11, True)


def sensitive(draw: Draw) -> Inputs:
    """Draw X and y on which, at `SENSITIVE_STRENGTH`, 1% more λ moves a weight by over 0.012.

    One small feature all but separates the classes, so only the penalty holds its weight back.
    """
    size = draw.number(0.44, _SMALL_FEATURE) * np.sign(draw.numbers(1))
    feature = np.round(size * np.array([1, 1, 1, -0.1, -1, -1, -1, 0.1]), 3)
    order = np.array(draw.shuffled(range(8)))
    X = draw.convention.with_ones(feature[order, None])
    return {"X": X, "y": draw.convention.encode(order < 4)}


def overlapping(draw: Draw) -> Inputs:
    """X and y whose classes no hyperplane separates, so that J has a minimum even at λ = 0."""
    columns, spare = draw.choice(2, 3, 2, 3, 4), draw.choice(3, 5, 7, 9)
    shared = design(draw, columns, columns)
    while condition(shared.T @ shared) > 8 * columns:
        shared = design(draw, columns, columns)
    others = design(draw, spare + 2 * (columns - 2), columns)
    scores = others @ draw.numbers(columns)
    # A lopsided cut keeps the bias away from 0, where penalizing it would not show.
    positive = (scores >= np.sort(scores)[len(scores) // 4]) == draw.choice(True, False)
    # Rows that span the space and stand in both classes rule out a separating hyperplane.
    X = np.vstack([shared, shared, others])
    positive = np.concatenate([np.arange(2 * columns) < columns, positive])
    order = draw.shuffled(range(len(X)))
    return {"X": X[order], "y": draw.convention.encode(positive[order])}


def _newton_step(c: Case, lam: float) -> Array:
    start = np.zeros(c.X.shape[1])
    gradient = logistic_cost(start, c.X, c.y, lam, convention=c.convention)[1]
    return -np.linalg.solve(logistic_hessian(start, c.X, lam, convention=c.convention), gradient)


def fit_mistakes(lam: Callable[[Case], float]) -> list[Mistake]:
    """Mistakes in finding the weights `w` of one binary classifier at the strength `lam(case)`."""

    def instead(id: str, message: str, then: Callable[[Any, Case], Any]) -> Mistake:
        return Mistake(id, message, then=then, on="w", slot="method")

    return [
        instead(
            "classes-inverted",
            "The weights have the wrong sign: the two classes have changed places.",
            lambda w, c: -w,
        ),
        instead(
            "start-returned",
            "The weights are still zeros: the optimizer's result is not what is returned.",
            lambda w, c: 0 * w,
        ),
        instead(
            "single-newton-step",
            "This is one Newton step from zeros; the steps must go on until w settles.",
            lambda w, c: _newton_step(c, lam(c)),
        ),
        instead(
            "least-squares-fit",
            "This is a least-squares fit to the labels, not a logistic one.",
            lambda w, c: np.linalg.lstsq(c.X, c.y, rcond=None)[0],
        ),
    ]


def stationary(lam: Callable[[Case], float], weights: Any = lambda returned: returned) -> Property:
    def holds(call: Callable[[Case], Any], c: Case) -> bool:
        w = np.ravel(weights(call(c)))
        gradient = logistic_cost(w, c.X, c.y, lam(c), convention=c.convention)[1]
        return bool(abs(gradient).max() < 2e-3 * len(c.X) * c.convention.logistic.loss.at(len(c.X)))

    return Property(
        "The gradient of the sheet's objective is not zero at your weights: the optimizer "
        "stops too early, or it is given another objective.",
        holds,
    )
