from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference import squared_error

from ..shared.crossval import ROOTED
from ..shared.options import ERROR_OVERLOOKED, unless
from ..shared.problems import Inputs, design


def generate(draw: Draw) -> Inputs:
    rows, columns = draw.choice(3, 5, 8, 12, 4, 2, 1), draw.choice(2, 3, 4)
    X = design(draw, rows, columns, draw.choice("plain", "unscaled"))
    return {"w": draw.numbers(columns), "X": X, "y": draw.numbers(rows)}


def flawed(
    c: Case,
    residual: Any = lambda predicted, y: predicted - y,
    total: Any = lambda r: np.mean(r**2) * len(r),
    count: Any = lambda rows, columns: rows,
) -> Any:
    mean = np.divide(total(residual(c.X @ c.w, c.y)), count(*c.X.shape))
    return c.convention.choice("error").rule(mean)


slip = slips(flawed)

exercise = Exercise(
    squared_error,
    generate,
    title="The error of a linear model",
    statement=r"""
        Return {{ choice("error").words }} of the weights `w` on the rows of `X` and `y`, one
        number:

        {% set squares = "\\sum_{i=1}^{N} (x_i^\\top w - y_i)^2" -%}
        {% if option("error") == "rmse" -%}
        $$ E = \sqrt{ \frac{1}{N} {{ squares }} } $$
        {%- elif option("error") == "half_mse" -%}
        $$ E = \frac{1}{2N} {{ squares }} $$
        {%- else -%}
        $$ E = \frac{1}{N} {{ squares }} $$
        {%- endif %}

        There is {{ no_half }}no penalty, however `w` was fitted. `X` has shape $(N, d)$,
        with rows $x_i$, and already holds its column of ones. `w` has shape $(d,)$ and `y` has
        shape $(N,)$.
    """,
    solution="""
        def squared_error(w, X, y):
            return {{ choice("error").code.format("np.mean((X @ w - y) ** 2)") }}
    """,
    outputs={"error": 1},
    options=("error",),
    mistakes=[
        ERROR_OVERLOOKED,
        unless(
            "error",
            "half_mse",
            slip(
                "half-mse", "It is halved; the validation error has no ½.", count=lambda n, d: 2 * n
            ),
        ),
        slip("rows-summed", "The squared errors are summed, not averaged.", count=lambda n, d: 1),
        slip("divided-by-one-less", "It is divided by N − 1, not N.", count=lambda n, d: n - 1),
        slip(
            "divided-by-columns",
            "It is divided by the number of columns, not of rows.",
            count=lambda n, d: d,
        ),
        unless("error", "rmse", Mistake("rmse", ROOTED, then=lambda error, c: error**0.5)),
        slip(
            "absolute-error",
            "The residuals enter by their absolute values, not their squares.",
            total=lambda r: abs(r).sum(),
        ),
        unless(
            "error",
            "rmse",
            slip("residuals-not-squared", "The residuals are not squared.", total=np.sum),
        ),
        slip("norm-not-squared", "The norm of the residuals is not squared.", total=np.linalg.norm),
        slip(
            "squared-after-averaging",
            "The residuals are averaged first and squared after.",
            total=lambda r: np.mean(r) ** 2 * len(r),
        ),
        slip(
            "squared-after-summing",
            "The residuals are summed first and squared after.",
            total=lambda r: np.sum(r) ** 2,
        ),
        Mistake(
            "errors-not-averaged",
            "The errors come back one per row; return their mean.",
            returns=lambda c: (c.X @ c.w - c.y) ** 2,
        ),
        slip(
            "outer-product",
            "A column is subtracted from a flat vector, which broadcasts to an N×N matrix.",
            residual=np.subtract.outer,
        ),
    ],
    properties=[
        Property(
            "Your error is not 0 when every prediction is right.",
            lambda call, c: np.allclose(call(c.but(y=c.X @ c.w)), 0),
        )
    ],
)
