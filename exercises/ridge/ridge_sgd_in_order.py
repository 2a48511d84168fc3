"""The exercise on stochastic descent that takes the rows in order."""

from collections.abc import Iterable

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake
from ridgemark.reference.training import ridge_sgd_in_order

from ..shared.costs import gradient_slips
from ..shared.penalties import loss_mistakes, penalty_mistakes
from ..shared.problems import Inputs, design, lam_for, strength
from ..shared.training import (
    ROW_OBJECTIVE,
    history_mistakes,
    history_slips,
    row_step_size,
    start,
    start_ignored,
    step_mistakes,
)


def generate(draw: Draw) -> Inputs:
    """Draw a problem of a few rows, with another number of columns."""
    rows, columns = draw.choice((3, 2), (4, 2), (4, 3), (5, 3), (3, 4), (6, 4))
    X, lam = design(draw, rows, columns), lam_for(draw, "ridge", strength(draw), rows)
    return {
        "w0": start(draw, columns),
        "X": X,
        "y": draw.numbers(rows),
        "lam": lam,
        "lr": row_step_size(draw, "ridge", X, lam),
        "epochs": draw.choice(2, 1, 3, 2),
    }


def one_at_a_time(c: Case, rows: Iterable[int]) -> list[Array]:
    """Return a batch for each of these rows."""
    return [np.full(len(c.y), row % len(c.y)) for row in rows]


slip = history_slips(lambda c: one_at_a_time(c, range(c.epochs * len(c.y))))

exercise = Exercise(
    ridge_sgd_in_order,
    generate,
    title="Stochastic descent, row by row",
    statement=r"""
        From the starting vector `w0`, descend one row at a time on

        $$ {{ ridge.formula }} $$
    """
    + ROW_OBJECTIVE
    + r"""
        Make `epochs` passes, each with a step on every row from the first to the last. Return the
        pair `(w, errors)`: the final weights, and one number for each step. That number is the root
        of the mean of $(x_i^\top w - y_i)^2$ over all rows just after the step, with no penalty.

        {{ layout }} `w0` has shape $(d,)$, `y` has shape $(N,)$ and `lam` is $\lambda \geq 0$.
    """,
    solution="""
        def ridge_sgd_in_order(w0, X, y, lam, lr, epochs):
            n, d = X.shape
            a, b = {{ ridge.a }}, {{ ridge.b }}  # the factors on the two terms of J
            w, errors = w0, []
            for _ in range(epochs):
                for x, target in zip(X, y):
                    v = np.where({{ mask }}, w, 0)  # the penalized weights
                    w = w - lr * (2 * a * n * (x @ w - target) * x + 2 * b * lam * v)
                    errors.append(np.sqrt(np.mean((X @ w - y) ** 2)))
            return w, errors
    """,
    outputs={"w": 2, "errors": 1},
    objectives=("ridge",),
    uses=("linear_predictions", "prediction_rmse"),
    roles={"epochs": "step_count"},
    mistakes=[
        *history_mistakes(slip),
        slip(
            "one-error-per-epoch",
            "There is one entry for each pass; there should be one for each step.",
            "errors",
            recorded=lambda c, errors: errors[len(c.y) :: len(c.y)],
        ),
        slip(
            "error-of-one-row",
            "Each entry is the error on the step's own row; it should be on all the rows.",
            "errors",
            error=lambda c, w, rows: abs(c.X[rows] @ w - c.y[rows])[0],
        ),
        slip(
            "one-step-per-epoch",
            "Each pass takes one step on one row; it should take a step on every row.",
            batches=lambda c: one_at_a_time(c, range(c.epochs)),
        ),
        slip(
            "full-batch",
            "Every step uses all the rows; each should use one.",
            batches=lambda c: [np.arange(len(c.y))] * (c.epochs * len(c.y)),
        ),
        slip(
            "full-batch",
            "Each pass takes one step on all the rows; it should take a step on every row.",
            batches=lambda c: [np.arange(len(c.y))] * c.epochs,
        ),
        slip(
            "epoch-as-row",
            "Every step of a pass uses one row: X is indexed by the pass, not by the row.",
            batches=lambda c: one_at_a_time(c, np.repeat(range(c.epochs), len(c.y))),
        ),
        Mistake(
            "single-epoch",
            "Only one pass takes effect: the loop returns early, or each pass starts over.",
            lambda c: {"epochs": 1},
        ),
        *step_mistakes("ascent", "step-over-n", "step-doubled", "step-halved", "lr-ignored"),
        start_ignored("w0"),
        *penalty_mistakes("ridge"),
        *loss_mistakes("ridge"),
        *gradient_slips("ridge", slip),
    ],
)
