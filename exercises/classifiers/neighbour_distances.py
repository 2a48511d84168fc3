"""The exercise on the matrix of Euclidean distances between two sets of rows."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference.votes import neighbour_distances

from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    """Draw X and X_new with no row in common, and labels for a classifier that stores them."""
    (rows, queries), columns = draw.choice((3, 2), (2, 5), (4, 4), (7, 3)), draw.integer(2, 5)
    while True:
        X, X_new = draw.numbers(rows, columns), draw.numbers(queries, columns)
        # Near a distance of 0, ‖a‖² − 2aᵀb + ‖b‖² can round to below it and have no root.
        if neighbour_distances(X, X_new).min() > 0.3:
            return {"X": X, "X_new": X_new, "y": draw.integers(3, rows)}


def expanded(cross: float) -> Any:
    """Return a squared distance with this factor, in place of −2, on the product of the rows."""
    return lambda a, b: np.sum(a * a + cross * a * b + b * b, axis=2)


def flawed(
    c: Case, square: Any = lambda a, b: np.sum((a - b) ** 2, axis=2), root: Any = np.sqrt
) -> Array:
    """Return the distances with some of their parts replaced."""
    distances: Array = root(square(c.X_new[:, None], c.X))
    return distances


slip = slips(flawed)

exercise = Exercise(
    neighbour_distances,
    generate,
    title="Distances to the training rows",
    statement=r"""
        `X` has shape $(N, d)$ and `X_new` has shape $(M, d)$. Return the matrix with shape $(M, N)$
        whose entry $(i, j)$ is the Euclidean distance, not its square, from row $i$ of `X_new` to
        row $j$ of `X`.
    """,
    solution="""
        def neighbour_distances(X, X_new):
            squares = np.sum(X_new**2, axis=1)[:, None] - 2 * X_new @ X.T + np.sum(X**2, axis=1)
            return np.sqrt(squares)
    """,
    outputs={"distances": 1},
    roles={"X": "", "X_new": ""},
    mistakes=[
        slip("root-missing", "These are the squared distances: take their roots.", root=np.asarray),
        slip(
            "manhattan-distance",
            "The distance sums absolute differences; the root belongs outside the sum of squares.",
            square=lambda a, b: np.sum(abs(a - b), axis=2) ** 2,
        ),
        slip(
            "differences-not-squared",
            "The absolute differences are summed without being squared.",
            square=lambda a, b: np.sum(abs(a - b), axis=2),
        ),
        slip(
            "squared-after-summing",
            "The differences are summed first and squared after, so they cancel.",
            square=lambda a, b: np.sum(a - b, axis=2) ** 2,
        ),
        slip(
            "squares-averaged",
            "The squared differences are averaged over the features; they should be summed.",
            square=lambda a, b: np.mean((a - b) ** 2, axis=2),
        ),
        slip(
            "cross-term-sign",
            "The product of the two rows is added; in ‖a − b‖² it is subtracted.",
            square=expanded(2),
        ),
        slip(
            "cross-term-not-doubled",
            "The product of the two rows is subtracted once; in ‖a − b‖² it is subtracted twice.",
            square=expanded(-1),
        ),
        slip(
            "summed-over-all-rows",
            "Each sum runs over all the rows of X at once: give it an axis.",
            square=lambda a, b: np.sum((a - b) ** 2, axis=(1, 2))[:, None] * np.ones(len(b)),
        ),
        Mistake(
            "training-rows-compared",
            "These are the distances among the rows of X; those of X_new are not used.",
            lambda c: {"X_new": c.X},
        ),
    ],
)
