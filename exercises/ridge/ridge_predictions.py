"""The exercise on fitting ridge to some rows and predicting for others."""

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise, Mistake
from ridgemark.reference.regression import ridge_predictions

from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs, design, regression


def generate(draw: Draw) -> Inputs:
    """Draw a regression problem, and new rows with the same columns."""
    problem = regression(draw)
    return {**problem, "X_new": design(draw, draw.choice(2, 3, 6), problem["X"].shape[1])}


exercise = Exercise(
    ridge_predictions,
    generate,
    title="Fit, then predict",
    statement=r"""
        Solve exactly for the weights $w$ that minimize

        $$ {{ ridge.formula }} $$

        {{ layout }} `y` has shape $(N,)$ and `lam` is $\lambda \geq 0$. The minimizer is always
        unique. `X_new` has shape $(M, d)$, with the same columns as `X`.

        Return the pair `(w, predictions)`: the weights, and $x^\top w$ for each row $x$ of `X_new`.
    """,
    solution="""
        def ridge_predictions(X, y, X_new, lam):
            w = ridge(X, y, lam)
            return w, X_new @ w
    """,
    outputs={"w": 1, "predictions": 1},
    objectives=("ridge",),
    uses=("ridge", "linear_predictions"),
    mistakes=[
        Mistake(
            "training-rows-predicted",
            "The predictions are for the rows of X, not for those of X_new.",
            lambda c: {"X_new": c.X},
            on="predictions",
        ),
        Mistake(
            "bias-dropped",
            "The bias is left out of the predictions.",
            lambda c: {"X_new": c.X_new * (np.ptp(c.X, axis=0) > 0)},
            on="predictions",
        ),
        *penalty_mistakes("ridge"),
    ],
)
