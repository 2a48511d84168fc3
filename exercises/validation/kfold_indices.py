from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake
from ridgemark.graders.expectations import Expectation, Partition
from ridgemark.graders.split_expectations import ExactSplit
from ridgemark.reference import kfold_indices

from ..shared.options import is_usual, overlooked
from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    k, size = draw.choice(3, 4, 5, 7, 10, 2), draw.integer(1, 4)
    return {"n": k * size + min(k - 1, draw.choice(2, 3, 2, 6, 1, 0)), "k": k}


def cut(id: str, message: str, bounds: Any) -> Mistake:
    """Folds cut from 0..n−1 at `bounds(i, n, k)`."""
    return Mistake(
        id,
        message,
        returns=lambda c: [np.arange(c.n)[slice(*bounds(i, c.n, c.k))] for i in range(c.k)],
    )


def expected(c: Case) -> Expectation:
    if is_usual(c.convention, "fold_layout"):
        return Partition([len(fold) for fold in c.result])
    return ExactSplit(c.result)


OFF_BY_ONE = "Each fold ends one row too"

exercise = Exercise(
    kfold_indices,
    generate,
    title="Folds for cross-validation",
    statement=r"""
        Return a list of $k$ arrays of row indices, the validation folds. Each of the rows
        $0, \ldots, n - 1$ must be in exactly one fold, and the folds' sizes may differ by at
        most one. {{ choice("fold_layout").text }} Here $2 \leq k \leq n$, and $k$ need not
        divide $n$.
    """,
    solution="""
        def kfold_indices(n, k):
            return {{ choice("fold_layout").code }}
    """,
    outputs={"folds": 1},
    expect={"folds": expected},
    options=("fold_layout",),
    mistakes=[
        overlooked(
            "fold_layout", "These folds are even, but your sheet says which rows go into which."
        ),
        cut(
            "leftover-rows-dropped",
            "When k does not divide n, the leftover rows are in no fold.",
            lambda i, n, k: (i * (n // k), (i + 1) * (n // k)),
        ),
        cut(
            "leftover-rows-in-one-fold",
            "All the leftover rows go to one fold, so the sizes differ by more than 1.",
            lambda i, n, k: (i * (n // k), n if i == k - 1 else (i + 1) * (n // k)),
        ),
        cut(
            "fold-size-rounded-up",
            "The fold size is rounded up, which leaves the last folds short or empty.",
            lambda i, n, k: (i * -(-n // k), (i + 1) * -(-n // k)),
        ),
        Mistake(
            "fold-size-rounded-up",
            "The fold size is rounded up, which leaves the last fold short or missing.",
            returns=lambda c: np.split(np.arange(c.n), range(0, c.n, -(-c.n // c.k)))[1:],
        ),
        cut(
            "fold-size-rounded",
            "Every fold has the rounded size n/k, which does not add up to n.",
            lambda i, n, k: (i * round(n / k), (i + 1) * round(n / k)),
        ),
        cut(
            "fold-end-off-by-one",
            f"{OFF_BY_ONE} early: a slice already leaves out its end.",
            lambda i, n, k: (n * i // k, n * (i + 1) // k - 1),
        ),
        cut(
            "fold-end-off-by-one",
            f"{OFF_BY_ONE} late, so neighbouring folds share a row.",
            lambda i, n, k: (n * i // k, n * (i + 1) // k + 1),
        ),
        Mistake(
            "k-as-fold-size",
            "k is used as the size of a fold; it is the number of folds.",
            returns=lambda c: [np.arange(i, min(i + c.k, c.n)) for i in range(0, c.n, c.k)],
        ),
        Mistake(
            "extra-fold",
            "The leftover rows become folds of their own, so there are more than k.",
            returns=lambda c: np.split(np.arange(c.n), range(c.n // c.k, c.n, c.n // c.k)),
        ),
        Mistake(
            "training-rows-returned",
            "These are the training rows of each fold; return the validation rows.",
            then=lambda folds, c: [np.setdiff1d(np.arange(c.n), fold) for fold in folds],
        ),
        Mistake(
            "indices-from-one",
            "The indices run from 1 to n, not from 0 to n − 1.",
            then=lambda folds, c: [fold + 1 for fold in folds],
        ),
    ],
)
