"""The exercise on folds of equal size that a seed decides."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference.seeded import seeded_folds, seeded_order

from ..shared.problems import Inputs
from ..shared.shuffles import SHUFFLE, shuffle_slips


def generate(draw: Draw) -> Inputs:
    """Draw targets, a seed, and a number of folds that mostly leaves some rows over."""
    rows, k = draw.choice((7, 2), (8, 3), (14, 4), (12, 3), (17, 5), (11, 3))
    return {"y": draw.numbers(rows), "k": k, "seed": draw.integer(2, 999)}


def flawed(
    c: Case,
    shuffle: Any = seeded_order,
    kept: Any = lambda c, shuffle, count: shuffle(len(c.y), c.seed)[:count],
    cut: Any = lambda c, rows: rows.reshape(c.k, -1),
) -> Any:
    """Return the folds with some of their parts replaced."""
    return cut(c, kept(c, shuffle, len(c.y) // c.k * c.k))


slip = slips(flawed)

exercise = Exercise(
    seeded_folds,
    generate,
    title="Folds from a seed",
    statement=r"""
        `y` has shape $(N,)$, and only its length matters.
    """.rstrip()
    + SHUFFLE
    + r"""
        Cut them, in that order, into `k` folds of `N // k` indices each, and drop those left over
        at the end. Return the matrix with one row for each fold.
    """,
    solution="""
        def seeded_folds(y, k, seed):
            np.random.seed(seed)
            order, size = np.random.permutation(len(y)), len(y) // k
            return np.array([order[i * size : (i + 1) * size] for i in range(k)])
    """,
    outputs={"folds": 1},
    mistakes=[
        *shuffle_slips(slip),
        slip(
            "dropped-before-shuffling",
            "The last rows are dropped before the shuffle; shuffle all N first.",
            kept=lambda c, shuffle, count: shuffle(count, c.seed),
        ),
        slip(
            "folds-interleaved",
            "A fold takes every k-th shuffled index; it should take consecutive ones.",
            cut=lambda c, rows: rows.reshape(-1, c.k).T,
        ),
        slip(
            "k-as-size",
            "Each fold has k indices; k is the number of folds.",
            cut=lambda c, rows: rows.reshape(-1, c.k),
        ),
        slip(
            "rows-sorted",
            "The indices of each fold are sorted; keep the shuffled order.",
            cut=lambda c, rows: np.sort(rows.reshape(c.k, -1)),
        ),
        slip(
            "targets-not-indices",
            "The folds hold entries of y; they should hold row indices.",
            cut=lambda c, rows: c.y[rows].reshape(c.k, -1),
        ),
    ],
)
