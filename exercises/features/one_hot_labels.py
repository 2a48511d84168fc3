"""The exercise on one-hot encoding."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake
from ridgemark.reference.softmax import one_hot_labels

from ..shared.problems import Inputs, classes


def generate(draw: Draw) -> Inputs:
    """Draw labels, from which the highest class or another one is often absent."""
    count, rows = draw.choice(3, 4, 5, 6), draw.choice(7, 8, 11)
    absent = draw.choice("highest", "other", "highest", "none")
    y = classes(draw, rows, count - (absent != "none"))
    if absent == "other":
        y += y >= draw.integer(0, count - 2)
    return {"y": y, "n_classes": count}


def by_rank(c: Case, width: Any) -> Any:
    """Return the encoding of each label's place among those that occur."""
    present, places = np.unique(c.y, return_inverse=True)
    return one_hot_labels(places, width or len(present))


exercise = Exercise(
    one_hot_labels,
    generate,
    title="One-hot labels",
    statement=r"""
        `y` holds $N$ classes, each a whole number from $0$ to $K - 1$, where $K$ = `n_classes`.
        Some classes may not occur.

        Return the matrix with shape $(N, K)$ whose row $i$ has a $1$ in column $y_i$, and $0$
        everywhere else.
    """,
    solution="""
        def one_hot_labels(y, n_classes):
            return np.eye(n_classes)[y]
    """,
    outputs={"Y": 1},
    cases=60,
    mistakes=[
        Mistake(
            "width-from-labels",
            "The number of columns comes from the largest label in y; use n_classes.",
            lambda c: {"n_classes": c.y.max() + 1},
            slot="n_classes",
        ),
        Mistake(
            "absent-classes-dropped",
            "There is a column only for each class that occurs in y; every class needs one.",
            returns=lambda c: by_rank(c, None),
        ),
        Mistake(
            "place-not-class",
            "The 1 stands at the label's place among those that occur, not at the label itself.",
            returns=lambda c: by_rank(c, c.n_classes),
        ),
        Mistake(
            "labels-from-one",
            "The 1 stands one column early: the classes start at 0, not at 1.",
            then=lambda Y, c: np.roll(Y, -1, axis=1),
        ),
        Mistake(
            "whole-columns-set",
            "Whole columns are set to 1: `Y[:, y]` does not pair each row with its own label.",
            then=lambda Y, c: np.broadcast_to(Y.max(axis=0), Y.shape),
        ),
        Mistake(
            "label-in-place-of-one",
            "The entry holds the label itself where it should hold 1.",
            then=lambda Y, c: Y * c.y[:, None],
        ),
    ],
)
