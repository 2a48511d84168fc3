"""Scores many candidate targets at once, for generators that need a telling choice of λ."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array
from ridgemark.reference import Convention
from ridgemark.reference.linear import ridge_matrix


def candidate_fits(
    convention: Convention, X: Array, ys: Array, lams: Sequence[float], train: Array, val: Array
) -> tuple[Array, Array]:
    """Return ridge's weights on `train` and mean squared errors on `val`.

    The first axis of each is for the values of λ, and the last for the rows of `ys`.
    """
    matrices = [ridge_matrix(X[train], lam, convention=convention) for lam in lams]
    W = np.linalg.solve(matrices, X[train].T[None]) @ ys.T[train]
    return W, np.mean((X[val] @ W - ys.T[val]) ** 2, axis=1)


def is_clear(convention: Convention, errors: Any) -> Any:
    """Return whether errors that are 2% off would choose the same λ. The first axis is for λ."""
    least, second = np.sort(errors, axis=0)[:2]
    margin = convention.choice("selection").rule
    if margin is None:
        return second > 1.02 * least
    limit = margin * least
    return (abs(errors - limit) > 0.02 * limit).all(axis=0) & (least > 1e-9)
