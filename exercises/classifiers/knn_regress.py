from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference.neighbours import knn_regress

from ..shared.neighbours import (
    ORDER_IS_IRRELEVANT,
    flawed_neighbours,
    neighbour_problem,
    neighbour_slips,
)
from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    k = draw.choice(2, 3, 4, 5, 6, 1)
    return neighbour_problem(draw, k, lambda rows: draw.numbers(rows) + np.arange(rows))


def flawed(c: Case, combine: Any = lambda near, far: near.sum() / len(near), **parts: Any) -> Array:
    return flawed_neighbours(c, combine, **parts)


slip = slips(flawed)

exercise = Exercise(
    knn_regress,
    generate,
    title="Nearest neighbours, for regression",
    statement=r"""
        `X` has shape $(N, d)$, and `y` holds the target of each of its rows. `X_new` has shape
        $(M, d)$, and $1 \leq k < N$.

        Return the $M$ predictions: for each row of `X_new`, the plain mean of `y` over the $k$
        rows of `X` that are nearest to it in
        {{ choice("distance").words }}, which between two rows $a$ and
        $b$ is ${{ choice("distance").text }}$. Use the features as they are.
        There are no ties for the $k$-th place.
    """,
    solution="""
        def knn_regress(X, y, X_new, k):
            distances = [np.linalg.norm(X - x, {{ choice("distance").code }}axis=1) for x in X_new]
            return np.array([np.mean(y[np.argsort(far)[:k]]) for far in distances])
    """,
    outputs={"predictions": 1},
    options=("distance",),
    mistakes=[
        *neighbour_slips(slip),
        slip(
            "summed-not-averaged",
            "The neighbours' targets are summed, not averaged.",
            combine=lambda near, far: near.sum(),
        ),
        slip(
            "median",
            "It takes the median of the neighbours' targets, not their mean.",
            combine=lambda near, far: np.median(near),
        ),
        slip(
            "distance-weighted",
            "Nearer rows count for more; the mean is a plain one.",
            combine=lambda near, far: (near / far).sum() / (1 / far).sum(),
        ),
        slip(
            "distances-averaged",
            "It averages the neighbours' distances, not their targets.",
            combine=lambda near, far: far.mean(),
        ),
        slip(
            "indices-as-targets",
            "It averages the neighbours' row numbers, not their targets in y.",
            target=lambda c: np.arange(len(c.y)),
        ),
        Mistake(
            "truncated",
            "The predictions are cut to whole numbers: they are stored in an integer array.",
            then=lambda predictions, c: np.trunc(predictions),
        ),
        Mistake(
            "mean-without-axis",
            "The mean runs over all queries at once: give it an axis.",
            then=lambda predictions, c: predictions.mean(),
        ),
    ],
    properties=[ORDER_IS_IRRELEVANT],
)
