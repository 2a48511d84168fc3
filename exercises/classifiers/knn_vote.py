"""The exercise on the vote of the k nearest neighbours, ties included."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference.votes import knn_vote

from ..shared.neighbours import choice_slips
from ..shared.problems import Inputs, classes


def generate(draw: Draw) -> Inputs:
    """Draw distances that all differ within a row, and labels on which votes often tie."""
    k, count = draw.choice(2, 4, 3, 5, 4, 6, 2, 1), draw.choice(3, 4, 5)
    rows, queries = k + draw.choice(4, 6, 9), draw.choice(4, 16, 20, 24)
    ranks = np.array([draw.shuffled(range(1, rows + 1)) for _ in range(queries)], dtype=float)
    return {
        "distances": ranks if draw.small else ranks / 2 + draw.integers(40, queries, rows) / 100,
        "y": classes(draw, rows, count),
        "k": k,
        # For a classifier that must be given its training rows along with their labels.
        "X": draw.numbers(rows, 2),
    }


def lowest_wins(labels: Array) -> Any:
    """Return the commonest label, and the lowest of those that tie."""
    return np.bincount(labels).argmax()


def nearest_wins(labels: Array) -> Any:
    """Return the commonest label, and the first in `labels` of those that tie."""
    return labels[np.bincount(labels)[labels].argmax()]


def first_to_the_count_wins(labels: Array) -> Any:
    """Return the label that first reaches the highest count, as a running maximum does."""
    return labels[np.tril(np.equal.outer(labels, labels)).sum(axis=1).argmax()]


def flawed(
    c: Case,
    chosen: Any = lambda order, k: order[:, :k],
    target: Any = lambda c: c.y,
    vote: Any = lowest_wins,
) -> Array:
    """Return the classes with some parts of the vote replaced."""
    return np.array([vote(row) for row in target(c)[chosen(c.distances.argsort(axis=1), c.k)]])


slip = slips(flawed)
TO_NEAREST = "A tied vote goes to the class that is met first; it should go to the lowest."

exercise = Exercise(
    knn_vote,
    generate,
    title="The neighbours' vote",
    statement=r"""
        `distances` has shape $(M, N)$. Its entry $(i, j)$ is the distance from query $i$ to
        training row $j$, and no two in a row are equal. `y` holds the class of each training row,
        a whole number from $0$ up, and $1 \leq k < N$.

        Return the $M$ predicted classes: for each query, the commonest class among its $k$ nearest
        training rows. Where classes tie for the most votes, the lowest of them wins.
    """,
    solution="""
        def knn_vote(distances, y, k):
            predictions = []
            for row in distances:
                votes = list(y[np.argsort(row)[:k]])
                predictions.append(max(sorted(votes), key=votes.count))
            return np.array(predictions)
    """,
    outputs={"classes": 1},
    cases=40,
    roles={"X": ""},
    mistakes=[
        slip("tie-to-first-met", TO_NEAREST, vote=nearest_wins),
        slip("tie-to-first-met", TO_NEAREST, vote=first_to_the_count_wins),
        slip(
            "tie-to-highest",
            "A tied vote goes to the highest class; it should go to the lowest.",
            vote=lambda labels: labels.max() - lowest_wins(labels.max() - labels),
        ),
        *choice_slips(slip),
        slip(
            "ranks-as-rows",
            "`argsort` is read as the rank of each row; it lists the rows, the nearest first.",
            chosen=lambda order, k: order.argsort(axis=1)[:, :k],
        ),
        slip(
            "indices-as-labels",
            "The vote is over the neighbours' row numbers, not over their classes in y.",
            target=lambda c: np.arange(len(c.y)),
        ),
        slip(
            "position-not-class",
            "It returns the winner's position among the classes that got votes, not its class.",
            vote=lambda labels: np.unique(labels, return_counts=True)[1].argmax(),
        ),
        slip(
            "count-not-class",
            "It returns the winner's number of votes, not its class.",
            vote=lambda labels: np.bincount(labels).max(),
        ),
        slip(
            "largest-label",
            "It returns the highest class among the neighbours, not the commonest.",
            vote=np.max,
        ),
        slip(
            "labels-averaged",
            "The classes are averaged; they are names, so count their votes.",
            vote=np.mean,
        ),
    ],
)
