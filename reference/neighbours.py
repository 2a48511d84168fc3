"""k nearest neighbours, by the convention's distance on the features as they are given."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve


def squared_distances(X: Array, X_new: Array, *, convention: Convention | str = "ng") -> Array:
    """‖x − xᵢ‖², with a row for each x in `X_new` and a column for each xᵢ in `X`."""
    gaps, order = floats(X_new)[:, None] - floats(X), resolve(convention).choice("distance").rule
    # A root that is squared again could part two rows that are equally far.
    distances: Array = (gaps**2).sum(axis=2) if order == 2 else np.linalg.norm(gaps, order, 2) ** 2
    return distances


def nearest(X: Array, X_new: Array, k: int, *, convention: Convention | str = "ng") -> Array:
    """For each row of `X_new`, the indices of its k nearest rows of X; earlier rows win ties."""
    if not 1 <= k <= len(X):
        raise ValueError(f"k={k} must be from 1 to the number of rows, {len(X)}")
    return np.argsort(squared_distances(X, X_new, convention=convention), axis=1, kind="stable")[
        :, :k
    ]


def winner(votes: Array, convention: Convention) -> int:
    """Return the commonest class in votes that are listed from the nearest row to the farthest."""
    counts = np.bincount(votes)[votes]
    return int(convention.choice("vote_ties").rule(votes[counts == counts.max()]))


def knn_classify(
    X: Array, y: Array, X_new: Array, k: int, *, convention: Convention | str = "ng"
) -> Array:
    """The commonest class among each new row's k nearest rows; by default the lowest wins a tie."""
    course = resolve(convention)
    labels = np.asarray(y, dtype=int)[nearest(X, X_new, k, convention=course)]
    return np.array([winner(votes, course) for votes in labels])


def knn_regress(
    X: Array, y: Array, X_new: Array, k: int, *, convention: Convention | str = "ng"
) -> Array:
    """The plain mean of y over each new row's k nearest rows."""
    means: Array = floats(y)[nearest(X, X_new, k, convention=convention)].mean(axis=1)
    return means
