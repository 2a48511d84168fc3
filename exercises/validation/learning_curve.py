from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference.curves import learning_curve

from ..shared.curves import flawed_point, point_slips, train_and_validation
from ..shared.easy import easy_curve, is_easy
from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs, condition, lam_for


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        return easy_curve(draw)
    problem, alpha = train_and_validation(draw), draw.choice(2.0, 0.7, 4.0, 12.0)
    return {**problem, "lam": lam_for(draw, "ridge", alpha, len(problem["y"]))}


def flawed(c: Case, rows: Any = slice, **parts: Any) -> Any:
    subsets = [rows(i) for i in range(1, len(c.y) + 1)]
    return np.transpose([flawed_point(c, (c.X[s], c.y[s]), c.lam, **parts) for s in subsets])


def unpenalized(c: Case) -> Any:
    """With fewer rows than columns there are many exact fits, which differ on other rows."""
    curves = np.full((2, len(c.y)), np.nan)
    for m in range(1, len(c.y) + 1):
        X, y = c.X[:m], c.y[:m]
        if condition(X.T @ X) < 100:
            curves[:, m - 1] = flawed_point(c, (X, y), 0.0)
    return curves


slip = slips(flawed)

exercise = Exercise(
    learning_curve,
    generate,
    title="A learning curve",
    statement=r"""
        For each $m$ from $1$ to the number of rows of `X`, fit ridge to the first $m$ rows by
        minimizing

        $$ {{ ridge.formula }} $$

        with $N = m$ and $\lambda$ = `lam` $> 0$.
        {% set error = choice("error", "half_mse") -%}
        The error of $w$ on a set of rows is {{ error.text }} of $(x_i^\top w - y_i)^2$ over those
        rows, with no penalty.
        {%- if option("error", "unset") == "unset" %} Note the half: not every
        error on this sheet has one, so check each problem's own definition.
        {%- endif %}

        Return the pair of arrays `(train, val)`, with one entry for each $m$: the error on the
        $m$ rows that were fitted, and the error on all the rows of `X_val` and `y_val`.

        {{ layout }} `X_val` has the same columns.
    """,
    solution="""
        def learning_curve(X, y, X_val, y_val, lam):
            {%- set measure = choice("error", "half_mse").code.format %}
            train, val = [], []
            for m in range(1, len(y) + 1):
                w = ridge(X[:m], y[:m], lam)
                train.append({{ measure("np.mean((X[:m] @ w - y[:m]) ** 2)") }})
                val.append({{ measure("np.mean((X_val @ w - y_val) ** 2)") }})
            return np.array(train), np.array(val)
    """,
    outputs={"train": 1, "val": 1},
    objectives=("ridge",),
    options=("error",),
    uses=("ridge_cost", "ridge", "squared_error"),
    mistakes=[
        slip(
            "training-error-on-all-rows",
            "It is measured on all of X, not on the m rows that were fitted.",
            "train",
            scored=lambda c, train: (c.X, c.y),
        ),
        slip(
            "validation-rows-cut",
            "It is measured on the first m validation rows only; every point uses them all.",
            "val",
            held=lambda c, train: (c.X_val[: len(train[1])], c.y_val[: len(train[1])]),
        ),
        slip(
            "trained-on-all-rows",
            "Every point uses the weights fitted to all of X, not to its first m rows.",
            fitted=lambda c, train: (c.X, c.y),
        ),
        slip(
            "one-row-too-many",
            "Point m is fitted on m + 1 rows: the curve starts at one row.",
            rows=lambda m: slice(m + 1),
        ),
        slip(
            "single-row",
            "Point m is fitted on row m alone, not on the first m rows.",
            rows=lambda m: slice(m - 1, m),
        ),
        Mistake(
            "last-point-missing",
            "The loop stops one short: the last point is fitted on all the rows.",
            then=lambda curve, c: curve[:-1],
            slot="end",
        ),
        Mistake(
            "last-point-missing",
            "The loop stops one short, so the last point is not fitted on all the rows.",
            then=lambda curve, c: np.append(curve[:-1], np.nan),
            slot="end",
        ),
        Mistake(
            "one-row-too-few",
            "Point m is fitted on m − 1 rows: the curve starts at one row, not at none.",
            then=lambda curve, c: np.append(np.nan, curve[:-1]),
            slot="end",
        ),
        *point_slips(slip),
        *(m for m in penalty_mistakes("ridge") if m.id != "lambda-ignored"),
        Mistake(
            "lambda-ignored",
            "Every point is fitted without the penalty: λ has no effect.",
            returns=unpenalized,
        ),
    ],
    properties=[
        Property(
            "Your training errors change with the validation targets, which no fit should see.",
            lambda call, c: np.allclose(
                call(c)[0], call(c.but(y_val=c.y_val + 1))[0], equal_nan=True
            ),
        )
    ],
)
