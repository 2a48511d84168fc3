"""The two halves of a nearest-neighbour classifier: the distances, and the vote."""

import numpy as np

from .arrays import Array
from .neighbours import squared_distances


def neighbour_distances(X: Array, X_new: Array) -> Array:
    """Return ‖x − xᵢ‖, with a row for each x in `X_new` and a column for each xᵢ in X."""
    distances: Array = np.sqrt(squared_distances(X, X_new))
    return distances


def knn_vote(distances: Array, y: Array, k: int) -> Array:
    """Return the commonest class among each row's k nearest columns. The lowest wins a tie."""
    labels = np.asarray(y, dtype=int)[np.argsort(distances, axis=1, kind="stable")[:, :k]]
    return np.array([np.bincount(votes).argmax() for votes in labels])
