"""Problems cut into consecutive folds, and mistakes in the root mean squared error on each."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake
from ridgemark.reference import kfold_indices
from ridgemark.reference.validation import splits

from .crossval import flawed_cv
from .problems import Inputs, condition, design

BLOCKS = r"""
        Cut the rows, in their order, into `k` consecutive folds. Where `k` does not divide their
        number, the first folds are one row longer. For each fold, solve exactly for the $w$ that
        minimizes

        $$ {{ ridge.formula }} $$

        on the rows outside it, which are all that $N$ counts. The fold's error is the root of the
        mean of $(x_i^\top w - y_i)^2$ over its own rows, with no penalty. {{ layout }}
"""


def block_problem(draw: Draw) -> Inputs:
    """Draw X, y and k. With `equal_folds` fixed by the assignment, k divides the rows."""
    k, size = draw.choice((3, 2), (2, 5), (4, 2), (3, 3), (5, 2))
    k, leftover, columns = draw.fixed.get("k", k), draw.choice(1, 0, k - 1), draw.choice(2, 3)
    rows = max(k * size, 3 * k * (k < 3)) + (0 if draw.fixed.get("equal_folds") else leftover % k)
    while True:
        X = design(draw, rows, columns)
        trained = (X[train] for train, _ in splits(rows, kfold_indices(rows, k)))
        if all(condition(T.T @ T) < 200 for T in trained):
            return {"X": X, "y": draw.numbers(rows), "k": k}


def flawed_folds(c: Case, lam: float, **parts: Any) -> Array:
    """Return the folds' errors, with some parts of `flawed_cv` replaced."""
    right = {
        "held": lambda c: kfold_indices(len(c.y), c.k),
        "error": lambda residual: np.mean(residual**2) ** 0.5,
        "combine": lambda errors, folds: errors,
    }
    return np.array(flawed_cv(c, lam, **{**right, **parts}))


def _equal_blocks(c: Case, last_takes_the_rest: bool) -> list[Array]:
    size = len(c.y) // c.k
    rows = np.arange(len(c.y) if last_takes_the_rest else size * c.k)
    return np.split(rows, size * np.arange(1, c.k))


def block_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """Return the mistakes for a `slip` whose implementation calls `flawed_folds`."""
    leftovers = partial(slip, "leftover-rows")
    return [
        slip(
            "root-missing",
            "A fold's error is its mean square; take the root of each.",
            error=lambda residual: np.mean(residual**2),
        ),
        slip(
            "trained-on-all-rows",
            "The model is fitted on all the rows, so the held-out ones are not held out.",
            fitted=lambda train, val: slice(None),
        ),
        slip(
            "training-error",
            "The error is measured on the training rows, not on the held-out ones.",
            scored=lambda train, val: train,
        ),
        slip(
            "train-val-swapped",
            "The model is fitted on the fold and scored on the other rows: swap the two.",
            fitted=lambda train, val: val,
            scored=lambda train, val: train,
        ),
        leftovers(
            "The rows left over are in no fold; the first folds take one each.",
            held=partial(_equal_blocks, last_takes_the_rest=False),
        ),
        leftovers(
            "The rows left over all go to the last fold; the first folds take one each.",
            held=partial(_equal_blocks, last_takes_the_rest=True),
        ),
        slip(
            "folds-interleaved",
            "A fold takes every k-th row; it should take consecutive ones.",
            held=lambda c: [np.arange(first, len(c.y), c.k) for first in range(c.k)],
        ),
    ]
