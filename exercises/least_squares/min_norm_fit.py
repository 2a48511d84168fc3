from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property
from ridgemark.reference.least_squares import min_norm_fit

from ..shared.problems import OPTIMIZER_SLACK, Inputs, condition


def generate(draw: Draw) -> Inputs:
    regime = draw.choice("dependent", "tall", "wide")
    rank, spare = draw.choice(2, 3), draw.integer(1, 4)
    while True:
        # Quarters keep XᵀX exact, so that it is exactly singular where X is.
        X = np.round(4 * draw.numbers(rank + spare, rank)) / 4
        X = X.T if regime == "wide" else X
        X[:, 0] = 1
        if condition(X @ X.T if regime == "wide" else X.T @ X) < 50:
            break
    if regime == "dependent":
        # A large shift keeps the rounding in the singular value 0 under every library's cutoff.
        factor, shift = draw.choice((1, 4), (-1, 5), (1, -5))
        X = np.column_stack([X, factor * X[:, -1] + shift])
    return {"X": X, "y": draw.numbers(len(X)), "slack": OPTIMIZER_SLACK}


def without_dependent_columns(c: Case) -> Array:
    rank, w = np.linalg.matrix_rank(c.X), np.zeros(c.X.shape[1])
    w[:rank] = min_norm_fit(c.X[:, :rank], c.y)
    return w


def with_bias_outside_norm(c: Case) -> Array:
    means = c.X[:, 1:].mean(axis=0)
    slopes = min_norm_fit(c.X[:, 1:] - means, c.y - c.y.mean())
    return np.array([c.y.mean() - means @ slopes, *slopes])


def fits_best(call: Callable[[Case], Any], c: Case) -> bool:
    return np.allclose(c.X @ np.ravel(call(c)), c.X @ c.result, atol=1e-4)


exercise = Exercise(
    min_norm_fit,
    generate,
    title="The normal equations, singular or not",
    statement=r"""
        `X` has shape $(N, d)$ and already holds its column of ones; `y` has shape $(N,)$. The
        weights that minimize $\|X w - y\|^2$ are those that solve the normal equations

        $$ X^\top X w = X^\top y $$

        If the columns of `X` are dependent, as they are when $N < d$, there are many. Return the
        one of least $\|w\|$, the bias included, with shape $(d,)$. Rounding can leave a tiny number
        in place of 0, so treat a singular value under $10^{-10}$ of the largest as 0.
    """,
    solution="""
        def min_norm_fit(X, y):
            return np.linalg.pinv(X.T @ X, 1e-10) @ X.T @ y
    """,
    outputs={"w": 1},
    mistakes=[
        Mistake(
            "dependent-columns-dropped",
            "Dependent columns get the weight 0. That fits as well, but is not the shortest w.",
            returns=without_dependent_columns,
        ),
        Mistake(
            "bias-outside-norm",
            "The bias is left out of the norm, as when the data is centred first; it should count.",
            returns=with_bias_outside_norm,
        ),
        Mistake(
            "ones-added",
            "Another column of ones is added, but X already has one.",
            lambda c: {"X": np.column_stack([np.ones(len(c.X)), c.X])},
        ),
        *(
            Mistake(
                "ridge-added",
                "A ridge term makes XᵀX invertible, but it also shrinks the weights.",
                returns=lambda c, lam=lam: np.linalg.solve(  # type: ignore[misc]
                    c.X.T @ c.X + lam * np.eye(c.X.shape[1]), c.y @ c.X
                ),
            )
            for lam in (1, 0.1, 0.01, 0.001)
        ),
        Mistake(
            "no-inverse",
            "Xᵀy is multiplied by XᵀX itself, not by its pseudo-inverse.",
            returns=lambda c: c.X.T @ c.X @ (c.y @ c.X),
        ),
        Mistake(
            "one-side-averaged",
            "Only XᵀX is divided by N; both sides of the equations must be, or neither.",
            then=lambda w, c: w * len(c.X),
            slot="factor",
        ),
        Mistake(
            "fitted-values",
            "These are the fitted values Xw, not the weights.",
            then=lambda w, c: c.X @ w,
        ),
    ],
    properties=[
        Property(
            "Your weights do not solve the normal equations.",
            fits_best,
        ),
        Property(
            "Your weights solve the normal equations, but a shorter w does too.",
            lambda call, c: (
                not fits_best(call, c)
                or bool(np.linalg.norm(call(c)) < np.linalg.norm(c.result) + 1e-4)
            ),
        ),
    ],
)
