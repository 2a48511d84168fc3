"""The exercise on the predictions of a linear model."""

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise, Mistake
from ridgemark.reference import sigmoid
from ridgemark.reference.regression import linear_predictions

from ..shared.problems import Inputs, design


def generate(draw: Draw) -> Inputs:
    """Draw w and an X that is tall, square or wide."""
    columns, rows = draw.integer(2, 4), draw.choice(3, 2, 4, 6, 9)
    return {"w": draw.numbers(columns), "X": design(draw, rows, columns)}


exercise = Exercise(
    linear_predictions,
    generate,
    title="Linear prediction",
    statement=r"""
        `X` has shape $(N, d)$, with rows $x_i$, and already holds its column of ones; `w` has
        shape $(d,)$. Return the $N$ predictions $x_i^\top w$, with shape $(N,)$.
    """,
    solution="""
        def linear_predictions(w, X):
            return np.sum(X * w, axis=1)
    """,
    outputs={"predictions": 1},
    mistakes=[
        Mistake(
            "products-not-summed",
            "The products are not added up along each row: `*` is not the matrix product.",
            returns=lambda c: c.X * c.w,
        ),
        Mistake(
            "summed-over-rows",
            "The products are added up down each column, not along each row.",
            returns=lambda c: np.sum(c.X * c.w, axis=0),
        ),
        Mistake(
            "bias-dropped",
            "The bias is left out of the predictions.",
            lambda c: {"w": c.w * (np.ptp(c.X, axis=0) > 0)},
        ),
        Mistake(
            "bias-added-twice",
            "The bias is added once more, though the column of ones already brings it in.",
            then=lambda predictions, c: predictions + c.w[c.convention.bias],
        ),
        Mistake(
            "sigmoid-applied",
            "The predictions go through a sigmoid; a linear model has none.",
            then=lambda predictions, c: sigmoid(predictions),
        ),
    ],
)
