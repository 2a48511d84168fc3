"""The exercise on ridge regression on standardized powers, from the fit to its predictions."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference.features import poly_features
from ridgemark.reference.polynomials import polynomial_regression

from ..shared.polynomials import PIPELINE, flawed_pipeline, pipeline_slips, points
from ..shared.problems import Inputs, condition, lam_for, strength
from ..shared.training import common_penalty_mistakes


def generate(draw: Draw) -> Inputs:
    """Draw points on which the fit is well conditioned even without a penalty."""
    degree, alpha = draw.choice(2, 3, 2, 4, 3, 1), strength(draw)
    rows = degree + draw.integer(2, 4)
    x = points(draw, rows)
    while condition(np.atleast_2d(np.corrcoef(poly_features(x, degree).T))) > 300:
        x = points(draw, rows)
    return {
        "x": x,
        "y": draw.numbers(rows) + 1,
        "x_new": points(draw, draw.choice(3, 2, 5)),
        "degree": degree,
        "lam": lam_for(draw, "ridge", alpha, rows),
    }


def flawed(c: Case, **parts: Any) -> tuple[Array, Array]:
    """Return the weights and the predictions with some parts of the model replaced."""
    w, predict = flawed_pipeline(c, c.x, c.y, **parts)
    return w, predict(c.x_new)


exercise = Exercise(
    polynomial_regression,
    generate,
    title="Polynomial regression",
    statement=r"""
        Fit a polynomial to the points `x` and their targets `y`, both of shape $(N,)$.
    """.rstrip()
    + PIPELINE
    + r"""
        Return the pair `(w, predictions)`: the weights, with shape $(d,)$, and the prediction at
        each entry of `x_new`. The minimizer is always unique; solve for it exactly.
    """,
    solution="""
        def polynomial_regression(x, y, x_new, degree, lam):
            powers = np.arange(1, degree + 1)
            P, P_new = x[:, None] ** powers, x_new[:, None] ** powers
            mean, deviation = np.mean(P, axis=0), np.std(P, axis=0)
            place = {{ 0 if convention.ones == "first" else "degree" }}  # of the column of ones
            w = ridge(np.insert((P - mean) / deviation, place, 1, axis=1), y, lam)
            return w, np.insert((P_new - mean) / deviation, place, 1, axis=1) @ w
    """,
    outputs={"w": 1, "predictions": 1},
    objectives=("ridge",),
    uses=("poly_features", "standardize_by_training", "ridge"),
    mistakes=[*pipeline_slips(slips(flawed), "predictions"), *common_penalty_mistakes("ridge")],
)
