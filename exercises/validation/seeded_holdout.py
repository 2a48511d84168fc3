"""The exercise on a split that a seed decides, with the held-out rows first."""

from math import ceil

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise
from ridgemark.reference.seeded import seeded_holdout

from ..shared.problems import Inputs
from ..shared.shuffles import SHUFFLE, labelled_rows, split_mistakes

# share · N is well clear of a whole number, or exactly one even in floating point.
SIZES = [(7, 0.3), (11, 0.2), (13, 0.4), (12, 0.7), (16, 0.25), (14, 0.2)]


def generate(draw: Draw) -> Inputs:
    """Draw rows that all differ, a share and a seed."""
    rows, share = draw.choice(*SIZES)
    x, y = labelled_rows(draw, rows)
    X = np.column_stack([x, draw.numbers(rows)])
    return {"X": X, "y": y, "share": share, "seed": draw.integer(2, 999)}


exercise = Exercise(
    seeded_holdout,
    generate,
    title="A hold-out set from a seed",
    statement=r"""
        `X` has shape $(N, d)$, `y` has shape $(N,)$, and `share` is between $0$ and $1$.
    """.rstrip()
    + SHUFFLE
    + r"""
        The first `share * N` of them, rounded up, are held out for validation, and the rest are for
        training. Return `(X_train, X_val, y_train, y_val)`, each in the shuffled order.
    """,
    solution="""
        def seeded_holdout(X, y, share, seed):
            np.random.seed(seed)
            order = np.random.permutation(len(y))
            size = int(np.ceil(share * len(y)))
            train, val = order[size:], order[:size]
            return X[train], X[val], y[train], y[val]
    """,
    outputs={"X_train": 1, "X_val": 1, "y_train": 1, "y_val": 1},
    roles={"X": ""},
    mistakes=split_mistakes("X", "share", ceil, trains_first=False),
)
