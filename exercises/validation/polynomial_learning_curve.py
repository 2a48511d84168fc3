"""The exercise on the learning curve of a model that standardizes its own features."""

from typing import Any

import numpy as np

from ridgemark.graders.choice_expectations import CloseFrom
from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference.features import poly_features
from ridgemark.reference.polynomials import FIRST_CURVE_ENTRY, polynomial_learning_curve

from ..shared.polynomials import PIPELINE, flawed_pipeline, pipeline_slips, points
from ..shared.problems import Inputs, lam_for
from ..shared.training import common_penalty_mistakes


def generate(draw: Draw) -> Inputs:
    """Draw points whose first few are spread enough for no error to dwarf the others.

    λ is positive, since code that starts at one or two points could not solve for them otherwise.
    """
    degree, rows = draw.choice(2, 3, 2, 1), draw.choice(4, 5, 6)
    alpha, held = draw.choice(1.0, 0.3, 4.0), rows + draw.choice(-1, 2)
    while True:
        x, x_val = points(draw, rows), points(draw, held)
        first = poly_features(x[: FIRST_CURVE_ENTRY + 1], degree)
        if (abs(poly_features(x_val, degree) - first.mean(axis=0)) < 6 * first.std(axis=0)).all():
            break
    return {
        "x": x,
        "y": draw.numbers(rows) + 1,
        "x_val": x_val,
        "y_val": draw.numbers(held) + 1,
        "degree": degree,
        "lam": lam_for(draw, "ridge", alpha, rows),
    }


def flawed(
    c: Case,
    fitted: Any = lambda i: slice(i + 1),
    scored: Any = None,
    held: Any = lambda i: slice(None),
    error: Any = lambda residual: np.mean(residual**2),
    scales_once: bool = False,
    **parts: Any,
) -> tuple[Array, Array]:
    """Return the two curves with some of their parts replaced."""
    train, val = np.zeros(len(c.y)), np.zeros(len(c.y))
    if scales_once:
        parts["basis"] = lambda powers, seen: poly_features(c.x, c.degree)
    for i in range(FIRST_CURVE_ENTRY, len(c.y)):
        _, predict = flawed_pipeline(c, c.x[fitted(i)], c.y[fitted(i)], **parts)
        rows = (scored or fitted)(i)
        train[i] = error(predict(c.x[rows]) - c.y[rows])
        val[i] = error(predict(c.x_val[held(i)]) - c.y_val[held(i)])
    return train, val


slip = slips(flawed)

exercise = Exercise(
    polynomial_learning_curve,
    generate,
    title="A polynomial's learning curve",
    statement=PIPELINE
    + r"""
        Return the pair of arrays `(train, val)`, each as long as `x`. For entry $i$, from $0$, fit
        the model anew, means and deviations included, to the first $i + 1$ points of `x` and `y`.
        `train[i]` is its mean squared error on those points, and `val[i]` is that on all of `x_val`
        and `y_val`, with no $\frac{1}{2}$ and no penalty.

        Entries $0$ and $1$ may hold any number. $\lambda$ is positive.
    """,
    solution="""
        def polynomial_learning_curve(x, y, x_val, y_val, degree, lam):
            train, val = np.zeros(len(x)), np.zeros(len(x))
            for i in range(2, len(x)):
                seen, targets = x[: i + 1], y[: i + 1]
                _, on_seen = polynomial_regression(seen, targets, seen, degree, lam)
                _, on_val = polynomial_regression(seen, targets, x_val, degree, lam)
                train[i] = np.mean((on_seen - targets) ** 2)
                val[i] = np.mean((on_val - y_val) ** 2)
            return train, val
    """,
    outputs={"train": 1, "val": 1},
    expect={
        "train": lambda c: CloseFrom(c.result[0], FIRST_CURVE_ENTRY),
        "val": lambda c: CloseFrom(c.result[1], FIRST_CURVE_ENTRY),
    },
    objectives=("ridge",),
    uses=("polynomial_regression", "prediction_mse"),
    mistakes=[
        slip(
            "one-point-too-few",
            "Entry i is fitted on the first i points; it should be on i + 1.",
            fitted=slice,
        ),
        slip(
            "fitted-on-all-points",
            "Every entry is fitted on all the points, not on the first i + 1.",
            fitted=lambda i: slice(None),
        ),
        slip(
            "scored-on-all-points",
            "It is measured on all of x, not on the points that were fitted.",
            "train",
            scored=lambda i: slice(None),
        ),
        slip(
            "validation-rows-cut",
            "Only the first i + 1 validation points are used; use them all.",
            "val",
            held=lambda i: slice(i + 1),
        ),
        slip(
            "standardized-once",
            "The means and deviations come from all of x; each fit has its own.",
            scales_once=True,
        ),
        slip("half-mse", "The error is halved; it has no ½.", error=lambda r: np.mean(r**2) / 2),
        slip("rmse", "The error is rooted; take no root.", error=lambda r: np.mean(r**2) ** 0.5),
        slip("rows-summed", "The squares are summed, not averaged.", error=lambda r: r @ r),
        *pipeline_slips(slip, "val"),
        # The function places the ones itself, so no error shows at which end they stand.
        *(m for m in common_penalty_mistakes("ridge") if m.id != "wrong-weight-free"),
    ],
)
