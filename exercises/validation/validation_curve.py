from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference import ridge
from ridgemark.reference.curves import validation_curve

from ..shared.curves import flawed_point, point_slips, train_and_validation
from ..shared.easy import easy_curve, is_easy
from ..shared.penalties import convention_mistakes
from ..shared.problems import Inputs, lam_for


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        problem = easy_curve(draw)
        lam = problem.pop("lam")
        return {**problem, "lams": list(draw.fixed.get("lams", [lam, 0.0]))}
    problem = train_and_validation(draw)
    alphas = draw.choice((4, 0, 1), (0.5, 20, 3), (9, 2, 0, 0.3), (0, 0.7, 5, 30), (6, 1.5))
    lams = [lam_for(draw, "ridge", alpha, len(problem["y"])) for alpha in alphas]
    return {**problem, "lams": list(draw.fixed.get("lams", lams))}


def flawed(c: Case, **parts: Any) -> Any:
    return np.transpose([flawed_point(c, (c.X, c.y), lam, **parts) for lam in c.lams])


def first_rows_only(divisor: Callable[[int, int], int]) -> Mistake:
    """Entry k scores the first k rows, and divides by `divisor(k, rows)`."""

    def returns(c: Case) -> Any:
        measure, points = c.convention.choice("error", unset="half_mse").rule, []
        for k, lam in enumerate(c.lams, 1):
            w = ridge(c.X, c.y, lam, convention=c.convention)
            squares = (c.X @ w - c.y) ** 2, (c.X_val @ w - c.y_val) ** 2
            points.append([measure(each[:k].sum() / divisor(k, len(each))) for each in squares])
        return np.transpose(points)

    message = "Entry k scores only the first k rows, as in a learning curve; each needs them all."
    return Mistake("first-rows-only", message, returns=returns)


def with_lams(id: str, message: str, change: Any) -> Mistake:
    return Mistake(id, message, lambda c: {"lams": change(list(c.lams))}, slot="lam")


def fit_worsens(call: Callable[[Case], Any], c: Case) -> bool:
    # A course may have the λs returned too, before the two curves.
    train = np.ravel(call(c)[-2])[np.argsort(c.lams)]
    return not np.any(np.diff(train) < -0.01 * train.max())


exercise = Exercise(
    validation_curve,
    generate,
    title="A validation curve",
    statement=r"""
        For each $\lambda \geq 0$ in the list `lams`, fit ridge to all of `X` and `y` by minimizing

        $$ {{ ridge.formula }} $$

        {% set error = choice("error", "half_mse") -%}
        The error of $w$ on a set of rows is {{ error.text }} of $(x_i^\top w - y_i)^2$ over those
        rows, with no penalty.
        {%- if option("error", "unset") == "unset" %} Note the half: not every
        error on this sheet has one, so check each problem's own definition.
        {%- endif %}

        Return the pair of arrays `(train, val)`, with one entry for each $\lambda$ in the order
        given: the error on `X` and `y`, and the error on `X_val` and `y_val`.

        {{ layout }} `X_val` has the same columns. Every fit is unique.
    """,
    solution="""
        def validation_curve(X, y, X_val, y_val, lams):
            {%- set measure = choice("error", "half_mse").code.format %}
            W = np.array([ridge(X, y, lam) for lam in lams])
            train = {{ measure("np.mean((W @ X.T - y) ** 2, axis=1)") }}
            val = {{ measure("np.mean((W @ X_val.T - y_val) ** 2, axis=1)") }}
            return train, val
    """,
    outputs={"train": 1, "val": 1},
    extras={"lams": lambda c, curves: np.array(c.lams, dtype=float)},
    objectives=("ridge",),
    options=("error",),
    uses=("ridge_cost", "ridge", "squared_error"),
    mistakes=[
        *point_slips(slips(flawed)),
        first_rows_only(lambda k, rows: rows),
        first_rows_only(min),
        with_lams(
            "lambda-ignored",
            "Every point is fitted without the penalty: λ has no effect.",
            lambda lams: [0.0] * len(lams),
        ),
        with_lams(
            "index-as-lambda",
            "Each fit is given the position of λ in the list, not its value.",
            lambda lams: [float(index) for index in range(len(lams))],
        ),
        with_lams(
            "last-lambda",
            "Every point is fitted with the last λ of the list.",
            lambda lams: lams[-1:] * len(lams),
        ),
        with_lams("lambdas-sorted", "The λs are sorted; keep the order that they come in.", sorted),
        with_lams(
            "stored-one-early",
            "Each error is stored one place early, at [i - 1], so the first lands at the end.",
            lambda lams: lams[1:] + lams[:1],
        ),
        *convention_mistakes("ridge"),
    ],
    properties=[
        Property(
            "Your training error falls as λ grows, though a stronger penalty cannot fit better.",
            fit_worsens,
        )
    ],
)
